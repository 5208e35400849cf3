/* How often each column of a 0/1 matrix is on in each of two sets of rows. A column's counts share one integer, with the first set's in the low half. */

import { Floats, Ints, Shorts } from "../arrays";
import { total } from "../lanes";

/** Adds `step` for each item of these rows. */
export function tallyLists(starts: Ints, items: Ints, rows: Ints, count: i32, step: i32, counts: Ints): void {
  for (let r = 0; r < count; r++)
    for (let i = starts[rows[r]], end = starts[rows[r] + 1]; i < end; i++) counts[items[i]] += step;
}

/** The same from each set's own counts, for whole groups of 8 columns. */
export function joinCounts(first: Shorts, second: Shorts, columns: i32, counts: Ints): void {
  for (let column = 0; column < columns; column += 8) {
    const low = v128.load(first.at(column));
    const high = v128.load(second.at(column));
    v128.store(counts.at(column), i16x8.shuffle(low, high, 0, 8, 1, 9, 2, 10, 3, 11));
    v128.store(counts.at(column), i16x8.shuffle(low, high, 4, 12, 5, 13, 6, 14, 7, 15), 16);
  }
}

/**
 * Lists the columns whose two counts differ from what their `rates` would give by a squared z-score over `bar`, each with
 * that square and the difference's sign. It reads whole groups of 8 columns. Returns how many it lists.
 */
export function listUneven(
  counts: Ints,
  rates: Floats,
  columns: i32,
  surplus: f32,
  bar: f32,
  found: Ints,
  scores: Floats,
): i32 {
  let length = 0;
  for (let group = 0; group < columns; group += 8) {
    if (!v128.any_true(v128.or(v128.load(counts.at(group)), v128.load(counts.at(group), 16)))) continue;
    for (let start = group; start < group + 8; start += 4) {
      const both = v128.load(counts.at(start));
      const first = f32x4.convert_i32x4_s(v128.and(both, i32x4.splat(0xffff)));
      const second = f32x4.convert_i32x4_s(i32x4.shr_u(both, 16));
      const excess = f32x4.sub(
        f32x4.sub(first, second),
        f32x4.mul(f32x4.splat(surplus), v128.load(rates.at(start))),
      );
      const score = f32x4.div(f32x4.mul(excess, f32x4.abs(excess)), f32x4.add(first, second));
      const isOver = v128.andnot(
        f32x4.gt(f32x4.abs(score), f32x4.splat(bar)),
        i32x4.eq(both, i32x4.splat(0)),
      );
      // The scores wait at their columns' own places, which the list never passes.
      v128.store(scores.at(start), score);
      for (let mask = i32x4.bitmask(isOver); mask !== 0; mask &= mask - 1) {
        found[length] = start + ctz(mask);
        scores[length++] = scores[start + ctz(mask)];
      }
    }
  }
  return length;
}

/**
 * Per node, the z-score of its misses' agreement with those that were tallied, or 0 if it has none among them. Its two
 * columns are its ones and its zeros. `nodes` is a multiple of 4. Returns the sum of the scores' sizes.
 */
export function scoreAgreement(counts: Ints, means: Floats, nodes: i32, surplus: f32, scores: Floats): f32 {
  const low = i32x4.splat(0xffff);
  let spread = f32x4.splat(0);
  for (let node = 0; node < nodes; node += 4) {
    const a = v128.load(counts.at(2 * node));
    const b = v128.load(counts.at(2 * node), 16);
    const ones = i32x4.shuffle(a, b, 0, 2, 4, 6);
    const zeros = i32x4.shuffle(a, b, 1, 3, 5, 7);
    const alike = f32x4.convert_i32x4_s(i32x4.add(v128.and(ones, low), i32x4.shr_u(zeros, 16)));
    const unlike = f32x4.convert_i32x4_s(i32x4.add(v128.and(zeros, low), i32x4.shr_u(ones, 16)));
    const byChance = f32x4.mul(f32x4.splat(surplus), v128.load(means.at(node)));
    const deviation = f32x4.sqrt(f32x4.add(f32x4.add(alike, unlike), f32x4.splat(1)));
    const score = f32x4.div(f32x4.sub(f32x4.sub(alike, unlike), byChance), deviation);
    const kept = v128.andnot(score, i32x4.eq(v128.or(ones, zeros), i32x4.splat(0)));
    v128.store(scores.at(node), kept);
    spread = f32x4.add(spread, f32x4.abs(kept));
  }
  return total(spread);
}
