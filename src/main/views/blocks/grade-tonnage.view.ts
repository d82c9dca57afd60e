import type { Axis, Layer } from '@shared/chart';
import { roundStep } from '@shared/charts/scales';
import type { ChartPanel, Panel, TablePanel } from '@shared/panels';
import { questionsNotice } from '../../operations/blocks/open-questions';
import { readSubjects, type Subject } from '../../operations/blocks/statement';
import type { ProjectReader } from '../../project/reader';
import { defineView } from '../view';
import { curveChart, hasTonnes, questionsOn, shareCurve, tonnageCurve, type Curve } from './curves';
import { rounded } from './statement-panels';
import { isBlocks, labelOf, othersLike, outOfDateNotices } from './subject';

const MOST_CURVES = 6;
const TABLE_ROWS = 8;

function curveTable({ column }: Subject, { cutoffs, amount, grade, metal }: Curve, amountAxis: Axis): TablePanel {
  const stride = Math.max(1, roundStep(cutoffs.length / TABLE_ROWS));
  const steps = [...cutoffs.keys()].filter((step) => step % stride === 0 && amount[step] > 0);
  return {
    type: 'table',
    title: `${column.title} above cut-off`,
    wide: true,
    columns: [
      { title: 'Cut-off', unit: column.unit },
      { title: amountAxis.title, unit: amountAxis.unit },
      { title: 'Grade', unit: column.unit, figures: 3 },
      ...(metal ? [{ title: 'Metal', unit: metal.unit }] : []),
    ],
    rows: steps.map((step) => [
      cutoffs[step],
      ...[amount, grade, ...(metal ? [metal.values] : [])].map((values) => rounded(values[step])),
    ]),
  };
}

function curvePanels(subjects: Subject[], project: ProjectReader): Panel[] {
  const [{ column, blocks }] = subjects;
  const inTonnes = subjects.every((subject) => hasTonnes(subject, project));
  const curves = subjects.map((subject) => (inTonnes ? tonnageCurve(subject, project) : shareCurve(subject)));
  const amount: Axis = inTonnes
    ? { title: 'Tonnes', unit: 't', min: 0 }
    : { title: 'Share of the volume', unit: '%', min: 0 };
  const densities = subjects.map(({ checked }) =>
    checked.byMass ? "each block's own density" : `${project.facts.density} t/m³`,
  );
  const thickness = blocks.isPlan ? `, for a thickness of ${blocks.grid.size[2]} ${project.facts.lengthUnit}` : '';
  const note = inTonnes ? `All estimated blocks, at ${[...new Set(densities)].join(' or ')}${thickness}.` : undefined;
  const overlay = (y: Axis, read: (curve: Curve) => Float64Array): ChartPanel => {
    const nameOf = (index: number): string | undefined => (curves.length > 1 ? labelOf(subjects[index]) : undefined);
    const layers = curves.map((curve, index): Layer => ({
      type: 'line',
      name: nameOf(index),
      x: curve.cutoffs,
      y: read(curve),
    }));
    const x = { title: `${column.target} cut-off`, unit: column.unit };
    return { type: 'chart', title: `${y.title} above cut-off`, chart: { x, y, layers } };
  };
  const [first] = curves;
  const metal = first.metal
    ? [overlay({ title: 'Metal', unit: first.metal.unit, min: 0 }, (curve) => curve.metal!.values)]
    : [];
  const questions = subjects.map((subject) => questionsOn(subject, project)).find(({ length }) => length > 0);
  const notices = questions ? [questionsNotice(questions)] : [];
  if (curves.length === 1) {
    return [
      ...notices,
      { ...curveChart(column.title, column.unit, first, amount), note },
      ...metal,
      curveTable(subjects[0], first, amount),
    ];
  }
  const amounts = overlay(amount, (curve) => curve.amount);
  const grades = overlay({ title: `Mean ${column.target}`, unit: column.unit }, (curve) => curve.grade);
  return [...notices, { ...amounts, note }, grades, ...metal];
}

export default defineView({
  id: 'grade-tonnage',
  title: 'Grade-tonnage',
  order: 70,
  section: 'resources',
  appliesTo: isBlocks,
  async build(item, context) {
    const { project, parameters, forReport } = context;
    const byTarget = Map.groupBy(await readSubjects(project, item), ({ column }) => column.target!);
    const targets = [...byTarget.keys()];
    const shown = forReport || targets.length === 1 ? targets : [parameters.choice('grade', 'Grade', targets)];
    const panels: Panel[] = outOfDateNotices(item);
    for (const target of shown) {
      const own = byTarget.get(target)!;
      const others = await othersLike(own[0], context);
      const together = others.length > 0 && parameters.toggle('others', 'With other block models', false);
      panels.push(...curvePanels([...own, ...(together ? others : [])].slice(0, MOST_CURVES), project));
    }
    return panels;
  },
});
