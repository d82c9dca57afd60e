import { gather, rowsWhere } from '@shared/arrays';
import { requireColumn, takeRows, type Table } from '@shared/table';
import { defineTask, mapInTurn, type Context } from '../context';
import { definedMethod, type Prediction } from '../methods/method';
import { fitModel, inputsUnknownAtBlocks, type FitRequest, type FittedModel } from '../model/fit';
import { predictsOnJobThread, predictTable } from '../model/predict';
import { placePredictions } from '../model/prediction-arrays';
import type { Split } from './folds';
import type { Plan } from './schemes';

export interface Validation {
  /** Present if it was asked for. */
  model?: FittedModel;
  /** One for each target: each row as estimated by the fit that never saw it, else NaN. Empty without validation. */
  heldOut: Prediction[];
  /** The same with category inputs estimated inside the fold, as they would be at a block. */
  asEstimated?: Prediction[];
  /** The time that fitting and predicting took, added over the fits. */
  seconds: number;
  /** The same without the fit to all the data. */
  foldSeconds: number;
}

interface Fold extends Split {
  title: string;
  keepModel: boolean;
}

interface FoldResult extends Partial<Validation> {
  seconds: number;
}

const without = (table: Table, names: string[]): Table => ({
  ...table,
  columns: table.columns.filter(({ name }) => !names.includes(name)),
});

const foldTask = defineTask(
  'validation/fold',
  (request: FitRequest<string>) =>
    async (fold: Fold, context: Context): Promise<FoldResult> => {
      const startedAt = Date.now();
      const method = definedMethod(request.method);
      const titled = (span: Context): Context => ({
        ...span,
        within: (...range) => titled(span.within(...range)),
        curve: (point) => span.curve({ ...point, curve: `${fold.title}: ${point.curve}` }),
      });
      const model = await fitModel(
        {
          ...request,
          method,
          table: takeRows(request.table, fold.train),
          groups: request.groups && gather(request.groups, fold.train),
          check: request.check && gather(request.check, fold.train),
        },
        titled(context.within(0, 0.95)),
      );
      const result: FoldResult = { model: fold.keepModel ? model : undefined, seconds: 0 };
      if (fold.test.length > 0) {
        const unseen = takeRows(without(request.table, request.targets), fold.test);
        result.heldOut = (await predictTable(method, model, unseen, context.within(0.95, 1))).estimates;
        if (model.geology.length > 0 && inputsUnknownAtBlocks(model).length === 0) {
          const unlogged = without(
            unseen,
            model.geology.map(({ name }) => name),
          );
          result.asEstimated = (await predictTable(method, model, unlogged, context.within(1, 1))).estimates;
        }
      }
      return { ...result, seconds: (Date.now() - startedAt) / 1000 };
    },
);

/** Fits each split from nothing and scores it on the rows that it never saw. With `keepModel`, also fits the model. */
export async function crossValidate(
  request: FitRequest,
  plan: Pick<Plan, 'splits' | 'check' | 'fixed'>,
  context: Context,
  { keepModel = false } = {},
): Promise<Validation> {
  const { method, table } = request;
  const folds: Fold[] = plan.splits.map((split, index) => ({
    ...split,
    title: plan.fixed ? 'Training rows' : `Fold ${index + 1} of ${plan.splits.length}`,
    keepModel: keepModel && plan.fixed,
  }));
  if (keepModel && !plan.fixed) {
    folds.unshift({ train: rowsWhere(table.rowCount), test: new Int32Array(), title: 'All the data', keepModel });
  }
  const shared = { ...request, method: method.id, check: plan.check };
  const inputs = request.inputs.map((name) => requireColumn(table, name));
  const onJobThread = method.capabilities.tensorflow !== undefined || predictsOnJobThread(method, inputs);
  const results = await (onJobThread
    ? mapInTurn(context, foldTask, shared, folds)
    : context.map(foldTask, shared, folds));

  const tested = results.flatMap((result, index) => (result.heldOut ? { ...result, rows: folds[index].test } : []));
  const pooled = (pick: (result: FoldResult) => Prediction[] | undefined): Prediction[] | undefined =>
    tested[0] &&
    pick(tested[0])?.map((_, target) =>
      placePredictions(
        tested.map((result) => pick(result)![target]),
        tested.map(({ rows }) => rows),
        table.rowCount,
      ),
    );
  return {
    model: results[0]?.model,
    heldOut: pooled((result) => result.heldOut) ?? [],
    asEstimated: pooled((result) => result.asEstimated),
    seconds: results.reduce((sum, { seconds }) => sum + seconds, 0),
    foldSeconds: tested.reduce((sum, { seconds }) => sum + seconds, 0),
  };
}
