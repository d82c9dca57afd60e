import { z } from 'zod';
import { CLASSES, classify } from '@engine/blocks/classification';
import { cellVolume } from '@engine/blocks/grid';
import { columnsOfKind, type BlockColumn, type BlockValues } from '@engine/blocks/layout';
import { domainRegions } from '@engine/blocks/occupancy';
import { describeSize } from '@engine/blocks/suggest';
import {
  cubicMetresPer,
  fractionsOfRows,
  METAL_UNITS,
  metalPerTonne,
  tallyAbove,
  usualMetalUnit,
} from '@engine/blocks/tonnage';
import type { Context } from '@engine/context';
import type { Region } from '@engine/surfaces/fractions';
import { LodecastError } from '@shared/errors';
import { field } from '@shared/forms';
import { itemNameSchema, type Item } from '@shared/items';
import { formatNumber } from '@shared/number-format';
import { gradeUnitSchema } from '@shared/units';
import type { ProjectReader } from '../../project/reader';
import { findingsOn } from './checking';
import { classesField, densitiesByDomain, densitySchema, domainDensityField, readSurface } from './fields';
import { describeUnassayed, openQuestions, questionsMessage, type OpenQuestion } from './open-questions';
import {
  boundariesPart,
  checksPart,
  readBlocks,
  type Checked,
  type ResourceRow,
  type Statement,
  type StoredBlocks,
} from './parts';

export const resourceSettings = z.object({
  blocks: field(z.string(), { title: 'Block model', help: 'The blocks to add up.', items: ['blocks'] }),
  grade: field(z.string(), { title: 'Grade', help: 'The estimate that the cut-offs apply to. By default the first.' }),
  cutoffs: field(z.array(z.number()).min(1).max(200), {
    title: 'Cut-offs',
    help: 'Blocks at or above each are counted.',
  }),
  density: field(densitySchema.optional(), {
    title: 'Density',
    help: 'One dry bulk density for all blocks. Giving it confirms it.',
    unit: 't/m³',
    empty: "the blocks' own, or the project's",
  }),
  classes: classesField,
  pit: field(z.string().optional(), {
    title: 'Pit shell',
    help: 'Count only what is above this surface, or inside this solid.',
    items: ['surface'],
    empty: 'none',
  }),
  minedOut: field(z.array(z.string()).default([]), {
    title: 'Mined out',
    help: 'Leave out what is inside these solids.',
    items: ['surface'],
  }),
  domainDensity: domainDensityField,
  metalUnit: field(z.enum(METAL_UNITS).optional(), {
    title: 'Metal unit',
    help: 'Tonnes, kilograms, pounds or troy ounces.',
    empty: 'oz for precious metals, else t',
    advanced: true,
  }),
  out: field(z.string().optional(), {
    title: 'Save as',
    help: 'A file for cutoff,tonnes,grade,metal.',
    path: 'save',
    extensions: ['csv', 'xlsx'],
    advanced: true,
  }),
  by: field(z.array(z.enum(['domain', 'class'])).default([]), {
    title: 'Split the table by',
    help: 'Adds domain or class columns to the saved table.',
    advanced: true,
  }),
  as: field(itemNameSchema, { title: 'Name', help: 'What to call the resource table.' }),
});
export type ResourceSettings = z.infer<typeof resourceSettings>;

/** One estimate of a block model, with its checks. */
export interface Subject {
  item: Item;
  blocks: StoredBlocks;
  column: BlockColumn;
  checked: Checked;
}

export async function readSubjects(project: ProjectReader, item: Item): Promise<Subject[]> {
  const [blocks, checks] = [await readBlocks(project, item), await project.read(item, checksPart)];
  return columnsOfKind(blocks, 'estimate').map((column, index) => ({ item, blocks, column, checked: checks[index] }));
}

/** By the name of its column or of its grade; the first if none is named. */
export async function readSubject(project: ProjectReader, blocks: string, grade?: string): Promise<Subject> {
  const subjects = await readSubjects(project, project.item(blocks, ['blocks']));
  const wanted = grade?.toLowerCase();
  const subject = subjects.find(
    ({ column }) => !wanted || [column.name, column.target].some((name) => name?.toLowerCase() === wanted),
  );
  if (subject) return subject;
  const names = subjects.map(({ column }) => column.name).join(', ');
  throw new LodecastError('bad-settings', `"${blocks}" has no estimate "${grade}". It has: ${names}.`);
}

export const domainNamesOf = (blocks: StoredBlocks): string[] => columnsOfKind(blocks, 'domain').at(0)?.levels ?? [];

async function valuesOfKind(blocks: StoredBlocks, kind: BlockColumn['kind']): Promise<BlockValues | undefined> {
  const column = columnsOfKind(blocks, kind).at(0);
  return column && blocks.values(column);
}

export function questionsBefore(
  settings: Partial<ResourceSettings>,
  { blocks, column, checked }: Subject,
  project: ProjectReader,
): OpenQuestion[] {
  const stated = densitiesByDomain(settings.domainDensity ?? {}, domainNamesOf(blocks));
  const isByDomain = checked.domains.every(({ blockCount }, domain) => blockCount === 0 || stated[domain] > 0);
  return openQuestions(
    project,
    column,
    checked,
    settings.density !== undefined || isByDomain || checked.byMass !== undefined,
  );
}

/** The share of each block that counts. Ground, domain, pit and workings cut each ray together, so overlaps are right. */
async function countedFractions(
  settings: ResourceSettings,
  { item, blocks }: Subject,
  project: ProjectReader,
  context: Context,
): Promise<BlockValues> {
  const limits: Region = [];
  if (settings.pit) {
    const surface = await readSurface(project, settings.pit);
    limits.push({ surface, side: surface.form === 'solid' ? 'inside' : 'above' });
  }
  for (const name of settings.minedOut)
    limits.push({ surface: await readSurface(project, name, 'solid'), side: 'outside' });
  const stored = (await valuesOfKind(blocks, 'fraction'))!;
  if (limits.length === 0) return stored;
  const boundaries = await project.read(item, boundariesPart);
  const solidOf = boundaries.solids.length > 1 ? await valuesOfKind(blocks, 'domain') : undefined;
  const regions = domainRegions(boundaries).map((region) => [...limits, ...region]);
  const counted = fractionsOfRows(
    blocks.grid,
    await blocks.cells(),
    regions,
    (row) => solidOf?.[row] ?? 0,
    (share) => context.progress(share),
  );
  // A category has a share of its block's rock, but no shape for a ray to meet.
  const rock = boundaries.solids.length === 0 ? await valuesOfKind(blocks, 'below-ground') : undefined;
  return rock ? counted.map((share, row) => (share * stored[row]) / rock[row]) : counted;
}

async function classesOf(
  { classes }: ResourceSettings,
  { blocks }: Subject,
  grades: BlockValues,
): Promise<BlockValues | undefined> {
  if (!classes) return valuesOfKind(blocks, 'class');
  if (classes[2] > blocks.reach) {
    throw new LodecastError(
      'bad-settings',
      `These blocks know their drill spacing only up to ${formatNumber(blocks.reach)}. Give the class spacings to the estimate, and it will look as far as they need.`,
    );
  }
  return classify((await valuesOfKind(blocks, 'spacing'))!, grades, classes);
}

/** A domain's stated density, else the one given for all, else the block's own, else the project's. */
async function densityOf(
  settings: ResourceSettings,
  { item, blocks, checked }: Subject,
  project: ProjectReader,
): Promise<{ at(row: number, domain: number): number; text: string }> {
  const names = domainNamesOf(blocks);
  const stated = densitiesByDomain(settings.domainDensity ?? {}, names);
  const isByDomain =
    names.length > 0 && checked.domains.every(({ blockCount }, domain) => blockCount === 0 || stated[domain] > 0);
  const own = isByDomain || settings.density !== undefined ? undefined : await valuesOfKind(blocks, 'density');
  const constant = settings.density ?? (isByDomain || checked.byMass ? undefined : project.relyOn('density'));
  const { densityColumn, densityModel } = item.settings;
  const isMeasured = typeof densityColumn === 'string' && densityModel === undefined;
  const sources = [
    names.flatMap((name, domain) => (stated[domain] > 0 ? `${stated[domain]} t/m³ in ${name}` : [])).join(', '),
    own && `each block's own${isMeasured ? `, by inverse distance from the measured ${densityColumn}` : ''}`,
    constant && `${constant} t/m³`,
  ];
  return {
    at: (row, domain) => stated[domain] || own?.[row] || (constant ?? NaN),
    text: sources.filter(Boolean).join(', otherwise '),
  };
}

function basisOf(
  settings: ResourceSettings,
  { item, blocks, column, checked }: Subject,
  density: string,
  unit: string,
  project: ProjectReader,
): Statement['basis'] {
  const unsampled = project.ancestors(item).find(({ kind }) => kind === 'composites')?.summary.unsampled;
  // Blocks that are out of date may have been made under another rule.
  const rule = item.outOfDate
    ? ''
    : `. It was ${typeof unsampled === 'number' ? `counted at ${unsampled}` : 'left out'}`;
  const rules = settings.classes ?? classesField.safeParse(item.settings.classes).data;
  const entries: [string, string | undefined | false][] = [
    ['Blocks', describeSize(blocks.grid.size, unit)],
    ['Thickness', blocks.isPlan && `${blocks.grid.size[2]} ${unit}, the block height: the samples have no elevations`],
    ['Dilution', domainNamesOf(blocks).length > 0 && 'none: cut-offs apply to the part of a block in each domain'],
    ['Density', density],
    ['Maximum distance', `${formatNumber(blocks.maxDistance)} ${unit}`],
    ['Flagged by the checks', findingsOn(column, checked, domainNamesOf(blocks)).join(' ')],
    ['Ground', String(item.summary.ground)],
    ['Base', typeof item.summary.base === 'string' && item.summary.base],
    ['Class spacings', rules && rules.map((spacing, index) => `${CLASSES[index]} to ${spacing} ${unit}`).join(', ')],
    [
      'Limits',
      [settings.pit && 'inside the pit shell', settings.minedOut.length > 0 && 'less the mined-out solids']
        .filter(Boolean)
        .join(', ') || 'none',
    ],
    [
      'Unassayed core',
      checked.unassayed && checked.unassayed.share >= 0.005 && describeUnassayed(column, checked.unassayed) + rule,
    ],
  ];
  return entries.flatMap(([label, value]) => (value ? { label, value } : []));
}

export const MEASURED_AND_INDICATED = 'Measured + Indicated';

export async function makeStatement(
  settings: ResourceSettings,
  subject: Subject,
  project: ProjectReader,
  context: Context,
): Promise<Statement> {
  const { blocks, column } = subject;
  const questions = questionsBefore(settings, subject, project);
  if (questions.length > 0) throw new LodecastError('needs-confirmation', questionsMessage(questions, project));
  project.relyOn('gradeUnits');
  const lengthUnit = project.relyOn('lengthUnit')!;
  const gradeUnit = gradeUnitSchema.parse(column.unit);
  const metalUnit = settings.metalUnit ?? usualMetalUnit(column.target!, gradeUnit);
  const metalFactor = metalPerTonne(gradeUnit, metalUnit);
  if (Number.isNaN(metalFactor)) {
    throw new LodecastError(
      'bad-settings',
      `${column.target} is in ${gradeUnit}, a concentration in water, which gives no metal in rock.`,
    );
  }

  const grades = await blocks.values(column);
  const [domains, classes] = [await valuesOfKind(blocks, 'domain'), await classesOf(settings, subject, grades)];
  const fractions = await countedFractions(settings, subject, project, context);
  const density = await densityOf(settings, subject, project);
  const names = domainNamesOf(blocks);
  const cutoffs = [...new Set(settings.cutoffs)].sort((one, other) => one - other);
  const cubicMetres = cellVolume(blocks.grid) * cubicMetresPer(lengthUnit);
  const grouping = {
    groupCount: Math.max(1, names.length) * CLASSES.length,
    groupAt: (row: number): number => (domains?.[row] ?? 0) * CLASSES.length + (classes?.[row] ?? 0),
  };
  const volumes = tallyAbove(grades, cutoffs, (row) => cubicMetres * fractions[row], grouping);
  const masses = tallyAbove(
    grades,
    cutoffs,
    (row) => cubicMetres * fractions[row] * density.at(row, domains?.[row] ?? 0),
    grouping,
  );

  type Selection = [label: string | null, members: number[]];
  const everyClass: Selection = [null, [...CLASSES.keys()]];
  const singles = CLASSES.map((name, index): Selection => [name, [index]]);
  const classSets = classes ? [...singles.toSpliced(2, 0, [MEASURED_AND_INDICATED, [0, 1]]), everyClass] : [everyClass];
  const domainSets = [
    ...names.map((name, domain): Selection => [name, [domain]]),
    [null, names.length > 0 ? [...names.keys()] : [0]] as Selection,
  ];
  const rows = cutoffs.flatMap((cutoff, step) =>
    domainSets.flatMap(([domain, domainMembers]) =>
      classSets.map(([className, classMembers]): ResourceRow => {
        const groups = domainMembers.flatMap((member) => classMembers.map((other) => member * CLASSES.length + other));
        const total = (read: (group: number) => Float64Array): number =>
          groups.reduce((sum, group) => sum + read(group)[step], 0);
        const [tonnes, content] = [total((group) => masses[group].amount), total((group) => masses[group].content)];
        const volume = total((group) => volumes[group].amount);
        return {
          cutoff,
          domain,
          class: className,
          volume,
          tonnes,
          grade: content / tonnes,
          metal: content * metalFactor,
        };
      }),
    ),
  );
  return {
    target: column.title,
    gradeUnit,
    metalUnit,
    rows,
    basis: basisOf(settings, subject, density.text, lengthUnit, project),
  };
}
