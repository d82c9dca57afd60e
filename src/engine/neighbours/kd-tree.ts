import { partitionAt } from '../numeric/select';

/**
 * A balanced k-d tree as plain data. Node 1 is the root, node n has the children 2n and 2n + 1, and the nodes from
 * `leafCount` on are the leaves.
 */
export interface KdTree {
  /** The width of `points`. Fewer than three dimensions are padded with zeros, so that they take the fast path too. */
  width: number;
  dimensions: number;
  /** The points in leaf order, and the row that each came from. */
  points: Float64Array;
  rows: Int32Array;
  leafCount: number;
  /** Leaf i holds the positions from `leafStarts[i]` up to `leafStarts[i + 1]`. */
  leafStarts: Int32Array;
  /** For each node, the lowest and the highest value along each axis in turn. */
  boxes: Float64Array;
}

export const MOST_IN_A_LEAF = 16;

/** `values` holds `dimensions` finite numbers for each point. */
export function buildTree(values: Float64Array, dimensions: number): KdTree {
  const count = dimensions > 0 ? values.length / dimensions : 0;
  const width = Math.max(dimensions, 3);
  let leafCount = 1;
  while (leafCount * MOST_IN_A_LEAF < count) leafCount *= 2;
  const rows = new Int32Array(count).map((_, row) => row);
  const keys = new Float64Array(count);
  const boxes = new Float64Array(4 * leafCount * width);
  const leafStarts = new Int32Array(leafCount + 1).fill(count);

  function grow(node: number, from: number, to: number): void {
    let widest = 0;
    let widestSpan = 0;
    for (let axis = 0; axis < dimensions; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let position = from; position < to; position++) {
        const value = values[rows[position] * dimensions + axis];
        if (value < low) low = value;
        if (value > high) high = value;
      }
      boxes[2 * (node * width + axis)] = low;
      boxes[2 * (node * width + axis) + 1] = high;
      if (high - low > widestSpan) [widest, widestSpan] = [axis, high - low];
    }
    if (node >= leafCount) {
      leafStarts[node - leafCount] = from;
      return;
    }
    for (let position = from; position < to; position++) {
      keys[rows[position]] = values[rows[position] * dimensions + widest];
    }
    const middle = (from + to) >>> 1;
    partitionAt(rows, keys, from, to, middle);
    grow(2 * node, from, middle);
    grow(2 * node + 1, middle, to);
  }
  grow(1, 0, count);

  const points = new Float64Array(count * width);
  for (let position = 0; position < count; position++) {
    for (let axis = 0; axis < dimensions; axis++) {
      points[position * width + axis] = values[rows[position] * dimensions + axis];
    }
  }
  return { width, dimensions, points, rows, leafCount, leafStarts, boxes };
}
