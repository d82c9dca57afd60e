import type { Content, ContentText } from 'pdfmake/interfaces';
import type { Chart } from '@shared/chart';
import { LIGHT_THEME } from '@shared/charts/colours';
import { countOf } from '@shared/number-format';
import type { ChartPanel, FactsPanel, GalleryPanel, TablePanel } from '@shared/panels';
import { chartSvg } from './chart-svg';
import type { Block, Passage } from './document';
import { callout, FONT, INK, TONES } from './style';
import { factsContent, tableContents } from './tables';

const GAP = 14;
/** Charts are drawn in screen pixels and shrunk, which brings their type down to the size of the tables'. */
const PIXELS_PER_POINT = 1.55;
const PICTURES_ABREAST = 6;
/** Tables up to this long stay on one page. */
const SHORT_TABLE_ROWS = 12;

/** Turns blocks into pdfmake content, numbering figures and tables through the whole report. */
export class Typesetter {
  private readonly counts = { Figure: 0, Table: 0 };
  private outOfDate = false;

  constructor(private readonly width: number) {}

  async passage({ blocks, outOfDate = false }: Passage): Promise<Content[]> {
    this.outOfDate = outOfDate;
    const contents: Content[] = [];
    let verdict: Content[] = [];
    for (let index = 0; index < blocks.length; index++) {
      const [block, next] = [blocks[index], blocks[index + 1]];
      // A short notice that opens a passage or a table stays with what it is about.
      const opens = index === 0 || next?.type === 'table';
      if (block.type === 'notice' && block.text.length < 500 && next && opens && verdict.length === 0) {
        verdict = await this.block(block);
        continue;
      }
      const paired = isHalfWidth(block) && isHalfWidth(next);
      const own = paired ? [await this.pair(block, next)] : await this.block(block);
      if (paired) index++;
      const together = verdict.length > 0 && own.length === 1 && isWhole(own[0]);
      contents.push(...(together ? [{ stack: [...verdict, ...own], unbreakable: true }] : [...verdict, ...own]));
      verdict = [];
    }
    return contents;
  }

  private async pair(left: ChartPanel, right: ChartPanel): Promise<Content> {
    const half = (this.width - GAP) / 2;
    const height = Math.max(heightOf(left, half), heightOf(right, half));
    const columns = [await this.chart(left, half, height), await this.chart(right, half, height)];
    return { stack: [{ columns, columnGap: GAP }], unbreakable: true };
  }

  private async block(block: Block): Promise<Content[]> {
    switch (block.type) {
      case 'paragraph':
        return [{ stack: [block.text], style: 'paragraph', unbreakable: true }];
      case 'list':
        return [{ ul: block.entries.map((text) => ({ text, margin: [0, 0, 0, 3] })), style: 'paragraph' }];
      case 'notice':
        return [callout(block.text, block.tone, this.width)];
      case 'chart':
        return [{ stack: [await this.chart(block, this.width, heightOf(block, this.width))], unbreakable: true }];
      case 'table':
        return block.rows.length > 0 ? [this.table(block)] : [];
      case 'facts':
        return block.facts.length > 0 ? [this.facts(block)] : [];
      case 'gallery':
        return block.pictures.length > 0 ? [this.gallery(block)] : [];
      case 'rows':
        return [
          { text: `${block.title}: ${countOf(block.rowCount, 'row')}, kept in the project.`, style: 'paragraph' },
        ];
      case 'scene':
        return [];
    }
  }

  private caption(kind: 'Figure' | 'Table', title: string): ContentText {
    const mark = this.outOfDate ? [{ text: '  OUT OF DATE', bold: true, color: TONES.error.ink }] : [];
    return { text: [{ text: `${kind} ${++this.counts[kind]}  `, bold: true }, title, ...mark], style: 'caption' };
  }

  private async chart({ chart, title, note }: ChartPanel, width: number, height: number): Promise<Content> {
    const size = { width: Math.round(width * PIXELS_PER_POINT), height: Math.round(height * PIXELS_PER_POINT) };
    const svg = await chartSvg(chart, size, { ...LIGHT_THEME, fontFamily: FONT });
    return framed([this.caption('Figure', title), { svg, width, height, font: FONT }], note);
  }

  private table(panel: TablePanel): Content {
    const characters = panel.rows.flat().join('').length;
    const short = panel.rows.length <= SHORT_TABLE_ROWS && panel.columns.length <= 20 && characters < 1500;
    const caption = { ...this.caption('Table', panel.title), headlineLevel: short ? undefined : 2 };
    return framed([caption, ...tableContents(panel, this.width)], panel.note, short);
  }

  private facts(panel: FactsPanel): Content {
    const short = JSON.stringify(panel.facts).length < 1800;
    const caption = { ...this.caption('Table', panel.title), headlineLevel: short ? undefined : 2 };
    return framed([caption, factsContent(panel, this.width)], panel.note, short);
  }

  private gallery({ pictures, title, note }: GalleryPanel): Content {
    const side = (this.width - (PICTURES_ABREAST - 1) * 6) / PICTURES_ABREAST;
    const rows: Content[] = [];
    for (let first = 0; first < pictures.length; first += PICTURES_ABREAST) {
      const columns = pictures.slice(first, first + PICTURES_ABREAST).map(({ source, caption, tone }) => ({
        width: side,
        stack: [
          { image: source, fit: [side, side] as [number, number] },
          { text: caption, fontSize: 6.5, color: tone ? TONES[tone].ink : INK.quiet, marginTop: 2, marginBottom: 5 },
        ],
      }));
      rows.push({ stack: [{ columns, columnGap: 6 }], unbreakable: true });
    }
    return framed([this.caption('Figure', title), ...rows], note, rows.length <= 4);
  }
}

/** It never splits between pages. */
export function isWhole(content: Content): boolean {
  return typeof content === 'object' && 'unbreakable' in content && content.unbreakable === true;
}

function framed(stack: Content[], note?: string, unbreakable = false): Content {
  return { stack: note ? [...stack, { text: note, style: 'note' }] : stack, unbreakable, margin: [0, 3, 0, 10] };
}

function isHalfWidth(block: Block | undefined): block is ChartPanel & { wide?: false } {
  return block?.type === 'chart' && !block.wide;
}

/** What a drawing at equal scale needs, with its axes, legend and colour ramp. Infinite where its extent is not stated. */
function sectionHeight({ x, y, equalScale }: Chart, width: number): number {
  const aspect = equalScale ? ((y.max ?? NaN) - (y.min ?? NaN)) / ((x.max ?? NaN) - (x.min ?? NaN)) : NaN;
  return aspect > 0 ? Math.max(140, aspect * (width - 90) + 50) : Infinity;
}

function heightOf({ chart, tall }: ChartPanel, width: number): number {
  const usual = tall
    ? Math.min(265, sectionHeight(chart, width))
    : chart.equalScale
      ? Math.min(250, 0.88 * width)
      : 165;
  return Math.min(440, Math.max(usual, 45 + 10 * (chart.y.categories?.length ?? 0)));
}
