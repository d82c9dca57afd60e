import { z } from 'zod';
import type { Failure } from './errors';
import type { Facts } from './facts';
import type { Item, Settings } from './items';
import type { Panel, ViewTab } from './panels';

export const backendChoiceSchema = z.enum(['auto', 'gpu', 'native', 'wasm']);
export type BackendChoice = z.infer<typeof backendChoiceSchema>;
export type Backend = Exclude<BackendChoice, 'auto'>;

export interface ProjectState {
  path: string;
  readOnly: boolean;
  items: Item[];
  facts: Facts;
  /** The name of the item that undo would bring back. */
  lastDeleted?: string;
}

/** An operation as a menu shows it. */
export interface OperationEntry {
  name: string;
  title: string;
  help: string;
}

export interface ItemMenu {
  views: ViewTab[];
  /** What can be done next with the item, the most usual first. */
  operations: OperationEntry[];
  /** The titles that the item's settings have on their form, by key. */
  settingTitles: Record<string, string>;
}

/** A point of a learning curve that is drawn while the job runs. A new `curve` starts a new chart. */
export interface CurvePoint {
  curve: string;
  step: number;
  unit?: string;
  values: Record<string, number>;
}

export interface JobResult {
  /** The items made, the main one first. */
  items: string[];
  files: string[];
  /** The document that `--json` prints. */
  summary: Settings;
  notices: string[];
  /** The same for people to read. */
  panels: Panel[];
}

export interface JobState {
  id: number;
  operation: string;
  title: string;
  status: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
  fraction: number;
  stage: string;
  secondsLeft?: number;
  /** The TensorFlow backend that this job really loaded, if it used one. */
  backend?: Backend;
  result?: JobResult;
  failure?: Failure;
}
