import { roughQuantile } from '@engine/blocks/checks';
import { emptyGrade, estimateBlocks } from '@engine/blocks/estimation';
import type { Context } from '@engine/context';
import idw from '@engine/methods/idw';
import { fitModel } from '@engine/model/fit';
import { momentsOf } from '@engine/statistics/summary';
import { gather, rowsWhere } from '@shared/arrays';
import { LodecastError } from '@shared/errors';
import { formatNumber } from '@shared/number-format';
import { coordinateColumns, numbersByRole, requireNumbers, takeRows, type Table } from '@shared/table';
import { densitiesByDomain, DENSITY_RANGE } from './fields';
import { domainNumbers, estimateGrades, type Frame } from './grades';
import type { Source } from './sources';

/** Fewer measurements than this say too little about how density varies. */
const ENOUGH = { count: 30, share: 0.2 };

/** The samples' density column, if it was measured often enough to give every block its own. */
export function wellMeasuredDensity(table: Table): string | undefined {
  const column = numbersByRole(table, 'density');
  const { count, min, max } = momentsOf(column?.values ?? []);
  const isPlausible = min >= DENSITY_RANGE.min && max <= DENSITY_RANGE.max;
  return isPlausible && count >= Math.max(ENOUGH.count, ENOUGH.share * table.rowCount) ? column?.name : undefined;
}

function requireDensities(estimated: Float32Array, what: string, isOneColumn = true): Float32Array {
  const typical = roughQuantile(estimated, 0.5);
  if (isOneColumn && !(typical < DENSITY_RANGE.min || typical > DENSITY_RANGE.max)) return estimated;
  throw new LodecastError(
    'bad-settings',
    `${what}, with a median of ${formatNumber(typical)}. A density model must give one density, in t/m³.`,
  );
}

async function modelledDensity(frame: Frame, source: Source, context: Context): Promise<Float32Array> {
  const estimated = (await estimateGrades(frame, source, context)).grades[0].values.get('estimate')!;
  const { item, targets } = source;
  return requireDensities(estimated, `"${item.name}" estimates ${targets.join(', ')}`, targets.length === 1);
}

/** By inverse distance within each domain. It stays inside the measured range, so it needs no limit on distance. */
async function measuredDensity(frame: Frame, source: Source, column: string, context: Context): Promise<Float32Array> {
  const { site, occupancy, domains } = frame;
  const { name, values } = requireNumbers(source.table, column);
  const sampleDomains = domains.ofRows(source.table);
  const inputs = coordinateColumns(source.table).map((axis) => axis.name);
  const density = emptyGrade(new Float32Array(occupancy.cells.length));
  const numbers = domainNumbers(domains);
  for (const domain of numbers) {
    const rows = rowsWhere(values.length, (row) => sampleDomains[row] === domain && !Number.isNaN(values[row]));
    if (rows.length === 0) continue;
    const span = context.within(domain / numbers.length, (domain + 1) / numbers.length, 'Estimating density');
    const samples = { table: takeRows(source.table, rows), groups: gather(source.holes, rows) };
    const model = await fitModel({ method: idw, ...samples, targets: [name], inputs, seed: 1 }, span.within(0, 0.1));
    const wanted = (row: number): boolean => occupancy.domains[row] === domain;
    const atCentres = { grid: site.grid, cells: occupancy.cells, offsets: new Float64Array(3) };
    await estimateBlocks({ method: idw, model, ...atCentres, wanted }, new Map([[name, density]]), span.within(0.1, 1));
  }
  return requireDensities(density.values.get('estimate')!, `The densities were to come from ${name}`);
}

/** A domain's stated density, else a model's, else that of the measurements among the samples of `graded`. */
export async function densityOfBlocks(
  frame: Frame,
  { graded, model }: { graded: Source; model?: Source },
  context: Context,
): Promise<Float32Array | undefined> {
  const { settings, domains, occupancy } = frame;
  const stated = densitiesByDomain(settings.domainDensity ?? {}, domains.names);
  let estimated: Float32Array | undefined;
  if (model) estimated = await modelledDensity(frame, model, context);
  else if (settings.densityColumn) estimated = await measuredDensity(frame, graded, settings.densityColumn, context);
  if (!estimated && !stated.some((density) => density > 0)) return undefined;
  return new Float32Array(occupancy.domains.length).map(
    (_, row) => stated[occupancy.domains[row]] || estimated?.[row] || NaN,
  );
}
