import { describe, expect, it } from 'vitest';
import { requireColumn } from '@shared/table';
import { ASSAY, COLLAR, drilled, importing, SURVEY } from '@test/support/drill-files';

const lines = (...rows: string[]) => rows.join('\n');
const SAMPLED = lines('hole,from,to,sample', 'A,0,2,S1', 'A,2,4,S2', 'A,4,6,S3');

describe('laboratory certificates', () => {
  const OVER_LIMITS = lines(
    ',Au-AA23,ME-ICP61,Cu-OG62,Au-GRA21',
    'SAMPLE,Au,Cu,Cu,Au',
    'DESCRIPTION,ppm,ppm,%,ppm',
    'S1,>10.0,>10000,2.35,14.2',
    'S2,>10.0,5400,,',
  );

  it('takes an over-limit grade from its second assay, and else its limit', async () => {
    const project = await drilled({ assay: SAMPLED, certificate: OVER_LIMITS });
    expect((await project.rows('assays', 'Au', 'Cu')).slice(0, 2)).toEqual([
      [14.2, 23_500],
      [10, 5400],
    ]);
    expect(await project.found('over-limit')).toMatchObject([{ row: 4 }, { row: 4 }]);
  });

  it('does not take an equivalent grade for a second assay', async () => {
    const project = await drilled({ assay: lines('hole,from,to,Cu_pct,Cu_eq_pct', 'A,0,2,>1,3', 'A,2,4,0.5,0.7') });
    expect((await project.rows('assays', 'Cu_pct')).flat()).toEqual([1, 0.5]);
  });

  it('joins certificates with and without over-limit columns in one column', async () => {
    const project = await drilled({ assay: SAMPLED, one: OVER_LIMITS, two: 'SAMPLE,Au,Cu\n,ppm,ppm\nS3,1,70' });
    expect((await project.rows('assays', 'Cu')).flat()).toEqual([23_500, 5400, 70]);
  });

  it.each([
    ['Element,Au,Cu', 'Method,FA505,ICP40', 'Units,ppb,ppm', 'Lower detection,5,1', 'S1,<5,120', 'S2,250,300'],
    [
      'Analyte Symbol,Au,Cu',
      'Unit Symbol,ppb,ppm',
      'Detection Limit,5,1',
      'Analysis Method,FA,ICP',
      'S1,<5,120',
      'S2,250,300',
    ],
    [',Analyte,Au,Cu', ',Unit,PPB,PPM', ',MDL,5,1', 'Sample,Type,,', 'S1,Core,<5,120', 'S2,Core,250,300'],
  ])('finds the sample ids under %s', async (...rows) => {
    const project = await drilled({ assay: SAMPLED, certificate: lines(...rows) });
    expect(await project.rows('assays', 'Au', 'Cu')).toEqual([
      [2.5, 120],
      [250, 300],
      [null, null],
    ]);
  });

  it('judges a negative by the assays next to it, in any order of the rows', async () => {
    const batches = (old: (row: number) => number) =>
      Array.from({ length: 100 }, (_, row) => `A,${row},${row + 1},${row < 24 ? old(row) : 0.0001 * (1 + (row % 9))}`);
    const first = async (rows: string[]) =>
      (await (await drilled({ assay: lines('hole,from,to,Mo_pct', ...rows.toSorted()) })).rows('assays', 'Mo_pct'))[0];
    expect(await first(batches((row) => (row % 2 ? 0.008 : -0.005)))).toEqual([0.0025]);
    expect(await first(batches((row) => (row % 2 ? 0.001 : -0.005)))).toEqual([null]);
  });

  it.each([
    [3, 0.25],
    [2, null],
  ])('takes a negative that is the floor of %d holes as %s', async (floored, expected) => {
    const hole = (index: number, measured: number) =>
      Array.from({ length: 20 }, (_, row) => `H${index},${row % 4 ? measured : -0.5}`);
    const rows = Array.from({ length: 10 }, (_, index) => hole(index, index < floored ? 2 : 0.1)).flat();
    const project = importing();
    await project.add({ samples: lines('hole,Ag_ppm', ...rows) }, { as: 'samples' });
    expect((await project.rows('samples', 'Ag_ppm'))[0]).toEqual([expected]);
  });
});

describe('tables that come one at a time', () => {
  it('takes up collars and results that came first as flat tables', async () => {
    const project = importing();
    await project.add({ dh: 'hole,x,y,z,water\nA,0,0,100,12' });
    await project.add({ certificate: 'sample,Au_ppm\nS1,1\nS2,2\nS3,3' });
    const { notices } = await project.add({ intervals: SAMPLED });
    expect(await project.rows('assays', 'z', 'Au_ppm')).toEqual([
      [99, 1],
      [97, 2],
      [95, 3],
    ]);
    expect(notices.join()).toMatch(/dh.csv was a flat table, and is now read as collars/);
  });

  it('leaves alone a flat table that the user named, or that shares no sample', async () => {
    const project = importing();
    await project.add({ certificate: 'sample,Au_ppm\nS1,1' }, { as: 'mine' });
    await project.add({ soils: 'sample,Au_ppm\nT1,1' });
    await project.add({ collar: COLLAR, survey: SURVEY, assay: SAMPLED });
    expect([await project.rows('mine', 'sample'), await project.rows('soils', 'sample')]).toEqual([[['S1']], [['T1']]]);
  });
});

describe('other spellings of a table', () => {
  it('reads intervals given as a start and a length', async () => {
    const project = await drilled({ assay: lines('hole,from,length,Cu_pct', 'A,0.1,0.2,1', 'A,0.3,1.5,2') });
    expect(await project.rows('assays', 'from', 'to', 'Cu_pct')).toEqual([
      [0.1, 0.3, 1],
      [0.3, 1.8, 2],
    ]);
  });

  it('stops at a survey whose dip has an unknown name', async () => {
    const files = { collar: COLLAR, assay: ASSAY, shots: SURVEY.replace('dip', 'tilt') };
    await expect(importing().add(files)).rejects.toThrow(/shots.csv is taken for surveys.*--column NAME=dip/);
  });

  it('names the remedy where a spreadsheet has stripped the zeros of the ids', async () => {
    const { notices } = await importing().add({ collar: 'hole,x,y,z\n001,0,0,0', assay: 'hole,from,to,Cu\n1,0,2,1' });
    expect(notices.join()).toMatch(/there is "001".*--resolve similar-id=match/);
  });

  it.each([
    [60, undefined],
    [-60, 'dip'],
  ])('draws along a flat table’s dip of %d only if negative is down', async (dip, role) => {
    const project = importing();
    const flat = lines('hole,from,to,x,y,z,dip,azimuth,Cu', `A,0,2,0,0,99,${dip},0,1`, `A,2,4,0,1,97.3,${dip},0,1`);
    await project.add({ flat });
    const column = requireColumn(await project.table('flat'), 'dip');
    expect([column.role, column]).toMatchObject([role, { values: Float64Array.of(dip, dip) }]);
  });
});

describe('tables that would give wrong numbers as they stand', () => {
  it('converts a grade whose unit is given row by row', async () => {
    const assay = lines('hole,from,to,Au,Au_units', 'A,0,2,500,ppb', 'A,2,4,1.5,ppm', 'A,4,6,<0.1,ppm', 'A,6,8,3,');
    const project = await drilled({ assay });
    expect(requireColumn(await project.table('assays'), 'Au')).toMatchObject({
      unit: 'ppm',
      values: Float64Array.of(0.5, 1.5, 0.05, NaN),
    });
    expect(await project.found('bad-value')).toMatchObject([{ row: 5 }]);
  });

  it('refuses a row for each element', async () => {
    const assay = lines('hole,from,to,element,value', 'A,0,2,Cu,0.5', 'A,0,2,Au,1.5');
    await expect(drilled({ assay })).rejects.toThrow(/Pivot it/);
  });

  it('refuses intervals that carry their collar’s position, until collars come with them', async () => {
    const merged = lines('hole,x,y,z,from,to,Cu', 'A,1000,2000,300,0,2,1', 'A,1000,2000,300,2,4,2');
    const project = importing();
    await expect(project.add({ merged })).rejects.toThrow(/does not change down a hole/);
    await project.add({ merged, collar: COLLAR });
    expect((await project.rows('assays', 'z')).flat()).toEqual([299, 297]);
  });

  it('says when a certificate shares no id with the intervals', async () => {
    const { result } = await drilled({ assay: SAMPLED, certificate: 'sample,Au_ppm\nS01,1' });
    expect(result.notices.join()).toMatch(/certificate.csv is kept as a flat table/);
  });

  it('says when new holes bring a grade under another name', async () => {
    const { notices } = await (await drilled()).add({ infill: 'hole,from,to,Copper_pct\nB,2,4,1' });
    expect(notices.join()).toMatch(/infill.csv has Copper_pct where assay.csv has Cu_pct/);
  });

  it('says when a row deleted from a renamed copy still counts', async () => {
    const project = await drilled();
    const second = { 'assay v2': ASSAY.replace('A,2,4,1.5\n', '') };
    expect((await project.add(second)).notices.join()).toMatch(/still gives 1 row.*--rows replace/);
    await project.add(second, { rows: 'replace' });
    expect((await project.rows('assays', 'Cu_pct')).flat()).toEqual([0.5, 0.25]);
  });
});
