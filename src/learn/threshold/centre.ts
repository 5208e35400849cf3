import type { Patterns } from "../../fit/patterns.js";
import { countRows, listsFrom, rowOf, transpose } from "../../matrix/lists.js";
import { Random } from "../../random.js";
import { WEIGHTS } from "./settings.js";

/**
 * A linear program ends in a corner of the weights that fit, where unseen patterns are most often wrong. This
 * gives the middle instead: the mean of a random walk over the weights in [−1, 1] that keep every fitted pattern
 * right. That set is convex, so the mean lies in it.
 */
export function centre({ negative, active, balance }: Patterns, corner: Float64Array): Float64Array {
  const largest = corner.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1);
  const weights = corner.map((weight) => weight / largest);
  const sums = Float64Array.from({ length: countRows(active) }, (_, row) =>
    rowOf(active, row).reduce((sum, parent) => sum + weights[parent], 0),
  );
  // Per parent, its patterns that are on, and then those that are off. The ones that gave way hold nothing back.
  const sides = listsFrom(
    balance.map((count, row) =>
      sums[row] * count > 1e-9 ? rowOf(active, row).map((parent) => 2 * parent + Number(count < 0)) : [],
    ),
  );
  const { indptr, indices: rows } = transpose(sides, 2 * negative.length);
  const random = new Random("centre");
  const mean = new Float64Array(weights.length);
  const sweeps = Math.min(WEIGHTS.walk.sweeps, Math.ceil(WEIGHTS.walk.visits / rows.length));
  // It first takes a quarter as many, to forget its start.
  for (let sweep = -(sweeps >> 2); sweep < sweeps; sweep++) {
    for (let parent = 0; parent < weights.length; parent++) {
      const weight = weights[parent];
      const start = indptr[2 * parent];
      const middle = indptr[2 * parent + 1];
      const end = indptr[2 * parent + 2];
      let down = negative[parent] ? weight + 1 : weight;
      let up = down - 1;
      for (let i = start; i < middle; i++) if (sums[rows[i]] < down) down = sums[rows[i]];
      for (let i = middle; i < end; i++) if (sums[rows[i]] > up) up = sums[rows[i]];
      const step = (down - up) * random.uniform() - down;
      weights[parent] += step;
      for (let i = start; i < end; i++) sums[rows[i]] += step;
      if (sweep >= 0) mean[parent] += weights[parent] / sweeps;
    }
  }
  return mean;
}
