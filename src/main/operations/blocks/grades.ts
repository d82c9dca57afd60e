import { emptyGrade, estimateBlocks, type GradeColumns } from '@engine/blocks/estimation';
import { GridFrame } from '@engine/blocks/grid';
import type { Occupancy } from '@engine/blocks/occupancy';
import { emptyProximity, measureProximity, type Proximity } from '@engine/blocks/proximity';
import type { Context } from '@engine/context';
import { fitModel, inputsOf, type FittedModel } from '@engine/model/fit';
import { countNotice } from '@engine/model/predict';
import { gather, rowsWhere } from '@shared/arrays';
import { countOf } from '@shared/number-format';
import { takeRows } from '@shared/table';
import type { Domains } from './domains';
import type { EstimateSettings } from './estimate-settings';
import type { Site } from './site';
import { samplesOf, type Source } from './sources';

/** A domain with fewer samples is estimated, but said to be thinly informed. */
const FEW_SAMPLES = 20;

/** All that is known before any grade is estimated. */
export interface Frame {
  settings: EstimateSettings;
  site: Site;
  occupancy: Occupancy;
  domains: Domains;
  reach: number;
}

export interface Grade extends GradeColumns {
  source: Source;
  target: string;
  /** The domain of each row of the source's table. */
  sampleDomains: Int32Array;
}

export const domainNumbers = ({ names }: Domains): number[] => (names.length > 0 ? [...names.keys()] : [0]);

/** Each block is measured against the samples of its own domain that have the target. */
function proximityTo(
  frame: Frame,
  source: Source,
  target: string,
  sampleDomains: Int32Array,
  context: Context,
): Proximity {
  const { site, occupancy, domains, reach } = frame;
  const proximity = emptyProximity(occupancy.cells.length);
  const numbers = domainNumbers(domains);
  for (const domain of numbers) {
    const samples = samplesOf(source, target, (row) => sampleDomains[row] === domain);
    const wanted = (row: number): boolean => occupancy.domains[row] === domain;
    const request = {
      grid: site.grid,
      cells: occupancy.cells,
      wanted,
      samples,
      maxDistance: frame.settings.maxDistance,
      reach,
    };
    measureProximity(request, proximity, (share) => context.progress((domain + share) / numbers.length));
  }
  return proximity;
}

function refit(source: Source, rows: Int32Array, targets: string[], context: Context): Promise<FittedModel> {
  const { method, model, item } = source;
  const seed = typeof item.settings.seed === 'number' ? item.settings.seed : 1;
  const inputs = inputsOf(model).map(({ name }) => name);
  const samples = { table: takeRows(source.table, rows), groups: gather(source.holes, rows) };
  return fitModel({ method, settings: model.settings, ...samples, targets, inputs, seed }, context);
}

/** Estimates each of a model's targets, domain by domain. `proximity` is that of the first. */
export async function estimateGrades(
  frame: Frame,
  source: Source,
  context: Context,
): Promise<{ grades: Grade[]; proximity: Proximity; notices: string[] }> {
  const { site, occupancy, domains, settings } = frame;
  const sampleDomains = domains.ofRows(source.table);
  const grades = new Map<string, Grade>();
  let proximity: Proximity | undefined;
  for (const [index, target] of source.targets.entries()) {
    const share = 0.1 / source.targets.length;
    const own = proximityTo(
      frame,
      source,
      target,
      sampleDomains,
      context.within(index * share, (index + 1) * share, 'Measuring distances'),
    );
    grades.set(target, { ...emptyGrade(own.nearest), source, target, sampleDomains });
    proximity ??= own;
  }

  const notices: string[] = [];
  const offsets = new GridFrame(site.grid).discretisation(settings.points);
  const numbers = domainNumbers(domains);
  for (const domain of numbers) {
    const name = domains.names.at(domain);
    const [from, to] = [domain, domain + 1].map((done) => 0.1 + (0.9 * done) / numbers.length);
    const span = context.within(from, to, `Estimating ${source.targets.join(', ')}${name ? ` in ${name}` : ''}`);
    const targets = source.targets.filter((target) => {
      const count = samplesOf(source, target, (row) => sampleDomains[row] === domain).rows.length;
      if (name && count === 0) notices.push(`${name} holds no ${target} sample, so its blocks stay empty.`);
      else if (name && count < FEW_SAMPLES)
        notices.push(`${target} in ${name} rests on only ${countOf(count, 'sample')}.`);
      return count > 0;
    });
    if (targets.length === 0 || !occupancy.domains.includes(domain)) continue;
    const rows = rowsWhere(sampleDomains.length, (row) => sampleDomains[row] === domain);
    const isWhole = rows.length === sampleDomains.length;
    const model = isWhole ? source.model : await refit(source, rows, targets, span.within(0, 0.4));
    const wanted = (row: number): boolean => occupancy.domains[row] === domain;
    const request = { method: source.method, model, grid: site.grid, cells: occupancy.cells, wanted, offsets };
    await estimateBlocks(request, grades, span.within(isWhole ? 0 : 0.4, 1));
  }

  const unlogged = settings.domain ? sampleDomains.filter((domain) => domain < 0).length : 0;
  if (unlogged > 0)
    notices.push(`Left out: ${countOf(unlogged, 'sample')} of "${source.data.name}" in no ${settings.domain} domain.`);
  for (const { target, counts } of grades.values()) {
    for (const [phrase, count] of counts) if (count > 0) notices.push(countNotice(target, phrase, count));
  }
  return { grades: [...grades.values()], proximity: proximity!, notices };
}
