import type { Job } from "../../engine/job.js";
import { type Lists, listsFrom, rowOf, transpose } from "../../matrix/lists.js";
import type { Layer } from "../../net/net.js";

/**
 * No node's noise variance is taken to be under this, the data's being about 1. Without a floor, every slip of
 * a nearly exact fit looks significant and becomes a unit.
 */
export const NOISE_FLOOR = 0.05;
/** A variance this small is the rounding of float32, and no signal. */
export const ROUNDING_VARIANCE = 1e-10;
/** Under this share of the variance, the residual holds nothing to discover. */
export const EXACT = 1e-8;
/** A unit whose firing the chosen ones predict up to this share of its variance has nothing to add. */
export const COLLINEAR = 1e-6;
/** A unit of one child can't be told from that node's own noise. */
export const MIN_CHILDREN = 2;
/** Fewer uses are as likely a few stray samples as a unit. */
export const MIN_USES = 5;
/** Two units at a larger cosine are one. Two fused units reach 0.71 with either part. */
export const SAME_UNIT = 0.8;

/** Standardized samples in shared memory, row after row. */
export interface Rows {
  readonly count: number;
  readonly nodes: number;
  readonly values: Float32Array;
}

/** What the learner believes so far, in the terms of the standardized samples. */
export interface Model {
  readonly layer: Layer & { readonly rates: Float32Array };
  /** Per node, the samples' mean and the residual's variance. */
  readonly means: Float64Array;
  readonly variances: Float64Array;
}

/** A model with the codes of the rows that it was fitted to. */
export interface Fit extends Model {
  readonly codes: Lists;
}

export interface Edges {
  readonly children: Int32Array;
  readonly weights: Float32Array;
}

/** A unit and the rows in which it fires. */
export interface Unit extends Edges {
  readonly uses: Int32Array;
}

export function edgesOf(layer: Layer, unit: number): Edges {
  const weights = layer.weights.subarray(layer.indptr[unit], layer.indptr[unit + 1]);
  return { children: rowOf(layer, unit), weights };
}

export function layerOf(units: readonly Edges[], rates: ArrayLike<number>, nodes: number): Model["layer"] {
  const { indptr, indices } = listsFrom(units.map(({ children }) => children));
  const weights = new Float32Array(indices.length);
  for (const [index, unit] of units.entries()) weights.set(unit.weights, indptr[index]);
  return {
    activation: "linear",
    units: units.length,
    nodes,
    indptr,
    indices,
    weights,
    rates: Float32Array.from(rates),
  };
}

export function emptyModel(nodes: number): Model {
  return {
    layer: layerOf([], [], nodes),
    means: new Float64Array(nodes),
    variances: new Float64Array(nodes).fill(1),
  };
}

/** Per node, the part of its mean that the units leave over: the intercept of a least-squares fit. */
export function offsetsOf({ layer, means }: Model): Float64Array {
  const { units, indptr, indices, weights, rates } = layer;
  const offsets = means.slice();
  for (let unit = 0; unit < units; unit++) {
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++)
      offsets[indices[edge]] -= rates[unit] * weights[edge];
  }
  return offsets;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function meanVariance({ variances }: Model): number {
  return sum(variances) / variances.length;
}

export function isExact(model: Model): boolean {
  return meanVariance(model) < EXACT;
}

export function unitsOf({ layer, codes }: Fit): Unit[] {
  const uses = transpose(codes, layer.units);
  return Array.from(layer.rates, (_, unit) => ({ ...edgesOf(layer, unit), uses: rowOf(uses, unit) }));
}

/** `a` plus a `multiple` of `b`, without the weights up to this share of the largest. */
export function combine<Sum extends Edges>(a: Sum, b: Edges, multiple: number, leftover: number): Sum {
  const sums = new Map(Array.from(a.children, (node, i) => [node, a.weights[i]]));
  for (const [i, node] of b.children.entries())
    sums.set(node, (sums.get(node) ?? 0) + multiple * b.weights[i]);
  const least = leftover * a.weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 0);
  const edges = [...sums].filter(([, weight]) => Math.abs(weight) > least).sort(([x], [y]) => x - y);
  return {
    ...a,
    children: Int32Array.from(edges, ([node]) => node),
    weights: Float32Array.from(edges, ([, weight]) => weight),
  };
}

/** The model in the job's shared slots, where it lasts until the next one is shared. */
export function shareModel(job: Job, { layer, means, variances }: Model): Model {
  const indptr = job.share("linear edge starts", layer.indptr);
  const indices = job.share("linear children", layer.indices);
  const weights = job.share("linear weights", layer.weights);
  return {
    layer: { ...layer, indptr, indices, weights, rates: job.share("linear rates", layer.rates) },
    means: job.share("linear means", means),
    variances: job.share("linear variances", variances),
  };
}
