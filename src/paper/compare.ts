// How far a layer's output is from the samples that it should give.
import { jobOver } from "../engine/batches.js";
import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range, ranges } from "../engine/task.js";
import { type SparseBatch, toSparse } from "../matrix/batch.js";
import { countBatches, type Samples } from "../matrix/samples.js";
import { decodeLazily } from "../net/decode.js";
import type { Layer } from "../net/net.js";

/** Sums over all cells. For 0/1 values, the squares count ones. */
export interface Errors {
  exactRows: number;
  seenSquares: number;
  decodedSquares: number;
  /** Where the sample is above its decoded value, and where it is below. */
  excessSquares: number;
  deficitSquares: number;
}

/** It is fixed, so that floats are added in one order at any thread count. */
const BATCHES_PER_TASK = 64;
/** A linear row is reproduced exactly if it is off by no more than this, which allows for float32. */
const TOLERANCE = 1e-3;

const noErrors = (): Errors => ({
  exactRows: 0,
  seenSquares: 0,
  decodedSquares: 0,
  excessSquares: 0,
  deficitSquares: 0,
});

export const compareRows = defineTask(
  "compareRows",
  ({ samples, decoded, start, end }: { samples: Samples; decoded: Samples } & Range, context) => {
    const [readSeen, readDecoded] = [context.open(samples), context.open(decoded)];
    const errors = noErrors();
    for (let index = start; index < end; index++)
      addErrors(toSparse(readSeen(index)), toSparse(readDecoded(index)), errors);
    return errors;
  },
);

function addErrors(seen: SparseBatch, decoded: SparseBatch, errors: Errors): void {
  for (let row = 0; row < seen.rows; row++) {
    const [seenEnd, decodedEnd] = [seen.indptr[row + 1], decoded.indptr[row + 1]];
    let exact = true;
    for (let i = seen.indptr[row], j = decoded.indptr[row]; i < seenEnd || j < decodedEnd; ) {
      const order =
        (i < seenEnd ? seen.indices[i] : seen.columns) - (j < decodedEnd ? decoded.indices[j] : seen.columns);
      const y = order <= 0 ? (seen.values?.[i] ?? 1) : 0;
      const x = order >= 0 ? (decoded.values?.[j] ?? 1) : 0;
      if (order <= 0) i++;
      if (order >= 0) j++;
      errors.seenSquares += y * y;
      errors.decodedSquares += x * x;
      if (y > x) errors.excessSquares += (y - x) ** 2;
      else errors.deficitSquares += (y - x) ** 2;
      if (Math.abs(y - x) > TOLERANCE) exact = false;
    }
    if (exact) errors.exactRows++;
  }
}

/** The errors of `layer` on pairs (h, y), from the batch `first` on. */
export async function errorsOf(
  layer: Layer,
  { codes, samples, first = 0 }: { codes: Samples; samples: Samples; first?: number },
  run: RunOptions,
): Promise<Errors> {
  const decoded = decodeLazily({ layers: [layer], topActive: null }, codes);
  const inputs = ranges(countBatches(samples) - first, BATCHES_PER_TASK).map(({ start, end }) => ({
    samples,
    decoded,
    start: first + start,
    end: first + end,
  }));
  const errors = noErrors();
  for await (const part of jobOver(samples, run).stream(compareRows, inputs, "report")) {
    for (const key of Object.keys(errors) as (keyof Errors)[]) errors[key] += part[key];
  }
  return errors;
}
