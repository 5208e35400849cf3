import { collect, readBatches, streamBatches } from "../engine/batches.js";
import { Job, type RunOptions } from "../engine/job.js";
import type { Batch } from "../matrix/batch.js";
import { countBatches, type Samples } from "../matrix/samples.js";
import { cellsPerSample, checkNet, shareNet } from "./layers.js";
import type { Net } from "./net.js";

/** Computes rows of `net` into memory, unless the first batch shows that they would not fit. */
export async function materialize(
  net: Net,
  rowsOf: (net: Net) => Samples,
  phase: string,
  options: RunOptions = {},
): Promise<Samples> {
  checkNet("net", net);
  const rows = rowsOf(await shareNet(new Job(options), net));
  const job = new Job(options, rows.rows * cellsPerSample(net));
  const [first] = rows.rows > 0 ? await job.run(readBatches, { samples: rows, start: 0, end: 1 }) : [];
  if (first) job.requireMemory(bytesOf(first) * countBatches(rows), `a table of ${rows.rows} ${rows.name}`);
  return collect(streamBatches(job, rows, phase), rows);
}

function bytesOf(batch: Batch): number {
  const pattern = batch.layout === "sparse" ? batch.indptr.byteLength + batch.indices.byteLength : 0;
  return pattern + (batch.values?.byteLength ?? 0);
}
