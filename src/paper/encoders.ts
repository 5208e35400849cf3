// Algorithm 4, Lemma 3 and Theorem 23: a layer, run backwards with a bias, finds its own codes.
import { collect, jobOver, splitBatches } from "../engine/batches.js";
import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range } from "../engine/task.js";
import { type Batch, binaryBatch, type SparseBatch, toSparse } from "../matrix/batch.js";
import { ListsBuilder } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import { decode } from "../net/decode.js";
import { shareLayer } from "../net/layers.js";
import type { Activation, Layer } from "../net/net.js";
import { checkNumber } from "../options.js";
import { checkLayerGiven, checkWidth, positiveEdges, reverse } from "./edges.js";

export interface EncoderOptions {
  /** θ: a unit is on when the weighted sum of its children is above this. */
  threshold?: number;
}

/** Two functions with tied weights: `encode` uses the transpose of the matrix that `decode` uses. */
export interface Autoencoder {
  readonly threshold: number;
  encode(samples: Samples, options?: RunOptions): Promise<Samples>;
  decode(codes: Samples, options?: RunOptions): Promise<Samples>;
}

/** The printed θ = 0.3d′, as a share of the positive half of the children. */
export const PARTIAL_SHARE = 0.6;
/** Lemma 3's bias, as a share of all the children. */
const THRESHOLD_SHARE = 0.2;

/**
 * PartialEncoder (Algorithm 4): h = sgn((E⁺)ᵀy − θ). It uses only where the positive edges are. By default θ is
 * 0.6 × the mean number of positive children, which is the paper's 0.3d′.
 *
 * @example
 * const codes = await partialEncoder(layer, samples);
 */
export async function partialEncoder(
  layer: Layer,
  samples: Samples,
  options: EncoderOptions & RunOptions = {},
): Promise<Samples> {
  checkLayerGiven(layer);
  const positive = positiveEdges(layer);
  const threshold = options.threshold ?? PARTIAL_SHARE * perUnit(positive.indices.length, layer);
  return runBackwards(positive, samples, checkNumber("threshold", threshold, 0), options);
}

/**
 * The denoising autoencoder of Lemma 3: D(h) = sgn(Wh) and E(y) = sgn(Wᵀy − θ). By default θ is 0.2d′.
 *
 * @example
 * const { encode, decode } = thresholdAutoencoder(net.layers[0]);
 * const clean = await decode(await encode(noisy));
 */
export function thresholdAutoencoder(layer: Layer, { threshold }: EncoderOptions = {}): Autoencoder {
  checkLayerGiven(layer);
  return tie(layer, "threshold", threshold ?? THRESHOLD_SHARE * perUnit(layer.indices.length, layer));
}

/**
 * The denoising autoencoder of Theorem 23: D(h) = Gh and E(y) = sgn(Gᵀy − θ). By default θ is half the mean of
 * GᵀG's diagonal, midway between a unit that is off and one that is on: 0.5d′ for weights of ±1.
 *
 * @example
 * const codes = await linearAutoencoder(net.layers[0]).encode(samples);
 */
export function linearAutoencoder(layer: Layer, { threshold }: EncoderOptions = {}): Autoencoder {
  checkLayerGiven(layer);
  const squares = layer.weights.reduce((sum, weight) => sum + weight * weight, 0);
  return tie(layer, "linear", threshold ?? perUnit(squares, layer) / 2);
}

function perUnit(total: number, { units }: Layer): number {
  return total / Math.max(1, units);
}

function tie(layer: Layer, activation: Activation, threshold: number): Autoencoder {
  checkNumber("threshold", threshold, 0);
  return {
    threshold,
    encode: (samples, options = {}) => runBackwards(layer, samples, threshold, options),
    decode: (codes, options) =>
      decode({ layers: [{ ...layer, activation }], topActive: null }, codes, options),
  };
}

async function runBackwards(
  layer: Layer,
  samples: Samples,
  threshold: number,
  run: RunOptions,
): Promise<Samples> {
  checkWidth(samples, layer.nodes, "nodes");
  const job = jobOver(samples, run);
  const common = { layer: shareLayer(layer), samples, threshold, key: job.key() };
  async function* encode(): AsyncGenerator<Batch> {
    const inputs = splitBatches(job, samples).map((range) => ({ ...common, ...range }));
    for await (const group of job.stream(encodeBackwards, inputs, "encode")) yield* group;
  }
  return collect(encode(), { columns: layer.units, name: "codes" });
}

export const encodeBackwards = defineTask(
  "encodeBackwards",
  (input: { layer: Layer; samples: Samples; threshold: number; key: string } & Range, context) => {
    const encode = context.keep(input.key, () => backwardEncoder(input.layer, input.threshold));
    const read = context.open(input.samples);
    return Array.from({ length: input.end - input.start }, (_, i) => encode(read(input.start + i)));
  },
);

/** sgn(Wᵀy − θ), for θ ≥ 0. It visits only the parents of nodes that are not 0. */
export function backwardEncoder(layer: Layer, threshold: number): (batch: Batch) => SparseBatch {
  const { indptr: starts, indices: parents, weights } = reverse(layer, layer.nodes);
  const sums = new Float64Array(layer.units);
  return (batch) => {
    const { rows, indptr, indices, values } = toSparse(batch);
    const codes = new ListsBuilder();
    for (let row = 0; row < rows; row++) {
      for (let i = indptr[row]; i < indptr[row + 1]; i++) {
        const value = values === undefined ? 1 : values[i];
        for (let edge = starts[indices[i]], end = starts[indices[i] + 1]; edge < end; edge++) {
          sums[parents[edge]] += weights[edge] * value;
        }
      }
      const on: number[] = [];
      for (let i = indptr[row]; i < indptr[row + 1]; i++) {
        for (let edge = starts[indices[i]], end = starts[indices[i] + 1]; edge < end; edge++) {
          if (sums[parents[edge]] > threshold) on.push(parents[edge]);
          sums[parents[edge]] = 0;
        }
      }
      codes.addRow(on.sort((a, b) => a - b));
    }
    return binaryBatch(codes.finish(), layer.units);
  };
}
