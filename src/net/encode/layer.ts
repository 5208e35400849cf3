import type { Context } from "../../engine/task.js";
import { type Batch, binaryBatch, toSparse } from "../../matrix/batch.js";
import { type Lists, ListsBuilder, transpose } from "../../matrix/lists.js";
import type { Layer } from "../net.js";
import { CLASSES, classOf, DRIVEN, edgeTo } from "./cells.js";
import { exactEncoder } from "./exact.js";
import { fixedPoint } from "./fixed-point.js";
import { linearEncoder } from "./linear.js";
import { type CodeModel, ThresholdEncoder } from "./threshold.js";

/** From a batch of rows to each row's active units, ascending. */
export type Encoder = (batch: Batch) => Lists;

/** For a layer that records no noise: the error rates per class, and how often a unit fires. */
const ASSUMED = { noise: [1e-3, 1e-3, 1e-3], rate: 0.02 };
const NO_FLOOR = [0, 0, 0];
/** A second repair starts from a code that was searched for already. */
const NO_SEARCH = 0;
const SHORT_SEARCH = 4;
/** Noisier than this, a sample says nothing about its code. */
const MAX_FLOOR = 0.4;

/** Per unit of a threshold layer, how often it fires. */
export function ratesOf({ rates, units }: Layer): Float32Array {
  return rates ?? new Float32Array(units).fill(ASSUMED.rate);
}

/** Per node and class of a threshold layer, the error rate. */
export function noiseOf({ noise, nodes }: Layer): Float32Array {
  return noise ?? new Float32Array(CLASSES * nodes).map((_, i) => ASSUMED.noise[i % CLASSES]);
}

function modelOf(layer: Layer): CodeModel {
  const { nodes, indptr, indices, weights } = layer;
  const children = { indptr, indices: indices.map((node, i) => edgeTo(node, weights[i] <= 0)) };
  return {
    nodes,
    children,
    parents: transpose(children, 2 * nodes),
    ...fixedPoint(layer),
    rates: ratesOf(layer),
    noise: noiseOf(layer),
  };
}

/** The error rates that the sample in hand shows, per class. */
function ownNoise({ misses, missCount }: ThresholdEncoder, ones: number, nodes: number): number[] {
  let falseOff = 0;
  for (let i = 0; i < missCount; i++) falseOff += Number(classOf(misses[i]) === DRIVEN);
  const falseOn = missCount - falseOff;
  const driven = ones - falseOn + falseOff;
  const onRate = Math.min(MAX_FLOOR, falseOn / (nodes - driven + 1));
  return [onRate, onRate, Math.min(MAX_FLOOR, (falseOff + 1) / (driven + 2))];
}

/** A code that needed no repair is, and a view to sort costs more than finding such a code did. */
function isAscending(code: Int32Array, length: number): boolean {
  for (let i = 1; i < length; i++) if (code[i] < code[i - 1]) return false;
  return true;
}

function thresholdEncoder(context: Context, layer: Layer, patience?: number): Encoder {
  const encoder = new ThresholdEncoder(context, { ...modelOf(layer), patience }, { fresh: true });
  return (batch) => {
    const ones = toSparse(batch);
    const codes = new ListsBuilder();
    encoder.encodeBatch(ones, "none", (row) => {
      if (encoder.missCount > 0) {
        // The sample may be noisier than those that the layer was learned from.
        encoder.setNoiseFloor(ownNoise(encoder, ones.indptr[row + 1] - ones.indptr[row], layer.nodes));
        encoder.repair("none", NO_SEARCH);
        encoder.setNoiseFloor(NO_FLOOR);
      }
      const { code, codeLength } = encoder;
      if (!isAscending(code, codeLength)) code.subarray(0, codeLength).sort();
      codes.addSlice(code, 0, codeLength);
    });
    return codes.finish();
  };
}

/**
 * The encoder of a threshold or linear layer. Its tables live in the arena.
 *
 * @param hasty whether the codes are only to be learned from, so that a few may be flawed
 */
export function layerEncoder(context: Context, layer: Layer, hasty = false): Encoder {
  if (layer.activation === "linear") return linearEncoder(context, layer);
  if (layer.exact) return exactEncoder(layer, (part) => thresholdEncoder(context, part));
  return thresholdEncoder(context, layer, hasty ? SHORT_SEARCH : undefined);
}

/** Encodes rows through such layers, from the bottom up. */
export function stackEncoder(
  context: Context,
  layers: readonly Layer[],
  hasty = false,
): (batch: Batch) => Batch {
  const encoders = layers.map((layer) => layerEncoder(context, layer, hasty));
  return (batch) => encoders.reduce((rows, encode, i) => binaryBatch(encode(rows), layers[i].units), batch);
}
