import type { BuiltTable } from '@engine/checks/assemble';
import { checkEntry } from '@engine/checks/catalogue';
import { hasLengths } from '@engine/checks/length-unit';
import { columnMeaning, type Sheet } from '@engine/recognition/sheet';
import { stemOf } from '@engine/recognition/tables';
import type { Facts } from '@shared/facts';
import { countOf, formatNumber } from '@shared/number-format';
import type { Plan } from './plan';
import type { SheetReport } from './source';

const MANY_NEGATIVES = 5;

/** The names of the columns of one meaning that a sheet has and another has not. */
const lackedBy = (other: Sheet, sheet: Sheet, meaning: 'grade' | 'text'): string[] =>
  sheet.columns
    .filter(
      (entry) => entry.meaning === meaning && !other.columns.some(({ header }) => header.stem === entry.header.stem),
    )
    .map(({ header }) => header.name);

/** What may surprise the user where a new file joins earlier ones in a table. */
function joiningNotices({ sheets, kind }: BuiltTable, plan: Plan): string[] {
  const placed = plan.files.flatMap((file) => file.sheets.map((entry) => ({ ...entry, isNew: file.source.isNew })));
  const fresh = placed.filter(({ sheet, isNew }) => isNew && sheets.includes(sheet));
  const renamed = fresh.flatMap(({ sheet, kind: own }) => {
    const first = placed.find((other) => other.kind === own && sheets.includes(other.sheet))!.sheet;
    const meaning = first.columns.some((entry) => entry.meaning === 'grade') ? 'grade' : 'text';
    const [added, absent] = [lackedBy(first, sheet, meaning), lackedBy(sheet, first, meaning)];
    if (added.length === 0 || absent.length === 0 || kind === 'collars' || kind === 'surveys') return [];
    return `${sheet.label} has ${added.join(', ')} where ${first.label} has ${absent.join(', ')}. They are kept as separate columns; to join them, give them one header.`;
  });
  const outlived = sheets.flatMap(({ label, ledger }) => {
    const replaced = ledger.findings.reduce(
      (sum, { check, setAside }) => sum + (check === 'superseded' ? setAside : 0),
      0,
    );
    if (fresh.length === 0 || ledger.keptCount === 0 || replaced <= ledger.keptCount) return [];
    return `Most of ${label} is replaced by a later file, but it still gives ${countOf(ledger.keptCount, 'row')} where that has no row or no value. To drop them, import the later file again: set “Earlier rows” to replace, or give --rows replace.`;
  });
  return [...renamed, ...outlived];
}

export function noticesOn(plan: Plan, tables: BuiltTable[], reports: SheetReport[], facts: Facts): string[] {
  const notices = [...plan.notices, ...plan.files.flatMap(({ source }) => source.notices)];
  for (const { label, skipped, findings, specialValues, rows, kept } of reports) {
    if (skipped && plan.files.some(({ source }) => source.isNew && source.choices.has(label)))
      notices.push(`${label} is not read. ${skipped}`);
    if (kept < rows) notices.push(`${label}: ${countOf(rows - kept, 'row')} of ${formatNumber(rows, 0)} set aside.`);
    for (const { check, column, problem, done } of findings) {
      if (['dip-sign', 'units', 'rival-columns', 'thousands', 'bearings', 'encoding'].includes(check))
        notices.push(`${label}${column ? `, ${column}` : ''}: ${problem}. ${done}.`);
    }
    for (const { column, text, count, reason, value } of specialValues) {
      if (reason !== 'negative' || value !== null || count < MANY_NEGATIVES) continue;
      notices.push(
        `${label}, ${column}: ${text} is taken as missing in ${countOf(count, 'cell')}, since many values are lower than its size. If it is a detection limit, half of it may overstate those cells; to count them so, choose “Half the limit” on the Reading tab, or give --rule ${column}:${text}=half.`,
      );
    }
    const merged = findings.filter(({ check, remedy }) => check === 'similar-codes' && remedy === 'merge');
    for (const [column, codes] of Map.groupBy(merged, (finding) => finding.column)) {
      const others = new Set(codes.map(({ problem }) => problem)).size - 1;
      notices.push(
        `${label}, ${column}: ${codes[0].problem}, and is read as that${others > 0 ? `; so too ${countOf(others, 'other spelling')}` : ''}. If they differ, choose Keep on the Checks tab, or run lodecast check --resolve similar-codes=keep.`,
      );
    }
    const alike = findings.find(({ check, setAside }) => check === 'similar-id' && setAside > 0);
    if (alike)
      notices.push(
        `${label}: ${alike.problem}. If such ids are the same holes, choose Match on the Checks tab, or run lodecast check --resolve similar-id=match.`,
      );
    const unsurveyed = findings.filter(({ check }) => check === 'missing-survey');
    for (const [done, holes] of Map.groupBy(unsurveyed, (finding) => finding.done)) {
      const [others, fate] = holes.length > 1 ? [' and others', done.replace(/^It/, 'Each')] : ['', done];
      notices.push(
        `${countOf(holes.length, 'hole has', 'holes have')} no survey (${holes[0].hole}${others}). ${fate}.`,
      );
    }
    const late = findings.filter(({ check }) => check === 'no-collar-station').length;
    if (late > 0)
      notices.push(
        `${countOf(late, 'hole has', 'holes have')} no survey at the collar: the trace runs straight to the first station.`,
      );
  }
  notices.push(...tables.flatMap((table) => joiningNotices(table, plan)));
  const fresh = plan.files.flatMap(({ source, sheets }) => (source.isNew ? sheets : []));
  for (const { sheet, kind, table } of tables.some((built) => built.kind !== 'samples') ? fresh : []) {
    if (kind !== 'samples' || table !== stemOf(sheet.label) || columnMeaning(sheet, 'x')) continue;
    notices.push(
      `${sheet.label} is kept as a flat table with no positions, apart from the drillholes. If it holds collars or laboratory results, check its headers and ids, and say so under “Tables” in the import form, or give --table FILE=collars or =results.`,
    );
  }
  const warnings = reports
    .flatMap(({ findings }) => findings)
    .filter(({ check }) => checkEntry(check).severity === 'warning').length;
  if (warnings > 0)
    notices.push(
      `${countOf(warnings, 'finding wants', 'findings want')} a look: see the Checks tab, or run lodecast check.`,
    );
  if (
    tables.some(({ kind }) => kind === 'intervals' || kind === 'surveys') &&
    !tables.some(({ kind }) => kind === 'collars')
  ) {
    notices.push(
      'The project has no collars, so no row has a position yet. Import them, and these rows come into use.',
    );
  }
  if (!facts.lengthUnit && tables.some(({ sheets }) => sheets.some(hasLengths))) {
    notices.push(
      'The files do not say whether lengths are in metres or feet. No tonnes are given until you say, with “Confirm units and density” or lodecast set --unit.',
    );
  }
  return notices;
}
