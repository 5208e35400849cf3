import type { Patterns } from "../../fit/patterns.js";
import { countRows, rowOf, transpose } from "../../matrix/lists.js";
import { Random } from "../../random.js";

/** The walk forgets its start in the first sweeps, and the rest are averaged. */
const SWEEPS = { skipped: 100, averaged: 400 };

/**
 * A linear program ends in a corner of the weights that fit, where unseen patterns are most often wrong. This
 * gives the middle instead: the mean of a random walk over the weights in [−1, 1] that keep every fitted pattern
 * right. That set is convex, so the mean lies in it.
 */
export function centre({ negative, active, balance }: Patterns, corner: Float64Array): Float64Array {
  const largest = corner.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1);
  const weights = corner.map((weight) => weight / largest);
  const { indptr, indices: rows } = transpose(active, negative.length);
  const sums = Float64Array.from({ length: countRows(active) }, (_, row) =>
    rowOf(active, row).reduce((sum, parent) => sum + weights[parent], 0),
  );
  // The patterns that gave way hold nothing back.
  const sides = Int8Array.from(balance, (count, row) => (sums[row] * count > 1e-9 ? Math.sign(count) : 0));
  const random = new Random("centre");
  const mean = new Float64Array(weights.length);
  for (let sweep = -SWEEPS.skipped; sweep < SWEEPS.averaged; sweep++) {
    for (let parent = 0; parent < weights.length; parent++) {
      const weight = weights[parent];
      let low = negative[parent] ? -1 : 0;
      let high = low + 1;
      for (let i = indptr[parent]; i < indptr[parent + 1]; i++) {
        if (sides[rows[i]] > 0) low = Math.max(low, weight - sums[rows[i]]);
        else if (sides[rows[i]] < 0) high = Math.min(high, weight - sums[rows[i]]);
      }
      weights[parent] = low + (high - low) * random.uniform();
      for (let i = indptr[parent]; i < indptr[parent + 1]; i++) sums[rows[i]] += weights[parent] - weight;
      if (sweep >= 0) mean[parent] += weights[parent] / SWEEPS.averaged;
    }
  }
  return mean;
}
