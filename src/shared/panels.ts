import type { Chart } from './chart';
import type { FormField } from './forms';
import type { Settings } from './items';
import type { Scene } from './scene';

export type Tone = 'info' | 'good' | 'warning' | 'error';
export type Cell = string | number | null;

/** A button that opens an operation's form with these settings, or with `immediate` runs it at once. */
export interface Action {
  label: string;
  operation: string;
  settings: Settings;
  immediate?: boolean;
}

interface Titled {
  title: string;
  /** A sentence on how to read it. */
  note?: string;
  /** Takes the whole width; charts otherwise stand two abreast. */
  wide?: boolean;
}

export interface ChartPanel extends Titled {
  type: 'chart';
  chart: Chart;
  tall?: boolean;
  /** A click sets this parameter of the view to the [x, y] under the pointer. */
  pick?: string;
}

export interface TablePanel extends Titled {
  type: 'table';
  /** `decimals` fixes the digits after the point, and `figures` the significant ones; there are otherwise four. */
  columns: { title: string; unit?: string; decimals?: number; figures?: number }[];
  rows: Cell[][];
  /** Buttons for each row. */
  actions?: Action[][];
}

export interface FactsPanel extends Titled {
  type: 'facts';
  facts: { label: string; value: Cell; unit?: string; tone?: Tone }[];
}

export interface NoticePanel {
  type: 'notice';
  tone: Tone;
  text: string;
  actions?: Action[];
}

/** A table part of the item, of any length, fetched a page at a time. */
export interface RowsPanel extends Titled {
  type: 'rows';
  part: string;
  rowCount: number;
  columns: { title: string; unit?: string }[];
}

export interface GalleryPanel extends Titled {
  type: 'gallery';
  /** Each `source` is a PNG or JPEG data URL. */
  pictures: { source: string; caption: string; tone?: Tone }[];
}

export interface ScenePanel extends Titled {
  type: 'scene';
  scene: Scene;
}

/** What a view shows. The window, the PDF and the command line each draw these in their own way. */
export type Panel = ChartPanel | TablePanel | FactsPanel | NoticePanel | RowsPanel | GalleryPanel | ScenePanel;

export interface ViewTab {
  id: string;
  title: string;
}

export interface ViewResult {
  /** Controls above the panels, and the values in use. */
  fields: FormField[];
  values: Settings;
  /** A numeric parameter that the arrow and page keys step by one. */
  steppedBy?: string;
  panels: Panel[];
}
