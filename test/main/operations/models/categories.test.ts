import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { importing } from '@test/support/drill-files';

const ROCKS = ['Pink granite', 'Tuff', 'Pink granite', 'Tuff', 'PINK GRANITE', 'tuff ', ' pink  granite', 'Tuff'];
const TRAIN = { data: 'samples', target: ['Cu_pct'], method: 'linear', validate: 'none', as: 'model' };

/** Synthetic: granite holds 3 and tuff 1. */
async function imported(count: number) {
  const rows = Array.from({ length: count }, (_, row) => `${row % 2 ? 1 : 3},${ROCKS[row % 8]},remark ${row}`);
  const project = importing();
  const { notices } = await project.add({ samples: ['Cu_pct,rock,comment', ...rows].join('\n') }, { as: 'samples' });
  return { ...project, notices };
}

describe('a category input', () => {
  it('has one level for all the spellings of a code, in training and in new data', async () => {
    const project = await imported(80);
    expect(project.notices).toContainEqual(
      expect.stringMatching(/rock: "PINK GRANITE" is elsewhere "Pink granite".*2 other/),
    );
    expect(new Set((await project.rows('samples', 'rock')).flat())).toEqual(new Set(['Pink granite', 'Tuff']));
    await project.run('train', { ...TRAIN, inputs: ['rock'] });
    const out = join(project.folder, 'out.csv');
    const files = project.write({ new: 'id,rock\n1,pink   GRANITE \n2,TUFF.' });
    const { notices } = await project.run('predict', { model: 'model', files, out });
    const estimates = readFileSync(out, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => Number(line.split(',')[2]));
    expect(estimates).toEqual([expect.closeTo(3, 1), expect.closeTo(1, 1)]);
    expect(notices.join()).not.toMatch(/never saw/);
  });

  it('keeps spellings apart when told to, and says so in training', async () => {
    const project = await imported(80);
    await project.run('check', { resolve: { 'similar-codes': 'keep' } });
    const { notices } = await project.run('train', { ...TRAIN, inputs: ['rock'] });
    expect(notices).toContainEqual(expect.stringMatching(/"PINK GRANITE" and "Pink granite" kept apart/));
  });

  it('is refused where it holds remarks', async () => {
    await expect((await imported(2000)).run('train', { ...TRAIN, inputs: ['comment'] })).rejects.toThrow(
      /comment has 2,000 different values.*Leave it out/,
    );
  });
});
