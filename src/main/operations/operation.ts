import type { z } from 'zod';
import type { Context } from '@engine/context';
import type { Facts } from '@shared/facts';
import type { Choice, FormField } from '@shared/forms';
import type { Item, ItemKind, PartValue, Settings } from '@shared/items';
import type { Panel } from '@shared/panels';
import type { JobResult } from '@shared/session';
import type { ProjectReader } from '../project/reader';

/** An item to be stored, in place of any of the same name and kind. How it was made is recorded for it. */
export interface Draft {
  name: string;
  kind: ItemKind;
  caption: string;
  /** Small and JSON. Never another item's name, which a rename would leave behind: settings and inputs hold those. */
  summary?: Settings;
  notices?: string[];
  parts: PartValue[];
  /** By default, every item that the operation read. A name may be that of an earlier draft. */
  inputs?: string[];
  /** By default, this operation and its settings. */
  madeBy?: { operation: string; settings: Settings };
}

/** All that an operation changes. It is committed in one step, or not at all. */
export interface Outcome {
  /** The main one first. */
  drafts?: Draft[];
  /** Names of items to delete. */
  removed?: string[];
  facts?: Facts;
  /** What `--json` prints; by default the main draft's summary. */
  summary?: Settings;
  /** Said once, besides the notices that the drafts keep. */
  notices?: string[];
  /** What the command line prints for people. */
  panels?: Panel[];
}

export interface JobContext extends Context {
  project: ProjectReader;
  /** Where to write a file. It takes the place of `path` only when the whole job succeeds. */
  output(path: string): Promise<string>;
  /** Keeps a step's result in the project, so that a cancelled job resumes when it is run again. */
  remember<Value>(step: string, schema: z.ZodType<Value>, compute: () => Promise<Value>): Promise<Value>;
  /** Runs another operation as a step of this job. Later steps see its items; all are committed together. */
  perform(operation: string, given: Settings, span?: Context): Promise<JobResult>;
  /** The project with what those steps have made so far. */
  projectNow(): ProjectReader;
  /** The registry, which an operation cannot import since it is in it. */
  operationNamed(name: string): Operation;
}

/** What the data at hand add to a form. Keys are those of the settings. */
export interface Advice {
  choices?: Record<string, Choice[]>;
  hidden?: string[];
  /** Settings whose choices are only suggestions. */
  open?: string[];
  units?: Record<string, string | undefined>;
  /** Fields that exist only for these data or this method, such as ['set', 'hidden']. */
  fields?: FormField[];
  preview?: Panel[];
  /** Entries that a new form opens with, in plain view. Unlike suggestions, the command line takes none unasked. */
  opening?: Settings;
  /** Why it cannot run yet. Unlike an error thrown, this keeps the fields and the preview. */
  problem?: string;
}

/** One thing that the product can do. Its form, its command and its help all derive from this. */
export interface Operation<Values = Settings> {
  /** The command's name too. Each setting with hints is an option: `maxDistance` is `--max-distance`. */
  name: string;
  title: string;
  help: string;
  settings: z.ZodType<Values> & Pick<z.ZodObject, 'shape'>;
  /** Settings that the command takes as arguments after the project, in order. */
  positional?: (keyof Values & string)[];
  /** Creates the project if there is none. */
  createsProject?: boolean;
  /** The command takes no project, but makes one, named after the operation, in the folder of the setting `out`. */
  projectInOutFolder?: boolean;
  /** Its place among the selected item's next steps, lowest first; undefined where it is not one. */
  offeredOn?(item: Item): number | undefined;
  /**
   * Values that suit the data, for settings not given. The window and the command line both use them. A setting with
   * `items` hints is already filled with the selected item, or else the newest of its kinds, if it is required.
   */
  suggest?(given: Partial<Values>, project: ProjectReader): Promise<Partial<Values>> | Partial<Values>;
  advise?(values: Partial<Values>, project: ProjectReader): Promise<Advice> | Advice;
  run(settings: Values, context: JobContext): Promise<Outcome>;
}

/** The default export of any `*.operation.ts` under this folder is found by the registry. */
export function defineOperation<Values>(operation: Operation<Values>): Operation<Values> {
  return operation;
}
