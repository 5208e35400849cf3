/* What a quick look at some 0/1 rows says about the layer above them. */

import type { Job } from "../engine/job.js";
import { type Context, defineTask } from "../engine/task.js";
import { whole } from "../format.js";
import { countItems, countRows, type Lists, rowLength, rowOf, transpose } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import { median } from "../stats/quantile.js";
import { countAffordable, countSteps, readSpread } from "./spread.js";

export interface Traces {
  /** The number of ones that nearly every row has, or null. */
  readonly fixedCount: number | null;
  /** If rows share units of a layer above: about how many samples it takes to learn their positive edges. */
  readonly samplesNeeded: number | undefined;
}

/** The encoder errs now and then on noisy rows, so this share of equal counts is taken for all. */
const FIXED_SHARE = 0.9;
/** Chance gives fewer related pairs than the first number. The second is proof of structure. */
const RELATED_PAIRS = { chance: 10, proof: 30 };
/** A unit's positive edges are learned from about this many of its samples. */
const USES_NEEDED = 10;

function fixedCount(rows: Lists): number | null {
  const counts = Int32Array.from({ length: countRows(rows) }, (_, row) => rowLength(rows, row));
  const usual = median(counts);
  const equal = counts.filter((count) => count === usual).length;
  return usual > 0 && equal >= FIXED_SHARE * counts.length ? usual : null;
}

/**
 * Two rows that share a unit overlap in its children, far beyond chance. With k units on per row, each at rate
 * ρ, a share kρ of the pairs do, and k is a row's ones over the size of that overlap.
 */
function samplesNeeded(rows: Lists, columns: number): number | undefined {
  const byColumn = transpose(rows, columns);
  const meanOnes = countItems(rows) / countRows(rows);
  const steps = countSteps(rows, columns);
  const meanOverlap = (2 * steps) / (countRows(rows) * (countRows(rows) - 1));
  const count = countAffordable(rows, steps);
  const pairs = (count * (count - 1)) / 2;
  const bar = Math.log(Math.max(1, pairs / RELATED_PAIRS.chance));
  const overlaps = new Int32Array(count);
  let related = 0;
  let surplus = 0;
  for (let row = 1; row < count; row++) {
    for (const column of rowOf(rows, row)) {
      for (let i = byColumn.indptr[column]; byColumn.indices[i] < row; i++) overlaps[byColumn.indices[i]]++;
    }
    for (let other = 0; other < row; other++) {
      const overlap = overlaps[other];
      const chance = (meanOverlap * rowLength(rows, row) * rowLength(rows, other)) / meanOnes ** 2;
      overlaps[other] = 0;
      if (overlap < 2 * chance || overlap < 2) continue;
      if (overlap * Math.log(overlap / chance) - overlap + chance <= bar) continue;
      related++;
      surplus += overlap - chance;
    }
  }
  if (related < RELATED_PAIRS.proof) return undefined;
  const active = Math.max(1, meanOnes / (surplus / related));
  return (USES_NEEDED * active * pairs) / related;
}

export const tracesTask = defineTask("traces", (samples: Samples, context: Context): Traces => {
  const rows = readSpread(context, samples);
  return { fixedCount: fixedCount(rows), samplesNeeded: samplesNeeded(rows, samples.columns) };
});

export function tracesOf(job: Job, samples: Samples): Promise<Traces> {
  return job.run(tracesTask, samples);
}

/** An estimate to two digits, for a sentence. */
export function roughly(count: number): string {
  return whole(Number(count.toPrecision(2)));
}
