import { basename } from 'node:path';
import { z } from 'zod';
import type { Context } from '@engine/context';
import { inputsOf, type FittedModel } from '@engine/model/fit';
import { predictTable } from '@engine/model/predict';
import { imageColumn } from '@engine/photos/descriptors';
import { unlikeness } from '@engine/photos/novelty';
import { LodecastError } from '@shared/errors';
import { field } from '@shared/forms';
import { itemNameSchema, tablePart } from '@shared/items';
import { countOf } from '@shared/number-format';
import { numberColumn, tableOf, takeRows, textColumn, withColumns, type Table } from '@shared/table';
import { writeTable } from '../../formats/write-table';
import { predictionSummary } from '../../views/models/prediction-panels';
import { namesOf } from '../models/experiment';
import { predictedPart, readModel } from '../models/parts';
import { columnsAsWritten, estimateColumnsOf, withLimits } from '../models/predicted';
import { defineOperation } from '../operation';
import { TABLE_ENDING } from './find-photos';
import { hashFiles } from './hash-files';
import { labelPhotos, requirePhotos } from './labelled-photos';
import {
  FILE_COLUMN,
  fileHashesPart,
  imagesOf,
  omissionNotices,
  omissionPanels,
  omissionsPart,
  UNLIKE_COLUMN,
  type FileHash,
  type Omission,
} from './parts';
import { readCrops } from './read-crops';
import { trainingPhotos } from './training-photos';

interface NewPhotos {
  /** What the model reads, and what the result shows. */
  inputs: Table;
  shown: Table;
  omissions: Omission[];
  hashes: FileHash[];
  notices: string[];
}

/** A table among the files gives the model's other inputs, and columns to keep beside the estimates. */
async function readNewPhotos(files: string[], model: FittedModel, context: Context): Promise<NewPhotos> {
  const [tablePath, secondTable] = files.filter((path) => TABLE_ENDING.test(path));
  const others = inputsOf(model).filter(({ kind }) => kind !== 'image');
  if (secondTable)
    throw new LodecastError(
      'bad-settings',
      `Give one table with the photographs, and leave out ${basename(secondTable)}.`,
    );
  if (!tablePath && others.length > 0) {
    const names = namesOf(others).join(', ');
    throw new LodecastError(
      'bad-settings',
      `The model also reads ${names}. Give a table of file names and ${names} with the photographs.`,
    );
  }
  const photos = await requirePhotos(files);
  const textColumns = namesOf(others.filter(({ kind }) => kind === 'text'));
  const labelled = tablePath
    ? await labelPhotos(photos, tablePath, undefined, { textColumns, learned: others })
    : undefined;
  const pairs = labelled?.pairs ?? photos.map((photo, row) => ({ photo, row }));
  const { read, unreadable } = await readCrops(pairs, context.within(0, 0.9, 'Reading photographs'));
  const own = [
    textColumn(
      FILE_COLUMN,
      read.map(({ photo }) => photo.name),
      { role: 'sample' },
    ),
    await imageColumn(
      read.map(({ crop }) => crop),
      context.within(0.9, 1, 'Measuring colour and texture'),
    ),
  ];
  const rows = read.map(({ row }) => row);
  const joined = (table?: Table): Table => (table ? withColumns(takeRows(table, rows), own) : tableOf(own));
  return {
    inputs: joined(labelled?.labels.table),
    shown: joined(labelled && columnsAsWritten(labelled.labels)),
    omissions: [...unreadable, ...(labelled?.omissions ?? [])],
    hashes: await hashFiles(tablePath, read),
    notices: labelled?.labels.notices ?? [],
  };
}

export default defineOperation({
  name: 'predict-photos',
  title: 'Predict for photographs',
  help: 'Estimate each photograph in a folder, and mark those unlike the training set. "predict" does the same.',
  settings: z.object({
    model: field(z.string(), { title: 'Model', help: 'A model trained on photographs.', items: ['model'] }),
    files: field(z.array(z.string()).min(1), {
      title: 'Photographs',
      help: 'Folders or pictures, and a table if the model has other inputs.',
      path: 'open-any',
    }),
    limit: field(z.record(z.string(), z.number()).default({}), {
      title: 'Limits',
      help: 'A target and a grade, such as Cu=0.5: photographs estimated above it are marked.',
    }),
    out: field(z.string().optional(), {
      title: 'Write to',
      help: 'A file for the estimates.',
      path: 'save',
      extensions: ['csv', 'xlsx'],
    }),
    as: field(itemNameSchema, { title: 'Name', help: 'What to call the estimates.' }),
  }),
  positional: ['files'],
  suggest: (_given, project) => ({ as: project.freeName('photograph estimates') }),

  async run({ model: modelName, files, limit, out, as }, context) {
    const item = context.project.item(modelName, ['model']);
    const { method, model } = await readModel(context.project, item);
    if (!inputsOf(model).some(({ kind }) => kind === 'image')) {
      throw new LodecastError(
        'bad-settings',
        `"${item.name}" does not read photographs. Choose a model trained on a photo set.`,
      );
    }
    const targets = withLimits(model, limit);
    const {
      inputs,
      shown,
      omissions,
      hashes,
      notices: readNotices,
    } = await readNewPhotos(files, model, context.within(0, 0.8));
    const predicted = await predictTable(method, model, inputs, context.within(0.8, 1, 'Estimating'));
    const training = await trainingPhotos(context.project, item);
    const ratios = training
      ? unlikeness(imagesOf(inputs), imagesOf(training.table), training.samples)
      : new Float64Array(inputs.rowCount).fill(NaN);
    const marks = Array.from(ratios, (ratio, row) =>
      ratio > 1 || predicted.extrapolated[row] ? 'yes' : ratio <= 1 ? 'no' : undefined,
    );
    const table = withColumns(shown, [
      ...targets.flatMap((target, index) => estimateColumnsOf(target, predicted.estimates[index])),
      textColumn(UNLIKE_COLUMN, marks),
      numberColumn('unlikeness', ratios),
    ]);
    if (out) await writeTable(await context.output(out), table);

    const unlike = marks.filter((mark) => mark === 'yes').length;
    const notices = [...readNotices, ...omissionNotices(omissions), ...predicted.notices];
    if (unlike > 0)
      notices.push(`Unlike the training set: ${countOf(unlike, 'photograph')}. Do not rely on their estimates.`);
    if (marks.includes(undefined)) {
      notices.push('Likeness to the training set was not judged: the project holds under two of its samples.');
    }
    const { panel, summary: estimated } = predictionSummary(targets, table);
    const [summary, panels] = [{ ...estimated, unlikeTraining: unlike }, [panel, ...omissionPanels(omissions)]];
    if (out && context.project.readOnly) return { summary, notices, panels };
    const caption = `${namesOf(targets).join(', ')} for ${countOf(table.rowCount, 'photograph')}`;
    const parts = [
      predictedPart.of(targets),
      tablePart.of(table),
      omissionsPart.of(omissions),
      fileHashesPart.of(hashes),
    ];
    return { drafts: [{ name: as, kind: 'predictions', caption, summary, notices, parts }], panels };
  },
});
