import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { requireNumbers } from '@shared/table';
import { importing } from '@test/support/drill-files';
import { hasSharedData, sharedData } from '@test/support/shared-data';

async function imported(path: string, settings = {}) {
  const project = importing();
  const { notices } = await project.run('import', { files: [sharedData(path)], ...settings });
  return { ...project, notices: notices.join(' ') };
}

// The counts are those that the data's own notes give.
describe.skipIf(!hasSharedData)('public data, with no column mapped', () => {
  it('wolfpass, whose midpoints agree with another program’s after its shift for each hole', async () => {
    const project = await imported('drillholes/wolfpass');
    expect(project.notices).toMatch(/Positive is down/);
    const lines = readFileSync(sharedData('drillholes/wolfpass/expected/WP_assay.csv'), 'utf8')
      .trim()
      .split('\n')
      .slice(1);
    const theirs = Map.groupBy(
      lines.map((line) => line.split(',')),
      (cells) => cells[3],
    );
    const ours = Map.groupBy(await project.rows('assays', 'x', 'y', 'z', 'hole'), (cells) => cells[3]);
    const gaps = [...ours].flatMap(([hole, points]) => {
      const others = theirs.get(String(hole))!.sort((first, second) => +second[2] - +first[2]);
      const shift = (index: number, axis: number) => Number(points[index][axis]) - Number(others[index][axis]);
      return points.map((_, index) => Math.hypot(...[0, 1, 2].map((axis) => shift(index, axis) - shift(0, axis))));
    });
    expect([ours.size, gaps.length]).toEqual([55, 8332]);
    expect(Math.max(...gaps)).toBeLessThan(0.001);
  });

  it('babbitt', async () => {
    const project = await imported('drillholes/babbitt', { unit: 'ft' });
    const assays = await project.table('assays');
    expect([assays.rowCount, requireNumbers(assays, 'CU').values.filter(Number.isNaN).length]).toEqual([
      35_616, 11_931,
    ]);
    expect([
      requireNumbers(assays, 'z').unit,
      project.item('collars').summary.rows,
      (await project.found('deep-station')).length,
    ]).toEqual(['ft', 399, 70]);
  });

  it('copper-creek', async () => {
    const project = await imported('drillholes/copper-creek');
    const { files, findings, specialValues } = await project.report();
    expect(project.notices).toMatch(/101 holes have no survey at the collar.*Negative is down/);
    expect(files[0]).toMatchObject({ file: 'assay.csv', rows: 67_321 });
    // Ag of 0.5 is the floor of whole holes. Half of Au's 0.2 would be above nine in ten of the measured values.
    const read = (name: string, text: string) =>
      specialValues.find((entry) => entry.column === name && entry.text === text)!.value;
    expect([read('Ag_ppm', '-0.5'), read('Au_ppm', '-0.2')]).toEqual([0.25, null]);
    for (const { file, setAside } of files) {
      expect(findings.reduce((sum, finding) => sum + (finding.file === file ? finding.setAside : 0), 0)).toBe(setAside);
    }
  });

  it.each([
    ['points/barite.csv', 47, 'BaSO4', 0],
    ['points/jura_prediction.csv', 259, 'Cd', 0],
    ['points/jura_validation.csv', 100, 'Ni', 0],
    ['points/walker_sample.csv', 470, 'U', 195],
    ['points/walker_exhaustive.csv', 78_000, 'V', 0],
    ['water/llobregat.txt', 485, 'SO4', 0],
    ['water/jianghan.csv', 1184, 'NH4', 0],
    ['water/MenomineeMajorIons.csv', 37, 'Fluoride', 0],
    ['formats/walker.dat', 470, 'U variable', 195],
    ['formats/cluster.dat', 140, 'Primary', 0],
    ['formats/oilsands.dat', 5808, 'Chlorides', 2248],
  ])('%s', async (path, rows, name, missing) => {
    const table = await (await imported(path, { as: 'data' })).table('data');
    expect([table.rowCount, requireNumbers(table, name).values.filter((value) => !(value >= 0)).length]).toEqual([
      rows,
      missing,
    ]);
  });
});
