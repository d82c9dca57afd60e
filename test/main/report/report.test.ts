import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Jimp } from 'jimp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cellAt, requireColumn } from '@shared/table';
import { testProject, type TestProject } from '@test/support/project';
import { smallDeposit } from '@test/support/small-deposit';

/** Writes the report and reads it back with Poppler. */
async function reportOf(project: TestProject, settings = {}) {
  const out = join(project.folder, 'report.pdf');
  const result = await project.run('report', { out, ...settings });
  const poppler = (tool: string, ...args: string[]) => execFileSync(tool, args, { encoding: 'utf8' });
  const pages = poppler('pdftotext', '-layout', out, '-').split('\f').slice(0, -1);
  const images = poppler('pdfimages', '-list', out)
    .split('\n')
    .filter((line) => / image /.test(line));
  return { result, pages, images, text: pages.join(' ').replace(/\s+/g, ' '), info: poppler('pdfinfo', out) };
}

const importDeposit = (project: TestProject, settings = {}, shift = 0) =>
  project.run('import', {
    files: Object.entries(smallDeposit(shift)).map(([name, text]) => project.file(name, text)),
    ...settings,
  });

async function estimate(project: TestProject) {
  await project.run('composite', { length: 4, as: 'composites' });
  await project.run('train', { data: 'composites', method: 'idw', validate: 'groups:3', seed: 41, as: 'model' });
  await project.run('estimate', { model: 'model', size: [15, 15, 10], as: 'blocks' });
}

test("the window's report explains the model once, and lines its numbers up", async () => {
  const project = testProject();
  await importDeposit(project, { unit: 'm' });
  await estimate(project);
  await project.run('resources', { blocks: 'blocks', cutoffs: [0, 0.25], density: 2.7, as: 'resources' });
  const { opening } = await project.form('report');
  const { text, result } = await reportOf(project, { ...opening, items: ['resources'] });
  expect(text).toContain('What drives the estimates');
  expect(text).toMatch(/Metal \(t\) 0\.00 /);
  expect(result.items).toEqual(['report', 'model explained']);
  expect(project.item('report').outOfDate).toBeUndefined();
  expect((await project.form('report')).opening).toBeUndefined();
});

describe('the report of a deposit', () => {
  let project: TestProject;
  let report: Awaited<ReturnType<typeof reportOf>>;
  beforeAll(async () => {
    project = testProject({ keep: true });
    await importDeposit(project, { unit: 'm' });
    await estimate(project);
    await project.run('resources', { blocks: 'blocks', cutoffs: [0, 1], density: 2.7, as: 'resources' });
    report = await reportOf(project, { title: 'Łęka Λαύριο Удокан <b>&', author: 'Field office' });
  });
  afterAll(() => project.dispose());

  test('has a contents list whose page numbers are right', () => {
    const entries = [...report.pages[0].matchAll(/^\s*(?:\d+|Appendix \w) +(\S.*?) {2,}(\d+)$/gm)];
    expect(entries.map(([, title]) => title)).toEqual(
      expect.arrayContaining([
        'Summary',
        'Data, and what was done to it',
        'Statistics',
        'Methods and settings',
        'Held-out comparison with kriging',
        'Block model checks',
        'Sections',
        'Limits',
        'Facts for JORC Table 1, Section 3',
        'Audit trail',
      ]),
    );
    for (const [, title, page] of entries)
      expect(report.pages[+page - 1]).toMatch(new RegExp(`(\\d|Appendix \\w) +${title}\\n`));
  });

  test('numbers every page, and leaves none empty', () => {
    for (const [index, page] of report.pages.entries()) {
      expect(page).toContain(`Page ${index + 1} of ${report.pages.length}`);
      expect(page.trim().split(/\n+/).length).toBeGreaterThan(2);
    }
  });

  test('keeps Latin, Greek and Cyrillic text, and markup, as typed', () => {
    expect(report.text).toContain('Łęka Λαύριο Удокан <b>&');
  });

  test('draws its charts as vectors on A4', () => {
    expect(report.text).toMatch(/Figure 10 /);
    expect(report.images).toEqual([]);
    expect(report.info).toContain('(A4)');
  });

  test('rounds the resource in its summary', async () => {
    const tonnes = Number(cellAt(requireColumn(await project.table('resources'), 'tonnes'), 1));
    expect(report.pages[1]).toContain(Number(tonnes.toPrecision(3)).toLocaleString('en'));
    expect(report.text).not.toContain(Math.round(tonnes).toLocaleString('en'));
  });

  test("gives each file's hash and each seed, but no folder", () => {
    for (const text of Object.values(smallDeposit()))
      expect(report.text).toContain(createHash('sha256').update(text).digest('hex'));
    expect(report.text).toContain('seed = 41');
    expect(report.text).not.toContain(project.folder);
  });

  test('can keep to one item and what it was made from, on Letter, with a logo', async () => {
    const logo = project.file(
      'logo.png',
      await new Jimp({ width: 40, height: 20, color: 0x336699ff }).getBuffer('image/png'),
    );
    const { text, info, images } = await reportOf(project, { items: ['composites'], paper: 'Letter', logo });
    expect(text).toContain('Composites and top-cuts');
    expect(text).not.toMatch(/Block model checks|JORC/);
    expect(info).toContain('(letter)');
    expect(images).toHaveLength(1);
  });

  test('refuses a logo that is no picture, and keeps the earlier PDF', async () => {
    const before = readFileSync(join(project.folder, 'report.pdf'));
    await expect(reportOf(project, { logo: project.file('bad.png', 'text') })).rejects.toThrow(/bad\.png.*PNG or JPEG/);
    expect(readFileSync(join(project.folder, 'report.pdf')).equals(before)).toBe(true);
  });

  test('marks what is out of date on every page and at every figure of it', async () => {
    expect(report.text).not.toMatch(/out of date/i);
    await project.run('composite', { length: 8, as: 'composites' });
    const { pages, text, result } = await reportOf(project);
    expect(result.summary.outOfDate).toEqual(['model', 'blocks', 'resources']);
    for (const page of pages) expect(page).toContain('Holds results that are out of date');
    const fromStaleItems = text.slice(
      text.lastIndexOf('Methods and settings'),
      text.indexOf('Assays, collars and surveys are taken'),
    );
    expect(fromStaleItems.match(/OUT OF DATE/g)).toHaveLength(fromStaleItems.match(/(Figure|Table) \d+ /g)!.length);
  });
});

test('a report before the units are confirmed says what is open, and gives no tonnes', async () => {
  const project = testProject();
  await importDeposit(project);
  await estimate(project);
  const { pages, text } = await reportOf(project);
  expect(pages[1].replace(/\s+/g, ' ')).toMatch(/no resource table.*length unit.*density/);
  expect(text).not.toContain('Tonnes (t)');
});

test('a report of a sample table speaks of no holes, blocks or codes', async () => {
  const project = testProject();
  const rows = Array.from({ length: 30 }, (_, row) => `${3 + (row % 7) / 2},${400 + 31 * row},${5 + row - (row % 7)}`);
  await project.run('import', { files: [project.file('water.csv', ['pH,SO4,Fe', ...rows].join('\n'))], as: 'water' });
  await project.run('train', {
    data: 'water',
    target: ['Fe'],
    inputs: ['pH', 'SO4'],
    method: 'linear',
    validate: 'random:3',
    as: 'model',
  });
  const { text } = await reportOf(project);
  expect(text).toMatch(/Sample analysis report.*Held-out validation/);
  expect(text).toMatch(/Histogram.*Fe.*Every measurement/);
  expect(text).not.toMatch(/JORC|kriging|tonn|drill/i);
});

test('an empty project has nothing to report', async () => {
  await expect(reportOf(testProject())).rejects.toThrow(/nothing to report/);
});
