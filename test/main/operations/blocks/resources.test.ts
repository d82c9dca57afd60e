import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { statementPart } from '@main/operations/blocks/parts';
import { viewsOf } from '@main/views/registry';
import type { TestProject } from '@test/support/project';
import { box, plane } from '@test/support/shapes';
import { addSurface, estimate, resources, slab } from './slab';

const twoGrades = (x: number) => (x < 50 ? 4 : 1);

describe('tonnes and metal', () => {
  it('in metres and per cent, as the file that scripts read', async () => {
    const project = await slab();
    await estimate(project);
    const out = join(project.folder, 'resources.csv');
    await resources(project, { cutoffs: [3, 0, 2], density: 2.5, out });
    expect(readFileSync(out, 'utf8')).toBe('cutoff,tonnes,grade,metal\n0,1000000,2,20000\n2,1000000,2,20000\n3,0,,0\n');
  });

  it('in feet and grams a tonne', async () => {
    const project = await slab({ unit: 'ft', header: 'Au_gpt' });
    await estimate(project);
    // 400,000 ft³ is 11,326.74 m³, and 56,633.7 g is 1,820.82 troy ounces.
    expect(await resources(project, { density: 2.5 })).toEqual([[28_316.8, 2, 1820.82]]);
  });

  it('on a rotated grid, inside a solid, under a sloping topography', async () => {
    const project = await slab();
    await addSurface(project, 'lens', box([10, 10, 0], [90, 90, 60]));
    await addSurface(
      project,
      'topography',
      plane([-99, -99], [199, 199], (x) => 20 + x / 5),
    );
    await estimate(project, { solids: ['lens'], rotation: 33, origin: undefined, count: undefined });
    const [[tonnes, grade]] = await resources(project, { density: 2 });
    expect(Math.abs(tonnes / (2 * 80 * 80 * 30) - 1)).toBeLessThan(0.002);
    expect(grade).toBe(2);
  });

  it('by domain, each with its density', async () => {
    const project = await slab({ gradeAt: twoGrades });
    await addSurface(project, 'west', box([0, 0, 0], [45, 100, 40]));
    await addSurface(project, 'east', box([45, 0, 0], [100, 100, 40]));
    await estimate(project, { solids: ['west', 'east'] });
    const domainDensity = { west: 3, East: '2' };
    expect(await resources(project, { domainDensity, by: ['domain'] })).toEqual([
      [540_000, 4, 21_600],
      [440_000, 1, 4400],
    ]);
    expect(await resources(project, { domainDensity })).toEqual([[980_000, 2.65306, 26_000]]);
    await expect(resources(project, { domainDensity: { west: 3 } })).rejects.toThrow(/--density/);
    await expect(resources(project, { domainDensity: { north: 3 } })).rejects.toThrow(/domains are: west, east/);
  });

  it('in the parts of blocks that a logged contact divides', async () => {
    const project = await slab({ gradeAt: twoGrades });
    await addSurface(
      project,
      'pit',
      plane([0, 0], [100, 100], () => 25),
    );
    await estimate(project, { domain: 'rock', size: [75, 25, 10], count: [1, 4, 4], points: [3, 1, 1] });
    const settings = { density: 2, by: ['domain'] };
    expect(await resources(project, settings)).toEqual([
      [400_000, 4, 16_000],
      [200_000, 1, 2000],
    ]);
    expect(await resources(project, { ...settings, pit: 'pit' })).toEqual([
      [150_000, 4, 6000],
      [75_000, 1, 750],
    ]);
  });

  it('with estimated density, which needs no other', async () => {
    const project = await slab({ gradeAt: twoGrades });
    await project.run('train', {
      data: 'composites',
      target: ['density'],
      method: 'idw',
      validate: 'none',
      as: 'density',
    });
    await estimate(project, { domain: 'rock', densityModel: 'density' });
    expect(await resources(project)).toEqual([[1_000_000, 2.8, 28_000]]);
  });

  it("with the measured densities, which the window's form opens with and a script must ask for", async () => {
    const project = await slab({ gradeAt: twoGrades });
    await project.run('set', { density: 9 });
    const { opening } = await project.form('estimate');
    await estimate(project, { ...opening, domain: 'rock' });
    expect(await resources(project)).toEqual([[1_000_000, 2.8, 28_000]]);
    expect((await project.read('resources', statementPart)).basis).toContainEqual({
      label: 'Density',
      value: "each block's own, by inverse distance from the measured density",
    });
    await estimate(project, { domain: 'rock' });
    expect(await resources(project)).toEqual([[3_600_000, 2.5, 90_000]]);
  });

  it('inside a pit and outside a stope that it cuts', async () => {
    const project = await slab();
    await estimate(project);
    await addSurface(
      project,
      'pit',
      plane([0, 0], [50, 100], () => 25),
    );
    await addSurface(project, 'stope', box([40, 0, 22], [70, 20, 28]));
    const volume = 50 * 100 * 15 - 10 * 20 * 3;
    expect(await resources(project, { density: 2, pit: 'pit', minedOut: ['stope'] })).toEqual([
      [2 * volume, 2, 0.04 * volume],
    ]);
    await expect(resources(project, { minedOut: ['pit'] })).rejects.toThrow(/"pit" is not a closed solid/);
  });

  it('by class, which add up', async () => {
    const project = await slab();
    await estimate(project, { classes: [25, 30, 60] });
    const parts = (await resources(project, { density: 2.5, by: ['class'] })).map(([tonnes]) => tonnes);
    expect(parts.map((tonnes) => tonnes > 0)).toEqual([true, true, true, false]);
    expect(parts.reduce((sum, tonnes) => sum + tonnes)).toBe(1_000_000);
    const { rows } = await project.read('resources', statementPart);
    expect(rows.find((row) => row.class === 'Measured + Indicated')?.tonnes).toBe(parts[0] + parts[1]);
    expect(project.item('resources').notices).toEqual([expect.stringMatching(/Competent Person/)]);
    expect((await resources(project, { classes: [0, 0, 60], by: ['class'] }))[2][0]).toBe(1_000_000);
  });
});

describe('no tonnes on a guess', () => {
  async function showsTonnes(project: TestProject) {
    const views = viewsOf(project.item('blocks')).filter(({ id }) =>
      ['grade-tonnage', 'checks', 'difference'].includes(id),
    );
    const shown = await Promise.all(views.map(({ id }) => project.view('blocks', id)));
    return /"unit":"(t|oz)"|\((t|oz)\)/.test(JSON.stringify(shown));
  }

  it('asks for each unit and the density, and names the command', async () => {
    const project = await slab({ unit: null, header: 'Cu' });
    await estimate(project, { as: 'earlier' });
    await estimate(project);
    await expect(resources(project)).rejects.toMatchObject({
      code: 'needs-confirmation',
      message: expect.stringMatching(/lodecast set \S+ --unit UNIT --grade-unit Cu=UNIT --density DENSITY/),
    });
    expect((await project.view('blocks', 'grade-tonnage')).panels[0]).toMatchObject({
      actions: [{ operation: 'set' }],
    });
    for (const fact of [{ unit: 'm' }, { gradeUnit: { Cu: '%' } }]) {
      await expect(resources(project, { density: 2.5 })).rejects.toMatchObject({ code: 'needs-confirmation' });
      await project.run('set', fact);
      expect(await showsTonnes(project)).toBe(false);
    }
    expect(await resources(project, { density: 2.5 })).toEqual([[1_000_000, 2, 20_000]]);
    expect(await showsTonnes(project)).toBe(true);
  });

  it('asks how unassayed core counts, with both means, and waits for the re-run', async () => {
    const project = await slab({ gradeAt: (_, z) => (z > 30 ? '' : 2), method: 'nearest' });
    await estimate(project);
    await project.run('set', { density: 2.5 });
    await expect(resources(project)).rejects.toThrow(
      /25% of the core.* 2 % with that core left out, and 1.5 %[^]*--unsampled/,
    );
    await project.run('set', { unsampled: 'missing' });
    expect(await resources(project)).toEqual([[1_000_000, 2, 20_000]]);

    await project.run('set', { unsampled: 0 });
    expect(await showsTonnes(project)).toBe(false);
    expect((await project.view('resources')).panels[0]).toMatchObject({ text: expect.stringMatching(/out of date/) });
    await expect(resources(project)).rejects.toThrow(/lodecast rerun/);
    await project.run('rerun');
    expect(await resources(project)).toEqual([[1_000_000, 1.5, 15_000]]);
    expect((await project.read('resources', statementPart)).basis.at(-1)?.value).toMatch(/It was counted at 0$/);
  });

  it('does not ask about core outside the estimated volume', async () => {
    const project = await slab({ gradeAt: (_, z) => (z > 30 ? '' : 2) });
    await addSurface(project, 'lens', box([0, 0, 0], [100, 100, 30]));
    await estimate(project, { solids: ['lens'] });
    expect(await resources(project, { density: 2.5 })).toEqual([[750_000, 2, 15_000]]);
  });

  it('marks a table out of date when what it rests on changes', async () => {
    const project = await slab();
    await estimate(project);
    await project.run('set', { density: 2.5 });
    for (const fact of [{ density: 3 }, { unit: 'ft' }, { gradeUnit: { Cu_pct: 'ppm' } }]) {
      await project.run('rerun');
      await resources(project);
      expect(project.item('resources').outOfDate).toBeUndefined();
      await project.run('set', fact);
      expect(project.item('resources').outOfDate).toBeDefined();
    }
    await expect(resources(project, { density: 2700 })).rejects.toThrow(/t\/m³/);
  });
});
