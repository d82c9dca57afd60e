import { describe, expect, it } from 'vitest';
import { azimuthOfBearing } from '@engine/recognition/bearings';
import { drilled, importing } from '@test/support/drill-files';

const lines = (...rows: string[]) => rows.join('\n');

describe('a hole named on its first row only', () => {
  it('takes the assays and stations below it', async () => {
    const logs = (blank: (hole: string) => string) => ({
      assay: lines(
        'hole,from,to,Cu_pct',
        'A,0,2,1',
        `${blank('A')},2,4,2`,
        `${blank('A')},4,6,3`,
        'B,0,2,4',
        `${blank('B')},2,4,5`,
      ),
      survey: lines('hole,depth,azimuth,dip', 'A,0,45,-70', `${blank('A')},5,47,-69`, 'B,0,90,-60'),
    });
    const [terse, full] = [await drilled(logs(() => '')), await drilled(logs((hole) => hole))];
    expect(await terse.table('assays')).toEqual(await full.table('assays'));
    expect(await terse.found('implied-hole')).toMatchObject([{ row: 3 }, { row: 3, lastRow: 4 }, { row: 6 }]);
  });

  it.each([
    ['once the depths start again', ['A,0,2,1', ',2,4,1', ',0,2,9', ',2,6,9']],
    ['where other rows repeat their ids', ['A,0,2,1', 'A,2,4,1', ',4,6,9']],
  ])('takes none %s', async (_, rows) => {
    const project = await drilled({ assay: lines('hole,from,to,Cu_pct', ...rows) });
    expect((await project.rows('assays', 'Cu_pct')).flat()).toEqual([1, 1]);
  });
});

describe('quadrant bearings', () => {
  it.each([
    ['N45E', 45],
    ['s 30 e', 150],
    ['S 30 W', 210],
    ['N12,5°W', 347.5],
    ["N12°30'W", 347.5],
    ['S 10-30-36 E', 169.49],
    ['N0W', 0],
    ['W', 270],
  ])('%s is %d', (text, azimuth) => expect(azimuthOfBearing(text)).toBeCloseTo(azimuth, 9));

  it.each(['N95E', 'N120E', 'N45', 'NS', 'N45O', "N10°75'E"])('%s is none', (text) =>
    expect(azimuthOfBearing(text)).toBeNaN(),
  );

  it('place the samples as their azimuths do', async () => {
    const project = await drilled({ survey: lines('hole,depth,bearing,dip', 'A,0,N45E,-70', 'B,0,S 90 E,-60') });
    expect(await project.table('assays')).toEqual(await (await drilled()).table('assays'));
    expect(project.result.notices.join()).toMatch(/bearings such as "N45E"/);
  });
});

describe('a minus as ledgers write it', () => {
  it('is read in a dip, but not in a grade', async () => {
    const survey = lines('hole,depth,azimuth,dip', 'A,0,45,(70)', 'B,0,90,60.0-');
    expect(await (await drilled({ survey })).table('assays')).toEqual(await (await drilled()).table('assays'));
    const project = await drilled({ assay: lines('hole,from,to,Cu_pct', 'A,0,2,(0.1)', 'A,2,4,1', 'A,4,6,2') });
    expect((await project.rows('assays', 'Cu_pct')).flat()).toEqual([null, 1, 2]);
  });
});

describe('points with further columns', () => {
  it.each([
    ['site_topo', 'code', 'surface'],
    ['site_topo', 'Cu_pct', 'samples'],
    ['underground', 'code', 'samples'],
  ])('%s with %s is of the kind %s', async (name, column, kind) => {
    const project = importing();
    await project.add({ [name]: lines(`point,x,y,z,${column}`, '1,0,0,5,1', '2,10,0,6,1', '3,0,10,7,2') });
    expect(project.item(name).kind).toBe(kind);
  });
});

describe('text in another encoding', () => {
  const granite = [0xe3, 0xf0, 0xe0, 0xed, 0xe8, 0xf2];
  const cyrillic = Buffer.concat([Buffer.from('x,y,Cu_pct,rock\n1,2,3,'), Buffer.from(granite)]);
  const noticesOf = async (samples: Uint8Array | string, settings = {}) =>
    (await importing().add({ samples }, settings)).notices.join();

  it('is quoted, with the setting that mends it', async () => {
    expect(await noticesOf(cyrillic)).toMatch(/"ãðàíèò".*--encoding windows-1251/);
    expect(await noticesOf(cyrillic, { encoding: 'utf-8' })).toMatch(/--encoding/);
  });

  it('needs no notice once it is named, or in UTF-8', async () => {
    expect(await noticesOf(cyrillic, { encoding: 'windows-1251' })).not.toMatch(/--encoding/);
    expect(await noticesOf('x,y,Cu_pct,rock\n1,2,3,andésite')).not.toMatch(/--encoding/);
  });
});
