import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { programPath } from '@main/paths';
import { Processes } from '@main/session/processes';
import { Session } from '@main/session/session';
import { probeEstimates } from '@test/fixtures/probe';
import { inProcess } from '@test/support/in-process';

const folder = mkdtempSync(join(tmpdir(), 'lodecast-'));
copyFileSync(programPath('test/fixtures/format-1.lodecast'), join(folder, 'old.lodecast'));
const session = new Session(join(folder, 'old.lodecast'), { processes: new Processes(inProcess) });
const { items } = session.state();
afterAll(async () => {
  await session.close();
  rmSync(folder, { recursive: true });
});

test('a project of format 1 opens with every kind of item, and none out of date', () => {
  const kinds = `source drillholes samples photos surface composites variogram geology comparison search model explanation
    predictions blocks resources report`;
  expect(new Set(items.map(({ kind }) => kind))).toEqual(new Set(kinds.split(/\s+/)));
  expect(items.filter(({ outOfDate }) => outOfDate)).toEqual([]);
});

test.each(items.map(({ name }) => name))('every view of "%s" is shown', async (item) => {
  for (const { id } of (await session.menu(item)).views) {
    expect((await session.view({ item, view: id })).panels, id).not.toEqual([]);
  }
});

test('its models estimate what they did when it was saved', async () => {
  const saved: Record<string, number[]> = JSON.parse(readFileSync(programPath('test/fixtures/format-1.json'), 'utf8'));
  // Networks compute in float32.
  const near = Object.entries(saved).map(([name, values]) => [name, values.map((value) => expect.closeTo(value, 4))]);
  expect(await probeEstimates(session)).toEqual(Object.fromEntries(near));
});

test('its photographs, saved without their hashes, are still reported', async () => {
  const out = join(folder, 'photos.pdf');
  const given = { out, items: items.filter(({ kind }) => kind === 'photos').map(({ name }) => name), as: 'new report' };
  expect((await session.start({ operation: 'report', given }).finished).failure).toBeUndefined();
  expect(execFileSync('pdftotext', [out, '-'], { encoding: 'utf8' })).toContain('before Lodecast kept the hashes');
});

test('its stored settings still run', async () => {
  const given = {
    items: [
      'composites',
      'cut',
      'declustered',
      'variogram',
      'geology',
      'comparison',
      'search',
      'kriging',
      'blocks',
      'resources',
    ],
  };
  const { failure, result } = await session.start({ operation: 'rerun', given }).finished;
  expect(failure).toBeUndefined();
  expect(result!.summary.items).toEqual(expect.arrayContaining(given.items));
});
