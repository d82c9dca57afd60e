// The window, driven as a user would, on a virtual display with software graphics.
import { spawn } from 'node:child_process';
import { once as next } from 'node:events';
import { ensureDebianPackages, testTools } from '../scripts/setup/debian.mjs';
import { launchApp, type Driver } from '../test/e2e/driver';
import { costOf, type Cost, type SizeRow } from './size-support';

async function ensureDisplay(): Promise<void> {
  if (process.platform !== 'linux' || process.env.DISPLAY) return;
  ensureDebianPackages(testTools);
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => server.kill());
  process.env.DISPLAY = `:${String(await next(server.stdout, 'data')).trim()}`;
}

export async function inWindow(work: (app: Driver, launchSeconds: number) => Promise<SizeRow[]>): Promise<SizeRow[]> {
  await ensureDisplay();
  const start = performance.now();
  const app = await launchApp();
  try {
    await app.page.getByRole('button').first().waitFor();
    return await work(app, (performance.now() - start) / 1000);
  } finally {
    await app.close();
  }
}

export const costIn = (app: Driver, work: () => Promise<unknown>): Promise<Cost> =>
  costOf(app.electron.process().pid!, work);

interface Ticking {
  longestGap?: number;
}

/** Both of these run inside the app. The first starts a 10 ms timer, and the second reads and clears its longest gap. */
function startTicking(): void {
  const state = globalThis as Ticking;
  const isTicking = state.longestGap !== undefined;
  state.longestGap = 0;
  if (isTicking) return;
  let last = performance.now();
  setInterval(() => {
    state.longestGap = Math.max(state.longestGap ?? 0, performance.now() - last);
    last = performance.now();
  }, 10);
}

function takeLongestGap(): number {
  const state = globalThis as Ticking;
  const { longestGap = 0 } = state;
  state.longestGap = 0;
  return longestGap / 1000;
}

/** The longest time that the page or the main process did not answer, from now until the given function is called. */
export async function watchStalls(app: Driver): Promise<() => Promise<Cost>> {
  await Promise.all([app.page.evaluate(startTicking), app.electron.evaluate(startTicking)]);
  return async () => ({
    seconds: Math.max(await app.page.evaluate(takeLongestGap), await app.electron.evaluate(takeLongestGap)),
  });
}

export async function open(app: Driver, project: string): Promise<void> {
  await app.drag([project]);
  await app.page.getByRole('treeitem').first().waitFor();
}
