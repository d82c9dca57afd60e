import { definePart, type Part } from '@shared/items';
import { coordinateColumns, holeColumn, requireNumbers, tableSchema, type Table } from '@shared/table';

/**
 * All the drilled core behind a set of composites, in pieces no longer than one composite. Its columns are those of an
 * interval table (hole, from, to, x, y, z, the grades and the categories). A grade is missing wherever the core has no
 * assay for it: in blank cells, in gaps, and above and below the assayed stretch.
 */
export const corePart: Part<Table> = definePart('core', tableSchema);

function holesWithValues(codes: Int32Array, values: Float64Array): Set<number> {
  const holes = new Set<number>();
  for (let row = 0, last = -1; row < codes.length; row++)
    if (codes[row] !== last && !Number.isNaN(values[row])) holes.add((last = codes[row]));
  return holes;
}

/**
 * The holes, by their codes, that were never analysed for a grade: those assayed only for others, or all of them if no
 * hole has it. That says nothing of their rock, so no rule for unassayed core gives them the grade. A hole with no assay
 * at all is unassayed core like any other.
 */
export function unanalysedHoles(core: Table): Map<string, Set<number>> {
  const { codes } = holeColumn(core)!;
  const analysed = core.columns.flatMap((column) =>
    column.kind === 'number' && column.role === 'grade'
      ? { name: column.name, holes: holesWithValues(codes, column.values) }
      : [],
  );
  const assayed = new Set(analysed.flatMap(({ holes }) => [...holes]));
  return new Map(
    analysed.map(({ name, holes }) => [name, holes.size > 0 ? assayed.difference(holes) : new Set(codes)]),
  );
}

export interface Coverage {
  length: number;
  unassayedLength: number;
  /** Of `length`; 0 where there is no core. */
  unassayedShare: number;
  /** Weighted by length, with the unassayed core left out. */
  meanOfAssayed: number;
  /** The same with the unassayed core at zero. */
  meanWithZeros: number;
}

/** How much of the core inside a volume has no assay for a grade, and what that does to its mean. */
export function coverageOf(
  core: Table,
  grade: string,
  inside: (x: number, y: number, z: number) => boolean = () => true,
): Coverage {
  const [east, north, up] = coordinateColumns(core).map((column) => column.values);
  const [from, to, grades] = ['from', 'to', grade].map((name) => requireNumbers(core, name).values);
  let length = 0;
  let assayedLength = 0;
  let metal = 0;
  for (let row = 0; row < core.rowCount; row++) {
    if (!inside(east[row], north[row], up[row])) continue;
    const piece = to[row] - from[row];
    length += piece;
    if (Number.isNaN(grades[row])) continue;
    assayedLength += piece;
    metal += piece * grades[row];
  }
  return {
    length,
    unassayedLength: length - assayedLength,
    unassayedShare: length > 0 ? 1 - assayedLength / length : 0,
    meanOfAssayed: metal / assayedLength,
    meanWithZeros: metal / length,
  };
}
