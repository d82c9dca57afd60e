import { z } from 'zod';
import { LodecastError } from '@shared/errors';
import { formatNumber } from '@shared/number-format';
import { createFractionSweep, type Region } from '../surfaces/fractions';
import { surfaceSchema } from '../surfaces/mesh';
import { cellCount, type Grid } from './grid';
import { ColumnSurvey } from './proximity';
import type { Samples } from './samples';

export const MOST_BLOCKS = 25_000_000;
const MOST_CELLS = 1_000_000_000;
const MOST_CELLS_A_SIDE = 20_000;
const MOST_CELLS_A_SECTION = 10_000_000;

/** The surfaces that cut a block model. */
export const boundariesSchema = z.object({
  solids: z.array(surfaceSchema),
  ground: surfaceSchema.optional(),
  /** The base of the drilling, which closes a model that has no solids. */
  base: surfaceSchema.optional(),
});
export type Boundaries = z.infer<typeof boundariesSchema>;

/** The rock of each wireframe domain, or all rock if there are none. Where solids overlap, the earlier one has it. */
export function domainRegions({ solids, ground, base }: Boundaries): Region[] {
  const rock: Region = ground ? [{ surface: ground, side: 'below' }] : [];
  if (solids.length === 0) return [base ? [...rock, { surface: base, side: 'above' }] : rock];
  return solids.map((surface, domain) => [
    { surface, side: 'inside' },
    ...solids.slice(0, domain).map((earlier) => ({ surface: earlier, side: 'outside' as const })),
    ...rock,
  ]);
}

/** The rows of a block model. */
export interface Occupancy {
  cells: Uint32Array;
  domains: Uint8Array;
  fraction: Float32Array;
  /** Present where domains cut the blocks. With ground alone, `fraction` is the same thing. */
  belowGround?: Float32Array;
}

function tooLarge(cause: string): LodecastError {
  return new LodecastError('too-large', `${cause} Use larger blocks, or a smaller grid.`);
}

export function requireManageable(grid: Grid): void {
  const { count } = grid;
  if (
    cellCount(grid) <= MOST_CELLS &&
    Math.max(...count) <= MOST_CELLS_A_SIDE &&
    count[0] * count[2] <= MOST_CELLS_A_SECTION
  )
    return;
  const [all, side, section] = [MOST_CELLS, MOST_CELLS_A_SIDE, MOST_CELLS_A_SECTION].map((most) => formatNumber(most));
  throw tooLarge(
    `The grid would be ${count.map((cells) => formatNumber(cells)).join(' × ')} blocks. The limits are ${all} in all, ` +
      `${side} along an axis and ${section} on a section.`,
  );
}

/**
 * Finds the blocks that hold something: with solids, all their rock, so that what is left unestimated can be told;
 * otherwise the rock within `maxDistance` of a sample.
 */
export function findOccupied(
  grid: Grid,
  boundaries: Boundaries,
  samples: Pick<Samples, 'points' | 'holes'>,
  maxDistance: number,
  progress?: (share: number) => void,
): Occupancy {
  requireManageable(grid);
  const [columns, gridRows, levels] = grid.count;
  const regions = domainRegions(boundaries);
  const keepsGround = boundaries.solids.length > 0 && boundaries.ground !== undefined;
  const sweep = createFractionSweep(grid, [
    ...regions,
    ...(keepsGround ? domainRegions({ ...boundaries, solids: [] }) : []),
  ]);
  const survey = boundaries.solids.length === 0 ? new ColumnSurvey(grid, samples, maxDistance, maxDistance) : undefined;
  const room = (rows: number): Occupancy => ({
    cells: new Uint32Array(rows),
    domains: new Uint8Array(rows),
    fraction: new Float32Array(rows),
    belowGround: keepsGround ? new Float32Array(rows) : undefined,
  });

  // Rays find blocks column by column, and they are stored level by level.
  const found: Occupancy[] = [];
  const levelStarts = new Uint32Array(levels + 1);
  let total = 0;
  for (let gridRow = 0; gridRow < gridRows; gridRow++) {
    const shares = sweep(gridRow);
    survey?.startRow(gridRow);
    for (let column = 0; survey && column < columns; column++) {
      survey.measure(column, true);
      for (let level = 0; level < levels; level++)
        if (survey.sampleCounts[level] === 0) shares[0][column * levels + level] = 0;
    }
    let rows = 0;
    for (let domain = 0; domain < regions.length; domain++) for (const share of shares[domain]) if (share > 0) rows++;
    if ((total += rows) > MOST_BLOCKS)
      throw tooLarge(`The model would hold more than ${formatNumber(MOST_BLOCKS)} blocks.`);
    const piece = room(rows);
    for (let at = 0, row = 0; row < rows; at++) {
      const level = at % levels;
      const firstPart = row;
      for (let domain = 0; domain < regions.length; domain++) {
        const share = shares[domain][at];
        if (share === 0) continue;
        let place = row;
        for (; place > firstPart && piece.fraction[place - 1] > share; place--) {
          piece.fraction[place] = piece.fraction[place - 1];
          piece.domains[place] = piece.domains[place - 1];
        }
        piece.fraction[place] = share;
        piece.domains[place] = domain;
        if (piece.belowGround) piece.belowGround[row] = shares[regions.length][at];
        piece.cells[row++] = (at - level) / levels + columns * (gridRow + gridRows * level);
        levelStarts[level + 1]++;
      }
    }
    found.push(piece);
    progress?.((gridRow + 1) / gridRows);
  }

  for (let level = 0; level < levels; level++) levelStarts[level + 1] += levelStarts[level];
  const all = room(total);
  for (const piece of found) {
    for (let from = 0; from < piece.cells.length; from++) {
      const to = levelStarts[Math.floor(piece.cells[from] / (columns * gridRows))]++;
      all.cells[to] = piece.cells[from];
      all.domains[to] = piece.domains[from];
      all.fraction[to] = piece.fraction[from];
      if (all.belowGround && piece.belowGround) all.belowGround[to] = piece.belowGround[from];
    }
  }
  return all;
}
