import { type Columns, sortColumns, thresholdBetween } from './columns';

export const MAX_BINS = 256;

export interface Bins {
  /** The bin of each value, feature by feature. */
  codes: Uint8Array;
  /** For each feature, the threshold above each bin but the last. */
  thresholds: number[][];
}

/** Cuts each feature into bins of about equal counts. Equal values always share a bin. */
export function binColumns(columns: Columns): Bins {
  const { rows, width, values } = columns;
  const sorted = sortColumns(columns);
  const codes = new Uint8Array(rows * width);
  const rising = new Float32Array(rows);
  const thresholds = Array.from({ length: width }, (_, feature) => {
    const offset = feature * rows;
    for (let rank = 0; rank < rows; rank++) rising[rank] = values[offset + sorted[offset + rank]];
    let distinctLeft = 1;
    for (let rank = 1; rank < rows; rank++) distinctLeft += +(rising[rank] > rising[rank - 1]);
    const cuts: number[] = [];
    for (let rank = 0, binStart = 0; rank < rows; rank++) {
      codes[offset + sorted[offset + rank]] = cuts.length;
      if (rank + 1 === rows || rising[rank] === rising[rank + 1]) continue;
      const binsLeft = MAX_BINS - cuts.length;
      if (distinctLeft-- > binsLeft && (rank + 1 - binStart) * binsLeft < rows - binStart) continue;
      cuts.push(thresholdBetween(rising[rank], rising[rank + 1]));
      binStart = rank + 1;
    }
    return cuts;
  });
  return { codes, thresholds };
}
