// Pair and triple counts around one anchor node. A tile has a row per partner node, and a bit per sample:
//
//   row r:  | words: the partner is an unexplained 1 | words: it has a positive parent on |

import { Bytes, Floats, Ints, Longs, Shorts } from "./arrays";

// A sample's misses are each 4 × node + class, and class 0 is an unexplained 1. `counts` has an entry per node,
// padded to a whole vector, and every kernel leaves it all zero.

/** Scanning every node's count, eight at a time, beats a second walk up to this many nodes per miss. */
const SCAN_NODES_PER_MISS = 3;

/**
 * Counts each node's unexplained ones among the `length` misses of `samples` samples. Lists in `pairs`, each with
 * its count, the nodes that came up twice and whose chi-square against their rate exceeds `bar`. Returns how many.
 */
export function listPartners(
  misses: Ints,
  length: i32,
  samples: f32,
  rates: Floats,
  nodes: i32,
  bar: f32,
  counts: Shorts,
  pairs: Ints,
): i32 {
  for (let i = 0; i < length; i++) {
    const miss = misses[i];
    counts[miss >> 2] += i32((miss & 3) === 0);
  }
  if (nodes / SCAN_NODES_PER_MISS > length) {
    let found = 0;
    for (let i = 0; i < length; i++) {
      const node = misses[i] >> 2;
      const count = counts[node];
      counts[node] = 0;
      if (count < 2) continue;
      const rate = rates[node];
      const surplus = <f32>count - samples * rate;
      if (surplus * abs(surplus) <= bar * (samples * rate) * (1 - rate)) continue;
      pairs[2 * found] = node;
      pairs[2 * found++ + 1] = count;
    }
    return found;
  }
  return scanPartners(samples, rates, nodes, bar, counts, pairs);
}

/** The same, for counts that are made already. */
export function scanPartners(
  samples: f32,
  rates: Floats,
  nodes: i32,
  bar: f32,
  counts: Shorts,
  pairs: Ints,
): i32 {
  let found = 0;
  for (let first = 0; first < nodes; first += 4) {
    const count = f32x4.convert_i32x4_s(v128.load16x4_u(counts.at(first)));
    const rate = v128.load(rates.at(first));
    const mean = f32x4.mul(f32x4.splat(samples), rate);
    const surplus = f32x4.sub(count, mean);
    const needed = f32x4.mul(f32x4.mul(f32x4.splat(bar), mean), f32x4.sub(f32x4.splat(1), rate));
    const high = f32x4.gt(f32x4.mul(surplus, f32x4.abs(surplus)), needed);
    for (
      let lanes = i32x4.bitmask(v128.and(high, f32x4.gt(count, f32x4.splat(1))));
      lanes !== 0;
      lanes &= lanes - 1
    ) {
      pairs[2 * found] = first + ctz(lanes);
      pairs[2 * found++ + 1] = counts[first + ctz(lanes)];
    }
  }
  memory.fill(counts.at(0), 0, 2 * nodes);
  return found;
}

/** Sets the tile's mismatch bits. `rowOf` is 1 + each partner's row, and 0 for the other nodes. */
export function maskMismatches(
  ends: Ints,
  misses: Ints,
  samples: i32,
  rowOf: Shorts,
  words: i32,
  tile: Bytes,
): void {
  const rowBytes = 16 * words;
  for (let sample = 0, i = 0; sample < samples; sample++) {
    const byte = (sample >> 3) - rowBytes;
    const bit = 1 << (sample & 7);
    for (const end = ends[sample]; i < end; i++) {
      const miss = misses[i];
      const row = rowOf[miss >> 2];
      if (row !== 0 && (miss & 3) === 0) tile[row * rowBytes + byte] |= bit;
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
 * `mask` leave unexplained. Returns how many.
 */
export function listFrequent(
  ends: Ints,
  misses: Ints,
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
        if ((misses[i] & 3) !== 0) continue;
        const node = misses[i] >> 2;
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
      for (let i = sample > 0 ? ends[sample - 1] : 0, end = ends[sample]; i < end; i++)
        counts[misses[i] >> 2] = 0;
    }
  }
  return found;
}
