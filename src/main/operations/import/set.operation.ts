import { z } from 'zod';
import { fullGrade, refutesUnit } from '@engine/checks/values';
import { parseHeader } from '@engine/recognition/headers';
import { LodecastError } from '@shared/errors';
import type { Facts } from '@shared/facts';
import { field, type FormField } from '@shared/forms';
import { countOf, formatNumber } from '@shared/number-format';
import { measuredColumns, type NumberColumn } from '@shared/table';
import { gradeUnitSchema, lengthUnitSchema, type GradeUnit } from '@shared/units';
import type { ProjectReader } from '../../project/reader';
import { densitySchema } from '../blocks/fields';
import { defineOperation } from '../operation';
import { UNSAMPLED_CHOICES } from '../prepare/source';
import { evidencePanels, factsPanel } from './fact-panels';

const settings = z.object({
  unit: field(lengthUnitSchema.optional(), {
    title: 'Length unit',
    help: 'Of the coordinates and depths.',
    empty: 'not confirmed',
  }),
  gradeUnit: field(z.record(z.string(), z.string()).default({}), {
    title: 'Grade units',
    help: `COLUMN=UNIT, with one of ${gradeUnitSchema.options.join(', ')}. The numbers are not converted.`,
  }),
  density: field(densitySchema.optional(), {
    title: 'Density',
    help: 'Dry bulk density, in t/m³ whatever the length unit.',
    unit: 't/m³',
    empty: 'not confirmed',
  }),
  unsampled: field(z.union([z.literal('missing'), z.number().nonnegative()]).optional(), {
    title: 'Unassayed core',
    help: 'Leave it out (missing), or count it at this grade, such as 0.',
    empty: 'not confirmed',
  }),
});

/** The form shows this many grades before it folds the rest away. */
const GRADES_IN_VIEW = 4;

/** Every imported column that may be a grade, by its name in lower case. */
async function gradeColumns(project: ProjectReader): Promise<Map<string, NumberColumn[]>> {
  const tables = await Promise.all(
    project.ofKind('drillholes', 'samples', 'photos').map((item) => project.table(item)),
  );
  const columns = tables.flatMap(measuredColumns).filter(({ role }) => role !== 'density');
  return Map.groupBy(columns, ({ name }) => name.toLowerCase());
}

function statedUnit(
  name: string,
  written: string,
  columns: Map<string, NumberColumn[]>,
): { column: string; unit: GradeUnit } {
  const alike = columns.get(name.trim().toLowerCase());
  if (!alike) {
    const names = [...columns.values()].map(([column]) => column.name).join(', ');
    throw new LodecastError(
      'bad-settings',
      `There is no grade "${name}". ${names ? `Choose one of: ${names}.` : 'Import the assays first.'}`,
    );
  }
  const column = alike[0].name;
  const unit =
    gradeUnitSchema.safeParse(written).data ?? gradeUnitSchema.safeParse(parseHeader(written).gradeUnit).data;
  if (!unit) {
    throw new LodecastError(
      'bad-settings',
      `The unit of ${column} cannot be "${written}". Choose one of: ${gradeUnitSchema.options.join(', ')}.`,
    );
  }
  const most = fullGrade(unit);
  for (const { values } of alike) {
    const impossible = values.filter((value) => value > most).length;
    if (!refutesUnit(impossible, values.filter((value) => !Number.isNaN(value)).length)) continue;
    const cause = `it has ${countOf(impossible, 'value')} above ${formatNumber(most)}`;
    throw new LodecastError('bad-settings', `${column} cannot be in ${unit}: ${cause}. Check the laboratory's unit.`);
  }
  return { column, unit };
}

const asPairs = (units: Facts['gradeUnits'] = []): Record<string, GradeUnit> =>
  Object.fromEntries(units.map(({ column, unit }) => [column, unit]));

/** The units stated before, with those that now differ; undefined where none does. */
async function changedUnits(project: ProjectReader, given: Record<string, string>): Promise<Facts['gradeUnits']> {
  const before = new Map(project.facts.gradeUnits?.map((entry) => [entry.column.toLowerCase(), entry]));
  const columns = await gradeColumns(project);
  const changes = Object.entries(given)
    .filter(([name, unit]) => before.get(name.toLowerCase())?.unit !== unit)
    .map(([name, unit]) => statedUnit(name, unit, columns));
  if (changes.length === 0) return undefined;
  for (const change of changes) before.set(change.column.toLowerCase(), change);
  return [...before.values()];
}

export default defineOperation({
  name: 'set',
  title: 'Confirm units and density',
  help: 'State what the files do not: tonnes and metal wait for these, and nothing else does.',
  settings,
  offeredOn: ({ kind }) => (kind === 'drillholes' || kind === 'samples' ? 80 : undefined),

  // Only what is already confirmed: a suggestion would be a guess that the user never saw.
  suggest: (_given, { facts }) => ({
    unit: facts.lengthUnit,
    gradeUnit: asPairs(facts.gradeUnits),
    density: facts.density,
    unsampled: facts.unsampled,
  }),

  async advise(_values, project) {
    const columns = await gradeColumns(project);
    const grades = [...columns.values()].map(([column]) => column);
    const hasGrades = grades.some(({ role }) => role === 'grade');
    const fields = grades.map(({ name, role, unit }, index): FormField => ({
      keys: ['gradeUnit', name],
      title: `Unit of ${name}`,
      help: index === 0 ? 'As the laboratory reported it. The numbers are not converted.' : '',
      empty: unit ? `${unit}, as the file says` : 'not confirmed',
      control: 'text',
      choices: gradeUnitSchema.options.map((option) => ({ value: option, label: option })),
      advanced: index >= GRADES_IN_VIEW || (hasGrades && role !== 'grade'),
      required: false,
    }));
    return {
      fields,
      hidden: ['gradeUnit', ...(project.ofKind('drillholes').length > 0 ? [] : ['unsampled'])],
      choices: {
        unsampled: UNSAMPLED_CHOICES,
        unit: [
          { value: 'm', label: 'metres' },
          { value: 'ft', label: 'feet' },
        ],
      },
      preview: [factsPanel(project.facts, grades), ...(await evidencePanels(project))],
    };
  },

  async run({ unit, gradeUnit, density, unsampled }, context) {
    const { project } = context;
    const gradeUnits = await changedUnits(project, gradeUnit);
    const isImported = project.ofKind('drillholes', 'samples').some(({ operation }) => operation === 'import');
    // Lengths that a file labels with another unit are converted, and grades are checked again under their new unit.
    const reread =
      isImported && (gradeUnits || (unit && unit !== project.facts.lengthUnit))
        ? await context.perform('import', { unit, gradeUnit: asPairs(gradeUnits ?? project.facts.gradeUnits) })
        : undefined;
    const stated = Object.entries({ lengthUnit: unit, gradeUnits, density, unsampled }).filter(
      ([, value]) => value !== undefined,
    );
    const facts: Facts = { ...project.facts, ...Object.fromEntries(stated) };
    const grades = [...(await gradeColumns(project)).values()].map(([column]) => column);
    return { facts, summary: { ...facts }, notices: reread?.notices, panels: [factsPanel(facts, grades)] };
  },
});
