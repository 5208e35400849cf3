// The first units of a wide, sparse layer. A 1 is 4 × its node, as an unexplained miss is.

import { Bytes, Ints } from "./arrays";

/** A random part of the nodes: those whose number, once scrambled, is in a range. */
@unmanaged
class Lot {
  salt: i32;
  /** The scrambled numbers have this many bits. */
  bits: i32;
  first: i32;
  size: i32;
  /** A row with more of the lot's nodes than this is left out. */
  longest: i32;
  /** For each set of four lanes, the shuffle that moves them to the front. */
  shuffles: usize;
}

/**
 * Appends each row's nodes of the lot to `items`, renumbered from 0 and closed by −1 − the row's number. Rows without a
 * pair are left out. Returns the new length.
 */
export function selectLot(
  lot: Lot,
  starts: Ints,
  ones: Ints,
  rows: i32,
  firstRow: i32,
  items: Ints,
  before: i32,
): i32 {
  const salt = i32x4.splat(lot.salt);
  const mask = i32x4.splat((1 << lot.bits) - 1);
  const first = i32x4.splat(lot.first);
  const size = i32x4.splat(lot.size);
  const spread = i32x4.splat(0x9e3779b1 + 2 * lot.salt);
  const half = lot.bits >> 1;
  const shuffles = lot.shuffles;
  let length = before;
  for (let row = 0; row < rows; row++) {
    let next = length;
    for (let i = starts[row], end = starts[row + 1]; i < end; i += 4) {
      const nodes = i32x4.shr_u(v128.load(ones.at(i)), 2);
      const once = v128.and(i32x4.mul(v128.xor(nodes, salt), spread), mask);
      const own = i32x4.sub(
        v128.and(i32x4.mul(v128.xor(once, i32x4.shr_u(once, half)), spread), mask),
        first,
      );
      const lanes = i32x4.bitmask(i32x4.lt_u(own, size)) & ((1 << min(4, end - i)) - 1);
      v128.store(items.at(next), i8x16.swizzle(own, v128.load(shuffles + ((<usize>lanes) << 4))));
      next += popcnt(lanes);
    }
    items[next] = -1 - (firstRow + row);
    if (next - length >= 2 && next - length <= lot.longest) length = next + 1;
  }
  return length;
}

/** Lists the rows of some tails that have a partner. `cursors` has where each partner's next row goes, and 0 for the other nodes. */
export function listTogether(items: Ints, tails: Ints, count: i32, cursors: Ints, rows: Ints): void {
  for (let i = 0; i < count; i++) {
    let row = 0;
    for (let at = tails[i], node = items[at]; node >= 0; node = items[++at]) {
      const place = cursors[node];
      if (place === 0) continue;
      for (let end = at; row >= 0; ) row = items[++end];
      rows[place] = -1 - row;
      cursors[node] = place + 1;
    }
  }
}

const OPEN = 1;
const DRIVEN = 2;

@unmanaged
class Cover {
  /** Per unit, its children. */
  childStarts: Ints;
  children: Ints;
  /** Per node: 0, `OPEN` for a 1 that no unit has taken, or `DRIVEN`. */
  states: Bytes;
  /** Whether a driven zero is listed as a miss. */
  listsLost: i32;
  /** Per sample its code and its misses. */
  codeStarts: Ints;
  codes: Ints;
  missStarts: Ints;
  misses: Ints;
  /** A node for each time that a second parent drives it. */
  again: Ints;
  againCount: i32;
  /** Takes what is loaded only to bring it into the cache. */
  junk: i32;
}

/** Whether five eighths of a unit's children are open. */
function hasQuorum(cover: Cover, start: i32, end: i32): bool {
  const states = cover.states;
  const children = cover.children;
  let open = 0;
  for (let i = start; i < end; i++) open += states[children[i]] & OPEN;
  return 8 * open >= 5 * (end - start) && open > 0;
}

/** Gives each row those of its `offers` that have a quorum, in turn, and lists the misses that they leave. */
export function coverRows(
  cover: Cover,
  starts: Ints,
  ones: Ints,
  offerStarts: Ints,
  offers: Ints,
  rows: i32,
): void {
  const states = cover.states;
  const childStarts = cover.childStarts;
  const children = cover.children;
  const misses = cover.misses;
  let coded = 0;
  let missed = 0;
  cover.againCount = 0;
  for (let row = 0; row < rows; row++) {
    let junk = 0;
    for (let k = offerStarts[row], end = offerStarts[row + 1]; k < end; k++) {
      const first = children.at(childStarts[offers[k]]);
      junk ^= load<i32>(first) ^ load<i32>(first, 60);
    }
    cover.junk = junk;
    for (let i = starts[row], end = starts[row + 1]; i < end; i++) states[ones[i] >> 2] = OPEN;
    const firstLost = missed;
    for (let k = offerStarts[row]; k < offerStarts[row + 1]; k++) {
      const start = childStarts[offers[k]];
      const end = childStarts[offers[k] + 1];
      if (!hasQuorum(cover, start, end)) continue;
      cover.codes[coded++] = offers[k];
      for (let i = start; i < end; i++) {
        const node = children[i];
        const state = states[node];
        states[node] = DRIVEN;
        if (state === OPEN) continue;
        if (state === DRIVEN) cover.again[cover.againCount++] = node;
        else misses[missed++] = 4 * node + DRIVEN;
      }
    }
    for (let i = firstLost; i < missed; i++) states[misses[i] >> 2] = 0;
    if (!cover.listsLost) missed = firstLost;
    for (let i = starts[row], end = starts[row + 1]; i < end; i++) {
      const one = ones[i];
      misses[missed] = one;
      missed += states[one >> 2] & OPEN;
      states[one >> 2] = 0;
    }
    cover.codeStarts[row + 1] = coded;
    cover.missStarts[row + 1] = missed;
  }
}
