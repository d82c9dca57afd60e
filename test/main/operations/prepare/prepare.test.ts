import { describe, expect, it } from 'vitest';
import { corePart } from '@engine/drillholes/core';
import { requireNumbers } from '@shared/table';
import { testProject, type TestProject } from '@test/support/project';
import { hasSharedData, sharedData } from '@test/support/shared-data';

async function twoHoles() {
  const project = testProject();
  const files = [
    project.file('collar.csv', 'hole,x,y,z,depth\nA,0,0,100,6\nB,50,0,100,4\n'),
    project.file('assay.csv', 'hole,from,to,Cu_pct\nA,0,1,1\nA,1,2,3\nA,2,4,20\nB,0,2,0.5\nB,2,4,0.1\n'),
    project.file('lithology.csv', 'hole,from,to,rock\nA,0,4,ore\nA,4,6,waste\nB,0,2,skarn\nB,2,4,waste\n'),
  ];
  await project.run('import', { files, unit: 'm' });
  return project;
}

async function composited() {
  const project = await twoHoles();
  await project.run('composite', { length: 2, as: 'c' });
  return project;
}

const valuesOf = async (project: TestProject, item: string, column = 'Cu_pct') => [
  ...requireNumbers(await project.table(item), column).values,
];

describe('composite', () => {
  it('opens with a length that suits the samples', async () => {
    const form = await (await twoHoles()).form('composite');
    expect(form).toMatchObject({ values: { length: 4, as: 'composites' }, problem: undefined });
    expect(form.fields.find(({ keys }) => keys[0] === 'by')?.choices).toMatchObject([{ value: 'rock' }]);
    expect(form.preview.at(-1)).toMatchObject({ title: 'Sample lengths' });
  });

  it('suggests up to four samples in each where there is much core, counting unassayed core only if it gets a grade', async () => {
    const project = testProject();
    const rows = Array.from({ length: 90_000 }, (_, top) => `A,${top},${top + 1},${top < 50_000 ? 1 + (top % 7) : ''}`);
    const files = [
      project.file('collar.csv', 'hole,x,y,z\nA,0,0,0\n'),
      project.file('assay.csv', ['hole,from,to,Cu_pct', ...rows].join('\n')),
    ];
    await project.run('import', { files, unit: 'm' });
    expect((await project.form('composite')).values.length).toBe(3);
    expect((await project.form('composite', { unsampled: 0 })).values.length).toBe(4);
  });

  it('asks how unassayed core counts until that is settled', async () => {
    const project = await twoHoles();
    const [question] = (await project.form('composite')).preview;
    expect(question).toMatchObject({ tone: 'warning', text: expect.stringMatching(/^20% .* 5.65 .* 4.52 /) });
    expect((await project.form('composite', { unsampled: 0 })).preview).not.toContainEqual(question);
    await project.run('set', { unsampled: 'missing' });
    expect((await project.form('composite')).preview).not.toContainEqual(question);
  });

  it("follows the project's rule for unassayed core, unless it is given its own", async () => {
    const project = await composited();
    await project.run('composite', { length: 2, unsampled: 'missing', as: 'own' });
    expect(await valuesOf(project, 'c')).toEqual([2, 20, 0.5, 0.1]);
    expect(project.item('c').notices).toEqual([expect.stringMatching(/left out: 20.0% for Cu_pct.*5.65.*4.52/)]);

    await project.run('set', { unsampled: 0 });
    expect([project.item('c').outOfDate, project.item('own').outOfDate]).toEqual([expect.any(String), undefined]);
    await project.run('rerun');
    expect(await valuesOf(project, 'c')).toEqual([2, 20, 0, 0.5, 0.1]);
    expect(project.item('c').summary.unsampled).toBe(0);
  });

  it('names the columns when the category is unknown', async () => {
    await expect((await twoHoles()).run('composite', { length: 2, by: 'zone' })).rejects.toThrow(
      /no column "zone".*rock/,
    );
  });

  it.skipIf(!hasSharedData)("keeps all of Wolfpass's metal within its rock types", async () => {
    const project = testProject();
    const files = ['collar', 'survey', 'WP_assay', 'WP_lith'].map((name) =>
      sharedData(`drillholes/wolfpass/Wolfpass_${name}.csv`),
    );
    await project.run('import', { files });
    await project.run('composite', { length: 4, by: 'ROCK', as: 'c' });
    const metalOf = async (item: string) => {
      const [from, to, grades] = await Promise.all(
        ['from', 'to', 'CU_pct'].map((name) => valuesOf(project, item, name)),
      );
      return grades.reduce((sum, grade, row) => sum + (grade * (to[row] - from[row]) || 0), 0);
    };
    expect((await metalOf('c')) / (await metalOf('assays'))).toBeCloseTo(1, 4);
  });
});

describe('filter', () => {
  it('keeps rows by category and range, groups domains, and filters the record of core alike', async () => {
    const project = await composited();
    const domain = { ore: 'mineralised', skarn: 'mineralised' };
    await project.run('filter', {
      data: 'c',
      column: 'rock',
      drop: ['waste'],
      atMost: { Cu_pct: '5' },
      domain,
      as: 'f',
    });
    expect(await valuesOf(project, 'f')).toEqual([2, 0.5]);
    expect((await project.table('f')).columns.at(-1)).toMatchObject({ name: 'domain', levels: ['mineralised'] });
    expect([...requireNumbers(await project.read('f', corePart), 'Cu_pct').values]).toEqual([1, 3, 20, 0.5]);
  });

  it('refuses a misspelt value, an empty result and the name of its source', async () => {
    const project = await composited();
    await expect(project.run('filter', { drop: ['Wast'] })).rejects.toThrow(/no value "Wast".*ore, skarn, waste/);
    await expect(project.run('filter', { atLeast: { Cu_pct: 99 } })).rejects.toThrow(/No row passes/);
    await expect(project.run('filter', { as: 'C' })).rejects.toThrow(/another name/);
  });
});

describe('top-cut', () => {
  it('cuts by domain, and reports the samples cut and the metal lost', async () => {
    const project = await composited();
    const { summary } = await project.run('top-cut', { data: 'c', by: 'rock', caps: { ore: '10' }, as: 'cut' });
    expect(await valuesOf(project, 'cut')).toEqual([2, 10, 0.5, 0.1]);
    expect(await valuesOf(project, 'c')).toEqual([2, 20, 0.5, 0.1]);
    expect(summary).toMatchObject({ samplesCut: 1, metalLost: expect.closeTo(10 / 22.6, 9) });
    expect(project.item('cut').settings.caps).toEqual({ ore: 10, skarn: 'none', waste: 'none' });
    await expect(project.run('top-cut', { data: 'c', by: 'rock', caps: { Ore: 10 } })).rejects.toThrow(
      /no domain "Ore"/,
    );
  });

  it('suggests a cut below an outlier', async () => {
    const project = testProject();
    const rows = Array.from({ length: 100 }, (_, row) => `${row},0,${row === 7 ? 90 : 1 + row / 100}`);
    await project.run('import', { files: [project.file('s.csv', ['x,y,Au_ppm', ...rows].join('\n'))], as: 's' });
    expect((await project.form('top-cut')).values).toMatchObject({ data: 's', target: 'Au_ppm', cap: 2 });
  });
});

describe('decluster', () => {
  it('adds weights that even out a cluster', async () => {
    const project = testProject();
    const file = project.file('s.csv', 'x,y,Cu\n0,0,4\n0.1,0,4\n0,0.1,4\n100,100,2\n');
    await project.run('import', { files: [file], as: 's' });
    const { summary } = await project.run('decluster', { cell: 10, as: 'd' });
    expect(summary).toMatchObject({ rawMean: 3.5, declusteredMean: expect.closeTo(3, 9) });
    expect((await valuesOf(project, 'd', 'weight'))[3]).toBeCloseTo(2, 9);
  });

  it('says that a table without coordinates cannot be declustered', async () => {
    const project = testProject();
    await project.run('import', { files: [project.file('s.csv', 'pH,Fe\n7,1\n6,2\n')], as: 's' });
    await expect(project.run('decluster')).rejects.toThrow(/no coordinates/);
  });
});
