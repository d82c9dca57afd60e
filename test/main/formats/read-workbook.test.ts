import { strToU8, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { rowTexts } from '@engine/recognition/grid';
import { readWorkbook } from '@main/formats/read-workbook';
import { COLLAR, importing } from '@test/support/drill-files';

const textsOf = (book: Uint8Array) => {
  const [grid] = readWorkbook('book.xlsx', book);
  return Array.from(grid.rowNumbers, (_, row) => rowTexts(grid, row));
};

/** A workbook of one sheet, with the prefixes and absolute links that some libraries write. */
function handMade(rows: string, strings = '') {
  const parts = {
    'xl/workbook.xml': '<x:workbook><x:sheets><x:sheet name="A &amp; B" r:id="r1"/></x:sheets></x:workbook>',
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="r1" Type="a/worksheet" Target="/xl/one.xml"/></Relationships>',
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/one.xml': `<x:worksheet><x:sheetData>${rows}</x:sheetData></x:worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

describe('a workbook', () => {
  it('gives each kind of cell its text', () => {
    const book = handMade(
      `<x:row><x:c t="s"><x:v>1</x:v></x:c> <x:c t="inlineStr"><x:is><x:t>&lt;0.01</x:t></x:is></x:c>
       <x:c r="D1"><x:f>0.1+0.2</x:f><x:v>0.30000000000000004</x:v></x:c><x:c t="e"><x:v>#N/A</x:v></x:c><x:c s="1"/></x:row>
       <x:row r="7"><x:c r="B7" t="b"><x:v>1</x:v></x:c><x:c><x:v>5.0000000000000001E-3</x:v></x:c></x:row>`,
      '<si><t/></si><si><r><t>Fe</t></r><r><rPr/><t>2_x0020_</t></r><rPh><t>guide</t></rPh></si>',
    );
    expect(textsOf(book)).toEqual([
      ['Fe2 ', '<0.01', '', '0.3', '#N/A'],
      ['', 'true', '0.005', '', ''],
    ]);
    expect(readWorkbook('book.xlsx', book)).toMatchObject([
      { label: 'book.xlsx:A & B', rowNumbers: Int32Array.of(1, 7) },
    ]);
  });

  it('loses no letter where a long sheet is cut into pieces', () => {
    const row = '<row><c t="str"><v>гранит &amp; туф</v></c><c><v>12.345</v></c></row>';
    const [{ columns, rowNumbers }] = readWorkbook('book.xlsx', handMade(row.repeat(80_000)));
    expect([rowNumbers.length, ...columns.map(({ levels }) => levels)]).toEqual([80_000, ['гранит & туф'], ['12.345']]);
  });

  it('tells a date from a number with a unit', async () => {
    const numbers = ['0.0"m"', '0.0 m', '[Red]General', '0.00E+00'].map((format) => ({ value: 12.5, format }));
    const date = { value: new Date(Date.UTC(2021, 2, 4)), format: 'dd/mm/yyyy' };
    expect(textsOf(await writeXlsxFile([[date, ...numbers]]).toBuffer())).toEqual([
      ['2021-03-04', '12.5', '12.5', '12.5', '12.5'],
    ]);
  });

  it('reads the point of a typed number by its neighbours, and that of a true number as a decimal mark', async () => {
    const rows = [
      ['id', 'Zn_ppm', 'Cu_pct', 'Au_ppm'],
      ['S1', '1.250', 1.375, 2.125],
      ['S2', '85,5', '0,5', 3],
    ];
    const project = importing();
    await project.add({ 'book.xlsx': await writeXlsxFile(rows).toBuffer() }, { as: 'samples' });
    expect(await project.rows('samples', 'Zn_ppm', 'Cu_pct', 'Au_ppm')).toEqual([
      [1250, 1.375, 2.125],
      [85.5, 0.5, 3],
    ]);
  });

  it('counts a merged cell for each of its rows, but not for a row of units', async () => {
    const merged = (value: string) => ({ value, rowSpan: 2 });
    const book = await writeXlsxFile([
      [merged('hole'), 'from', 'to', 'Cu', merged('rock')],
      [null, 'm', 'm', '%', null],
      [merged('A'), 2, 4, 1.5, 'tuff'],
      [null, 0, 2, 0.5, merged('lava')],
      [merged('B'), 0, 2, 0.25, null],
      [null, 2, 4, null, null],
    ]).toBuffer();
    const project = importing();
    await project.add({ collar: COLLAR, 'assay.xlsx': book });
    expect(await project.rows('assays', 'hole', 'from', 'Cu', 'rock')).toEqual([
      ['A', 0, 0.5, 'lava'],
      ['A', 2, 1.5, 'tuff'],
      ['B', 0, 0.25, 'lava'],
      ['B', 2, null, null],
    ]);
    expect(project.reader().facts.lengthUnit).toBe('m');
  });
});
