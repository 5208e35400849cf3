import type { Patterns } from "../../fit/margin.js";
import { countRows, rowOf, transpose } from "../../matrix/lists.js";

/** The weights hardly move after this many. */
const SWEEPS = 24;

/**
 * A linear program ends in a corner of the weights that fit, where unseen patterns are most often wrong. This
 * scales its solution into [−1, 1] and moves each weight, in turn, to the middle of the range that keeps every
 * fitted pattern right.
 */
export function centre({ negative, active, balance }: Patterns, corner: Float64Array): Float64Array {
  const largest = corner.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1);
  const weights = corner.map((weight) => weight / largest);
  const patternsOf = transpose(active, negative.length);
  const sums = Float64Array.from({ length: countRows(active) }, (_, row) =>
    rowOf(active, row).reduce((sum, parent) => sum + weights[parent], 0),
  );
  // The patterns that gave way hold nothing back.
  const sides = Int8Array.from(balance, (count, row) => (sums[row] * count > 1e-9 ? Math.sign(count) : 0));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let parent = 0; parent < weights.length; parent++) {
      const rows = rowOf(patternsOf, parent);
      let low = negative[parent] ? -1 : 0;
      let high = low + 1;
      for (const row of rows) {
        if (sides[row] > 0) low = Math.max(low, weights[parent] - sums[row]);
        if (sides[row] < 0) high = Math.min(high, weights[parent] - sums[row]);
      }
      const move = (low + high) / 2 - weights[parent];
      weights[parent] += move;
      for (const row of rows) sums[row] += move;
    }
  }
  return weights;
}
