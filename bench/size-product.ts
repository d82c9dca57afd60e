// The whole job on deposits of four sizes, step by step, through the command line.
import { dirname, join } from 'node:path';
import { bytesText, captionOf, command, COPPER_CREEK, once, prepare, synthetic, WOLF_PASS } from './size-support';
import type { Cost, Deposit } from './size-support';
import { markdownTable, secondsText } from './speed-support';

export interface Walk {
  title: string;
  project: string;
  /** Of assays, composites and blocks. */
  counts: string[];
  steps: Map<string, Cost>;
}

const COPPER_CREEK_ASSAYS = 67_321;
const CAPTIONED = ['assays', 'data', 'blocks'];
const [MOST_TIME_GROWTH, MOST_MEMORY_GROWTH] = [12, 10];

async function walk(deposit: Deposit, scale: number): Promise<Walk> {
  const { project, costs } = await prepare(deposit, scale);
  const data = ['--data', 'data', '--target', deposit.target];
  const out = (name: string): string[] => ['--out', join(dirname(project), name)];
  const size = deposit.blockSize ? ['--size', deposit.blockSize] : [];
  const commands = {
    Variogram: ['variogram', ...data, '--as', 'variogram'],
    'Train kriging, 5 folds': ['train', ...data, '--method', 'kriging', '--as', 'model'],
    'Fit `auto`': ['train', ...data, '--validate', 'none', '--as', 'auto'],
    'Compare 3 methods, 5 folds': ['compare', ...data, '--methods', 'nearest,idw,linear', '--as', 'comparison'],
    'SHAP, 200 rows': ['explain', '--model', 'model', '--as', 'explanation'],
    'Estimate blocks': ['estimate', '--model', 'model', ...size, '--as', 'blocks'],
    Resources: [
      'resources',
      '--blocks',
      'blocks',
      '--cutoffs',
      '0,0.3,0.6',
      '--density',
      '2.7',
      ...out('resources.csv'),
    ],
    'Export blocks as CSV': ['export', 'blocks', ...out('blocks.csv')],
    'PDF report': ['report', ...out('report.pdf')],
  };
  const steps = new Map([
    ['Import', costs[0]],
    ['Composite', costs[1]],
  ]);
  for (const [step, [name, ...options]] of Object.entries(commands))
    steps.set(step, await command(name, project, ...options));
  const captions = await Promise.all(CAPTIONED.map((name) => captionOf(project, name)));
  return { title: deposit.title, project, counts: captions.map((caption) => /[\d,]+/.exec(caption)![0]), steps };
}

export const DEPOSITS = {
  small: WOLF_PASS,
  'copper-creek': COPPER_CREEK,
  synthetic: synthetic('Synthetic', COPPER_CREEK_ASSAYS),
  tenfold: synthetic('Synthetic × 10', 10 * COPPER_CREEK_ASSAYS),
};

export const walks = Object.fromEntries(
  Object.entries(DEPOSITS).map(([name, deposit]) => [name, once(async (scale) => [await walk(deposit, scale)])]),
);

export function walkTable(done: Walk[]): string {
  const [one, ten] = [DEPOSITS.synthetic, DEPOSITS.tenfold].map(({ title }) =>
    done.find((each) => each.title === title),
  );
  function growth(step: string): string {
    const [before, after] = [one?.steps.get(step), ten?.steps.get(step)];
    if (!before || !after) return '';
    const [time, memory] = [after.seconds / before.seconds, Number(after.bytes) / Number(before.bytes)];
    return `${time.toFixed(1)}×, ${memory.toFixed(1)}×${time > MOST_TIME_GROWTH || memory > MOST_MEMORY_GROWTH ? ', **short**' : ''}`;
  }
  const cell = ({ seconds, bytes }: Cost): string => `${secondsText(seconds)}, ${bytesText(bytes)}`;
  const counts = ['Assays', 'Composites', 'Blocks'].map((label, index) => [
    label,
    ...done.map((each) => each.counts[index]),
    '',
  ]);
  const rows = [...done[0].steps.keys()].map((step) => [
    step,
    ...done.map(({ steps }) => cell(steps.get(step)!)),
    growth(step),
  ]);
  return markdownTable(['Step', ...done.map(({ title }) => title), 'Growth: time, memory'], [...counts, ...rows]);
}
