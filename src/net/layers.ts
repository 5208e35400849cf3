import type { Job } from "../engine/job.js";
import { ranges } from "../engine/task.js";
import { badInput, CofireError } from "../errors.js";
import type { Samples } from "../matrix/samples.js";
import { sharedArray, type TypedArray, toShared, typeOf } from "../matrix/typed.js";
import { checkInteger } from "../options.js";
import type { Layer, Net } from "./net.js";
import { brokenRule } from "./rules.js";

const ITEMS_PER_COPY = 2 ** 20;

/** Nets never change, so one is read through once, and a call on one basket does not pay for all its edges. */
const sound = new WeakSet<Net>();

/** The guard at the public edge: a net, and not its path, its promise, its JSON or the whole result of `learn`. */
export function checkNet(name: string, net: Net): void {
  if (sound.has(net)) return;
  if (!Array.isArray(net?.layers) || net.layers.length === 0) {
    throw new CofireError("BAD_INPUT", `${name} must be a net with at least one layer, as loadNet gives`);
  }
  const fault = brokenRule(net);
  if (fault !== undefined) throw badInput(name, fault);
  sound.add(net);
}

/** Every `layer` option: the index of one of the net's layers, the top one unless given. */
export function checkLayer(net: Net, layer: unknown = net.layers.length - 1): number {
  return checkInteger("layer", layer, 0, net.layers.length - 1);
}

/** The layer's edges and thresholds in shared memory, so that tasks receive them without a copy. */
export function shareLayer({ activation, units, nodes, indptr, indices, weights, thresholds }: Layer): Layer {
  return {
    activation,
    units,
    nodes,
    indptr: toShared(indptr),
    indices: toShared(indices),
    weights: toShared(weights),
    ...(thresholds && { thresholds: toShared(thresholds) }),
  };
}

/** The net with its edges and thresholds in shared memory, copied a few milliseconds at a time. */
export async function shareNet(job: Job, net: Net): Promise<Net> {
  const layers: Layer[] = [];
  for (const layer of net.layers) {
    const indices = await shareGradually(job, layer.indices);
    const weights = await shareGradually(job, layer.weights);
    const thresholds = layer.thresholds && (await shareGradually(job, layer.thresholds));
    layers.push({
      ...layer,
      indptr: toShared(layer.indptr),
      indices,
      weights,
      ...(thresholds && { thresholds }),
    });
  }
  const shared = { ...net, layers };
  if (sound.has(net)) sound.add(shared);
  return shared;
}

async function shareGradually<Array extends TypedArray>(job: Job, array: Array): Promise<Array> {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const copy = sharedArray(typeOf(array), array.length);
  for (const { start, end } of ranges(array.length, ITEMS_PER_COPY)) {
    copy.set(array.subarray(start, end), start);
    await job.pause();
  }
  return copy;
}

/** What the rows that a net puts out are like. */
export function describeOutput({ layers, labels }: Net): Pick<Samples, "columns" | "kind" | "labels"> {
  const { nodes, activation } = layers[0];
  return { columns: nodes, kind: activation === "linear" ? "real" : "binary", ...(labels && { labels }) };
}

/** A bound on the work of running one sample through the net, in cells. */
export function cellsPerSample({ layers }: Net): number {
  return layers.reduce((cells, { units }) => cells + units, layers[0].nodes);
}
