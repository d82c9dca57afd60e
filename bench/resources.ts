// Tonnes and metal against the synthetic deposit's truth, through the command line at its defaults.
// npm run bench:resources -- [--seed 1] [--methods kriging,auto] [--by-rock]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { GridFrame, type Grid } from '@engine/blocks/grid';
import { syntheticDeposit } from '@engine/synthetic/deposit';
import { writeDepositFiles } from '@main/samples/deposit-files';
import { hasShortLines, line, lodecast, projectOf, readRows, scratch } from './accuracy-support';

const CUTOFFS = [0, 0.25, 0.5, 1, 1.5, 2];
/** One density on both sides, so that the errors are those of the grades. */
const DENSITY = 3;
const TRUTH_POINTS = 6;

interface Totals {
  tonnes: number;
  metal: number;
}

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    methods: { type: 'string', default: 'kriging,auto' },
    'by-rock': { type: 'boolean', default: false },
  },
});
const deposit = syntheticDeposit({ seed: Number(values.seed) });
const project = projectOf('synthetic', await writeDepositFiles(deposit, scratch), '--unit', 'm');
lodecast('composite', project, '--as', 'data', ...(values['by-rock'] ? ['--by', 'Lithology'] : []));

/** The same blocks with their true mean grades, and the true ground. With domains, the true rocks divide them. */
function truthOf(blocks: string, grid: Grid): Totals[] {
  const path = join(scratch, 'blocks.csv');
  lodecast('export', project, blocks, '--out', path);
  const offsets = new GridFrame(grid).discretisation([TRUTH_POINTS, TRUTH_POINTS, TRUTH_POINTS]);
  const tonnesAPoint = (DENSITY * grid.size[0] * grid.size[1] * grid.size[2]) / TRUTH_POINTS ** 3;
  const totals = CUTOFFS.map(() => ({ tonnes: 0, metal: 0 }));
  const estimated = readRows(path).filter((block) => block.Cu_pct_estimate !== '');
  for (const row of new Map(estimated.map((block) => [[block.i, block.j, block.k].join(), block])).values()) {
    // Well below the ground, what cuts a block is the base of the drilling, so its upper part counts.
    const isDeep = Number(row.z) + 2 * grid.size[2] < deposit.groundAt(Number(row.x), Number(row.y));
    const lowest = isDeep ? grid.size[2] * (0.5 - Number(row.below_ground ?? row.fraction)) : -Infinity;
    const parts = new Map<string, { count: number; sum: number }>();
    for (let at = 0; at < offsets.length; at += 3) {
      const [x, y, z] = [Number(row.x) + offsets[at], Number(row.y) + offsets[at + 1], Number(row.z) + offsets[at + 2]];
      if (z > deposit.groundAt(x, y) || offsets[at + 2] < lowest) continue;
      const rock = values['by-rock'] ? deposit.rockAt(x, y, z) : '';
      const { count, sum } = parts.get(rock) ?? { count: 0, sum: 0 };
      parts.set(rock, { count: count + 1, sum: sum + deposit.gradeAt(x, y, z) });
    }
    for (const { count, sum } of parts.values()) {
      for (const total of totals.filter((_, step) => sum / count >= CUTOFFS[step])) {
        total.tonnes += count * tonnesAPoint;
        total.metal += (sum * tonnesAPoint) / 100;
      }
    }
  }
  return totals;
}

let truth: Totals[] | undefined;
let krigingErrors: number[] | undefined;
for (const method of values.methods.split(',')) {
  const blocks = `${method} blocks`;
  lodecast(
    'train',
    project,
    '--data',
    'data',
    '--target',
    'Cu_pct',
    '--method',
    method,
    '--validate',
    'none',
    '--as',
    method,
  );
  const domain = values['by-rock'] ? ['--domain', 'Lithology'] : [];
  const { grid } = lodecast<{ grid: Grid }>('estimate', project, '--model', method, ...domain, '--as', blocks);
  const { rows } = lodecast<{ rows: Totals[] }>(
    'resources',
    project,
    '--blocks',
    blocks,
    '--cutoffs',
    CUTOFFS.join(),
    '--density',
    String(DENSITY),
  );
  if (!truth) {
    truth = truthOf(blocks, grid);
    console.log(`Blocks of ${grid.size.join(' × ')} m`);
    for (const [step, { tonnes, metal }] of truth.entries())
      console.log(`truth at ${CUTOFFS[step]}%: ${Math.round(tonnes)} t, ${Math.round(metal)} t Cu`);
  }
  const errorsOf = (key: keyof Totals): number[] => rows.map((row, step) => 100 * (row[key] / truth![step][key] - 1));
  const metalErrors = errorsOf('metal');
  if (method === 'kriging') krigingErrors = metalErrors;
  for (const [step, error] of metalErrors.entries()) {
    const limit = step === 0 ? 5 : Math.max(10, Math.abs(krigingErrors?.[step] ?? 0));
    const target = {
      text: step === 0 ? 'within 5%' : "within 10%, or closer than kriging's",
      met: Math.abs(error) <= limit,
    };
    line(`${method}, ${CUTOFFS[step]}%: error in tonnes (%)`, errorsOf('tonnes')[step]);
    line(
      `${method}, ${CUTOFFS[step]}%: error in metal (%)`,
      error,
      step === 0 || method === 'auto' ? target : undefined,
    );
  }
}
process.exitCode = hasShortLines() ? 1 : 0;
