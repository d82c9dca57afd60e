import { checkGrade, MEAN_TOLERANCE, type Means } from '@engine/blocks/checks';
import { firstRowFrom, GridFrame } from '@engine/blocks/grid';
import { groundWeights } from '@engine/blocks/influence';
import type { BlockColumn } from '@engine/blocks/layout';
import type { Samples } from '@engine/blocks/samples';
import { corePart, coverageOf, unanalysedHoles } from '@engine/drillholes/core';
import { pointsOf } from '@engine/geology/geology';
import { fitVariogram } from '@engine/geostats/fit-variogram';
import { completeModel, meanGammaInBlock, totalSill, typedModelSchema } from '@engine/geostats/variogram-model';
import { lengthsOf, sparseSpacing } from '@engine/statistics/table-weights';
import { gather, rowsWhere } from '@shared/arrays';
import { hasPart } from '@shared/items';
import { formatShare } from '@shared/number-format';
import { coordinateColumns, findColumn, holeColumn, takeRows } from '@shared/table';
import type { ProjectReader } from '../../project/reader';
import type { Frame, Grade } from './grades';
import type { Checked } from './parts';
import { samplesOf } from './sources';

const FEWEST_FOR_VARIOGRAM = 30;
/** A wider cell would mix holes on the regular pattern, and lend the weight of a barren fringe to the ore beside it. */
const CELL_OVER_SPACING = 0.5;

/** The estimated row that each point lies in, or −1. With `domains`, it must be the point's own domain's. */
function rowsOfPoints(frame: Frame, estimate: Float32Array, points: Float64Array, domains?: Int32Array): Int32Array {
  const { cells } = frame.occupancy;
  const grid = new GridFrame(frame.site.grid);
  return new Int32Array(points.length / 3).map((_, point) => {
    const cell = grid.cellAt(points[3 * point], points[3 * point + 1], points[3 * point + 2]);
    for (let row = firstRowFrom(cells, cell); cells[row] === cell; row++) {
      if (!Number.isNaN(estimate[row]) && (!domains || domains[point] === frame.occupancy.domains[row])) return row;
    }
    return -1;
  });
}

/** By Krige's relation, from the model's own variogram if the user gave it one, and otherwise from one fitted here. */
function blockVarianceRatio({ site }: Frame, { model, isPlan }: Grade['source'], samples: Samples): number | undefined {
  if (samples.values.length < FEWEST_FOR_VARIOGRAM) return undefined;
  const given = model.settings.logTarget ? undefined : typedModelSchema.safeParse(model.settings.variogram).data;
  const variogram = given ? completeModel(given) : fitVariogram({ ...samples, groups: samples.holes });
  const offsets = new GridFrame(site.grid).discretisation(isPlan ? [8, 8, 1] : [5, 5, 5]);
  const ratio = 1 - meanGammaInBlock(variogram, offsets) / totalSill(variogram);
  return ratio > 0 ? ratio : undefined;
}

async function unassayedCore(frame: Frame, grade: Grade, project: ProjectReader): Promise<Checked['unassayed']> {
  const { data } = grade.source;
  const core = hasPart(data, corePart) ? await project.read(data, corePart) : undefined;
  if (!core || !findColumn(core, grade.target)) return undefined;
  const inSolids = frame.settings.solids.length > 0 ? frame.domains.ofRows(core) : undefined;
  const rows = rowsOfPoints(frame, grade.values.get('estimate')!, pointsOf(coordinateColumns(core)), inSolids);
  const [skipped, holes] = [unanalysedHoles(core).get(grade.target), holeColumn(core)!.codes];
  const inside = takeRows(
    core,
    rowsWhere(core.rowCount, (piece) => rows[piece] >= 0 && !skipped?.has(holes[piece])),
  );
  const { unassayedShare, meanOfAssayed, meanWithZeros } = coverageOf(inside, grade.target);
  return { share: unassayedShare, meanOfAssayed, meanWithZeros, isSettled: (data.summary.unsampled ?? null) !== null };
}

export async function checkEstimate(
  frame: Frame,
  grade: Grade,
  { column, density }: { column: string; density?: Float32Array },
  project: ProjectReader,
): Promise<Checked> {
  const { site, occupancy, domains } = frame;
  const { source, target, sampleDomains } = grade;
  const estimate = grade.values.get('estimate')!;
  const samples = samplesOf(source, target, (row) => sampleDomains[row] >= 0);
  const own = gather(sampleDomains, samples.rows);
  const sampleRows = rowsOfPoints(frame, estimate, samples.points, frame.settings.domain ? undefined : own);
  const table = takeRows(source.table, samples.rows);
  const checks = checkGrade({
    ...occupancy,
    grid: site.grid,
    domainCount: Math.max(1, domains.names.length),
    density,
    estimate,
    nearest: grade.nearest,
    samples,
    sampleRows,
    sampleDomains: own,
    varianceRatio: blockVarianceRatio(frame, source, samples),
    sampleWeights: groundWeights(
      { ...occupancy, grid: site.grid, estimate },
      { points: samples.points, domains: own, lengths: lengthsOf(table) },
      CELL_OVER_SPACING * sparseSpacing(table),
    ),
  });
  return { ...checks, column, unassayed: await unassayedCore(frame, grade, project) };
}

/** How far the blocks' mean is from each reference, as a share of it. */
export function departures({ blocks, declustered, nearest }: Means): { declustered: number; nearest: number } {
  const from = (reference: number): number => (blocks === reference ? 0 : (blocks - reference) / Math.abs(reference));
  return { declustered: from(declustered), nearest: from(nearest) };
}

/** Only a reference for the same ground as the blocks can show that they are biased. */
export function isFlagged(means: Means, { isSameGround }: Checked): boolean {
  const { declustered, nearest } = departures(means);
  return (isSameGround ? [declustered, nearest] : [nearest]).some((departure) => Math.abs(departure) > MEAN_TOLERANCE);
}

/** What the checks found that a reader of the result must be told. */
export function findingsOn({ title }: BlockColumn, checked: Checked, domainNames: string[]): string[] {
  const groups: [string, Means][] = [[title, checked.overall]];
  if (domainNames.length > 1)
    groups.push(
      ...domainNames.map((name, domain): [string, Means] => [`${title} in ${name}`, checked.domains[domain]]),
    );
  return groups.flatMap(([subject, means]) => {
    const { declustered, nearest } = departures(means);
    if (!isFlagged(means, checked)) return [];
    const gap = (share: number): string => `${formatShare(Math.abs(share))} ${share > 0 ? 'above' : 'below'}`;
    return `${subject}: the blocks' mean is ${gap(declustered)} the declustered samples and ${gap(nearest)} nearest neighbour.`;
  });
}
