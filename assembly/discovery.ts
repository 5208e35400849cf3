// Pair and triple counts around one anchor node. A tile has a row per partner node, and a bit per sample:
//
//   row r:  | words: the partner is an unexplained 1 | words: it has a positive parent on |

import { Bytes, Floats, Ints, Longs, Shorts } from "./arrays";

/** A node's tag is a count below this, or this plus its row in the tile. */
const PARTNER = 0x8000;

/**
 * Sets the tile's mismatch bits from `ones`, each sample's unexplained nodes, and clears the tags of the nodes
 * that are no partners.
 */
export function maskMismatches(
  ends: Ints,
  ones: Ints,
  samples: i32,
  tags: Shorts,
  words: i32,
  tile: Bytes,
): void {
  const rowBytes = 16 * words;
  for (let sample = 0, i = 0; sample < samples; sample++) {
    const byte = sample >> 3;
    const bit = 1 << (sample & 7);
    for (const end = ends[sample]; i < end; i++) {
      const node = ones[i];
      const tag = tags[node];
      if (tag >= PARTNER) tile[(tag - PARTNER) * rowBytes + byte] |= bit;
      else tags[node] = 0;
    }
  }
}

/**
 * Counts each partner's unexplained ones (`hits`) and idle cells (`seen`) over the samples in `mask`. Its score
 * is seen × KL(hits / seen ‖ base rate), or 0 if it is on no more than usual.
 *
 * @param bases per row: the base rate b, −ln b and −ln(1 − b)
 * @param xLogX k ln k for every count k
 */
export function scorePartners(
  tile: Longs,
  rows: i32,
  words: i32,
  mask: Longs,
  bases: Floats,
  xLogX: Floats,
  hits: Ints,
  seen: Ints,
  scores: Floats,
): void {
  let size: i64 = 0;
  for (let word = 0; word < words; word++) size += popcnt(mask[word]);
  for (let row = 0; row < rows; row++) {
    const first = 2 * words * row;
    let ones: i64 = 0;
    let covered: i64 = 0;
    for (let word = 0; word < words; word++) {
      const bits = mask[word];
      ones += popcnt(tile[first + word] & bits);
      covered += popcnt(tile[first + words + word] & bits);
    }
    const on = <i32>ones;
    const idle = <i32>(size - covered);
    const off = idle - on;
    const score =
      xLogX[on] + xLogX[off] - xLogX[idle] + <f32>on * bases[3 * row + 1] + <f32>off * bases[3 * row + 2];
    hits[row] = on;
    seen[row] = idle;
    scores[row] = score * <f32>i32(<f32>on > <f32>idle * bases[3 * row]);
  }
}

/**
 * Lists in `frequent`, as pairs of a node and its count, the nodes that at least `minHits` of the samples in
 * `mask` have among their `ones`. Returns how many. `counts` is all zero before and after.
 */
export function listFrequent(
  ends: Ints,
  ones: Ints,
  mask: Longs,
  words: i32,
  counts: Shorts,
  minHits: i32,
  frequent: Ints,
): i32 {
  let found = 0;
  for (let word = 0; word < words; word++) {
    for (let bits = mask[word]; bits !== 0; bits &= bits - 1) {
      const sample = 64 * word + <i32>ctz(bits);
      for (let i = sample > 0 ? ends[sample - 1] : 0, end = ends[sample]; i < end; i++) {
        const node = ones[i];
        const count = counts[node] + 1;
        counts[node] = count;
        if (count === minHits) frequent[2 * found++] = node;
      }
    }
  }
  for (let i = 0; i < found; i++) frequent[2 * i + 1] = counts[frequent[2 * i]];
  for (let word = 0; word < words; word++) {
    for (let bits = mask[word]; bits !== 0; bits &= bits - 1) {
      const sample = 64 * word + <i32>ctz(bits);
      for (let i = sample > 0 ? ends[sample - 1] : 0, end = ends[sample]; i < end; i++) counts[ones[i]] = 0;
    }
  }
  return found;
}
