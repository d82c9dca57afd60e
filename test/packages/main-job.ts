// Import, composite, compare, estimate and report, on a small synthetic deposit.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { launchApp } from '@test/e2e/driver';
import { smallDeposit } from '@test/support/small-deposit';
import { run } from './installation';

function writeDeposit(folder: string) {
  return Object.entries(smallDeposit()).map(([name, text]) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  });
}

function expectReport(path: string) {
  const text = run('pdftotext', path, '-');
  for (const wanted of ['assay.csv', 'Kriging', 'Grade, tonnage and resources']) expect(text).toContain(wanted);
}

/** `command` must run in `home`. Gives the project's path. */
export function doMainJobByCommand(command: string, home: string) {
  const project = join(home, 'by command.lodecast');
  const lodecast = (name: string, options: string, ...files: string[]) =>
    JSON.parse(run(command, name, project, ...files, ...options.split(' '), '--json'));

  lodecast('import', '--unit m', ...writeDeposit(home));
  lodecast('set', '--density 2.9');
  lodecast('composite', '--length 4 --as composites');
  const { ranking } = lodecast('compare', '--data composites --target Cu_pct --methods kriging,idw,extra-trees');
  expect(ranking).toHaveLength(3);
  for (const { metrics } of ranking) expect(metrics.test.r2).toBeGreaterThan(0.3);
  for (const backend of ['wasm', 'native']) {
    const network = '--data composites --method deep-mlp --set hidden=8 --set epochs=20 --validate none --as network';
    expect(lodecast('train', `${network} --backend ${backend}`).backend).toBe(backend);
  }
  lodecast('estimate', '--model network --size 10,10,5 --as blocks');
  lodecast('resources', '--blocks blocks --cutoffs 0,1 --out resources.xlsx');
  lodecast('report', '--out by-command.pdf');
  expectReport(join(home, 'by-command.pdf'));
  // These read files that ship beside the code, or load packages that the job above does not.
  for (const sample of ['barite', 'ore-photos']) run(command, 'sample', `${sample}.lodecast`, sample);
  return project;
}

async function launchInstalled(program: string, folder: string, paths: string[] = []) {
  vi.stubEnv('LODECAST_APP', program);
  const app = await launchApp({ folder, paths });
  onTestFinished(() => app.close());
  expect(await app.electron.evaluate(({ app: { isPackaged } }) => isPackaged)).toBe(true);
  return app;
}

export async function doMainJobInWindow(program: string, home: string) {
  const app = await launchInstalled(program, home);
  async function begin(invitation: string) {
    await app.button(`${invitation}…`).first().click();
    await app.drawn();
  }
  async function runTwoForms(second: string) {
    await app.run();
    await app.page.getByRole('heading', { name: second, exact: true }).waitFor();
    await app.run();
  }

  await app.drop(writeDeposit(home));
  await app.settle();
  await begin('Confirm units');
  await app.choose('unit', /^m/);
  await app.type('density', '3');
  await app.run();
  await begin('Composite and top-cut');
  await runTwoForms('Top-cut');
  await begin('Compare methods');
  await app.run();
  await begin('Estimate blocks');
  await runTwoForms('Tabulate resources');
  await app.answerSaveDialog(join(home, 'in-window.pdf'));
  await begin('Write the report');
  await app.run();
  expectReport(join(home, 'in-window.pdf'));
  await app.page.getByText(/TensorFlow: .*native/i).waitFor();
  expect(app.errors).toEqual([]);
}

/** As the desktop does after a double-click on the project that `doMainJobByCommand` made. */
export async function openInWindow(program: string, home: string, project: string) {
  const app = await launchInstalled(program, home, [project]);
  await app.settle();
  await app.show('blocks', '3D');
  await app.page.getByRole('img', { name: 'blocks in 3D' }).waitFor();
  expect(app.errors).toEqual([]);
}
