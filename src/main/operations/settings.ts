import type { z } from 'zod';
import { LodecastError, toFailure } from '@shared/errors';
import { fieldsOf, type Form, type FormField } from '@shared/forms';
import type { Settings } from '@shared/items';
import { parseSettings } from '@shared/parse-settings';
import type { ProjectReader } from '../project/reader';
import type { Advice, Operation } from './operation';

const isRecord = (value: unknown): value is Settings =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

function without(values: Settings, unwanted: (null | undefined)[]): Settings {
  const entries = Object.entries(values).filter(([, value]) => !(unwanted as unknown[]).includes(value));
  return Object.fromEntries(entries.map(([key, value]) => [key, isRecord(value) ? without(value, unwanted) : value]));
}

const filled = (values: Settings): Settings => without(values, [null, undefined]);

/** The names of the items that settings refer to. */
export function itemsNamedIn(schema: z.ZodType, settings: Settings): string[] {
  const values = fieldsOf(schema).flatMap(({ items, keys }) => (items ? settings[keys[0]] : []));
  return values.filter((value) => typeof value === 'string');
}

function itemsInHand(fields: FormField[], project: ProjectReader, selected?: string): Settings {
  const values: Settings = {};
  let unplaced = selected === undefined ? undefined : project.find(selected);
  for (const { items, keys, control } of fields.filter(({ required }) => required)) {
    if (!items) continue;
    const lineage = unplaced ? [unplaced, ...project.ancestors(unplaced)] : [];
    const item = lineage.find(({ kind }) => items.includes(kind)) ?? project.ofKind(...items).at(-1);
    if (item) values[keys[0]] = control === 'texts' ? [item.name] : item.name;
    if (item === unplaced) unplaced = undefined;
  }
  return values;
}

async function withSuggestions(operation: Operation, entered: Settings, project: ProjectReader): Promise<Settings> {
  const suggested = filled((await operation.suggest?.(filled(entered), project)) ?? {});
  const values = { ...suggested, ...entered };
  for (const [key, value] of Object.entries(suggested)) {
    const entry = entered[key];
    if (isRecord(value) && isRecord(entry)) values[key] = { ...value, ...entry };
  }
  return values;
}

function enteredValues(operation: Operation, given: Settings, project: ProjectReader, selected?: string): Settings {
  return { ...itemsInHand(fieldsOf(operation.settings), project, selected), ...without(given, [undefined]) };
}

/** The user's entries over the operation's suggestions over the schema's defaults, checked. */
export async function resolveSettings(
  operation: Operation,
  given: Settings,
  project: ProjectReader,
  selected?: string,
): Promise<Settings> {
  const values = filled(await withSuggestions(operation, enteredValues(operation, given, project, selected), project));
  for (const { items, keys, required } of fieldsOf(operation.settings)) {
    if (items && required && values[keys[0]] === undefined) {
      throw new LodecastError(
        'not-found',
        `The project has no ${items.join(' or ')} yet, which "${operation.name}" needs.`,
      );
    }
  }
  return parseSettings(operation.settings, values);
}

function adviseField(formField: FormField, advice: Advice, project: ProjectReader): FormField {
  const key = formField.keys.join('.');
  const items = formField.items && project.ofKind(...formField.items);
  const unit = advice.units?.[key] ?? formField.unit;
  return {
    ...formField,
    choices:
      advice.choices?.[key] ??
      items?.map(({ name, caption }) => ({ value: name, label: name, help: caption })) ??
      formField.choices,
    open: formField.open || advice.open?.includes(key),
    unit: unit === 'length' ? project.facts.lengthUnit : unit,
  };
}

/** A form never fails to open: what stops the operation becomes its `problem`. */
export async function buildForm(
  operation: Operation,
  given: Settings,
  project: ProjectReader,
  selected?: string,
): Promise<Form> {
  const ownFields = fieldsOf(operation.settings);
  const defaults = filled(Object.fromEntries(ownFields.map(({ keys, fallback }) => [keys[0], fallback])));
  const entered = enteredValues(operation, given, project, selected);
  let values = { ...defaults, ...entered };
  let advice: Advice = {};
  let problem: string | undefined;
  const noting = async (step: () => unknown): Promise<void> => {
    try {
      await step();
    } catch (error) {
      problem ??= toFailure(error).message;
    }
  };
  await noting(async () => (values = { ...defaults, ...(await withSuggestions(operation, entered, project)) }));
  await noting(() => parseSettings(operation.settings, filled(values)));
  await noting(async () => (advice = (await operation.advise?.(filled(values), project)) ?? {}));
  const fields = [...ownFields, ...(advice.fields ?? [])]
    .filter(({ keys }) => !advice.hidden?.includes(keys.join('.')))
    .map((formField) => adviseField(formField, advice, project));
  problem ??= advice.problem;
  const { preview = [], opening } = advice;
  return { title: operation.title, help: operation.help, fields, values, opening, preview, problem };
}
