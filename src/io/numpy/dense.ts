import { collect, jobOver, streamBatches } from "../../engine/batches.js";
import type { Job, RunOptions } from "../../engine/job.js";
import { badInput } from "../../errors.js";
import type { Samples } from "../../matrix/samples.js";
import { checkShape } from "../checks.js";
import { lazySamples } from "./kind.js";
import type { NpyArray } from "./npy.js";
import { checkNumeric } from "./numbers.js";
import { npyReader } from "./readers.js";

/** The samples in a 2-D array. In Fortran order a batch takes a read per column, so that is converted once. */
export async function readDense(
  job: Job,
  name: string,
  array: NpyArray,
  options: RunOptions,
): Promise<Samples> {
  checkNumeric(array);
  const { shape, length } = array;
  if (shape.length !== 2) {
    const held =
      shape.length === 0 ? "a single number" : `a ${shape.length}-D array of shape ${shape.join(" × ")}`;
    throw badInput(name, `holds ${held}; samples must be 2-D, with a row per sample`);
  }
  const [rows, columns] = shape;
  checkShape(name, rows, columns);
  const samples = await lazySamples(
    job,
    npyReader,
    array,
    { name, rows, columns },
    array.type === "b1" ? 0 : length,
  );
  if (!array.fortranOrder) return samples;
  if (samples.kind === "real") job.requireMemory(4 * length, `${name}, which is stored by columns,`);
  return collect(streamBatches(jobOver(samples, options), samples, "read"), samples);
}
