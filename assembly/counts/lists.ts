// Pair counts on lists of active nodes.
//
// `items` holds rows end to end, each ascending and closed by a negative number. A node's tail in a row is what follows it
// there, so its counts with all later nodes are the histogram of its tails.
//
//   items   2 5 7 -1 1 5 9 -1
//   tails of 5: ^        ^

import { Ints, Shorts } from "../arrays";

/** Tails that are fetched together. They fit the first-level cache. */
const FETCHED = 96;

/**
 * Lists the positions of the tails of each node in [start, start + count): those of node `start + i` are
 * `tails[indptr[i]]` up to `tails[indptr[i + 1]]`. `indptr` is zeroed, with room for `count + 2`. With `asRows`, it lists their rows.
 */
export function indexTails(
  items: Ints,
  length: i32,
  start: i32,
  count: i32,
  indptr: Ints,
  tails: Ints,
  asRows: bool,
): void {
  for (let at = 0; at < length; at++) {
    const i = items[at] - start;
    if (<u32>i < <u32>count) indptr[i + 2] += 1;
  }
  for (let i = 1; i <= count; i++) indptr[i + 1] += indptr[i];
  for (let at = 0, row = 0; at < length; at++) {
    const i = items[at] - start;
    row += items[at] >>> 31;
    if (<u32>i >= <u32>count) continue;
    const slot = indptr[i + 1];
    indptr[i + 1] = slot + 1;
    tails[slot] = select<i32>(row, at + 1, asRows);
  }
}

/** Lists 0 and then the position after each row, and returns the number of rows. */
export function listEnds(items: Ints, length: i32, ends: Ints): i32 {
  let rows = 0;
  ends[0] = 0;
  for (let at = 0; at < length; at++) {
    ends[rows + 1] = at + 1;
    rows += items[at] >>> 31;
  }
  return rows;
}

/** Wasm has no prefetch. Plain loads with nothing between them wait for the memory all at once. */
function fetchTails(items: Ints, tails: Ints, start: i32, end: i32): i32 {
  let junk = 0;
  for (let i = start; i < end; i++) {
    const tail = items.at(tails[i]);
    junk ^= load<i32>(tail) ^ load<i32>(tail, 60);
  }
  return junk;
}

/**
 * Copies tails end to end into `out`, without their closing -1, and returns their total length. It moves 16
 * items at a time, since most tails are shorter and a loop's last turn is a mispredicted branch.
 */
export function joinTails(items: Ints, tails: Ints, count: i32, out: Ints): i32 {
  let length = 0;
  for (let i = 0; i < count; i++) {
    // The result lands where it is overwritten at once.
    if (i % FETCHED === 0) out[length] = fetchTails(items, tails, i, min(i + FETCHED, count));
    let ends = 0;
    for (let from = items.at(tails[i]); ends === 0; from += 64) {
      const to = out.at(length);
      const a = v128.load(from);
      const b = v128.load(from, 16);
      const c = v128.load(from, 32);
      const d = v128.load(from, 48);
      v128.store(to, a);
      v128.store(to, b, 16);
      v128.store(to, c, 32);
      v128.store(to, d, 48);
      ends = i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
      length += ctz(ends | 0x10000);
    }
  }
  return length;
}

function increment(count: usize): void {
  store<i32>(count, load<i32>(count) + 1);
}

export function addHistogram(nodes: Ints, length: i32, histogram: Ints): void {
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    const at = nodes.at(i);
    increment(histogram.at(load<i32>(at)));
    increment(histogram.at(load<i32>(at, 4)));
    increment(histogram.at(load<i32>(at, 8)));
    increment(histogram.at(load<i32>(at, 12)));
  }
  for (; i < length; i++) histogram[nodes[i]] += 1;
}

/** Lists the nodes in [start, end) that reach `minCount`, with their counts, and zeroes the range. Returns how many. */
export function pickInRange(
  histogram: Ints,
  start: i32,
  end: i32,
  minCount: i32,
  partners: Ints,
  counts: Ints,
): i32 {
  const bar = i32x4.splat(minCount - 1);
  let found = 0;
  for (let first = start; first < end; first += 16) {
    const at = histogram.at(first);
    const low = i32x4.max_s(v128.load(at), v128.load(at, 16));
    const high = i32x4.max_s(v128.load(at, 32), v128.load(at, 48));
    if (!v128.any_true(i32x4.gt_s(i32x4.max_s(low, high), bar))) continue;
    for (let node = first, last = min(end, first + 16); node < last; node++) {
      const count = histogram[node];
      partners[found] = node;
      counts[found] = count;
      found += <i32>(count >= minCount);
    }
  }
  memory.fill(histogram.at(start), 0, (<usize>(end - start)) << 2);
  return found;
}

/** Moves each of `nodes` that reaches `minCount` to the front, once, and zeroes the others' counts. */
export function pickAmong(histogram: Ints, nodes: Ints, length: i32, minCount: i32): i32 {
  let found = 0;
  for (let i = 0; i < length; i++) {
    const node = nodes[i];
    const count = histogram[node];
    if (count >= minCount) {
      nodes[found++] = node;
      // Negative while it is listed, so that it is not listed again.
      histogram[node] = -count;
    } else if (count > 0) {
      histogram[node] = 0;
    }
  }
  for (let i = 0; i < found; i++) histogram[nodes[i]] = -histogram[nodes[i]];
  return found;
}

/** Where an item is counted in a sieve of 2 ** (32 − shift) slots. */
function slotOf(sieve: Shorts, item: u32, shift: u32): usize {
  return sieve.at((item * 0x9e3779b1) >> shift);
}

function bump(slot: usize): void {
  store<u16>(slot, load<u16>(slot) + 1);
}

/**
 * Moves the items that come up `often` times to the front, ascending, and leaves their counts in `histogram`. A small
 * table of hashed counts first sieves out nearly all the others, which then never wait for the large one.
 */
export function pickRepeats(
  items: Ints,
  length: i32,
  often: i32,
  sieve: Shorts,
  bits: i32,
  histogram: Ints,
): i32 {
  const shift = 32 - bits;
  memory.fill(sieve.at(0), 0, 2 << bits);
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    const at = items.at(i);
    const a = slotOf(sieve, load<i32>(at), shift);
    const b = slotOf(sieve, load<i32>(at, 4), shift);
    const c = slotOf(sieve, load<i32>(at, 8), shift);
    const d = slotOf(sieve, load<i32>(at, 12), shift);
    bump(a);
    bump(b);
    bump(c);
    bump(d);
  }
  for (; i < length; i++) bump(slotOf(sieve, items[i], shift));
  let kept = 0;
  for (i = 0; i < length; i++) {
    const item = items[i];
    if (<i32>load<u16>(slotOf(sieve, item, shift)) >= often) items[kept++] = item;
  }
  addHistogram(items, kept, histogram);
  const found = pickAmong(histogram, items, kept, often);
  for (i = 1; i < found; i++) {
    const item = items[i];
    let place = i;
    for (; place > 0 && items[place - 1] > item; place--) items[place] = items[place - 1];
    items[place] = item;
  }
  return found;
}

/**
 * Writes tails as rows of their own, with each node renamed to `ranks[node] - 1` or dropped where that is -1.
 * Rows too short to hold a pair are left out. Returns the length of `out`, and puts its rows in `rows[0]`.
 */
export function projectTails(items: Ints, tails: Ints, count: i32, ranks: Ints, out: Ints, rows: Ints): i32 {
  let length = 0;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    let end = length;
    for (let at = tails[i], node = items[at]; node >= 0; node = items[++at]) {
      const rank = ranks[node];
      out[end] = rank - 1;
      end += <i32>(rank > 0);
    }
    if (end - length < 2) continue;
    out[end] = -1;
    length = end + 1;
    kept++;
  }
  rows[0] = kept;
  return length;
}
