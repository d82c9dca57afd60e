import { computed, nextTick, shallowRef, watch, type ComputedRef } from 'vue';
import type { Form, FormField } from '@shared/forms';
import type { Settings } from '@shared/items';
import { ask } from '../../bridge';
import { useLatest, type Latest } from '../../latest';
import { useApp } from '../../stores/app';
import { projectNameOf, useWorkspace, type OpenForm } from '../../stores/workspace';
import { choosePathsFor } from './paths';
import { fieldId, valueAt, withValueAt } from './values';

interface FormInUse extends Pick<Latest<Form>, 'value' | 'busy'> {
  problem: ComputedRef<string | undefined>;
  /** The file to write, which is asked for when the job starts. */
  destination: ComputedRef<FormField | undefined>;
  valueOf(field: FormField): unknown;
  change(field: FormField, value: unknown): void;
  /** The user's entries, once every one has been judged; undefined if they cannot run. */
  finish(): Promise<Settings | undefined>;
}

export function useForm({ operation, selected, given: first, asRun }: OpenForm): FormInUse {
  const app = useApp();
  const given = shallowRef(first);
  let lastSound: Form | undefined;
  /** A bad entry can stop the operation from describing its fields. The last good ones stay, so that it can be mended. */
  function keepingChoices(next: Form): Form {
    if (!next.problem) return (lastSound = next);
    const listed = ({ fields }: Form): number => fields.filter(({ choices }) => choices).length;
    const sameItems = next.fields.every(
      ({ items, keys }) => !items || next.values[keys[0]] === lastSound?.values[keys[0]],
    );
    return lastSound && sameItems && listed(next) < listed(lastSound) ? { ...next, fields: lastSound.fields } : next;
  }

  const answer = useLatest(
    () => ({ given: given.value, edition: app.edition }),
    async (asked) => keepingChoices(await ask('form', { operation, selected, given: asked.given })),
  );
  const form = answer.value;
  const destination = computed(() => form.value?.fields.find(({ path, required }) => path === 'save' && required));
  const problem = computed(() => answer.problem.value ?? form.value?.problem);

  watch(form, (now, before) => {
    // An entry goes with its field: a network's epochs must not follow the user to kriging.
    const remaining = new Set(now?.fields.map(fieldId));
    for (const field of before?.fields ?? []) {
      if (!remaining.has(fieldId(field)) && valueAt(given.value, field.keys) !== undefined) change(field, undefined);
    }
    for (const field of asRun && !before ? (now?.fields ?? []) : []) {
      if (!field.required && field.fallback === undefined && valueAt(first, field.keys) === undefined)
        change(field, null);
    }
    if (!before && !asRun) given.value = { ...now?.opening, ...given.value };
    const file = destination.value;
    const name = `${projectNameOf(app.project?.path ?? '')} ${selected ?? operation}`;
    if (file && !valueOf(file)) change(file, `${name}.${file.extensions?.[0] ?? 'csv'}`);
  });

  watch(
    () => useWorkspace().offered,
    (entries) => (given.value = { ...given.value, ...entries }),
  );

  function change({ keys }: FormField, value: unknown): void {
    given.value = withValueAt(given.value, keys, value);
  }

  function valueOf({ keys, fallback }: FormField): unknown {
    const entered = valueAt(given.value, keys);
    return entered === undefined ? (valueAt(form.value?.values ?? {}, keys) ?? fallback) : entered;
  }

  async function finish(): Promise<Settings | undefined> {
    await nextTick();
    await answer.settled();
    if (!form.value || problem.value) return undefined;
    if (!destination.value) return given.value;
    const path = await choosePathsFor(destination.value, String(valueOf(destination.value)));
    return path === undefined ? undefined : withValueAt(given.value, destination.value.keys, path);
  }

  return { value: form, busy: answer.busy, problem, destination, valueOf, change, finish };
}
