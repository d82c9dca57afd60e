import { formatNumber } from './number-format';

const magnitudeOf = (value: number): number => Math.floor(Math.log10(value));

/**
 * Decimals that line a column's numbers up: the largest keeps `digits` significant figures and the smallest two, with
 * no more than any of them needs. Undefined where they differ too much in size to share.
 */
export function sharedDecimals(cells: unknown[], digits = 4): number | undefined {
  const sizes = cells.flatMap((cell) =>
    typeof cell === 'number' && Number.isFinite(cell) && cell !== 0 ? Math.abs(cell) : [],
  );
  if (sizes.length === 0) return undefined;
  const largest = magnitudeOf(sizes.reduce((most, size) => Math.max(most, size)));
  const smallest = magnitudeOf(sizes.reduce((least, size) => Math.min(least, size)));
  const most = Math.max(0, digits - 1 - largest, 1 - smallest);
  if (most > 6 || (most > 0 && largest + most > digits + 1)) return undefined;
  const exactAt = (round: (size: number) => string): boolean =>
    sizes.every((size) => Math.abs(size - Number(round(size))) < 1e-9 * size);
  let decimals = 0;
  while (decimals < most && !exactAt((size) => size.toFixed(decimals))) decimals++;
  // Figures that were rounded, such as 0.911 and 1.14, must not be padded to a precision that they lack.
  const figures = largest + decimals;
  return decimals > 0 && figures > 0 && exactAt((size) => size.toPrecision(figures)) ? undefined : decimals;
}

/** How a column's numbers are written: to its significant figures, to its decimals, or else so that they line up. */
export function columnFormat(
  { decimals, figures }: { decimals?: number; figures?: number },
  cells: unknown[],
): (value: number | null | undefined) => string {
  if (figures)
    return (value) => formatNumber(value, value ? Math.max(0, figures - 1 - magnitudeOf(Math.abs(value))) : 0);
  const places = decimals ?? sharedDecimals(cells);
  return (value) => formatNumber(value, places);
}
