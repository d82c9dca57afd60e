// The same data, settings and seed, in separate runs of the built command line.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createContext } from '@engine/context';
import { programPath } from '@main/paths';
import { writeOrePhotos } from '@main/samples/ore-photo-files';
import { requireNumbers } from '@shared/table';
import { hasNative } from '@test/support/networks';
import { readerOf } from '@test/support/project';
import { samplesCsv } from './samples';

/** As docs/networks.md states it: the root mean square difference, over the standard deviation of the target. */
const TOLERANCE = 0.05;

const folder = mkdtempSync(join(tmpdir(), 'lodecast-'));
const project = join(folder, 'test.lodecast');
afterAll(() => rmSync(folder, { recursive: true }));

function lodecast(command: string, options: string, threads = 1) {
  const env = { ...process.env, LODECAST_THREADS: String(threads), TF_NUM_INTRAOP_THREADS: String(threads) };
  const args = [programPath('out/main/cli.js'), command, project, ...options.split(' ')];
  execFileSync(process.execPath, args, { cwd: folder, env, stdio: 'pipe' });
}

beforeAll(async () => {
  writeFileSync(join(folder, 'many.csv'), samplesCsv(3000));
  writeFileSync(join(folder, 'few.csv'), samplesCsv(400));
  mkdirSync(join(folder, 'photos'));
  await writeOrePhotos(join(folder, 'photos'), 12, createContext());
  for (const name of ['many', 'few']) lodecast('import', `${name}.csv --unit m --as ${name}`);
  lodecast('import', 'photos --as photos');
});

const ONE_LARGE_NETWORK = 'ann --set products=built-in --set hidden=48 --set epochs=5 --set restarts=1';

test.each([
  'extra-trees',
  'boosting',
  'kriging',
  'grnn',
  'ann --set products=built-in --set hidden=8 --set epochs=40',
  ONE_LARGE_NETWORK,
])('%s gives the same bytes on one thread and on three', (method) => {
  const revisionsOn = (threads: number) => {
    const training = '--data many --target Cu_pct --validate random:2 --seed 7 --no-yardstick --as model';
    lodecast('train', `${training} --method ${method}`, threads);
    lodecast('estimate', '--model model --size 4,4,4 --max-distance 8 --points 1,1,1 --as blocks', threads);
    return ['model', 'blocks'].map((name) => readerOf(project).item(name).revision);
  };
  expect(revisionsOn(3)).toEqual(revisionsOn(1));
});

const rootMeanSquare = (values: Float64Array) => Math.hypot(...values) / Math.sqrt(values.length);

describe.skipIf(!hasNative)('where TensorFlow computes', () => {
  test.each([
    ['ann', '--data few --set products=tensorflow --set hidden=2 --set epochs=15'],
    ['deep-mlp', '--data few --set hidden=16 --set epochs=20'],
    ['cnn', '--data photos --set epochs=15'],
  ])('%s repeats exactly, and within the tolerance on other threads or another backend', async (method, options) => {
    async function heldOut({ backend = 'native', threads = 1, seed = 7 } = {}) {
      const training = `--target Cu_pct --validate random:2 --no-yardstick --set restarts=1 --as model`;
      lodecast('train', `--method ${method} ${options} ${training} --backend ${backend} --seed ${seed}`, threads);
      const reader = readerOf(project);
      const table = await reader.table(reader.item('model'));
      return ['Cu_pct', 'Cu_pct_estimate'].map((name) => requireNumbers(table, name).values);
    }
    const [grades, first] = await heldOut();
    const mean = grades.reduce((sum, grade) => sum + grade) / grades.length;
    const spread = rootMeanSquare(grades.map((grade) => grade - mean));
    const differenceWith = async (change: Parameters<typeof heldOut>[0]) =>
      rootMeanSquare((await heldOut(change))[1].map((estimate, row) => estimate - first[row])) / spread;

    expect(await differenceWith({})).toBe(0);
    expect(await differenceWith({ threads: 3 })).toBeLessThan(TOLERANCE);
    expect(await differenceWith({ backend: 'wasm' })).toBeLessThan(TOLERANCE);
    // Or any two networks would pass.
    expect(await differenceWith({ seed: 8 })).toBeGreaterThan(TOLERANCE);
  });
});
