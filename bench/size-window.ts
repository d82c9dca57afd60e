// Start-up, large jobs, large projects and every view, through the window.
import { copyFileSync, statSync } from 'node:fs';
import { ProjectFile, type Chunk } from '@main/project/project-file';
import type { Driver } from '../test/e2e/driver';
import { BLOCK_LIMIT, composites, krigedBlocks, MILLION_ASSAYS, sizeFor } from './size-jobs';
import { walks } from './size-product';
import {
  bytesText,
  COPPER_CREEK,
  newProject,
  together,
  type Deposit,
  type SizeRow,
  type SizeStep,
} from './size-support';
import { costIn, inWindow, open, watchStalls } from './window-support';

const through = 'window';
const STALL_LIMIT = { seconds: 0.1 };

const launch: SizeStep = () =>
  inWindow((_, seconds) =>
    Promise.resolve([{ work: 'Launch to a usable window', through, seconds, limit: { seconds: 2 } }]),
  );

const preparing =
  (deposit: Deposit, seconds: number): SizeStep =>
  async (scale) => {
    const files = await deposit.files(scale);
    return inWindow(async (app) => {
      const longestStall = await watchStalls(app);
      const importing = await costIn(app, () => app.drop(files).then(app.settle));
      const stall = await longestStall();
      await app.button('Confirm units…').click();
      await app.choose('unit', /^m/);
      await app.choose('unsampled', 'Left out');
      await app.run();
      await app.button('Composite and top-cut…').click();
      await app.type('length', String(deposit.compositeLength));
      const both = together([importing, await costIn(app, app.run)]);
      const work = `Import, check, desurvey and composite ${deposit.title}, with results drawn`;
      return [
        { work, through, ...both, limit: { seconds } },
        { work: 'Longest stall in that import', through, ...stall, limit: STALL_LIMIT },
      ];
    });
  };

/** The same fit and block models as on the command line, each from its button until its results are drawn. */
async function largeJobs(scale: number): Promise<SizeRow[]> {
  const { project: original, volume } = await composites(scale);
  const project = newProject();
  copyFileSync(original, project);
  return inWindow(async (app) => {
    const rows: SizeRow[] = [];
    async function run(work: string, limit: SizeRow['limit']): Promise<void> {
      const longestStall = await watchStalls(app);
      rows.push({ work, through, ...(await costIn(app, app.run)), limit });
      rows.push({ work: 'Longest stall in that job', through, ...(await longestStall()), limit: STALL_LIMIT });
    }
    await open(app, project);
    await app.settle();
    await fillTraining(app, 'Kriging', 'window kriging');
    await app.run();
    await fillEstimate(app, 'window kriging', sizeFor(volume, 1e7 * scale));
    await run('Kriging: those 10M blocks', { seconds: BLOCK_LIMIT.seconds });
    await fillTraining(app, 'Auto', 'window auto');
    await run('`auto` on Copper Creek, one fit', { seconds: 30 });
    await fillEstimate(app, 'window auto', sizeFor(volume, 1e6 * scale));
    await run('`auto`: those 1M blocks', { seconds: BLOCK_LIMIT.seconds });
    return rows;
  });
}

async function fillTraining(app: Driver, method: string, name: string): Promise<void> {
  await app.show('data');
  await app.menu('Train a model…');
  await app.choose('method', method);
  await app.choose('validate', 'None');
  await app.type('as', name);
}

async function fillEstimate(app: Driver, model: string, size: string): Promise<void> {
  await app.show(model);
  await app.menu('Estimate blocks…');
  await app.type('size', size);
}

/** Stores copies of the block model until the file is this large. Estimating as many blocks again would take minutes. */
async function padProject(path: string, byteCount: number): Promise<void> {
  const file = new ProjectFile(path);
  const original = file.state().items.find(({ name }) => name === 'kriged')!;
  for (let copy = 1; statSync(path).size < byteCount; copy++) {
    const revision = `${original.revision}-${copy}`;
    const chunks: Chunk[] = [];
    for (const part of original.partNames) {
      for (
        let position = 0, bytes;
        (bytes = file.readChunk({ revision: original.revision, part, position }));
        position++
      ) {
        chunks.push({ revision, part, position, bytes });
      }
    }
    await file.commit({ saved: [{ ...original, id: -1, name: `copy ${copy}`, revision }] }, chunks);
  }
  await file.close();
}

async function largeProject(scale: number): Promise<SizeRow[]> {
  const { project } = await krigedBlocks(scale);
  await padProject(project, 1e9 * scale);
  return inWindow(async (app) => {
    const opening = await costIn(app, () => open(app, project));
    await app.settle();
    await app.show('kriging');
    await app.menu('Estimate blocks…');
    await app.type('size', '8, 8, 8');
    await app.submit();
    const job = app.page.locator('.job');
    await job.locator('progress').waitFor();
    await app.page.waitForTimeout(4000);
    const cancelling = await costIn(app, async () => {
      await job.getByRole('button', { name: 'Cancel' }).click();
      await job.waitFor({ state: 'detached' });
    });
    return [
      { work: `Open a project of ${bytesText(statSync(project).size)}`, through, ...opening, limit: { seconds: 2 } },
      { work: 'Cancel a block estimate', through, ...cancelling, limit: { seconds: 1 } },
    ];
  });
}

/** Draws every tab of the composites, the model and the blocks, and reports the median and the slowest. */
const views =
  (deposit: string): SizeStep =>
  async (scale) => {
    const [{ project, title }] = await walks[deposit](scale);
    return inWindow(async (app) => {
      await open(app, project);
      await app.settle();
      const drawn: SizeRow[] = [];
      for (const item of ['data', 'model', 'blocks']) {
        const first = await costIn(app, () => app.show(item));
        for (const [index, tab] of (await app.page.getByRole('tab').allInnerTexts()).entries()) {
          const choose = (): Promise<void> =>
            app.page.getByRole('tab', { name: tab, exact: true }).click().then(app.drawn);
          drawn.push({ work: `${tab} of the ${item}`, through, ...(index === 0 ? first : await costIn(app, choose)) });
        }
      }
      await app.show('data', 'Rows');
      const scrolling = await costIn(app, () => app.page.locator('.scroller').press('End').then(app.drawn));
      drawn.sort((one, other) => other.seconds - one.seconds);
      return [
        { ...drawn[drawn.length >> 1], work: `${title}: the median of ${drawn.length} views` },
        ...drawn.slice(0, 2).map((row) => ({ ...row, work: `${title}: a slowest view, ${row.work}` })),
        { work: `${title}: scroll to the last composite`, through, ...scrolling },
      ];
    });
  };

export const windowSteps: Record<string, SizeStep> = {
  launch,
  'window-prepare': preparing(COPPER_CREEK, 3),
  'window-prepare-million': preparing(MILLION_ASSAYS, 45),
  'window-jobs': largeJobs,
  'large-project': largeProject,
  'views-small': views('small'),
  'views-copper-creek': views('copper-creek'),
  'views-tenfold': views('tenfold'),
};
