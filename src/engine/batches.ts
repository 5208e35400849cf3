import { BATCH_ROWS, type Batch } from "../matrix/batch.js";
import { SamplesBuilder } from "../matrix/memory.js";
import { checkSamples, countBatches, type Samples } from "../matrix/samples.js";
import { Job, type RunOptions } from "./job.js";
import { defineTask, type Range } from "./task.js";

/** Bounds what one task reads and returns, as if its batches were dense. */
const CELLS_PER_TASK = { binary: 2 ** 25, real: 2 ** 21 };

/** A job sized for one pass over `samples`. */
export function jobOver(samples: Pick<Samples, "rows" | "columns">, options: RunOptions): Job {
  return new Job(options, samples.rows * samples.columns);
}

/** Ranges of batches that cover `samples`, a task's worth each, and `most` batches at the most. */
export function splitBatches(
  job: Job,
  samples: Pick<Samples, "rows" | "columns" | "kind">,
  most: number = Number.POSITIVE_INFINITY,
): Range[] {
  const max = Math.ceil(CELLS_PER_TASK[samples.kind] / (BATCH_ROWS * Math.max(1, samples.columns)));
  return job.split(countBatches(samples), { max: Math.min(max, most) });
}

export const readBatches = defineTask(
  "readBatches",
  ({ samples, start, end }: { samples: Samples } & Range, context) => {
    const read = context.open(samples);
    return Array.from({ length: end - start }, (_, i) => read(start + i));
  },
);

/** Every batch in order, read ahead by the pool. */
export async function* streamBatches(job: Job, samples: Samples, phase?: string): AsyncGenerator<Batch> {
  const inputs = splitBatches(job, samples).map((range) => ({ samples, ...range }));
  for await (const group of job.stream(readBatches, inputs, phase)) {
    for (const batch of group) {
      yield batch;
      await job.pause();
    }
  }
}

/** Gathers batches into shared memory. */
export async function collect(
  source: AsyncIterable<Batch>,
  about: Pick<Samples, "columns" | "name" | "labels">,
): Promise<Samples> {
  const builder = new SamplesBuilder(about);
  for await (const batch of source) builder.append(batch);
  return builder.finish();
}

/**
 * Reads samples or codes in order, 128 rows at a time.
 *
 * @example
 * for await (const batch of batches(codes)) {
 *   if (batch.layout === "sparse") console.log(batch.indptr, batch.indices);
 * }
 */
export function batches(samples: Samples, options: RunOptions = {}): AsyncGenerator<Batch> {
  checkSamples(samples);
  return streamBatches(jobOver(samples, options), samples, "read");
}
