// Walks trees with packets of 64 rows. A packet holds, for each feature, its rows' values and then their least and
// greatest. The rows still on a branch are the set bits of a mask, so neighbours share every step that they agree on.
// A node is its threshold or estimate (f32), its feature's offset in a packet or −1 (i32), and its right branch's address.

const PACKET_ROWS: usize = 64;
const LEAST: usize = 4 * PACKET_ROWS;
const GREATEST: usize = LEAST + 4;
const NODE_BYTES: usize = 12;
/** Below this, comparing a whole packet costs more than walking its rows one by one. */
const FEWEST_TOGETHER: u64 = 3;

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

function addToRows(sums: usize, mask: u64, estimate: f64): void {
  for (; mask != 0; mask &= mask - 1) {
    const sum = sums + 8 * <usize>ctz(mask);
    store<f64>(sum, load<f64>(sum) + estimate);
  }
}

/** What the leaves add is their estimates, or else their addresses. */
let addsAddresses = false;

function valueOf(leaf: usize): f64 {
  return addsAddresses ? <f64>leaf : <f64>load<f32>(leaf);
}

function walkPacket(node: usize, packet: usize, mask: u64, sums: usize): void {
  while (popcnt(mask) >= FEWEST_TOGETHER) {
    const offset = load<i32>(node, 4);
    const value = load<f32>(node);
    if (offset < 0) {
      addToRows(sums, mask, valueOf(node));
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
  for (; mask != 0; mask &= mask - 1) {
    const row = <usize>ctz(mask);
    store<f64>(sums + 8 * row, load<f64>(sums + 8 * row) + valueOf(inline.always(leafOf(node, packet + 4 * row))));
  }
}

/** Adds one tree's estimate to the sum of each row, or else the address of the leaf that the row reaches. */
export function addTree(root: usize, packets: usize, packetBytes: usize, rows: usize, sums: usize, addresses: bool): void {
  addsAddresses = addresses;
  for (let first: usize = 0; first < rows; first += PACKET_ROWS, packets += packetBytes) {
    const mask = u64.MAX_VALUE >> (<u64>(PACKET_ROWS - min(PACKET_ROWS, rows - first)));
    walkPacket(root, packets, mask, sums + 8 * first);
  }
}
