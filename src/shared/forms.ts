import { z } from 'zod';
import type { ItemKind, Settings } from './items';
import type { Panel } from './panels';

/** What a schema cannot say by itself about a setting. Forms, command-line options and help all derive from the two. */
export interface FieldHints {
  title: string;
  help: string;
  /** Folded away in the window. */
  advanced?: boolean;
  /** The setting holds the name of an item (or several) of these kinds. It is offered as a list, and follows a rename. */
  items?: ItemKind[];
  /** The setting holds a path (or several). */
  path?: 'open' | 'open-any' | 'save' | 'folder';
  extensions?: string[];
  /** `length` stands for the project's length unit. */
  unit?: string;
  /** What leaving it empty means: "tuned on held-out holes". */
  empty?: string;
}

/** Describes a setting. Call it last, after `.default()` or `.optional()`. */
export function field<Schema extends z.ZodType>(schema: Schema, hints: FieldHints): Schema {
  return schema.meta({ hints });
}

export interface Choice {
  value: string | number;
  label: string;
  help?: string;
}

export type Control = 'text' | 'number' | 'integer' | 'toggle' | 'texts' | 'numbers' | 'pairs' | 'json';

export interface FormField extends FieldHints {
  /** Where the value goes in the settings: ['length'], or ['set', 'hidden']. */
  keys: string[];
  /** With `choices`, a single value is picked from a list and `texts` are several picked from it. */
  control: Control;
  choices?: Choice[];
  /** The choices are only suggestions; anything may be typed. */
  open?: boolean;
  min?: number;
  max?: number;
  required: boolean;
  fallback?: unknown;
  /** A heading to gather it under. */
  group?: string;
}

export interface Form {
  title: string;
  help: string;
  fields: FormField[];
  /** The user's entries over the suggestions over the defaults. */
  values: Settings;
  /** Entries for a new form to open with. */
  opening?: Settings;
  /** What the operation would do with these values. */
  preview: Panel[];
  /** Why it cannot run yet. */
  problem?: string;
}

interface JsonSchema {
  type?: string | string[];
  enum?: (string | number)[];
  const?: string | number;
  anyOf?: JsonSchema[];
  items?: JsonSchema | boolean;
  prefixItems?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  default?: unknown;
  hints?: FieldHints;
}

const elementOf = (schema: JsonSchema): JsonSchema | undefined =>
  schema.prefixItems?.[0] ?? (typeof schema.items === 'object' ? schema.items : undefined);

function controlOf(schema: JsonSchema): Control {
  if (schema.type === 'number' || schema.type === 'integer') return schema.type;
  if (schema.type === 'boolean') return 'toggle';
  if (schema.type === 'object') return schema.properties ? 'json' : 'pairs';
  if (schema.type !== 'array') return 'text';
  const element = controlOf(elementOf(schema) ?? {});
  if (element === 'text') return 'texts';
  return element === 'number' || element === 'integer' ? 'numbers' : 'json';
}

function choicesOf(schema: JsonSchema): Choice[] | undefined {
  const options = schema.anyOf ?? [elementOf(schema) ?? schema];
  const values = options.flatMap((option) => option.enum ?? option.const ?? []);
  return values.length > 0 ? values.map((value) => ({ value, label: String(value) })) : undefined;
}

const bounded = (limit?: number): number | undefined =>
  limit !== undefined && Math.abs(limit) < Number.MAX_SAFE_INTEGER ? limit : undefined;

/** The fields of a settings schema. Settings without hints are internal and have none. */
export function fieldsOf(settings: z.ZodType, parentKeys: string[] = []): FormField[] {
  const schema = z.toJSONSchema(settings, { io: 'input', unrepresentable: 'any' }) as JsonSchema;
  return Object.entries(schema.properties ?? {}).flatMap(([key, property]) => {
    if (!property.hints) return [];
    return {
      ...property.hints,
      keys: [...parentKeys, key],
      control: controlOf(property),
      choices: choicesOf(property),
      open: property.anyOf !== undefined,
      min: bounded(property.minimum ?? property.exclusiveMinimum),
      max: bounded(property.maximum),
      required: schema.required?.includes(key) ?? false,
      fallback: property.default,
    };
  });
}

/** The value that a typed text stands for: a number, a list or JSON as the control asks. Schemas judge the result. */
export function parseEntry(control: Control, text: string): unknown {
  const numberOrText = (entry: string): number | string => (entry.trim() === '' || isNaN(+entry) ? entry : +entry);
  const entries = (): string[] => text.split(',').flatMap((entry) => entry.trim() || []);
  if (control === 'number' || control === 'integer') return numberOrText(text);
  if (control === 'toggle') return /^(true|yes|on|1)$/i.test(text) || (/^(false|no|off|0)$/i.test(text) ? false : text);
  if (control === 'texts') return entries();
  if (control === 'numbers' && !text.startsWith('[')) return entries().map(numberOrText);
  if (control === 'text') return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What a field's typed text stands for. A word-or-number setting such as `missing` or `0` takes either. */
export function parseFieldEntry(formField: FormField, text: string): unknown {
  return parseEntry(formField.control === 'text' && formField.open ? 'number' : formField.control, text);
}
