import { gather } from '@shared/arrays';
import { takeColumnRows } from '@shared/table';
import type { Inputs, TrainingSet } from '../methods/method';

export function takeInputs(inputs: Inputs, rows: ArrayLike<number>): Inputs {
  return {
    rows: rows.length,
    width: inputs.width,
    values: gather(inputs.values, rows, inputs.width),
    images: inputs.images && takeColumnRows(inputs.images, rows),
  };
}

/** Numbers groups from 0 with no gaps, in the order in which they first appear. */
export function renumberGroups(labels: Int32Array): { groups: Int32Array; groupCount: number } {
  const groups = new Int32Array(labels.length);
  let rising = 0;
  while (rising < labels.length && (rising === 0 || labels[rising] > labels[rising - 1])) groups[rising] = rising++;
  // Rows that are their own groups need no look-up.
  if (rising === labels.length) return { groups, groupCount: rising };
  const numbers = new Map<number, number>();
  for (let row = 0; row < labels.length; row++) {
    groups[row] = numbers.get(labels[row]) ?? numbers.set(labels[row], numbers.size).size - 1;
  }
  return { groups, groupCount: numbers.size };
}

/** Some rows of a training set, for a method's own inner folds. */
export function takeTraining(data: TrainingSet, rows: ArrayLike<number>): TrainingSet {
  return {
    ...data,
    ...renumberGroups(gather(data.groups, rows)),
    inputs: takeInputs(data.inputs, rows),
    targets: data.targets.map((target) => gather(target, rows)),
    check: data.check && gather(data.check, rows),
    logged: data.logged.map((column) => takeColumnRows(column, rows)),
  };
}
