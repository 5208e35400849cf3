import { Job, type RunOptions } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { badInput } from "../../errors.js";
import type { Layer, Net } from "../../net/net.js";
import { withoutZeroThresholds } from "../../net/rules.js";
import { readOnce } from "../bytes.js";
import type { Npz } from "../numpy/npz.js";
import { readNumbers } from "../numpy/numbers.js";
import { isSparseMatrix } from "../numpy/scipy.js";
import { openSource, type Source } from "../source.js";
import { checkModel } from "./format.js";
import type { Meta } from "./meta.js";

/** Elements read between two pauses. */
const ELEMENTS_PER_STEP = 2 ** 20;

/**
 * Reads a model file, from a path or from its bytes, and checks all of it.
 *
 * @example
 * const net = await loadNet("net.npz");
 * console.log(net.layers[0].units);
 */
export async function loadNet(source: Source, options: RunOptions = {}): Promise<Net> {
  const job = new Job(options);
  const input = await openSource(job, source, "model", options.signal);
  const { name } = input;
  if (input.format === "npy") throw badInput(name, "holds samples (a .npy array), not a model");
  if (input.format === "text") throw badInput(name, "is not a model: a model is a .npz file");
  const { openNpz } = await import("../numpy/npz.js");
  const npz = await openNpz(job, await input.bytes());
  if (isSparseMatrix(npz)) throw badInput(name, "holds samples (a sparse matrix), not a model");
  if (!npz.keys.includes("meta")) throw badInput(name, "is not a model: it has no array named meta");

  const { parseMeta } = await import("./meta.js");
  const { data } = await npz.array("meta", true);
  const meta = parseMeta(name, readOnce(data, 0, data.size).toString());
  const layers: Layer[] = [];
  for (const [i, about] of meta.layers.entries()) layers.push(await readLayer(job, npz, `layer${i}_`, about));
  const net = { ...meta, layers };
  checkModel(name, net);
  return { ...net, layers: layers.map(withoutZeroThresholds) };
}

async function readLayer(job: Job, npz: Npz, prefix: string, about: Meta["layers"][number]): Promise<Layer> {
  const integers = (key: string): Promise<Int32Array> => readVector(job, npz, prefix + key, Int32Array);
  const floats = (key: string): Promise<Float32Array> => readVector(job, npz, prefix + key, Float32Array);
  const shape = await integers("shape");
  if (shape.length !== 2) throw badInput(npz.name, `${prefix}shape has ${shape.length} elements; expected 2`);
  const thresholds = npz.keys.includes(`${prefix}thresholds`) ? await floats("thresholds") : undefined;
  return {
    ...about,
    units: shape[0],
    nodes: shape[1],
    indptr: await integers("indptr"),
    indices: await integers("indices"),
    weights: await floats("weights"),
    ...(thresholds && { thresholds }),
    ...(npz.keys.includes(`${prefix}rates`) && { rates: await floats("rates") }),
    ...(npz.keys.includes(`${prefix}noise`) && { noise: await floats("noise") }),
  };
}

/** An array of any numeric type, such as the 64-bit ones that NumPy makes by default, as `type`. */
async function readVector<Vector extends Int32Array | Float32Array>(
  job: Job,
  npz: Npz,
  key: string,
  type: new (length: number) => Vector,
): Promise<Vector> {
  const array = await npz.array(key, true);
  if (array.shape.length !== 1) throw badInput(npz.name, `${key} is ${array.shape.length}-D; expected 1-D`);
  job.requireMemory(4 * array.length, array.data.name);
  const vector = new type(array.length);
  for (const { start, end } of ranges(array.length, ELEMENTS_PER_STEP)) {
    await job.pause();
    const part = readNumbers(array, start, end - start);
    vector.set(part, start);
    if (vector instanceof Float32Array || part instanceof Int32Array) continue;
    const lost = part.findIndex((value, i) => value !== vector[start + i]);
    if (lost >= 0) throw badInput(npz.name, `${key} holds ${part[lost]}, which is not a 32-bit integer`);
  }
  return vector;
}
