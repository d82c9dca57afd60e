import { describe, expect, it } from 'vitest';
import { findingsOn } from '@main/operations/blocks/checking';
import { checksPart, readBlocks } from '@main/operations/blocks/parts';
import { estimate, slab } from './slab';

/** The middle two of four lines of holes are rich, and the blocks reach 50 past the slab on both barren sides. */
const RICH_CORE = { gradeAt: (x: number) => (x > 25 && x < 75 ? 9 : 1) };
const WIDE = { origin: [-50, 0, 0], size: [5, 10, 10], count: [40, 10, 4], maxDistance: 100, points: [1, 1, 1] };
const TRUE_MEAN = (50 * 9 + 150 * 1) / 200;

describe('the global mean', () => {
  it('passes a true model that reaches into a barren fringe', async () => {
    const project = await slab({ ...RICH_CORE, method: 'nearest' });
    const { notices } = await estimate(project, WIDE);
    const [checked] = await project.read('blocks', checksPart);
    expect(checked.overall.blocks).toBeCloseTo(TRUE_MEAN, 6);
    expect(checked.overall.declustered / TRUE_MEAN).toBeCloseTo(1, 2);
    expect(notices).not.toContainEqual(expect.stringMatching(/blocks' mean/));

    // As format 1 first stored it: the plain mean of the drilled ground.
    const stored = { ...checked, isSameGround: undefined, overall: { ...checked.overall, declustered: 5 } };
    const [column] = (await readBlocks(project.reader(), project.item('blocks'))).columns;
    expect(findingsOn(column, stored, [])).toEqual([]);
    expect(findingsOn(column, { ...stored, overall: { ...stored.overall, blocks: 5 } }, [])).toHaveLength(1);
  });

  it('flags a model that spreads the mean of the holes over that fringe', async () => {
    const { notices } = await estimate(await slab({ ...RICH_CORE, method: 'linear' }), WIDE);
    expect(notices).toContainEqual(
      expect.stringMatching(/mean is 6[67]\.\d% above the declustered samples and 66\.7% above nearest neighbour/),
    );
  });

  it('weighs each domain by its blocks, and counts samples that lie just outside them', async () => {
    const project = await slab({ gradeAt: (x) => (x < 50 ? 4 : 1) });
    await estimate(project, { domain: 'rock', origin: [40, 0, 0], count: [4, 10, 4] });
    const [{ overall, domains }] = await project.read('blocks', checksPart);
    expect(domains.map(({ sampleCount }) => sampleCount).sort((one, other) => one - other)).toEqual([0, 32]);
    expect(overall.declustered).toBeCloseTo((4 + 3 * 1) / 4, 6);
  });
});
