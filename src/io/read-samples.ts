import { Job, type RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import type { Samples } from "../matrix/samples.js";
import { readDense } from "./numpy/dense.js";
import { parseNpy } from "./numpy/npy.js";
import { isSparseMatrix, readSparseMatrix } from "./numpy/scipy.js";
import { openSource, type Source } from "./source.js";

export interface ReadOptions extends RunOptions {}

/**
 * Opens a file of samples. Its content tells the format.
 *
 * @example
 * const samples = await readSamples("samples.npz");
 */
export async function readSamples(source: Source, options: ReadOptions = {}): Promise<Samples> {
  const job = new Job(options);
  const input = await openSource(job, source, "samples");
  const { name } = input;
  if (input.format === "text") throw badInput(name, "is neither a .npy nor a .npz file");
  if (input.format === "npy") return readDense(job, name, parseNpy(await input.bytes()), options);
  const { openNpz } = await import("./numpy/npz.js");
  const npz = await openNpz(job, await input.bytes());
  if (isSparseMatrix(npz)) return readSparseMatrix(job, npz);
  throw badInput(name, "holds no sparse matrix");
}
