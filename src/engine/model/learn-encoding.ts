import { formatNumber } from '@shared/number-format';
import type { Column, NumberColumn, TextColumn } from '@shared/table';
import { usualSpellings } from '../checks/holes';
import { codeKey, recode } from '../recognition/grid';
import { medianOf } from '../numeric/select';
import { momentsOf, type Moments } from '../statistics/summary';
import type { Encoding, Feature, Preparation, Scaling } from './encoding';

/** Rarer levels of a category get no input of their own, and are treated like ones never seen. */
const MOST_LEVELS = 64;
/** A column with more is no category, but names or remarks. */
const MOST_DISTINCT = 500;

type Scaled = Pick<Feature, 'offset' | 'scale'>;

function scalingFor({ count, mean, sd, min, max }: Moments, scaling: Scaling): Scaled {
  if (scaling === 'none' || count === 0) return { offset: 0, scale: 1 };
  if (min === max) return { offset: min, scale: 1 };
  if (scaling === 'z-score') return { offset: mean, scale: sd };
  return scaling === 'zero-to-one'
    ? { offset: min, scale: max - min }
    : { offset: (min + max) / 2, scale: (max - min) / 2 };
}

function scaledFeature(values: Float64Array, scaling: Scaling): Omit<Feature, 'name' | 'input' | 'kind'> {
  const moments = momentsOf(values);
  const { offset, scale } = scalingFor(moments, scaling);
  const [min, fill, max] = [moments.min, medianOf(values), moments.max].map((value) => (value - offset) / scale || 0);
  return { offset, scale, min, fill, max };
}

const indicator = (share: number): Omit<Feature, 'name' | 'input' | 'kind'> => ({
  offset: 0,
  scale: 1,
  fill: share,
  min: 0,
  max: 1,
});

/** The levels that the training rows hold, commonest first. */
function levelsSeen(column: TextColumn): { code: number; count: number }[] {
  const counts = new Map<number, number>();
  for (const code of column.codes) if (code >= 0) counts.set(code, (counts.get(code) ?? 0) + 1);
  const seen = [...counts].map(([code, count]) => ({ code, count }));
  return seen.sort((first, second) => second.count - first.count).slice(0, MOST_LEVELS);
}

/** Why the column cannot be learned from as a category, if it cannot. */
export function categoryProblem(column: Column): string | undefined {
  if (column.kind !== 'text' || column.levels.length <= MOST_DISTINCT) return undefined;
  const { length } = recode(column).levels;
  if (length <= MOST_DISTINCT) return undefined;
  return `${column.name} has ${formatNumber(length, 0)} different values, and a category may have ${MOST_DISTINCT}. Leave it out if it holds ids or remarks; otherwise group its values into fewer codes.`;
}

/** What a user would not expect of the way that a category input is learned. */
export function categoryNotices(column: Column): string[] {
  if (column.kind !== 'text') return [];
  const used = recode(column);
  const [alike] = usualSpellings(used, codeKey);
  return [
    alike !== undefined &&
      `${column.name} was imported with "${alike[0]}" and "${alike[1]}" kept apart. If they are one, merge them (lodecast check --resolve similar-codes=merge) and re-run.`,
    used.levels.length > MOST_LEVELS &&
      `${column.name} has ${used.levels.length} values: the ${MOST_LEVELS} commonest are learned, and the rest count as unknown.`,
  ].filter((notice) => notice !== false);
}

function featuresOf(column: Column, input: number, { inputScaling, categories }: Preparation): Feature[] {
  const { name } = column;
  if (column.kind === 'number') {
    const features: Feature[] = [{ name, input, kind: 'number', ...scaledFeature(column.values, inputScaling) }];
    if (column.values.includes(NaN))
      features.push({ name: `${name} missing`, input, kind: 'missing', ...indicator(0) });
    return features;
  }
  if (column.kind === 'image') {
    const width = column.descriptorNames.length;
    return column.descriptorNames.map((descriptor, level) => {
      const values = Float64Array.from(
        { length: column.descriptors.length / width },
        (_, row) => column.descriptors[row * width + level],
      );
      return { name: descriptor, input, kind: 'descriptor', level, ...scaledFeature(values, inputScaling) };
    });
  }
  const seen = levelsSeen(column);
  if (categories === 'codes' || seen.length === 0) {
    const rankOf = new Map(seen.map(({ code }, rank) => [code, rank]));
    const feature = scaledFeature(
      Float64Array.from(column.codes, (code) => rankOf.get(code) ?? NaN),
      inputScaling,
    );
    return [{ name, input, kind: 'code', ...feature, fill: feature.min }];
  }
  const total = seen.reduce((sum, { count }) => sum + count, 0);
  return seen.map(({ code, count }, level) => ({
    name: `${name} = ${column.levels[code]}`,
    input,
    kind: 'indicator',
    level,
    ...indicator(count / total),
  }));
}

function targetOf({ name, role, unit, values }: NumberColumn, preparation: Preparation): Encoding['targets'][number] {
  const moments = momentsOf(values);
  const { min, mean } = moments;
  const described = {
    name,
    role,
    unit,
    nonNegative: role === 'grade' || (min >= 0 && (role ?? 'density') === 'density'),
  };
  if (!preparation.logTarget) return { ...described, ...scalingFor(moments, preparation.targetScaling) };
  // Zeros are lifted by a hundredth of the mean, so that they do not lie endlessly far below the rest.
  const logShift = min > 0 ? 0 : ((mean - min) / 100 || 1) - min;
  const logs = values.map((value) => Math.log(value + logShift));
  return { ...described, logShift, ...scalingFor(momentsOf(logs), preparation.targetScaling) };
}

/** Learns how to turn columns into features, from these rows alone. */
export function learnEncoding(inputs: Column[], targets: NumberColumn[], preparation: Preparation): Encoding {
  return {
    inputs: inputs.map((column) => ({
      name: column.name,
      role: column.role,
      unit: column.unit,
      kind: column.kind,
      levels: column.kind === 'text' ? levelsSeen(column).map(({ code }) => column.levels[code]) : undefined,
    })),
    features: inputs.flatMap((column, input) => featuresOf(column, input, preparation)),
    targets: targets.map((column) => targetOf(column, preparation)),
  };
}
