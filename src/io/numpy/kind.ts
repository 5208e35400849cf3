import { splitBatches } from "../../engine/batches.js";
import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { isBinary } from "../../matrix/batch.js";
import { countBatches, originOf, type ReadBatch, type Reader, type Samples } from "../../matrix/samples.js";
import { type Scope, withScope } from "../bytes.js";

/** A few milliseconds of reading, which is less than a worker takes to start. */
const INLINE_CELLS = 2 ** 21;

export const scanBinary = defineTask(
  "scanBinary",
  ({ samples, ...range }: { samples: Samples } & Range, context) => allBinary(context.open(samples), range),
);

/**
 * Samples that `reader` reads on demand. Their kind takes a scan, which ends at the first value other than
 * 0 and 1. That is nearly always in the first batch, so the scan begins on this thread.
 *
 * @param cells how many values are stored, or 0 if they are booleans and need no scan
 */
export async function lazySamples<Input>(
  job: Job,
  reader: Reader<Input, Scope>,
  input: Input,
  about: Pick<Samples, "rows" | "columns" | "name">,
  cells: number,
): Promise<Samples> {
  const real: Samples = { ...about, kind: "real", origin: originOf(reader, input) };
  const binary: Samples = { ...real, kind: "binary" };
  if (cells === 0) return binary;
  const batches = countBatches(about);
  const end = cells <= INLINE_CELLS ? batches : cells / batches <= INLINE_CELLS ? 1 : 0;
  if (!withScope((scope) => allBinary(reader.open(input, real, scope), { start: 0, end }))) return real;
  if (end === batches) return binary;
  const inputs = splitBatches(job, binary).map((range) => ({ samples: real, ...range }));
  for await (const holds of job.stream(scanBinary, inputs, "read")) if (!holds) return real;
  return binary;
}

function allBinary(read: ReadBatch, { start, end }: Range): boolean {
  for (let index = start; index < end; index++) if (!isBinary(read(index))) return false;
  return true;
}
