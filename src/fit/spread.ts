/* A fair draw of rows, few enough that all their pairs can be compared. */

import type { Context } from "../engine/task.js";
import { countItems, countRows, type Lists } from "../matrix/lists.js";
import { countBatches, type Samples } from "../matrix/samples.js";
import { readRows } from "./read.js";

/** Two million pairs of rows: enough to see a layer whose units each fire once in a hundred thousand samples. */
const BATCHES = 16;
/** Bounds the work on dense rows. */
export const MAX_STEPS: number = 2 ** 25;

/** Some batches from all over the samples, end to end. */
export function readSpread(context: Context, samples: Samples): Lists {
  const total = countBatches(samples);
  const batches = new Int32Array(Math.min(BATCHES, total)).map((_, i, { length }) =>
    Math.floor((i * total) / length),
  );
  return readRows({ samples, batches }, context);
}

/** The work of comparing all pairs of rows: a step for each column that two of them share. */
export function countSteps(rows: Lists, columns: number): number {
  const counts = new Int32Array(columns);
  let steps = 0;
  for (let i = 0; i < countItems(rows); i++) steps += counts[rows.indices[i]]++;
  return steps;
}

/** The most of these rows whose pairs can be compared within the bound, if all of them take `steps`. */
export function countAffordable(rows: Lists, steps: number): number {
  return Math.floor(countRows(rows) * Math.min(1, Math.sqrt(MAX_STEPS / steps)));
}
