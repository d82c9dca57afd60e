import { CLASS_CAVEAT } from '@engine/blocks/classification';
import { baseOfDrilling } from '@engine/blocks/drilled-base';
import { cellCount } from '@engine/blocks/grid';
import { findOccupied } from '@engine/blocks/occupancy';
import { describeSize, drillSpacing, suggestMaxDistance, suggestPoints, suggestSize } from '@engine/blocks/suggest';
import type { Context } from '@engine/context';
import { quantilesOf } from '@engine/statistics/summary';
import { lengthsOf } from '@engine/statistics/table-weights';
import { LodecastError } from '@shared/errors';
import type { Item } from '@shared/items';
import { countOf, formatNumber, formatShare } from '@shared/number-format';
import { categoryColumns, numbersByRole } from '@shared/table';
import type { ProjectReader } from '../../project/reader';
import { gridPlan } from '../../views/blocks/grid-plan';
import { gridFacts, meansTable } from '../../views/blocks/summary-panels';
import { defineOperation } from '../operation';
import { checkEstimate, findingsOn } from './checking';
import { blockColumns, gradeColumns } from './columns';
import { densityOfBlocks, wellMeasuredDensity } from './density';
import { findDomains, requireFewDomains } from './domains';
import { estimateSettings, type EstimateSettings } from './estimate-settings';
import { surfaceChoices, TOPOGRAPHY_NAME } from './fields';
import { estimateGrades, type Frame } from './grades';
import { boundariesPart, cellsPart, checksPart, columnPart, layoutPart, type Checked } from './parts';
import { joined, readSite } from './site';
import { readSource, retrainingOffer, type Source } from './sources';

const BASE_OF_DRILLING = 'through the ends of the holes';
const NOTABLE_SHARE = { empty: 0.001, cutOff: 0.01 };

async function usableSource(project: ProjectReader, name: string): Promise<Source> {
  const source = await readSource(project, name);
  const offer = retrainingOffer(source, project);
  if (offer) throw new LodecastError('bad-settings', `${offer.text} Train it again without:\n${offer.command}`);
  return source;
}

async function prepareFrame(
  settings: EstimateSettings,
  sources: Source[],
  project: ProjectReader,
  context: Context,
): Promise<Frame> {
  if (settings.domain && settings.solids.length > 0) {
    throw new LodecastError(
      'bad-settings',
      'Domains come from solids or from a logged category. Choose one of the two.',
    );
  }
  requireFewDomains(settings.solids.length);
  const site = await readSite(settings, sources, project);
  const graded = sources.slice(0, 1 + settings.alongside.length);
  if (settings.stopAtHoleEnds && settings.solids.length === 0) {
    const drillings = graded.map(({ points, holes, table }) => ({ points, holes, lengths: lengthsOf(table) }));
    site.boundaries.base = baseOfDrilling(drillings, site.grid, settings.maxDistance);
  }
  const samples = {
    points: joined(graded.map(({ points }) => points)),
    holes: Int32Array.from(graded.flatMap(({ holes }) => [...holes])),
  };
  const whole = findOccupied(site.grid, site.boundaries, samples, settings.maxDistance, (share) =>
    context.progress(share / 2),
  );
  const { domains, occupancy } = await findDomains(settings, site, whole, sources[0], context.within(0.5, 1));
  const reach = Math.max(settings.maxDistance, 2 * drillSpacing(sources[0]), settings.classes?.[2] ?? 0);
  return { settings, site, occupancy, domains, reach };
}

/** What of each solid is missing from the estimate, and why. */
function emptinessOf(solids: Item[], { domains }: Checked): string[] {
  return solids.flatMap(({ name, summary }, domain) => {
    const { volume, emptyVolume } = domains[domain];
    const [empty, cutOff] = [emptyVolume / (emptyVolume + volume), 1 - (emptyVolume + volume) / Number(summary.volume)];
    return [
      cutOff > NOTABLE_SHARE.cutOff &&
        `${formatShare(cutOff)} of ${name} is not in the model: it is outside the grid, not below ground, or in an earlier solid.`,
      empty > NOTABLE_SHARE.empty &&
        `${formatShare(empty)} of ${name} is too far from its samples to be estimated, and stays empty.`,
    ].filter((notice) => notice !== false);
  });
}

export default defineOperation({
  name: 'estimate',
  title: 'Estimate blocks',
  help: 'Fill a grid near the data with block averages from a model, and check them against the samples.',
  settings: estimateSettings,
  offeredOn: (item) => (item.kind === 'model' ? 10 : undefined),

  async suggest(given, project) {
    if (given.model === undefined) return {};
    const source = await readSource(project, given.model);
    const spacing = drillSpacing(source);
    const [sampleLength] = quantilesOf(lengthsOf(source.table) ?? [0], [0.5]);
    const size =
      estimateSettings.shape.size.safeParse(given.size).data ??
      suggestSize(source.points, spacing, sampleLength, source.isPlan);
    return {
      size,
      maxDistance: suggestMaxDistance(spacing),
      stopAtHoleEnds: true,
      points: suggestPoints(size, spacing, source.isPlan),
      topography: surfaceChoices(project, 'sheet').findLast(({ label }) => TOPOGRAPHY_NAME.test(label))?.label,
      as: project.freeName(`${source.item.name.slice(0, 100)} blocks`),
    };
  },

  async advise(values, project) {
    if (values.model === undefined) return {};
    const source = await readSource(project, values.model);
    const [solids, sheets] = [surfaceChoices(project, 'solid'), surfaceChoices(project, 'sheet')];
    const categories = categoryColumns(source.table).map(({ name }) => ({ value: name, label: name }));
    const measured = numbersByRole(source.table, 'density');
    const densityColumn = measured ? [{ value: measured.name, label: measured.name }] : [];
    const choices = { solids, topography: sheets, domain: categories, densityColumn };
    const hidden = Object.entries(choices).flatMap(([key, offered]) => (offered.length === 0 ? key : []));
    const offer = retrainingOffer(source, project);
    if (offer) return { choices, hidden, preview: [offer], problem: offer.text };
    const settings = estimateSettings.safeParse(values).data;
    if (!settings) return { choices, hidden };
    const site = await readSite(settings, [source], project);
    const unit = project.facts.lengthUnit;
    const facts = [
      { label: 'Drill spacing', value: Number(drillSpacing(source).toPrecision(2)), unit },
      ...gridFacts(site.grid, unit),
      { label: 'Cells in the grid', value: cellCount(site.grid) },
      { label: 'Ground', value: site.ground },
    ];
    const warnings = site.notices.map((text) => ({ type: 'notice' as const, tone: 'warning' as const, text }));
    return {
      choices,
      hidden,
      opening: { densityColumn: wellMeasuredDensity(source.table) },
      preview: [{ type: 'facts', title: 'Grid', facts }, ...warnings, gridPlan(site.grid, source.points, unit)],
    };
  },

  async run(settings, context) {
    const { project } = context;
    const sources = await Promise.all(
      [settings.model, ...settings.alongside].map((name) => usableSource(project, name)),
    );
    const densitySource = settings.densityModel ? await usableSource(project, settings.densityModel) : undefined;
    const all = densitySource ? [...sources, densitySource] : sources;
    const frame = await prepareFrame(settings, all, project, context.within(0, 0.06, 'Laying out the blocks'));
    const { site, occupancy, domains } = frame;
    // Spreading measured densities is far quicker than any model.
    const share = 0.9 / (all.length + (settings.densityColumn && !densitySource ? 0.1 : 0));
    const spanOf = (index: number): Context =>
      context.within(0.06 + share * index, Math.min(0.96, 0.06 + share * (index + 1)));
    const results = [];
    for (const [index, source] of sources.entries()) results.push(await estimateGrades(frame, source, spanOf(index)));
    const density = await densityOfBlocks(frame, { graded: sources[0], model: densitySource }, spanOf(sources.length));

    context.progress(0.96, 'Checking');
    const grades = results.flatMap((result) => result.grades);
    const byGrade = gradeColumns(grades, sources);
    const estimates = byGrade.map(([estimate]) => estimate.column);
    if (Number.isNaN(estimates[0].min)) {
      throw new LodecastError(
        'bad-settings',
        `No block of the grid is below ground, in a domain or above the ends of the holes, and within ${formatNumber(settings.maxDistance)} of a sample there. ` +
          'Check the origin and the maximum distance, and that the surfaces are in the same coordinates as the samples.',
      );
    }
    const checks: Checked[] = [];
    for (const [index, grade] of grades.entries())
      checks.push(await checkEstimate(frame, grade, { column: estimates[index].name, density }, project));
    const columns = [...byGrade.flat(), ...blockColumns(frame, results[0].proximity, byGrade[0][0].values, density)];
    const { grid } = site;
    const { maxDistance } = settings;
    const { blockCount } = checks[0].overall;
    const layout = {
      grid,
      rowCount: occupancy.cells.length,
      columns: columns.map(({ column }) => column),
      maxDistance,
      reach: frame.reach,
      isPlan: sources[0].isPlan,
    };
    const means = checks.map(({ overall, column }, index) => [column, { ...overall, unit: estimates[index].unit }]);
    return {
      drafts: [
        {
          name: settings.as,
          kind: 'blocks',
          caption: `${countOf(blockCount, 'block')} of ${describeSize(grid.size, project.captionUnit())}: ${estimates.map(({ title }) => title).join(', ')}`,
          summary: {
            blocks: blockCount,
            grid,
            maxDistance,
            ground: site.ground,
            base: site.boundaries.base && BASE_OF_DRILLING,
            domains: domains.names,
            means: Object.fromEntries(means),
          },
          notices: [
            ...new Set([...site.notices, ...results.flatMap(({ notices }) => notices)]),
            ...emptinessOf(
              settings.solids.map((name) => project.item(name)),
              checks[0],
            ),
            ...estimates.flatMap((column, index) => findingsOn(column, checks[index], domains.names)),
            ...(settings.classes ? [CLASS_CAVEAT] : []),
          ],
          parts: [
            layoutPart.of(layout),
            checksPart.of(checks),
            boundariesPart.of(site.boundaries),
            cellsPart.of(occupancy.cells),
            ...columns.map(({ column, values }) => columnPart(column).of(values)),
          ],
        },
      ],
      panels: [
        {
          type: 'facts',
          title: 'Grid',
          facts: [
            ...gridFacts(grid, project.facts.lengthUnit),
            { label: 'Maximum distance', value: maxDistance, unit: project.facts.lengthUnit },
            ...(site.boundaries.base ? [{ label: 'Base', value: BASE_OF_DRILLING }] : []),
          ],
        },
        ...estimates.map((column, index) => meansTable(column, checks[index], domains.names)),
      ],
    };
  },
});
