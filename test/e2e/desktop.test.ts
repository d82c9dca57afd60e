import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchApp, type Driver } from './driver';

// One window serves these tests, in order, as it would a user.
const folder = mkdtempSync(join(tmpdir(), 'lodecast-desktop-'));
const copy = join(folder, 'copy.lodecast');
const MARKUP = '<img src=x> & Ελληνικά';
let app: Driver;

beforeAll(async () => {
  app = await launchApp({ folder });
  await app.button(/^Barite/).click();
  await app.item('barite').waitFor();
  await app.settle();
});
afterAll(async () => {
  await app.close();
  rmSync(folder, { recursive: true, force: true });
});

const itemNames = () => app.page.getByRole('treeitem').allInnerTexts();

async function startTraining(settings: Record<string, string>) {
  await app.show('barite');
  await app.menu('Train a model…');
  await app.choose('method', 'Neural network');
  await app.button(/More settings/).click();
  for (const [key, text] of Object.entries(settings)) await app.type(key, text);
  await app.submit();
}

/** Long enough that it is still running whenever the test gets to it. */
const ENDLESS = { as: 'never finished', validate: 'loo', 'set.hidden': '100', 'set.restarts': '20' };

test('the backend really in use is shown, and another can be chosen', async () => {
  await app.button(/TensorFlow: \w/).click();
  await app.page.locator('.n-dropdown').getByText('WebAssembly').click();
  await app.button('TensorFlow: WebAssembly').waitFor();
  await app.menu('GPU');
  const outcome = app.page.getByRole('alert').getByText('cannot be loaded').or(app.button('TensorFlow: GPU'));
  await outcome.waitFor();
  await app.menu('WebAssembly');
  await app.button('TensorFlow: WebAssembly').waitFor();
});

test('a job shows its learning curve, asks before quitting, and cancels cleanly', async () => {
  const before = await itemNames();
  await startTraining(ENDLESS);
  await app.page.getByRole('img', { name: 'Learning curve' }).locator('canvas').waitFor();

  const question = await app.electron.evaluate(
    ({ dialog, BrowserWindow }) =>
      new Promise((asked) => {
        dialog.showMessageBox = (...parts: unknown[]) => {
          asked(parts.at(-1));
          return Promise.resolve({ response: 0, checkboxChecked: false });
        };
        BrowserWindow.getAllWindows()[0].close();
      }),
  );
  expect(question).toMatchObject({
    message: expect.stringContaining('still running'),
    buttons: ['Keep working', 'Quit'],
  });

  await app.button('Cancel').click();
  await app.settle();
  expect(await itemNames()).toEqual(before);
});

test('a crashed job leaves the app up and the project unchanged', async () => {
  const before = await itemNames();
  await startTraining(ENDLESS);
  await app.page.getByRole('img', { name: 'Learning curve' }).waitFor();
  // The process that draws the views goes too.
  await app.electron.evaluate(({ app: program }) => {
    for (const { pid, name } of program.getAppMetrics())
      if (name?.startsWith('Lodecast job')) process.kill(pid, 'SIGKILL');
  });
  await expect(app.settle()).rejects.toThrow(/stopped unexpectedly.*The project is unchanged/);
  expect(await itemNames()).toEqual(before);

  await startTraining({ as: 'network', 'set.hidden': '3' });
  await app.settle();
  expect(await app.item('network').getAttribute('aria-selected')).toBe('true');
});

test('a chart saves as a picture and as its numbers', async () => {
  const chart = app.page
    .getByRole('region')
    .filter({ has: app.page.locator('canvas') })
    .first();
  for (const [file, label] of [
    ['chart.png', 'Picture (PNG)'],
    ['chart.csv', 'Data (CSV)'],
  ]) {
    await app.answerSaveDialog(join(folder, file));
    await chart.getByRole('button', { name: 'Save' }).click();
    await app.page.getByText(label).click();
    await app.page.getByText(`Saved ${file}`).waitFor();
  }
  expect(readFileSync(join(folder, 'chart.png')).subarray(1, 4).toString()).toBe('PNG');
  expect(readFileSync(join(folder, 'chart.csv'), 'utf8')).toContain('Measured');
});

test('items are duplicated, renamed, deleted and brought back, by keyboard too', async () => {
  await app.menu('Duplicate');
  await app.page.getByRole('heading', { name: 'network copy' }).waitFor();
  await app.menu('Rename');
  await app.page.keyboard.type(MARKUP);
  await app.page.keyboard.press('Enter');
  await app.item(MARKUP).waitFor();
  await app.page.keyboard.press('ArrowUp');
  await app.page.getByRole('heading', { name: 'network', exact: true }).waitFor();
  await app.page.keyboard.press('Delete');
  await app.item('network').waitFor({ state: 'detached' });
  await app.menu('Undo delete');
  await app.item('network').waitFor();
  expect(await itemNames()).toEqual(expect.arrayContaining(['network', MARKUP]));
  expect(await app.page.locator('img').count()).toBe(0);
});

test('Ctrl+Enter runs the open form from anywhere in the window', async () => {
  await app.show('network');
  await app.menu('Explain…');
  await app.page.getByRole('heading', { name: 'network', exact: true }).click();
  await app.page.keyboard.press('Control+Enter');
  await app.item('network explained').waitFor();
  await app.settle();
});

test('a file that is no project is refused, and the open project stays', async () => {
  const path = join(folder, 'notes.lodecast');
  writeFileSync(path, 'These are notes, and no database at all.'.repeat(40));
  await app.drag([path]);
  await app.page.getByRole('alert').getByText('notes.lodecast').waitFor();
  expect(await itemNames()).toContain('network');
});

test('a copy opens by double-click, and the window, theme, backend and recent projects are remembered', async () => {
  await app.answerSaveDialog(copy);
  await app.menu('Save a copy…');
  await expect.poll(() => existsSync(copy), { timeout: 30_000 }).toBe(true);
  await app.menu('Dark');
  const bounds = { x: 40, y: 30, width: 1100, height: 700 };
  await app.electron.evaluate(
    ({ BrowserWindow }, wanted) => BrowserWindow.getAllWindows()[0].setBounds(wanted),
    bounds,
  );
  expect(app.errors).toEqual([]);
  await app.close();
  expect(readdirSync(join(folder, 'Lodecast samples'))).toEqual(['Barite at Isparta.lodecast']);

  app = await launchApp({ folder, paths: [copy], keepSize: true });
  await app.item(MARKUP).waitFor();
  await app.button('TensorFlow: WebAssembly').waitFor();
  const remembered = await app.electron.evaluate(({ BrowserWindow, nativeTheme }) => [
    BrowserWindow.getAllWindows()[0].getBounds(),
    nativeTheme.themeSource,
  ]);
  expect(remembered).toEqual([bounds, 'dark']);
  await app.menu('Close project');
  await app.page
    .getByRole('region', { name: 'Recent projects' })
    .getByText('Barite at Isparta', { exact: true })
    .click();
  await app.item('barite').waitFor();
});
