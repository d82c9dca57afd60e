// Walks trees with packets of 64 rows. A packet holds, for each feature, its rows' values and then their least and
// greatest. The rows still on a branch are the set bits of a mask, so neighbours share every step that they agree on.
// A node is its threshold or estimate (f32), its feature's offset in a packet or −1 (i32), and its right branch's address.
// Rows that share a leaf mostly lie in runs, so what is summed is each row's difference from the last, in whole numbers
// (i64), which cancel exactly.

const PACKET_ROWS: usize = 64;
const LEAST: usize = 4 * PACKET_ROWS;
const GREATEST: usize = LEAST + 4;
const NODE_BYTES: usize = 12;

/** `row` is the address of the row's first feature. */
function leafOf(node: usize, row: usize): usize {
  for (let offset = load<i32>(node, 4); offset >= 0; offset = load<i32>(node, 4))
    node = select<usize>(node + NODE_BYTES, load<usize>(node, 8), load<f32>(row + offset) <= load<f32>(node));
  return node;
}

function sixteenAtMost(values: usize, threshold: v128): u64 {
  const first = i16x8.narrow_i32x4_s(
    f32x4.le(v128.load(values), threshold),
    f32x4.le(v128.load(values, 16), threshold),
  );
  const second = i16x8.narrow_i32x4_s(
    f32x4.le(v128.load(values, 32), threshold),
    f32x4.le(v128.load(values, 48), threshold),
  );
  return <u64>i8x16.bitmask(i8x16.narrow_i16x8_s(first, second));
}

/** Multiplies an estimate to make it a whole number. With 0, a leaf adds its address in place of its estimate. */
let scale: f64 = 0;

function addToRows(differences: usize, mask: u64, leaf: usize): void {
  let change = scale == 0 ? <i64>leaf : <i64>(scale * load<f32>(leaf));
  for (let ends = mask ^ (mask << 1); ends != 0; ends &= ends - 1, change = -change) {
    const difference = differences + 8 * <usize>ctz(ends);
    store<i64>(difference, load<i64>(difference) + change);
  }
}

function walkPacket(node: usize, packet: usize, mask: u64, sums: usize): void {
  while ((mask & (mask - 1)) != 0) {
    const offset = load<i32>(node, 4);
    const value = load<f32>(node);
    if (offset < 0) {
      inline.always(addToRows(sums, mask, node));
      return;
    }
    const values = packet + offset;
    let left: u64 = 0;
    if (load<f32>(values, GREATEST) <= value) left = mask;
    else if (load<f32>(values, LEAST) <= value) {
      const threshold = f32x4.splat(value);
      left =
        inline.always(sixteenAtMost(values, threshold)) | (inline.always(sixteenAtMost(values + 64, threshold)) << 16);
      left |=
        (inline.always(sixteenAtMost(values + 128, threshold)) << 32) |
        (inline.always(sixteenAtMost(values + 192, threshold)) << 48);
      left &= mask;
    }
    if (left == mask) node += NODE_BYTES;
    else if (left == 0) node = load<usize>(node, 8);
    else if (popcnt(left) * 2 < popcnt(mask)) {
      // Only the smaller side is a call, so the stack stays shallow however deep the tree.
      walkPacket(node + NODE_BYTES, packet, left, sums);
      node = load<usize>(node, 8);
      mask ^= left;
    } else {
      walkPacket(load<usize>(node, 8), packet, mask ^ left, sums);
      node += NODE_BYTES;
      mask = left;
    }
  }
  inline.always(addToRows(sums, mask, inline.always(leafOf(node, packet + 4 * <usize>ctz(mask)))));
}

/** Adds one tree to the differences in `sums`. */
export function addTree(root: usize, packets: usize, packetBytes: usize, rows: usize, sums: usize, factor: f64): void {
  scale = factor;
  for (let first: usize = 0; first < rows; first += PACKET_ROWS, packets += packetBytes) {
    const mask = u64.MAX_VALUE >> (<u64>(PACKET_ROWS - min(PACKET_ROWS, rows - first)));
    walkPacket(root, packets, mask, sums + 8 * first);
  }
}

/** Turns the differences into each row's sum, as a float64. */
export function total(sums: usize, rows: usize): void {
  let sum: i64 = 0;
  for (let row: usize = 0; row < rows; row++, sums += 8) {
    sum = (row % PACKET_ROWS == 0 ? 0 : sum) + load<i64>(sums);
    store<f64>(sums, <f64>sum);
  }
}
