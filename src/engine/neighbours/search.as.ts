// AssemblyScript. Finds the nearest points in a k-d tree. A query starts from the answer to the one before, so a run of
// nearby queries begins with a tight bound and little to sort. The answer itself never depends on earlier queries.
// placed-tree.ts lays the memory out.

/** A point's position is 16 times its leaf plus its place there. A leaf holds 16 float64s for each axis in turn. */
const AXIS_BYTES: usize = 128;
/** An answer is its length, and then for each point its squared distance (f64), its position and its row. */
const ENTRY_BYTES: usize = 16;
const POSITION: usize = 8;
const ROW: usize = 12;

@unmanaged
class Tree {
  squaredRadius: f64;
  width: usize;
  leafCount: usize;
  capacity: usize;
  /** 0 for no limit. */
  mostPerGroup: i32;
  query: usize;
  points: usize;
  /** For each inner node and axis: its two children's lowest values, then their highest. */
  boxes: usize;
  /** By position. */
  rows: usize;
  groups: usize;
  /** By leaf: how many points it has (u16), and a bit for each that this query has weighed already (u16). */
  leaves: usize;
  /** By group: how many points the answer holds, and the distance past which it takes no more (f64). */
  held: usize;
  limits: usize;
  /** What a query must set back: the groups with a limit, and the leaves with bits set. */
  limited: usize;
  marked: usize;
  /** Room for the nodes still to be visited, and for one leaf's distances. */
  pending: usize;
  distances: usize;
}

let first: usize = 0;
let end: usize = 0;
let bound: f64 = 0;
let limitedEnd: usize = 0;

function groupAt(tree: Tree, position: usize): usize {
  return load<usize>(tree.groups + 4 * position);
}

function coordinatesAt(tree: Tree, position: usize): usize {
  return tree.points + (position >> 4) * tree.width * AXIS_BYTES + 8 * (position & 15);
}

/** For two points side by side. */
function squaredDistances(at: usize, query: usize, width: usize): v128 {
  const east = f64x2.sub(v128.load(at), v128.load64_splat(query));
  const north = f64x2.sub(v128.load(at, AXIS_BYTES), v128.load64_splat(query, 8));
  const up = f64x2.sub(v128.load(at, 2 * AXIS_BYTES), v128.load64_splat(query, 16));
  let sum = f64x2.add(f64x2.add(f64x2.mul(east, east), f64x2.mul(north, north)), f64x2.mul(up, up));
  for (let axis: usize = 3; axis < width; axis++) {
    const step = f64x2.sub(v128.load(at + axis * AXIS_BYTES), v128.load64_splat(query + 8 * axis));
    sum = f64x2.add(sum, f64x2.mul(step, step));
  }
  return sum;
}

function squaredGaps(spans: usize, value: usize): v128 {
  const place = v128.load64_splat(value);
  const outside = f64x2.pmax(f64x2.sub(v128.load(spans), place), f64x2.sub(place, v128.load(spans, 16)));
  const gap = f64x2.pmax(outside, f64x2.splat(0));
  return f64x2.mul(gap, gap);
}

function isInOctant(tree: Tree, position: usize, octant: i32): bool {
  const at = coordinatesAt(tree, position);
  let own = 0;
  for (let axis: usize = 0; axis < 3; axis++)
    own |= i32(load<f64>(at + axis * AXIS_BYTES) > load<f64>(tree.query + 8 * axis)) << i32(axis);
  return own == octant;
}

/** All bits set, which is NaN and so within no bound, for a child that misses the octant. */
function missesOctant(boxes: usize, query: usize, octant: i32): v128 {
  let misses = f64x2.splat(0);
  for (let axis = 0; axis < 3; axis++, boxes += 32, query += 8) {
    const place = v128.load64_splat(query);
    misses = v128.or(
      misses,
      (octant >> axis) & 1 ? f64x2.le(v128.load(boxes, 16), place) : f64x2.gt(v128.load(boxes), place),
    );
  }
  return misses;
}

function ranksBefore(distance: f64, row: i32, entry: usize): bool {
  const other = load<f64>(entry);
  return distance <= other && (distance < other || row < load<i32>(entry, ROW));
}

/** Writes a point at `entry` or as far before it as it ranks. */
function insert(start: usize, entry: usize, distance: f64, position: usize, row: i32): void {
  for (; entry > start && inline.always(ranksBefore(distance, row, entry - ENTRY_BYTES)); entry -= ENTRY_BYTES)
    v128.store(entry, v128.load(entry - ENTRY_BYTES));
  const ids = (<u64>position) | ((<u64>row) << 32);
  v128.store(entry, i64x2.replace_lane(f64x2.splat(distance), 1, ids));
}

function limit(tree: Tree, group: usize, distance: f64): void {
  store<usize>(limitedEnd, group);
  // The list has room for each group once, and an infinite distance leaves a group without a limit.
  limitedEnd += (usize(load<f64>(tree.limits + 8 * group) == Infinity) & usize(distance < Infinity)) << 2;
  store<f64>(tree.limits + 8 * group, distance);
}

/** Sorts the last answer by its distances from this query, less what the rules now forbid. */
function reconsider(tree: Tree, octant: i32, leftOut: i32): void {
  const start = first;
  const last = end;
  const query = tree.query;
  const width = tree.width;
  const squaredRadius = tree.squaredRadius;
  let kept = start;
  for (let entry = start, marked = tree.marked; entry < last; entry += ENTRY_BYTES, marked += 4) {
    const position = load<usize>(entry, POSITION);
    const bits = tree.leaves + 4 * (position >> 4) + 2;
    store<u16>(bits, (<u32>load<u16>(bits)) | (1 << ((<u32>position) & 15)));
    store<usize>(marked, bits);
    const at = inline.always(coordinatesAt(tree, position));
    const distance = f64x2.extract_lane(inline.always(squaredDistances(at, query, width)), 0);
    if (!(distance <= squaredRadius) || (leftOut >= 0 && inline.always(groupAt(tree, position)) == leftOut)) continue;
    if (octant >= 0 && !isInOctant(tree, position, octant)) continue;
    inline.always(insert(start, kept, distance, position, load<i32>(entry, ROW)));
    kept += ENTRY_BYTES;
  }
  end = kept;
  bound = kept == start + tree.capacity * ENTRY_BYTES ? load<f64>(kept - ENTRY_BYTES) : squaredRadius;
  for (let entry = start; entry < kept && tree.mostPerGroup > 0; entry += ENTRY_BYTES) {
    const group = inline.always(groupAt(tree, load<usize>(entry, POSITION)));
    const held = load<i32>(tree.held + 4 * group) + 1;
    store<i32>(tree.held + 4 * group, held);
    if (held == tree.mostPerGroup) inline.always(limit(tree, group, load<f64>(entry)));
  }
}

/** The last entry of a group that is at or before `entry`. */
function farthestOf(tree: Tree, group: usize, entry: usize): usize {
  while (inline.always(groupAt(tree, load<usize>(entry, POSITION))) != group) entry -= ENTRY_BYTES;
  return entry;
}

function addHeld(tree: Tree, position: usize, change: i32): i32 {
  const at = tree.held + 4 * inline.always(groupAt(tree, position));
  store<i32>(at, load<i32>(at) + change);
  return load<i32>(at);
}

/** Puts a point in its place, in exchange for the farthest of its group or of all where either is full. */
function offer(tree: Tree, position: usize, distance: f64): void {
  const row = load<i32>(tree.rows + 4 * position);
  const most = tree.mostPerGroup;
  const full = first + tree.capacity * ENTRY_BYTES;
  const group = most > 0 ? inline.always(groupAt(tree, position)) : 0;
  let entry = end - ENTRY_BYTES;
  if (most > 0 && load<i32>(tree.held + 4 * group) == most) {
    if (distance > load<f64>(tree.limits + 8 * group)) return;
    entry = inline.always(farthestOf(tree, group, entry));
  } else if (end < full) {
    entry = end;
  }
  if (entry == end) end += ENTRY_BYTES;
  else if (!inline.always(ranksBefore(distance, row, entry))) return;
  else if (most > 0) inline.always(addHeld(tree, load<usize>(entry, POSITION), -1));
  inline.always(insert(first, entry, distance, position, row));
  if (end == full) bound = load<f64>(end - ENTRY_BYTES);
  if (most > 0 && inline.always(addHeld(tree, position, 1)) == most)
    inline.always(limit(tree, group, load<f64>(inline.always(farthestOf(tree, group, end - ENTRY_BYTES)))));
}

/** Notes a leaf's points within the bound without branching, and only then offers them. */
function scan(tree: Tree, leaf: usize, octant: i32): void {
  const query = tree.query;
  const width = tree.width;
  const points = tree.points + leaf * width * AXIS_BYTES;
  const distances = tree.distances;
  const groups = tree.groups + 64 * leaf;
  const limits = tree.limits;
  const hasLimits = limitedEnd > tree.limited;
  const farthest = f64x2.splat(bound);
  let near = 0;
  for (let at: usize = 8 * ((<usize>load<u16>(tree.leaves + 4 * leaf) + 1) & ~1); at > 0;) {
    at -= 16;
    const pair = inline.always(squaredDistances(points + at, query, width));
    v128.store(distances + at, pair);
    let allowed = farthest;
    if (hasLimits) {
      const own = v128.load64_zero(limits + 8 * load<usize>(groups + (at >> 1)));
      allowed = f64x2.pmin(allowed, v128.load64_lane(limits + 8 * load<usize>(groups + (at >> 1), 4), own, 1));
    }
    near = (near << 2) | i64x2.bitmask(f64x2.le(pair, allowed));
  }
  for (near &= ~(<i32>load<u16>(tree.leaves + 4 * leaf, 2)); near != 0; near &= near - 1) {
    const place = <usize>ctz(near);
    const distance = load<f64>(distances + 8 * place);
    if (distance > bound || (octant >= 0 && !isInOctant(tree, 16 * leaf + place, octant))) continue;
    inline.always(offer(tree, 16 * leaf + place, distance));
  }
}

function descend(tree: Tree, octant: i32): void {
  const query = tree.query;
  const width = tree.width;
  const leafCount = tree.leafCount;
  const bottom = tree.pending;
  store<f64>(bottom, 0);
  store<usize>(bottom, 1, 8);
  for (let top = bottom + 16; top > bottom;) {
    top -= 16;
    let gap = load<f64>(top);
    let node = load<usize>(top, 8);
    const farthest = bound;
    while (gap <= farthest && node < leafCount) {
      const boxes = tree.boxes + 32 * width * node;
      let gaps = f64x2.add(inline.always(squaredGaps(boxes, query)), inline.always(squaredGaps(boxes + 32, query + 8)));
      gaps = f64x2.add(gaps, inline.always(squaredGaps(boxes + 64, query + 16)));
      for (let axis: usize = 3; axis < width; axis++)
        gaps = f64x2.add(gaps, inline.always(squaredGaps(boxes + 32 * axis, query + 8 * axis)));
      if (octant >= 0) gaps = v128.or(gaps, missesOctant(boxes, query, octant));
      const swapped = v128.shuffle<f64>(gaps, gaps, 1, 0);
      const rightIsNearer = f64x2.lt(swapped, gaps);
      const nearer = <usize>(i64x2.bitmask(rightIsNearer) & 1);
      const other = f64x2.extract_lane(v128.bitselect(gaps, swapped, rightIsNearer), 0);
      store<f64>(top, other);
      store<usize>(top, 2 * node + 1 - nearer, 8);
      top += usize(other <= farthest) << 4;
      gap = f64x2.extract_lane(v128.bitselect(swapped, gaps, rightIsNearer), 0);
      node = 2 * node + nearer;
    }
    if (gap <= farthest) inline.always(scan(tree, node - leafCount, octant));
  }
}

/** Brings `answer` up to date for the tree's query, and gives its length. An `octant` or `leftOut` of −1 means none. */
export function find(address: usize, answer: usize, octant: i32, leftOut: i32): usize {
  const tree = changetype<Tree>(address);
  const earlierCount = load<usize>(answer);
  first = answer + ENTRY_BYTES;
  end = first + earlierCount * ENTRY_BYTES;
  limitedEnd = tree.limited;
  if (leftOut >= 0) limit(tree, leftOut, -1);
  reconsider(tree, octant, leftOut);
  descend(tree, octant);
  for (let at = tree.marked; at < tree.marked + 4 * earlierCount; at += 4) store<u16>(load<usize>(at), 0);
  for (let at = tree.limited; at < limitedEnd; at += 4) store<f64>(tree.limits + 8 * load<usize>(at), Infinity);
  for (let entry = first; entry < end && tree.mostPerGroup > 0; entry += ENTRY_BYTES)
    store<i32>(tree.held + 4 * inline.always(groupAt(tree, load<usize>(entry, POSITION))), 0);
  store<usize>(answer, (end - first) / ENTRY_BYTES);
  return load<usize>(answer);
}
