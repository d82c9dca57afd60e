import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { Jimp } from 'jimp';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createContext } from '@engine/context';
import { syntheticOreSample } from '@engine/photos/synthetic-ore';
import { loadTensorFlow } from '@main/jobs/tensorflow';
import { omissionsPart } from '@main/operations/photos/parts';
import importer from '@main/operations/photos/photos.importer';
import { writeOrePhotos } from '@main/samples/ore-photo-files';
import { Processes } from '@main/session/processes';
import { Session } from '@main/session/session';
import type { ChartPanel, GalleryPanel } from '@shared/panels';
import { cellAt, requireColumn, requireNumbers, type Table } from '@shared/table';
import { inProcess } from '@test/support/in-process';
import { testProject, type TestProject } from '@test/support/project';

const cells = (table: Table, name: string) =>
  Array.from({ length: table.rowCount }, (_, row) => cellAt(requireColumn(table, name), row));

/** Writes a different picture under each name, in a folder of the project's. */
async function writePictures(project: TestProject, folder: string, names: string[]) {
  for (const [index, name] of names.entries()) {
    const path = join(project.folder, folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await Jimp.fromBitmap(syntheticOreSample(500 + index).photos[0]).getBuffer('image/png'));
  }
  return join(project.folder, folder);
}

/** Imports whatever the photo importer claims among dropped paths. */
async function drop(project: TestProject, { files, as }: { files: string[]; as?: string }) {
  const [{ operation, settings }] = await importer.claim(files, { as });
  return project.run(operation, settings);
}

describe('import', () => {
  it('keeps what matches, and lists every other file and row', async () => {
    const project = testProject();
    const folder = await writePictures(project, 'ore', [
      'A.PNG',
      'a.tif',
      'b.png',
      'c.png',
      'extra.png',
      'x/same.png',
      'y/same.png',
      '._A.PNG',
    ]);
    writeFileSync(join(folder, 'broken.jpg'), 'not a picture');
    copyFileSync(join(folder, 'b.png'), join(folder, 'copy.png'));
    const rows = ['a.png,1', 'B.jpg,2', 'b,2', 'c,3', 'c.png,4', 'gone.jpg,5', 'broken,6', 'copy,7', 'same,8'];
    await drop(project, {
      files: [project.file('labels.csv', ['image,Cu_pct', ...rows].join('\n')), folder],
      as: 'ore',
    });

    const table = await project.table('ore');
    expect([cells(table, 'file'), cells(table, 'Cu_pct')]).toEqual([
      ['A.PNG', 'b.png'],
      [1, 2],
    ]);
    const listed = (await project.read('ore', omissionsPart)).map(({ kind, name, row }) =>
      [kind, name, row].join(' ').trim(),
    );
    expect(listed.sort()).toEqual([
      'duplicate a.tif',
      'duplicate b 4',
      'duplicate c 5',
      'duplicate c.png 6',
      'duplicate copy.png',
      'duplicate same 10',
      'duplicate x/same.png',
      'duplicate y/same.png',
      'missing gone.jpg 7',
      'unmatched extra.png',
      'unreadable broken.jpg',
    ]);
  });

  it.each([
    ['a row for each sample', 'Sample,Cu\nS1,1\nS2,2\n'],
    ['a row for each photograph, and no sample column', 'Photo;Cu\nS1_a;1,0\nS1_b;1,0\nS2_a;2,0\n'],
    ['a sample column', 'n,SampleID,file,Cu\n1,7,S1_a.png,1\n2,7,S1_b.png,1\n3,8,S2_a.png,2\n'],
  ])('holds photographs of one sample together, given %s', async (_, labels) => {
    const project = testProject();
    const folder = await writePictures(project, 'ore', ['S1_a.png', 'S1_b.png', 'S2_a.png']);
    writeFileSync(join(folder, 'labels.csv'), labels);
    expect((await drop(project, { files: [folder] })).items).toEqual(['photos']);
    expect(project.item('photos').caption).toBe('3 photographs of 2 samples');
    const table = await project.table('photos');
    const [first, second, third] = cells(
      table,
      (await project.form('train', { method: 'linear' })).values.group as string,
    );
    expect([first === second, first === third, cells(table, 'Cu')]).toEqual([true, false, [1, 1, 2]]);
  });

  it('finds the folder beside a table of picture names, but leaves a table of numbered samples alone', async () => {
    const project = testProject();
    await writePictures(project, 'images', ['1.png', '2.png']);
    expect(await importer.claim([project.file('plain.csv', 'Sample,Cu\n1,1\n2,2\n3,3\n')], {})).toEqual([]);
    await drop(project, { files: [project.file('labels.csv', 'image,Cu\n1,1\n2,2\n')], as: 'ore' });
    expect(project.item('ore').caption).toBe('2 photographs');
  });

  it('leaves drillhole tables alone when core photographs are named after their holes', async () => {
    const project = testProject();
    const folder = await writePictures(project, 'site', ['DH1.png', 'DH2.png']);
    writeFileSync(join(folder, 'collars.csv'), 'HoleID,East,North,RL\nDH1,0,0,0\nDH2,9,9,0\n');
    writeFileSync(join(folder, 'assays.csv'), 'HoleID,From,To,Cu\nDH1,0,1,1\nDH2,0,1,2\n');
    expect(await importer.claim([folder], {})).toEqual([]);
  });

  it('lists the hash of the table and of each photograph, in a tab and in the report', async () => {
    const project = testProject();
    const folder = await writePictures(project, 'ore', ['a.png', 'day2/b.png', 'unnamed.png']);
    writeFileSync(join(folder, 'labels.csv'), 'image,Cu\na,1\nb,2\n');
    await drop(project, { files: [folder], as: 'ore' });
    const expected = ['labels.csv', 'a.png', 'day2/b.png'].map((name) => {
      const [sha256] = execFileSync('sha256sum', [join(folder, name)], { encoding: 'utf8' }).split(' ');
      return [name, statSync(join(folder, name)).size, sha256];
    });
    expect((await project.view('ore', 'files')).panels).toMatchObject([{ rows: expected }]);

    const out = join(project.folder, 'report.pdf');
    await project.run('report', { out });
    const text = execFileSync('pdftotext', ['-layout', out, '-'], { encoding: 'utf8' });
    for (const [name, , sha256] of expected) expect(text).toMatch(new RegExp(`${name} .* ${sha256}`));
  });

  it('says what is lacking', async () => {
    const project = testProject();
    const folder = await writePictures(project, 'ore', ['a.png', 'b.png']);
    await expect(drop(project, { files: [folder] })).rejects.toThrow(/table of file names and assays/);
    const files = [folder, project.file('labels.csv', 'image,Cu\nz.png,1\n')];
    await expect(drop(project, { files })).rejects.toThrow(/No column of labels.csv .* such as a.png/);
  });
});

describe('a photo set whose folder is gone', () => {
  const project = testProject({ keep: true });
  afterAll(project.dispose);
  beforeAll(async () => {
    const folder = join(project.folder, 'ore');
    mkdirSync(folder);
    await writeOrePhotos(folder, 30, createContext());
    await project.run('import', { files: [folder], as: 'ore' });
    rmSync(folder, { recursive: true });
    await project.run('train', { method: 'linear', set: { ridge: 0.3 }, as: 'model' });
  });
  const gallery = async (...request: Parameters<TestProject['view']>) =>
    (await project.view(...request)).panels.find((panel): panel is GalleryPanel => panel.type === 'gallery')!.pictures;

  it('shows its crops, and trains with each sample in one fold', async () => {
    const pictures = await gallery('ore', 'gallery', { order: 'highest first' });
    expect(pictures).toHaveLength(60);
    expect(pictures[0].caption).toContain(
      `Cu_pct ${Math.max(...requireNumbers(await project.table('ore'), 'Cu_pct').values)} %`,
    );
    expect((await Jimp.read(Buffer.from(pictures[0].source.split(',')[1], 'base64'))).width).toBe(64);
    const table = await project.table('model');
    const folds = cells(table, 'fold');
    expect(new Set(folds).size).toBe(5);
    expect(new Set(cells(table, 'Sample').map((sample, row) => `${sample} ${folds[row]}`)).size).toBe(30);
  });

  it('puts the worst held-out error first, beside its picture', async () => {
    const table = await project.table('model');
    const { values } = requireNumbers(table, 'Cu_pct');
    const errors = requireNumbers(table, 'Cu_pct_estimate').values.map((estimate, row) =>
      Math.abs(estimate - values[row]),
    );
    const file = String(cells(table, 'file')[errors.indexOf(Math.max(...errors))]);
    const [worst] = await gallery('model', 'worst-errors');
    expect(worst.caption).toContain(file);
    expect(worst.source).toBe(
      (await gallery('ore', 'gallery')).find(({ caption }) => caption.startsWith(file))!.source,
    );
  });

  it('predicts a new folder, marks a stranger, and finds the corner that holds the ore', async () => {
    const folder = await writePictures(project, 'new', ['1.png', '2.png']);
    const { photos } = syntheticOreSample(7);
    const patched = Jimp.fromBitmap(photos[0]).composite(
      new Jimp({ width: 12, height: 12, color: 0xc4a034ff }),
      16 + 84,
      0,
    );
    await patched.write(`${folder}/patched.png`);
    await new Jimp({ width: 90, height: 70, color: 0x3070e0ff }).write(`${folder}/sky.png`);
    writeFileSync(join(folder, 'broken.jpg'), '');
    const out = join(project.folder, 'estimates.csv');
    const { notices } = await project.run('predict', { model: 'model', files: [folder], out, as: 'new' });

    const rows = parse<Record<string, string>>(readFileSync(out), { columns: true, bom: true });
    expect(rows.map((row) => [row.file, row.unlike_training])).toEqual([
      ['1.png', 'no'],
      ['2.png', 'no'],
      ['patched.png', 'no'],
      ['sky.png', 'yes'],
    ]);
    expect(Math.abs(Number(rows[0].Cu_pct_estimate) - syntheticOreSample(500).copper)).toBeLessThan(1.5);
    expect(notices.join()).toContain('broken.jpg');
    expect(await gallery('new', 'gallery', { unlike: true })).toMatchObject([{ tone: 'warning' }]);

    const { chart } = (await project.view('new', 'regions', { photo: 'patched.png' })).panels[1] as ChartPanel;
    const effects = chart.layers.flatMap((layer) => (layer.type === 'cells' ? Array.from(layer.values) : []));
    expect(effects.indexOf(Math.max(...effects))).toBe(7);
  });

  it('sweeps depths and widths into a heat map, and leaks no tensor', async () => {
    const { tf } = await loadTensorFlow('auto');
    const before = tf.memory().numTensors;
    await project.run('sweep', { layers: [1, 2], units: [2, 3, 5], epochs: 2, validate: 'groups:2', as: 'sweep' });
    expect(tf.memory().numTensors).toBe(before);
    const { chart } = (await project.view('sweep')).panels[0] as ChartPanel;
    expect([chart.x.categories, chart.y.categories]).toEqual([
      ['2', '3', '5'],
      ['1', '2'],
    ]);
    expect(
      new Set(chart.layers.flatMap((layer) => (layer.type === 'cells' ? Array.from(layer.values) : []))).size,
    ).toBe(6);
  });

  it('resumes a cancelled sweep without training its finished networks again', async () => {
    const request = {
      operation: 'sweep',
      given: { layers: [1], units: [2, 3, 4], epochs: 1, validate: 'groups:2', as: 'resumed' },
    };
    const widths = new Set<string>();
    let cancelAt = '3';
    const session = new Session(project.path, {
      processes: new Processes(inProcess),
      curve(job, { curve }) {
        const [, width] = /of (\d+) units/.exec(curve)!;
        widths.add(width);
        if (width === cancelAt) session.cancel(job);
      },
    });
    onTestFinished(() => session.close());
    expect((await session.start(request).finished).status).toBe('cancelled');
    expect(session.state().items.map(({ name }) => name)).not.toContain('resumed');

    widths.clear();
    cancelAt = '';
    const { result } = await session.start(request).finished;
    expect(widths.has('2')).toBe(false);
    expect(widths.has('4')).toBe(true);
    expect(result?.summary.trials).toHaveLength(3);
  });
});
