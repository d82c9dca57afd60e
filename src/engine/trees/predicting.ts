import type { Inputs } from '../methods/method';
import { Workspace, type Room } from '../numeric/workspace';
import { type Ensemble, LEAF, type Tree } from './ensemble';
import instantiate from './walking.as.ts?wasm';

// The layout of nodes and packets, which walking.as.ts describes.
const NODE_WORDS = 3;
const PACKET_ROWS = 64;
const FEATURE_WORDS = PACKET_ROWS + 4;
/** Rows are walked in batches that fit a core's cache. */
const BATCH_WORDS = 1 << 18;
const SORTING_TREES = 3;
/** The scale that makes a leaf add its address. */
const ADDRESSES = 0;

interface Walker {
  addTree(root: number, packets: number, packetBytes: number, rows: number, sums: number, scale: number): void;
  total(sums: number, rows: number): void;
}

/** Enough for the several forests of a blend to stay laid out together. */
const USUAL_BYTES = 2 ** 26;

let threadWorkspace: Workspace<Walker> | undefined;

/** Gives the size of the largest estimate. */
function writeNodes({ features, values }: Tree, nodes: Int32Array, waiting: Int32Array): number {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const address = nodes.byteOffset;
  let [largest, top] = [0, 0];
  for (let node = 0, word = 0; node < features.length; node++, word += NODE_WORDS) {
    nodes[word] = bits[node];
    if (features[node] === LEAF) {
      nodes[word + 1] = -1;
      largest = Math.max(largest, Math.abs(values[node]));
      if (top > 0) nodes[waiting[--top] + 2] = address + 4 * (word + NODE_WORDS);
    } else {
      nodes[word + 1] = 4 * FEATURE_WORDS * features[node];
      waiting[top++] = word;
    }
  }
  return largest;
}

function pack({ width, values }: Inputs, rows: Int32Array, centres: Float64Array, packets: Float32Array): void {
  for (let first = 0, start = 0; first < rows.length; first += PACKET_ROWS) {
    const count = Math.min(PACKET_ROWS, rows.length - first);
    for (let feature = 0; feature < width; feature++, start += FEATURE_WORDS) {
      const centre = centres[feature];
      let least = Infinity;
      let greatest = -Infinity;
      for (let index = 0; index < count; index++) {
        const value = (packets[start + index] = values[rows[first + index] * width + feature] - centre);
        if (value < least) least = value;
        // NaN goes right at every split, so its packet must never go left as a whole.
        if (!(value <= greatest)) greatest = Number.isNaN(value) ? Infinity : value;
      }
      packets[start + PACKET_ROWS] = least;
      packets[start + PACKET_ROWS + 1] = greatest;
    }
  }
}

/** Sorts rows by counting, and keeps its arrays from one batch to the next. */
class RowSorter {
  private rows: Int32Array;
  private spare: Int32Array;
  private readonly keys: Int32Array;
  private readonly starts: Int32Array;

  constructor(mostRows: number, mostKeys: number) {
    [this.rows, this.spare, this.keys] = [0, 1, 2].map(() => new Int32Array(mostRows));
    this.starts = new Int32Array(mostKeys + 1);
  }

  start(first: number, count: number): Int32Array {
    for (let index = 0; index < count; index++) this.rows[index] = first + index;
    return this.rows.subarray(0, count);
  }

  /** By the leaves whose addresses are given for the rows from `first`. Ties keep their order. */
  sortByLeaf(leaves: Float64Array, root: number, first: number): Int32Array {
    const { rows, spare, keys, starts } = this;
    starts.fill(0);
    for (let index = 0; index < leaves.length; index++)
      starts[(keys[index] = ((leaves[index] - root) | 0) / (4 * NODE_WORDS)) + 1]++;
    for (let key = 1; key < starts.length; key++) starts[key] += starts[key - 1];
    for (let index = 0; index < leaves.length; index++) spare[starts[keys[rows[index] - first]]++] = rows[index];
    [this.rows, this.spare] = [spare, rows];
    return spare.subarray(0, leaves.length);
  }
}

/** Lays the trees out for walking, which is worth doing once for many calls. */
export function ensemblePredictor({ centres, base, weight, trees }: Ensemble): (inputs: Inputs) => Float64Array {
  const workspace = (threadWorkspace ??= new Workspace(instantiate<Walker>(), USUAL_BYTES));
  const walker = workspace.kernel;
  const packetWords = centres.length * FEATURE_WORDS;
  const packetCount = Math.ceil(BATCH_WORDS / Math.max(packetWords, FEATURE_WORDS));
  const [sumBytes, packetBytes] = [8 * packetCount * PACKET_ROWS, 4 * packetCount * packetWords];
  let room: Room<'sums' | 'packets'> | undefined;
  let roots: number[] = [];
  let scale = 1;
  const sorter = new RowSorter(
    sumBytes / 8,
    Math.max(0, ...trees.slice(0, SORTING_TREES).map(({ features }) => features.length)),
  );

  function moveIn(): Room<'sums' | 'packets'> {
    const nodeCount = trees.reduce((count, tree) => count + tree.features.length, 0);
    const taken = workspace.take({ sums: sumBytes, packets: packetBytes, nodes: 4 * NODE_WORDS * nodeCount }, room);
    const waiting = new Int32Array(trees.reduce((most, tree) => Math.max(most, tree.features.length), 0));
    let [address, largestSum] = [taken.at.nodes, 0];
    roots = trees.map((tree) => {
      const nodes = new Int32Array(walker.memory.buffer, address, NODE_WORDS * tree.features.length);
      largestSum += writeNodes(tree, nodes, waiting);
      address += nodes.byteLength;
      return nodes.byteOffset;
    });
    // A power of two, so that scaling rounds nothing, and as large as 64 bits allow.
    scale = 2 ** (61 - Math.ceil(Math.log2(largestSum || 1)));
    return taken;
  }

  /** Rows that share leaves in a few trees will share most of their way down the others. */
  function neighboursTogether(inputs: Inputs, first: number, sums: Float64Array, packets: Float32Array): Int32Array {
    let rows = sorter.start(first, sums.length);
    pack(inputs, rows, centres, packets);
    for (const root of roots.slice(0, SORTING_TREES)) {
      walker.addTree(root, packets.byteOffset, 4 * packetWords, sums.length, sums.fill(0).byteOffset, ADDRESSES);
      walker.total(sums.byteOffset, sums.length);
      rows = sorter.sortByLeaf(sums, root, first);
    }
    return rows;
  }

  return (inputs) => {
    if (!workspace.holds(room)) room = moveIn();
    const sums = new Float64Array(walker.memory.buffer, room.at.sums, sumBytes / 8);
    const packets = new Float32Array(walker.memory.buffer, room.at.packets, packetBytes / 4);
    const estimates = new Float64Array(inputs.rows);
    for (let first = 0; first < inputs.rows; first += sums.length) {
      const rows = neighboursTogether(inputs, first, sums.subarray(0, inputs.rows - first), packets);
      pack(inputs, rows, centres, packets);
      sums.fill(0, 0, rows.length);
      for (const root of roots)
        walker.addTree(root, packets.byteOffset, 4 * packetWords, rows.length, sums.byteOffset, scale);
      walker.total(sums.byteOffset, rows.length);
      for (let index = 0; index < rows.length; index++) estimates[rows[index]] = base + (weight / scale) * sums[index];
    }
    return estimates;
  };
}
