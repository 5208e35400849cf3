import { defineTask } from "../../engine/task.js";
import type { WeightKind } from "../../fit/fitted.js";
import { quantile } from "../../net/encode/linear.js";
import type { Layer } from "../../net/net.js";
import { type Edges, edgesOf, layerOf, MIN_CHILDREN, type Model, offsetsOf, sum } from "./model.js";

/** Weights are taken to be of one size when this share of them lies within this many standard errors of it. */
const ONE_SIZE_SHARE = 0.9;
const ERRORS = 3;
/** The error allowed to a weight even without noise, as a share of its size: stray samples move it a little. */
const SLACK = 0.001;
/** Rounding is safe only where this many standard errors separate an edge from no edge. */
const ROUNDING_ERRORS = 5;
/** Units that were not found leave a node an offset too, but one under this share of its residual's deviation. */
const OFFSET_SHARE = 0.5;
/** An offset also has to pass this many standard errors of a mean, since it sums the errors of all its parents. */
const OFFSET_ERRORS = 10;
/** A residual under this share of the data's deviation is rounding, and is reported as none. */
const NO_NOISE = 1e-4;

/** A learned layer in the samples' own terms, and what was decided on the way. */
export interface Finished {
  readonly layer: Layer & { readonly rates: Float32Array; readonly noise: Float32Array };
  /** Per node, the variance of the samples. */
  readonly totalVariances: Float64Array;
  /** The typical standard error of a weight as a share of its size, or 0 once weights are rounded. */
  readonly weightError: number;
  /** Whether the weights were rounded as the caller asked though they are not of that kind. */
  readonly forced: boolean;
  /** Whether the last unit is always on, and carries the nodes' offsets. */
  readonly hasOffsetUnit: boolean;
  /** The nodes without parents whose mean is not 0. The layer leaves them at 0. */
  readonly unexplainedMeans: readonly number[];
  /** Whether the nodes without parents, which encoding does not hear, are always 0. */
  readonly othersSilent: boolean;
}

interface FinishInput {
  readonly model: Model;
  /** The working set's size, and how it was standardized. */
  readonly rows: number;
  readonly centres: Float64Array;
  readonly scales: Float64Array;
  readonly kind: WeightKind | undefined;
}

export const finishLayer = defineTask("finishLinearLayer", finish);

/** Undoes the standardization, rounds weights that have one size, and gives any offsets a unit of their own. */
function finish({ model, rows, centres, scales, kind }: FinishInput): Finished {
  const { nodes, indices, rates } = model.layer;
  const fitted = {
    ...model.layer,
    weights: model.layer.weights.map((weight, edge) => weight / scales[indices[edge]]),
  };
  const means = model.means.map((mean, node) => centres[node] + mean / scales[node]);
  const variances = model.variances.map((variance, node) => variance / scales[node] ** 2);
  const totalVariances = variances.slice();
  const spreads = edgeSpreads(fitted);
  for (const [edge, node] of indices.entries())
    totalVariances[node] += spreads[edge] * fitted.weights[edge] ** 2;

  const errors = spreads.map((spread, edge) => Math.sqrt(variances[indices[edge]] / (spread * rows)));
  const { weights, weightError, forced } = round(fitted.weights, errors, kind);
  for (const [edge, node] of indices.entries())
    variances[node] += spreads[edge] * (weights[edge] - fitted.weights[edge]) ** 2;
  const all = Array.from(rates, (rate, unit) => ({
    ...nonZero(edgesOf({ ...fitted, weights }, unit)),
    rate,
  }));
  const units = all.filter(({ children }) => children.length >= MIN_CHILDREN);
  const layerWith = (some: typeof units): Model["layer"] =>
    layerOf(
      some,
      some.map(({ rate }) => rate),
      nodes,
    );

  const noise = Float32Array.from(variances, (variance, node) =>
    variance > (NO_NOISE / scales[node]) ** 2 ? Math.sqrt(variance) : 0,
  );
  const plain = layerWith(units);
  const offsets = offsetsOf({ layer: plain, means, variances });
  const share = OFFSET_SHARE + OFFSET_ERRORS / Math.sqrt(rows);
  const shifted = [...offsets.keys()].filter(
    (node) => Math.abs(offsets[node]) > share * noise[node] + SLACK / scales[node],
  );
  const driven = new Set(plain.indices);
  const hasOffsetUnit = shifted.some((node) => driven.has(node));
  const offsetUnit = {
    ...nonZero({ children: Int32Array.from(offsets.keys()), weights: Float32Array.from(offsets) }),
    rate: 1,
  };
  return {
    layer: { ...(hasOffsetUnit ? layerWith([...units, offsetUnit]) : plain), noise },
    totalVariances,
    weightError,
    forced,
    hasOffsetUnit,
    unexplainedMeans: hasOffsetUnit ? [] : shifted,
    othersSilent:
      (hasOffsetUnit || shifted.length === 0) &&
      noise.every((deviation, node) => deviation === 0 || driven.has(node)),
  };
}

/** Per edge, the variance of its unit's firing. */
function edgeSpreads({ indptr, weights, rates }: Model["layer"]): Float64Array {
  const spreads = new Float64Array(weights.length);
  for (const [unit, rate] of rates.entries()) spreads.fill(rate * (1 - rate), indptr[unit], indptr[unit + 1]);
  return spreads;
}

/** Rounds the weights to 0 or ± one size where they have one, or where `kind` says so: that removes their noise. */
function round(
  weights: Float32Array,
  errors: Float64Array,
  kind: WeightKind | undefined,
): { weights: Float32Array; weightError: number; forced: boolean } {
  const median = quantile(weights.map(Math.abs), 1 / 2);
  const typicalError = quantile(errors, 1 / 2);
  const near = weights.map(
    (weight, edge) => +(Math.abs(Math.abs(weight) - median) <= ERRORS * errors[edge] + SLACK * median),
  );
  const oneSize = sum(near) >= ONE_SIZE_SHARE * weights.length && ROUNDING_ERRORS * typicalError <= median;
  if (kind === "real" || (kind === undefined && !oneSize)) {
    return { weights, weightError: typicalError / median, forced: false };
  }
  const isOne = Math.abs(median - 1) <= typicalError + SLACK;
  const size = isOne || kind !== undefined ? 1 : median;
  const rounded = weights.map((weight, edge) => {
    // Among weights of one size, a few may be plainly of another, as on a column with its own scale.
    const error = Math.min(Math.abs(weight), Math.abs(Math.abs(weight) - median));
    if (kind === undefined && error > 2 * ROUNDING_ERRORS * errors[edge] + SLACK * Math.abs(weight))
      return weight;
    return Math.abs(weight) < median / 2 || (kind === "ones" && weight < 0) ? 0 : Math.sign(weight) * size;
  });
  const fitsKind = oneSize && isOne && (kind !== "ones" || weights.every((weight) => weight > -median / 2));
  return { weights: rounded, weightError: 0, forced: kind !== undefined && weights.length > 0 && !fitsKind };
}

function nonZero({ children, weights }: Edges): Edges {
  return {
    children: children.filter((_, i) => weights[i] !== 0),
    weights: weights.filter((weight) => weight !== 0),
  };
}
