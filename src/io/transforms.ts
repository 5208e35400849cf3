import { jobOver, streamBatches } from "../engine/batches.js";
import type { RunOptions } from "../engine/job.js";
import type { Context } from "../engine/task.js";
import { binaryBatch, toSparse } from "../matrix/batch.js";
import { ListsBuilder } from "../matrix/lists.js";
import { originOf, type ReadBatch, type Reader, type Samples } from "../matrix/samples.js";
import { checkColumns } from "./checks.js";
import { Entries } from "./entries.js";

export const binarizedReader: Reader<{ source: Samples; threshold: number }, Context> = {
  name: "binarized",
  open({ source, threshold }, _samples, context): ReadBatch {
    const read = context.open(source);
    return (index) => {
      const { rows, columns, indptr, indices, values } = toSparse(read(index));
      const ones = new ListsBuilder();
      for (let row = 0; row < rows; row++) {
        for (let i = indptr[row]; i < indptr[row + 1]; i++) {
          if ((values === undefined ? 1 : values[i]) > threshold) ones.push(indices[i]);
        }
        ones.endRow();
      }
      return binaryBatch(ones.finish(), columns);
    };
  },
};

/** 1 where `source` is above `threshold`, which is at least 0. Batches are converted as they are read. */
export function binarized(source: Samples, threshold: number): Samples {
  if (source.kind === "binary" && threshold < 1) return source;
  // Rounded as the values were, so that a value equal to the threshold is not above it.
  const origin = originOf(binarizedReader, { source, threshold: Math.fround(threshold) });
  return { ...source, kind: "binary", origin };
}

/** A copy with a row per column of `source`, and these `labels` for what were its rows. */
export async function transposed(
  source: Samples,
  labels: readonly string[] | undefined,
  options: RunOptions,
): Promise<Samples> {
  const { name } = source;
  checkColumns(name, source.rows);
  const job = jobOver(source, options);
  const entries = new Entries(job, name, "add");
  let column = 0;
  for await (const batch of streamBatches(job, source, "read")) {
    const { rows, indptr, indices, values } = toSparse(batch);
    for (let row = 0; row < rows; row++, column++) {
      await job.pause();
      for (let i = indptr[row]; i < indptr[row + 1]; i++) {
        entries.add(indices[i], column, values === undefined ? 1 : values[i]);
      }
    }
  }
  return entries.finish({ rows: source.columns, columns: source.rows, labels });
}
