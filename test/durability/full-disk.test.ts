// A disk that really fills: a small tmpfs, with a little more room at each try until the work fits.
import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { Processes } from '@main/session/processes';
import { Session } from '@main/session/session';
import { attempt, unwrap } from '@shared/errors';
import type { Settings } from '@shared/items';
import { inProcess, readerOf, testProject, type TestProject } from '@test/support/project';
import { samplesCsv } from './samples';

const TMPFS_PAGE = 4096;

let disk: string;
/** On a disk with room. */
let roomy: TestProject;

beforeEach(async ({ skip }) => {
  disk = mkdtempSync(join(tmpdir(), 'lodecast-disk-'));
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'none', disk]).status === 0;
  onTestFinished(() => {
    if (mounted) spawnSync('umount', ['--lazy', disk]);
    rmSync(disk, { recursive: true });
  });
  skip(!mounted, 'Mounting a small disk needs Linux and root.');
  roomy = testProject();
  await roomy.run('import', { files: [roomy.file('samples.csv', samplesCsv(600))], as: 'samples', unit: 'm' });
});

/** Fills the disk but for `room` bytes. */
function leave(room: number) {
  rmSync(join(disk, 'ballast'), { force: true });
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize - room));
}

const filesIn = (folder: string) =>
  readdirSync(folder).flatMap((name) =>
    name === 'ballast' ? [] : [[name, hash('sha256', readFileSync(join(folder, name)))]],
  );

/** Every try that fails names the file and the cause, and leaves the files on both disks as they were. */
async function expectRefusalsUntilItFits(file: string, step: number, work: () => Promise<unknown>) {
  const before = [disk, roomy.folder].map(filesIn);
  for (let room = 0; ; room += step) {
    leave(room);
    const outcome = await attempt(work);
    if (!('failure' in outcome)) return expect(room).toBeGreaterThan(0);
    expect(outcome.failure.message).toContain(`${join(disk, file)} could not be written: the disk is full.`);
    expect([disk, roomy.folder].map(filesIn), `with ${room} bytes free`).toEqual(before);
  }
}

async function openOnDisk() {
  await roomy.session.saveCopy(join(disk, 'deposit.lodecast'));
  const session = new Session(join(disk, 'deposit.lodecast'), { processes: new Processes(inProcess) });
  onTestFinished(() => session.close());
  return async (operation: string, given: Settings) => {
    const { failure } = await session.start({ operation, given }).finished;
    if (failure) unwrap({ failure });
  };
}

test('saving a result is refused whole, and works in the same session once there is room', async () => {
  const run = await openOnDisk();
  const files = [roomy.file('more.csv', samplesCsv(1500, 1))];
  await expectRefusalsUntilItFits('deposit.lodecast', 4 * TMPFS_PAGE, () => run('import', { files, as: 'more' }));
  const saved = readerOf(join(disk, 'deposit.lodecast'));
  expect((await saved.table(saved.item('more'))).rowCount).toBe(1500);
});

test('a job whose result cannot be saved leaves its output on another disk as it was', async () => {
  await roomy.run('train', { method: 'idw', validate: 'none', as: 'model' });
  const run = await openOnDisk();
  const given = { files: [roomy.file('new.csv', samplesCsv(1500, 1))], out: roomy.file('old.csv', 'earlier work') };
  await expectRefusalsUntilItFits('deposit.lodecast', 4 * TMPFS_PAGE, () => run('predict', given));
  expect(readFileSync(given.out, 'utf8')).toContain('Cu_pct_estimate');
});

test('saving a copy leaves the earlier copy', async () => {
  const copy = join(disk, 'copy.lodecast');
  writeFileSync(copy, 'earlier work');
  await expectRefusalsUntilItFits('copy.lodecast', 4 * TMPFS_PAGE, () => roomy.session.saveCopy(copy));
  expect(readerOf(copy).items).toEqual(roomy.items());
});

test('a new project is not left half made', async () => {
  const create = () =>
    new Session(join(disk, 'new.lodecast'), { processes: new Processes(inProcess), create: 'keep' }).close();
  await expectRefusalsUntilItFits('new.lodecast', 8 * TMPFS_PAGE, async () => create());
});

test.each([
  ['old.csv', 'export', TMPFS_PAGE],
  ['old.xlsx', 'export', TMPFS_PAGE],
  ['old.pdf', 'report', 64 * TMPFS_PAGE],
])('an export leaves %s as it was', async (name, operation, step) => {
  const out = join(disk, name);
  writeFileSync(out, 'earlier work');
  const given = operation === 'export' ? { item: 'samples', out } : { out };
  await expectRefusalsUntilItFits(name, step, () => roomy.run(operation, given));
  expect(readFileSync(out).length).toBeGreaterThan(TMPFS_PAGE);
});
