import { jobOver } from "../engine/batches.js";
import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range, ranges } from "../engine/task.js";
import { checkSamples, countBatches, type Samples } from "../matrix/samples.js";

export interface Summary {
  readonly rows: number;
  readonly columns: number;
  readonly nonZeros: number;
  readonly sum: number;
}

/** The tasks of one call. It is fixed, so that the sum is rounded alike at any number of threads. */
const PARTS = 64;

export const summarizeBatches = defineTask(
  "summarizeBatches",
  ({ samples, start, end }: { samples: Samples } & Range, context) => {
    const read = context.open(samples);
    let nonZeros = 0;
    let sum = 0;
    for (let index = start; index < end; index++) {
      const batch = read(index);
      if (batch.layout === "sparse" && batch.values === undefined) {
        nonZeros += batch.indptr[batch.rows];
        sum += batch.indptr[batch.rows];
        continue;
      }
      const values = batch.values as Float32Array;
      for (let i = 0; i < values.length; i++) {
        if (values[i] !== 0) nonZeros++;
        sum += values[i];
      }
    }
    return { nonZeros, sum };
  },
);

/**
 * The shape of the samples, how many of their values are not zero, and the sum of those.
 *
 * @example
 * const { rows, nonZeros } = await summarize(samples);
 * console.log(`${nonZeros / rows} nodes fire in an average sample`);
 */
export async function summarize(samples: Samples, options: RunOptions = {}): Promise<Summary> {
  checkSamples(samples);
  const batches = countBatches(samples);
  const inputs = ranges(batches, Math.max(1, Math.ceil(batches / PARTS))).map((range) => ({
    samples,
    ...range,
  }));
  const summary = { rows: samples.rows, columns: samples.columns, nonZeros: 0, sum: 0 };
  for await (const part of jobOver(samples, options).stream(summarizeBatches, inputs, "scan")) {
    summary.nonZeros += part.nonZeros;
    summary.sum += part.sum;
  }
  return summary;
}
