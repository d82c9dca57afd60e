// The large jobs, through the command line.
import { dirname, join } from 'node:path';
import type { Grid } from '@engine/blocks/grid';
import { formatNumber } from '@shared/number-format';
import { dataPath } from './accuracy-support';
import {
  captionOf,
  command,
  COPPER_CREEK,
  fitOnce,
  newProject,
  once,
  prepare,
  synthetic,
  together,
} from './size-support';
import type { Cost, Deposit, SizeRow, SizeStep } from './size-support';

const through = 'command line';
export const BLOCK_LIMIT = { seconds: 60, bytes: 2e9 };
export const MILLION_ASSAYS = synthetic('a synthetic deposit of 1M assays', 1e6);

const preparing =
  (deposit: Deposit, seconds: number): SizeStep =>
  async (scale) => {
    const { project, costs } = await prepare(deposit, scale);
    const work = `Import, check, desurvey and composite ${deposit.title} (${await captionOf(project, 'assays')})`;
    return [{ work, through, ...together(costs), limit: { seconds } }];
  };

/** Copper Creek's 15,385 composites, with the volume that an estimate fills by default. */
export const composites = once(async () => {
  const project = newProject();
  await command('import', project, dataPath('benchmark/copper-creek.csv'), '--as', 'data', '--unit', 'm');
  await fitOnce(project, 'grade', 'nearest');
  const { value } = await command<{ blocks: number; grid: Grid }>(
    'estimate',
    project,
    '--model',
    'nearest',
    '--size',
    '20,20,20',
    '--points',
    '1,1,1',
    '--as',
    'outline',
  );
  return { project, volume: value.grid.size.reduce((product, side) => product * side, value.blocks) };
});

/** The size of cube that fills a volume with this many, and 1% more so that rounding leaves no fewer. */
export const sizeFor = (volume: number, count: number): string =>
  new Array<string>(3).fill(Math.cbrt(volume / (1.01 * count)).toPrecision(4)).join();

/** Fills that volume with about `count` cubes, at the default search and discretisation. */
async function fillWithBlocks(
  model: string,
  count: number,
  name: string,
  scale: number,
): Promise<Cost & { text: string }> {
  const { project, volume } = await composites(scale);
  const cost = await command<{ blocks: number }>(
    'estimate',
    project,
    '--model',
    model,
    '--size',
    sizeFor(volume, count),
    '--as',
    name,
  );
  const { value } = await command<{ settings: { points: number[] } }>('show', project, name, '--view', 'provenance');
  return {
    ...cost,
    text: `${formatNumber(cost.value.blocks, 0)} blocks of ${value.settings.points.join(' × ')} points`,
  };
}

const autoFit = once(async (scale) => fitOnce((await composites(scale)).project, 'grade', 'auto'));

export const krigedBlocks = once(async (scale) => {
  const { project } = await composites(scale);
  await fitOnce(project, 'grade', 'kriging');
  return { project, ...(await fillWithBlocks('kriging', 1e7 * scale, 'kriged', scale)) };
});

async function backends(scale: number): Promise<SizeRow[]> {
  const { project } = await composites(scale);
  const settings = ['hidden=64', 'restarts=1', 'earlyStopping=false', `epochs=${Math.ceil(20 * scale)}`].flatMap(
    (each) => ['--set', each],
  );
  const rows: SizeRow[] = [];
  for (const backend of ['native', 'wasm']) {
    const cost = await fitOnce(project, 'grade', 'deep-mlp', ...settings, '--backend', backend);
    rows.push({ work: `\`deep-mlp\` on Copper Creek, 20 epochs, ${backend} backend`, through, ...cost });
  }
  return rows;
}

export const jobSteps: Record<string, SizeStep> = {
  prepare: preparing(COPPER_CREEK, 3),
  'prepare-million': preparing(MILLION_ASSAYS, 45),
  'auto-fit': async (scale) => [
    { work: '`auto` on Copper Creek, one fit', through, ...(await autoFit(scale)), limit: { seconds: 30 } },
  ],
  async 'kriging-blocks'(scale) {
    const { text, ...cost } = await krigedBlocks(scale);
    return [{ work: `Kriging: ${text}`, through, ...cost, limit: BLOCK_LIMIT }];
  },
  async 'auto-blocks'(scale) {
    await autoFit(scale);
    const { text, ...cost } = await fillWithBlocks('auto', 1e6 * scale, 'auto blocks', scale);
    return [{ work: `\`auto\`: ${text}`, through, ...cost, limit: BLOCK_LIMIT }];
  },
  backends,
  demo: async () => [
    { work: 'The demo', through, ...(await command('demo', '--out', join(dirname(newProject()), 'demo'))) },
  ],
};
