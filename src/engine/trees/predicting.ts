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

interface Walker {
  findLeaves(root: number, packets: number, packetBytes: number, rows: number, leaves: number): void;
  addTree(root: number, packets: number, packetBytes: number, rows: number, sums: number): void;
}

/** Enough for the several forests of a blend to stay laid out together. */
const USUAL_BYTES = 2 ** 26;

let threadWorkspace: Workspace<Walker> | undefined;

function writeNodes({ features, values }: Tree, nodes: Int32Array): void {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const waiting: number[] = [];
  for (let node = 0; node < features.length; node++) {
    const word = node * NODE_WORDS;
    const isLeaf = features[node] === LEAF;
    nodes[word] = bits[node];
    nodes[word + 1] = isLeaf ? -1 : 4 * FEATURE_WORDS * features[node];
    if (!isLeaf) waiting.push(word);
    else if (waiting.length > 0) nodes[waiting.pop()! + 2] = nodes.byteOffset + 4 * (word + NODE_WORDS);
  }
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
        if (value > greatest) greatest = value;
      }
      packets[start + PACKET_ROWS] = least;
      packets[start + PACKET_ROWS + 1] = greatest;
    }
  }
}

/** A counting sort, which keeps the order of ties. `keys` starts at the row `first`. */
function sortByKey(rows: Int32Array, first: number, keys: Int32Array, keyCount: number): Int32Array {
  const starts = new Int32Array(keyCount + 1);
  for (let index = 0; index < keys.length; index++) starts[keys[index] + 1]++;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const sorted = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) sorted[starts[keys[rows[index] - first]]++] = rows[index];
  return sorted;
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

  function moveIn(): Room<'sums' | 'packets'> {
    const nodeCount = trees.reduce((count, tree) => count + tree.features.length, 0);
    const taken = workspace.take({ sums: sumBytes, packets: packetBytes, nodes: 4 * NODE_WORDS * nodeCount }, room);
    let address = taken.at.nodes;
    roots = trees.map((tree) => {
      const nodes = new Int32Array(walker.memory.buffer, address, NODE_WORDS * tree.features.length);
      writeNodes(tree, nodes);
      address += nodes.byteLength;
      return nodes.byteOffset;
    });
    return taken;
  }

  /** Rows that share leaves in a few trees will share most of their way down the others. */
  function neighboursTogether(inputs: Inputs, first: number, count: number, packets: Float32Array): Int32Array {
    let rows: Int32Array = new Int32Array(count);
    for (let index = 0; index < count; index++) rows[index] = first + index;
    pack(inputs, rows, centres, packets);
    // The sums are not in use yet, so the leaves borrow their place.
    const leaves = new Int32Array(packets.buffer, packets.byteOffset - sumBytes, count);
    for (const [tree, root] of roots.slice(0, SORTING_TREES).entries()) {
      walker.findLeaves(root, packets.byteOffset, 4 * packetWords, count, leaves.byteOffset);
      rows = sortByKey(rows, first, leaves, trees[tree].features.length);
    }
    return rows;
  }

  return (inputs) => {
    if (!workspace.holds(room)) room = moveIn();
    const sums = new Float64Array(walker.memory.buffer, room.at.sums, sumBytes / 8);
    const packets = new Float32Array(walker.memory.buffer, room.at.packets, packetBytes / 4);
    const estimates = new Float64Array(inputs.rows);
    for (let first = 0; first < inputs.rows; first += sums.length) {
      const rows = neighboursTogether(inputs, first, Math.min(sums.length, inputs.rows - first), packets);
      pack(inputs, rows, centres, packets);
      sums.fill(0, 0, rows.length);
      for (const root of roots) walker.addTree(root, packets.byteOffset, 4 * packetWords, rows.length, sums.byteOffset);
      for (let index = 0; index < rows.length; index++) estimates[rows[index]] = base + weight * sums[index];
    }
    return estimates;
  };
}
