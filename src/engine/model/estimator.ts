import { gather } from '@shared/arrays';
import { takeColumnRows, type Column } from '@shared/table';
import type { Context } from '../context';
import { geologyEstimator } from '../geology/geology';
import type { Inputs, Method, Prediction, Predictor } from '../methods/method';
import { decodePrediction } from './decode';
import { encodeInputs, type InputColumn } from './encode';
import { inputsOf, type FittedModel } from './fit';

export interface EstimationSource {
  model: FittedModel;
  /** One for each input; undefined for a category to be estimated at `points`. */
  columns: (Column | undefined)[];
  points?: Float64Array;
  /** The discretisation, where the rows are block centres. */
  offsets?: Float64Array;
}

export interface Estimator {
  /** One prediction for each target, in its own unit, at rows in rising order. */
  at(rows: Int32Array): Promise<Prediction[]>;
  /** The same for other points, already encoded for each of the model's members. */
  ofEncoded(inputs: Inputs[]): Promise<Prediction[]>;
  dispose(): void;
}

interface Batch {
  columns: InputColumn[];
  count: number;
}

const AXES: Column['role'][] = ['x', 'y', 'z'];

function averageOver(pointCount: number, { estimate, counts }: Prediction): Prediction {
  const averages = new Float64Array(estimate.length / pointCount);
  for (let block = 0; block < averages.length; block++) {
    let sum = 0;
    for (let point = 0; point < pointCount; point++) sum += estimate[block * pointCount + point];
    averages[block] = sum / pointCount;
  }
  const phrases = Object.entries(counts ?? {}).map(([phrase, count]) => [`${phrase} (at points within blocks)`, count]);
  return { estimate: averages, counts: Object.fromEntries(phrases) as Prediction['counts'] };
}

/** Everything between a table's rows and a method's predictor, prepared once for a thread. */
export async function createEstimator(method: Method, source: EstimationSource, context: Context): Promise<Estimator> {
  const { model, offsets } = source;
  const inputs = inputsOf(model);
  const predictors: Predictor[] = [];
  for (const { state, encoding } of model.members) predictors.push(await method.predictor(state, encoding, context));
  const estimated = inputs.map(({ name }, input) => {
    const geology =
      source.columns[input] || !source.points ? undefined : model.geology.find((candidate) => candidate.name === name);
    return geology && { levels: geology.levels, estimate: geologyEstimator(geology) };
  });

  /** The inputs at these rows; with `shifts`, at every discretisation point of each. */
  function columnsAt(centres: Int32Array, shifts?: Float64Array): Batch {
    const repeats = shifts ? shifts.length / 3 : 1;
    const rows = shifts
      ? new Int32Array(centres.length * repeats).map((_, index) => centres[Math.floor(index / repeats)])
      : centres;
    const points = source.points && gather(source.points, rows, 3);
    if (points && shifts)
      for (let index = 0; index < points.length; index++) points[index] += shifts[index % shifts.length];
    // An unbroken run of rows needs no copy.
    const isRun = !shifts && rows.at(-1)! - rows[0] === rows.length - 1;
    const columns = inputs.map(({ name, role }, input): InputColumn => {
      const category = estimated[input];
      if (category) return { kind: 'text', name, levels: category.levels, ...category.estimate(points!) };
      const given = source.columns[input]!;
      if (isRun && given.kind === 'number')
        return { ...given, values: given.values.subarray(rows[0], rows[0] + rows.length) };
      const column = takeColumnRows(given, rows);
      const axis = AXES.indexOf(role);
      if (shifts && axis >= 0 && column.kind === 'number') {
        for (let row = 0; row < rows.length; row++) column.values[row] += shifts[3 * (row % repeats) + axis];
      }
      return column;
    });
    return { columns, count: rows.length };
  }

  function encodeFor(index: number, { columns, count }: Batch): Inputs {
    return encodeInputs(model.members[index].encoding, columns, count);
  }

  async function predictMember(index: number, encoded: Inputs, blockOffsets?: Float64Array): Promise<Prediction[]> {
    const { encoding, corrections } = model.members[index];
    const predictor = predictors[index];
    const scaled = await (blockOffsets ? predictor.blocks!(encoded, blockOffsets) : predictor.points(encoded));
    return scaled.map((prediction, target) =>
      decodePrediction(encoding.targets[target], prediction, corrections[target]),
    );
  }

  async function fromEachMember(predict: (index: number) => Promise<Prediction[]>): Promise<Prediction[]> {
    const predictions: Prediction[] = [];
    for (const index of model.members.keys()) predictions.push(...(await predict(index)));
    return predictions;
  }

  return {
    at: (rows) =>
      fromEachMember(async (index) => {
        // The mean of logs over a block is not the log of its mean grade.
        const ownBlocks =
          predictors[index].blocks !== undefined && model.members[index].encoding.targets[0].logShift === undefined;
        if (!offsets || ownBlocks) return predictMember(index, encodeFor(index, columnsAt(rows)), offsets);
        const atPoints = await predictMember(index, encodeFor(index, columnsAt(rows, offsets)));
        return atPoints.map((prediction) => averageOver(offsets.length / 3, prediction));
      }),
    ofEncoded: (encoded) => fromEachMember((index) => predictMember(index, encoded[index])),
    dispose: () => predictors.forEach((predictor) => predictor.dispose?.()),
  };
}
