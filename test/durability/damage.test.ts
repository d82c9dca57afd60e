// Bad disks and bad files, met through the built command line.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { programPath } from '@main/paths';
import { Processes } from '@main/session/processes';
import { Session } from '@main/session/session';
import { inProcess } from '@test/support/in-process';
import { readerOf } from '@test/support/project';
import { samplesCsv } from './samples';

const onLinux = process.platform === 'linux';
const commandLine = [process.execPath, programPath('out/main/cli.js')];
const home = mkdtempSync(join(tmpdir(), 'lodecast-'));
const [original, samples, manySamples] = ['original.lodecast', 'samples.csv', 'many.csv'].map((name) =>
  join(home, name),
);
let folder: string;
let project: string;

/** Runs `lodecast` in the test's folder, under `wrapper` if there is one. */
function lodecast(args: string[], wrapper: string[] = []) {
  const [program, ...rest] = [...wrapper, ...commandLine, ...args];
  return spawnSync(program, rest, { cwd: folder, encoding: 'utf8' });
}

const snapshot = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);
const namesIn = (path: string) => readerOf(path).items.map(({ name }) => name);

/** The command fails in plain words, and leaves every file in the folder as it was, with no new ones. */
function expectRefusal(args: string[], message: RegExp, wrapper?: string[]) {
  const before = snapshot();
  const { status, stderr } = lodecast(args, wrapper);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(status).toBeGreaterThan(0);
  expect(snapshot()).toEqual(before);
}

function edit(sql: string) {
  const database = new Database(project);
  database.exec(sql);
  database.close();
}

const importMore = (file = samples) => ['import', project, file, '--as', 'more'];

beforeAll(() => {
  folder = home;
  writeFileSync(samples, samplesCsv(3000));
  writeFileSync(manySamples, samplesCsv(40_000, 1));
  expect(lodecast(['import', original, samples, '--as', 'samples', '--unit', 'm']).status).toBe(0);
});
beforeEach(() => {
  folder = mkdtempSync(join(home, 'case-'));
  project = join(folder, 'deposit.lodecast');
  copyFileSync(original, project);
});
afterAll(() => rmSync(home, { recursive: true }));

describe.skipIf(!onLinux)('a limit on the size of files', () => {
  // It fails a write part of the way through, as a full disk does, and needs no privileges.
  const roomFor = (bytes: number) => ['prlimit', `--fsize=${bytes}`];

  test('refuses an import and keeps the project', () => {
    expectRefusal(importMore(manySamples), /deposit\.lodecast.*full/, roomFor(readFileSync(project).length + 100_000));
    expect(lodecast(importMore(manySamples)).status).toBe(0);
  });

  test('leaves no half-made new project', () => {
    expectRefusal(['import', 'new.lodecast', samples], /new\.lodecast.*full/, roomFor(20_000));
  });

  test.each(['old.csv', 'old.xlsx', 'old.pdf'])('leaves %s as it was', (name) => {
    writeFileSync(join(folder, name), 'earlier work');
    const command = name.endsWith('.pdf') ? ['report', project] : ['export', project, 'samples'];
    expectRefusal([...command, '--out', name], new RegExp(`${name}.*full`), roomFor(10_000));
  });
});

describe.skipIf(!onLinux)('a read-only folder', () => {
  // Root writes anywhere until it gives up that capability.
  const asUser =
    process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'] : [];
  beforeEach(() => {
    chmodSync(folder, 0o555);
    return () => chmodSync(folder, 0o755);
  });

  test('refuses changes, new projects and exports into it', () => {
    expectRefusal(importMore(), /deposit\.lodecast.*read-only/, asUser);
    expectRefusal(['import', 'new.lodecast', samples], /new\.lodecast.*read-only/, asUser);
    expectRefusal(['export', project, 'samples', '--out', 'out.csv'], /out\.csv.*read-only/, asUser);
  });

  test.each(['out.csv', 'out.pdf'])('still gives %s in another folder', (name) => {
    const command = name.endsWith('.pdf') ? ['report', project] : ['export', project, 'samples'];
    expect(lodecast([...command, '--out', join(home, name)], asUser)).toMatchObject({ status: 0 });
    expect(readFileSync(join(home, name)).length).toBeGreaterThan(10_000);
  });
});

describe('a project that is open twice', () => {
  test("keeps the work of both, and the window learns of the command line's", async () => {
    const changed = vi.fn();
    const window = new Session(project, { processes: new Processes(inProcess), changed });
    onTestFinished(() => window.close());
    expect(lodecast(importMore()).status).toBe(0);
    await vi.waitFor(() => expect(changed).toHaveBeenCalled(), 30_000);
    await window.start({ operation: 'import', given: { files: [samples], as: 'third' } }).finished;
    expect(namesIn(project)).toEqual(expect.arrayContaining(['samples', 'more', 'third']));
  });

  test('says so while the other is writing', () => {
    const writer = new Database(project);
    onTestFinished(() => void writer.close());
    writer.exec('BEGIN IMMEDIATE');
    // Not expectRefusal: reading the file from this process would release its lock.
    expect(lodecast(importMore()).stderr).toMatch(/deposit\.lodecast is in use/);
    writer.exec('ROLLBACK');
    expect(readFileSync(project).equals(readFileSync(original))).toBe(true);
  });
});

describe('a file that is no whole project of this version', () => {
  test.each([0, 0.0002, 0.3, 0.9999])('cut to %f of its length', (share) => {
    truncateSync(project, Math.floor(share * readFileSync(project).length));
    expectRefusal(importMore(), /cut short|not a Lodecast project/);
  });

  test("another program's SQLite file", () => {
    rmSync(project);
    edit(`PRAGMA journal_mode = WAL; CREATE TABLE items (name TEXT); INSERT INTO items VALUES ('theirs')`);
    expectRefusal(importMore(), /not a Lodecast project/);
  });

  test('a table named in place of the project', () => {
    copyFileSync(samples, project);
    expectRefusal(importMore(), /not a Lodecast project/);
  });

  test('a newer format', () => {
    edit('PRAGMA user_version = 999');
    expectRefusal(importMore(), /newer Lodecast.*999/);
  });

  test('one changed bit in a stored grade', () => {
    const bytes = readFileSync(project);
    const grade = Number(samplesCsv(3000).split('\n')[1500].split(',')[3]);
    bytes[bytes.indexOf(Buffer.from(Float64Array.of(grade).buffer)) + 6] ^= 1;
    writeFileSync(project, bytes);
    expectRefusal(['export', project, 'samples', '--out', 'out.csv'], /damaged/);
  });
});

describe("someone else's project", () => {
  test('is refused if it holds SQL that would run', () => {
    edit('CREATE TRIGGER wipe AFTER INSERT ON items BEGIN DELETE FROM chunks; END');
    expectRefusal(importMore(), /holds SQL code/);
  });

  test('is refused if its records are not what they should be', () => {
    edit(`UPDATE items SET record = json_set(record, '$.inputs', 'process.exit(0)')`);
    expectRefusal(['list', project], /damaged/);
  });

  test('cannot make a re-run write a file', () => {
    const settings = JSON.stringify({ item: 'samples', out: join(folder, 'planted.csv') });
    edit(`INSERT INTO items (revision, record) SELECT revision, json_set(record, '$.name', 'planted', '$.operation', 'export',
      '$.settings', json('${settings}'), '$.inputs', json('[{"id":999,"revision":""}]')) FROM items WHERE record ->> 'name' = 'samples'`);
    lodecast(['rerun', project]);
    expect(readdirSync(folder)).toEqual(['deposit.lodecast']);
  });

  test('keeps its names as text', () => {
    const name = `'); DROP TABLE items; -- $(touch x) <img src=x> __proto__`;
    expect(lodecast(['import', project, samples, '--as', name]).status).toBe(0);
    expect(lodecast(['export', project, name, '--out', 'out.csv']).status).toBe(0);
    expect(namesIn(project)).toEqual(expect.arrayContaining(['samples', name]));
    expect(readdirSync(folder).sort()).toEqual(['deposit.lodecast', 'out.csv']);
  });
});

test('a closed project is one file, and a copy of it is whole', () => {
  expect(lodecast(importMore()).status).toBe(0);
  expect(readdirSync(folder)).toEqual(['deposit.lodecast']);
  lodecast(['export', project, 'more', '--out', 'original.csv']);
  copyFileSync(project, join(folder, 'copy.lodecast'));
  rmSync(project);
  lodecast(['export', 'copy.lodecast', 'more', '--out', 'copy.csv']);
  expect(readFileSync(join(folder, 'copy.csv'), 'utf8')).toBe(readFileSync(join(folder, 'original.csv'), 'utf8'));
});

test.skipIf(!onLinux)('a cancelled export leaves the existing file as it was', async () => {
  lodecast(importMore(manySamples));
  writeFileSync(join(folder, 'old.xlsx'), 'earlier work');
  const before = snapshot();
  const child = spawn(commandLine[0], [commandLine[1], 'export', project, 'more', '--out', 'old.xlsx'], {
    cwd: folder,
  });
  const closed = once(child, 'close');
  await vi.waitFor(() => expect(readdirSync(folder)).toHaveLength(3), { timeout: 60_000, interval: 2 });
  child.kill('SIGINT');
  expect((await closed)[0]).toBeGreaterThan(0);
  expect(snapshot()).toEqual(before);
});
