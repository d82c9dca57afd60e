import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { GridFrame } from '@engine/blocks/grid';
import { readStl } from '@main/formats/read-mesh';
import { checksPart, readBlocks } from '@main/operations/blocks/parts';
import { sourceFiles } from '@main/report/audit';
import type { NoticePanel } from '@shared/panels';
import { testProject, type TestProject } from '@test/support/project';
import { box, enclosedVolume } from '@test/support/shapes';
import { hasSharedData, sharedData } from '@test/support/shared-data';
import { addSurface, estimate, resources, slab } from './slab';

async function blocksOf(project: TestProject) {
  const blocks = await readBlocks(project.reader(), project.item('blocks'));
  const [x, , z] = new GridFrame(blocks.grid).centres(await blocks.cells());
  const values = async (name: string) => [
    ...(await blocks.values(blocks.columns.find((column) => column.name === name)!)),
  ];
  return { ...blocks, x: [...x], z: [...z], values };
}

async function exported(project: TestProject, name: string) {
  await project.run('export', { item: 'blocks', out: join(project.folder, name) });
  return readFileSync(join(project.folder, name));
}

describe('estimate', () => {
  it('suggests a grid, and keeps out of the air and away from undrilled ground', async () => {
    const project = await slab();
    await project.run('estimate', { as: 'blocks' });
    const blocks = await blocksOf(project);
    expect(blocks).toMatchObject({ grid: { size: [15, 15, 8] }, maxDistance: 41 });
    expect(Math.max(...blocks.z)).toBe(36);
    expect(Math.max(...(await blocks.values('distance')))).toBeLessThanOrEqual(41);
    expect(new Set(await blocks.values('Cu_pct_estimate'))).toEqual(new Set([2]));
  });

  it('counts no rock below the ends of the holes, unless told to or re-run from settings that did', async () => {
    const project = await slab();
    // The holes end at 0, halfway up the second level.
    const deep = { origin: [0, 0, -15], count: [10, 10, 6] };
    const tonnes = async (settings = {}) => (await resources(project, { density: 2, ...settings }))[0][0];
    await addSurface(project, 'pit', box([0, 0, -50], [50, 100, 50]));
    for (const domain of [undefined, 'rock']) {
      await estimate(project, { ...deep, domain });
      expect([await tonnes(), await tonnes({ pit: 'pit' })]).toEqual([2 * 100 * 100 * 40, 2 * 50 * 100 * 40]);
    }
    for (const stopAtHoleEnds of [false, null]) {
      await estimate(project, { ...deep, stopAtHoleEnds });
      await project.run('rerun', { items: ['blocks'] });
      expect(await tonnes()).toBe(2 * 100 * 100 * 55);
    }
    expect(project.item('blocks').settings).not.toHaveProperty('stopAtHoleEnds');
  });

  it('averages over the block', async () => {
    const project = await slab({ gradeAt: (x) => (x < 50 ? 4 : 1), method: 'nearest' });
    await estimate(project, { origin: [42.5, 0, 0], count: [1, 1, 1], points: [4, 1, 1] });
    expect(await (await blocksOf(project)).values('Cu_pct_estimate')).toEqual([(3 * 4 + 1) / 4]);
  });

  it('lets no grade cross a hard boundary', async () => {
    const project = await slab({ gradeAt: (x) => (x < 50 ? 4 : 1) });
    await estimate(project, { domain: 'rock' });
    const blocks = await blocksOf(project);
    expect(await blocks.values('Cu_pct_estimate')).toEqual(blocks.x.map((x) => (x < 50 ? 4 : 1)));
    const [{ domains }] = await project.read('blocks', checksPart);
    expect(domains.map(({ blocks: mean, declustered, nearest }) => [mean, declustered, nearest])).toEqual([
      [4, 4, 4],
      [1, 1, 1],
    ]);
  });

  it('leaves empty, and reports, the part of a solid that is far from its samples', async () => {
    const project = await slab();
    await addSurface(project, 'lens', box([0, 0, -60], [100, 100, 65]));
    const { notices } = await estimate(project, {
      solids: ['lens'],
      origin: [0, 0, -60],
      count: [10, 10, 10],
      maxDistance: 25,
    });
    const blocks = await blocksOf(project);
    expect(await blocks.values('Cu_pct_estimate')).toEqual(blocks.z.map((z) => (z > -20 ? 2 : NaN)));
    expect(notices).toContainEqual(expect.stringMatching(/20.0% of lens is not in the model/));
    expect(notices).toContainEqual(expect.stringMatching(/40.0% of lens is too far/));
  });

  it('puts several models on one grid, each only near its own samples', async () => {
    const project = await slab({ gradeAt: (x) => (x < 25 ? 2 : '') });
    await project.run('train', {
      data: 'composites',
      target: ['density', 'Cu_pct'],
      method: 'kriging',
      validate: 'none',
      as: 'other',
    });
    await estimate(project, { alongside: ['other'], maxDistance: 20 });
    const blocks = await blocksOf(project);
    expect(blocks.columns.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['Cu_pct_estimate', 'density_estimate', 'Cu_pct_kriging_variance']),
    );
    expect((await blocks.values('density_estimate')).some(Number.isNaN)).toBe(false);
    expect((await blocks.values('Cu_pct_kriging_estimate')).map(Number.isNaN)).toEqual(blocks.x.map((x) => x > 30));
    expect((await project.view('blocks', 'difference')).panels[0]).toMatchObject({
      rows: [expect.anything(), expect.arrayContaining([2, 2])],
    });
  });

  it('offers to train again without what a block cannot know', async () => {
    const project = await slab();
    await project.run('train', {
      data: 'composites',
      inputs: ['x', 'y', 'z', 'dip', 'rock'],
      method: 'linear',
      validate: 'none',
      as: 'model',
    });
    await expect(estimate(project)).rejects.toThrow(/needs dip, which is not known at a block[^]*--inputs x,y,z,rock/);
    const [{ operation, settings }] = ((await project.form('estimate')).preview[0] as NoticePanel).actions!;
    const { items } = await project.run(operation, settings);
    expect((await estimate(project, { model: items[0] })).summary.blocks).toBe(400);
  });

  it('says so when the grid misses the data', async () => {
    await expect(estimate(await slab(), { origin: [5000, 0, 0] })).rejects.toThrow(/No block.*Check the origin/);
  });

  it('estimates samples that have no elevation', async () => {
    const project = testProject();
    await project.run('import', {
      files: [project.file('plan.csv', 'x,y,Cu_pct\n0,0,1\n10,0,1\n0,10,3\n10,10,3')],
      as: 'plan',
    });
    await project.run('train', { method: 'kriging', validate: 'none', as: 'model' });
    await estimate(project, { count: [1, 1, 1], size: [10, 10, 500], maxDistance: 8 });
    expect((await (await blocksOf(project)).values('Cu_pct_estimate'))[0]).toBeCloseTo(2, 1);
  });
});

describe('export', () => {
  it('writes CSV, GSLIB and VTK with the grid', async () => {
    const project = await slab({ gradeAt: (x) => (x < 50 ? 0.7 : 0.3) });
    await addSurface(project, 'west', box([0, 0, 0], [47.5, 100, 40]));
    await addSurface(project, 'east', box([47.5, 0, 0], [70, 100, 40]));
    await estimate(project, { solids: ['west', 'east'], origin: [40, 0, 0], count: [4, 1, 1] });

    const csv = String(await exported(project, 'b.csv')).split('\n');
    expect(csv[0]).toMatch(/^x,y,z,Cu_pct_estimate,domain,fraction,.*,dx,dy,dz,i,j,k$/);
    expect(csv.slice(1, 3)).toEqual([
      expect.stringMatching(/^45,5,5,0.3,east,0.25,/),
      expect.stringMatching(/^45,5,5,0.7,west,0.75,/),
    ]);
    expect(JSON.parse(readFileSync(join(project.folder, 'b.grid.json'), 'utf8'))).toMatchObject({
      origin: [40, 0, 0],
      count: [4, 1, 1],
      lengthUnit: 'm',
    });

    const gslib = String(await exported(project, 'b.gslib'))
      .trim()
      .split('\n');
    const rows = gslib.slice(2 + Number(gslib[1])).map((line) => line.split(' ').slice(0, 6).join(' '));
    expect(rows).toEqual(['45 5 5 0.6 1 1', '55 5 5 0.3 2 1', '65 5 5 0.3 2 1', '75 5 5 1e31 1e31 1e31']);

    const vtk = await exported(project, 'b.vtk');
    const after = (line: string) => vtk.subarray(vtk.indexOf(line) + line.length);
    const [points, cells] = [after('POINTS 16 double\n'), after('CELLS 4 36\n')];
    const corner = (index: number) =>
      [0, 1, 2].map((axis) => points.readDoubleBE(24 * cells.readInt32BE(4 * (28 + index)) + 8 * axis));
    expect([0, 1, 3, 6].map(corner)).toEqual([
      [60, 0, 0],
      [70, 0, 0],
      [60, 10, 0],
      [70, 10, 10],
    ]);
    expect(after('Cu_pct_estimate 1 4 float\n').readFloatBE(4)).toBe(Math.fround(0.7));
  });
});

it("gives the audit trail a surface file's SHA-256", async () => {
  const project = testProject();
  await project.run('import', { files: [project.file('ground.xyz', '0 0 0\n9 0 0\n0 9 1\n')] });
  // By sha256sum.
  expect(sourceFiles(project.reader().items)).toEqual([
    ['ground.xyz', 18, 'b935f628baad1e39fd7ac21e286a15e1a0ef3c3077fab1162ebec76af12394ef'],
  ]);
});

describe.skipIf(!hasSharedData)('real data', () => {
  it("fills Babbitt's solid, and asks about its unassayed core", { timeout: 120_000 }, async () => {
    const project = testProject();
    const files = ['collar_BABBITT.csv', 'survey_BABBITT.csv', 'assay_BABBITT.csv', 'Mpz.stl'].map((name) =>
      sharedData(`drillholes/babbitt/${name}`),
    );
    const { notices } = await project.run('import', { files, unit: 'ft' });
    expect(notices).toContainEqual(expect.stringMatching(/Mpz: Closed 1 small hole/));
    await project.run('composite', { length: 20 });
    await project.run('train', { target: ['CU'], method: 'idw', validate: 'none', as: 'model' });
    // The solid runs on past the drilling, so the default distance would leave its edges empty.
    await project.run('estimate', { solids: ['Mpz'], maxDistance: 2000, points: [1, 1, 1], as: 'blocks' });
    const [{ overall }] = await project.read('blocks', checksPart);
    const solid = enclosedVolume(readStl(readFileSync(files[3]), 'Mpz.stl').get('')!);
    expect(Math.abs(overall.volume / solid - 1)).toBeLessThan(0.01);
    await expect(project.run('resources', { density: 2.9 })).rejects.toThrow(/--unsampled/);
  });

  it("agrees with Babbitt's samples without a solid", { timeout: 120_000 }, async () => {
    const project = testProject();
    const files = ['collar', 'survey', 'assay'].map((name) => sharedData(`drillholes/babbitt/${name}_BABBITT.csv`));
    await project.run('import', { files, unit: 'ft' });
    await project.run('set', { unsampled: 0 });
    await project.run('composite', {});
    await project.run('train', { target: ['CU'], method: 'kriging', validate: 'none', as: 'model' });
    const { notices } = await project.run('estimate', { points: [1, 1, 1], as: 'blocks' });
    expect(notices.join()).not.toMatch(/nearest neighbour/);
  });

  it('takes a table of x, y and z for a topography, and refuses a drawing of lines', async () => {
    const project = testProject();
    await project.run('import', { files: [sharedData('formats/topo.csv')] });
    expect(project.item('topo')).toMatchObject({ kind: 'surface', summary: { form: 'sheet' } });
    await expect(project.run('import', { files: [sharedData('formats/S_0.dxf')] })).rejects.toThrow(/no triangles/);
  });
});
