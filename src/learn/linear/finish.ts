import { defineTask } from "../../engine/task.js";
import type { WeightKind } from "../../fit/fitted.js";
import type { Layer } from "../../net/net.js";
import { type Edges, edgesOf, layerOf, MIN_CHILDREN, type Model, offsetsOf } from "./model.js";
import { roundWeights } from "./rounding.js";
import { FINISH } from "./settings.js";

/** A learned layer in the samples' own terms, and what was decided on the way. */
export interface Finished {
  readonly layer: Layer & { readonly rates: Float32Array; readonly noise: Float32Array };
  /** The units that were tangled in the fit, by their numbers here. */
  readonly tangled: readonly number[];
  /** Per node, the variance of the samples. */
  readonly totalVariances: Float64Array;
  /** The typical standard error of a weight as a share of its size, or 0 once weights are rounded. */
  readonly weightError: number;
  /** Whether the weights were rounded as the caller asked, though they are not of that kind. */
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
  readonly tangled: readonly number[];
  /** The working set's size, and how it was standardized. */
  readonly rows: number;
  readonly centres: Float64Array;
  readonly scales: Float64Array;
  readonly kind: WeightKind | undefined;
}

interface RatedUnit extends Edges {
  readonly rate: number;
}

export const finishLayer = defineTask("finishLinearLayer", finish);

/** Undoes the standardization, rounds weights that have one size, and gives any offsets a unit of their own. */
function finish(input: FinishInput): Finished {
  const { rows, scales, kind } = input;
  const fitted = turnedUpright(inOwnTerms(input), input);
  const { nodes, indices, rates } = fitted.layer;
  const spreads = edgeSpreads(fitted.layer);
  const errors = spreads.map((spread, edge) => Math.sqrt(fitted.variances[indices[edge]] / (spread * rows)));
  const { weights, weightError, forced } = roundWeights(fitted.layer.weights, errors, kind);

  const totalVariances = fitted.variances.slice();
  const variances = fitted.variances.slice();
  indices.forEach((node, edge) => {
    totalVariances[node] += spreads[edge] * fitted.layer.weights[edge] ** 2;
    variances[node] += spreads[edge] * (weights[edge] - fitted.layer.weights[edge]) ** 2;
  });
  const noise = Float32Array.from(variances, (variance, node) =>
    variance > (FINISH.noNoise / scales[node]) ** 2 ? Math.sqrt(variance) : 0,
  );

  const rounded = { ...fitted.layer, weights };
  const units = Array.from(rates, (rate, unit) => ({
    ...nonZero(edgesOf(rounded, unit)),
    rate,
    unit,
  })).filter(({ children }) => children.length >= MIN_CHILDREN);
  const plain = { layer: ratedLayer(units, nodes), means: fitted.means, variances };
  const { offsets, shifted, driven, hasOffsetUnit } = offsetsLeft(plain, input);
  const offsetUnit = {
    ...nonZero({
      children: Int32Array.from(offsets.keys()),
      weights: Float32Array.from(offsets, (offset, node) =>
        Math.abs(offset) > FINISH.noNoise / scales[node] ? offset : 0,
      ),
    }),
    rate: 1,
  };
  const tangled = new Set(input.tangled);
  const unexplainedMeans = hasOffsetUnit ? [] : shifted;
  return {
    layer: { ...(hasOffsetUnit ? ratedLayer([...units, offsetUnit], nodes) : plain.layer), noise },
    tangled: [...units.keys()].filter((index) => tangled.has(units[index].unit)),
    totalVariances,
    weightError,
    forced,
    hasOffsetUnit,
    unexplainedMeans,
    othersSilent:
      unexplainedMeans.length === 0 && noise.every((deviation, node) => deviation === 0 || driven[node]),
  };
}

function inOwnTerms({ model: { layer, means, variances }, centres, scales }: FinishInput): Model {
  return {
    layer: { ...layer, weights: layer.weights.map((weight, edge) => weight / scales[layer.indices[edge]]) },
    means: means.map((mean, node) => centres[node] + mean / scales[node]),
    variances: variances.map((variance, node) => variance / scales[node] ** 2),
  };
}

/**
 * A unit and its absence fit alike, but the absence leaves the unit's weights behind as an offset. Turns over the
 * units of which that is so, provided that no offset remains.
 */
function turnedUpright(model: Model, input: FinishInput): Model {
  const { offsets, hasOffsetUnit } = offsetsLeft(model, input);
  if (!hasOffsetUnit) return model;
  const units = Array.from(model.layer.rates, (rate, unit) => {
    const { children, weights } = edgesOf(model.layer, unit);
    const left = weights.filter(
      (weight, i) => Math.abs(offsets[children[i]] + weight) < Math.abs(weight) / 2,
    );
    return 2 * left.length > weights.length
      ? { children, weights: weights.map((weight) => -weight), rate: 1 - rate }
      : { children, weights, rate };
  });
  const turned = { ...model, layer: ratedLayer(units, model.layer.nodes) };
  return offsetsLeft(turned, input).hasOffsetUnit ? model : turned;
}

/** The nodes' offsets, the nodes where those matter, and whether any of them has a parent. */
function offsetsLeft(
  model: Model,
  { rows, scales }: FinishInput,
): { offsets: Float64Array; shifted: number[]; driven: Uint8Array; hasOffsetUnit: boolean } {
  const offsets = offsetsOf(model);
  const share = FINISH.offsetShare + FINISH.offsetErrors / Math.sqrt(rows);
  const shifted = [...offsets.keys()].filter(
    (node) =>
      Math.abs(offsets[node]) > share * Math.sqrt(model.variances[node]) + FINISH.noOffset / scales[node],
  );
  const driven = new Uint8Array(offsets.length);
  for (const node of model.layer.indices) driven[node] = 1;
  return { offsets, shifted, driven, hasOffsetUnit: shifted.some((node) => driven[node]) };
}

/** Per edge, the variance of its unit's firing. */
function edgeSpreads({ indptr, weights, rates }: Model["layer"]): Float64Array {
  const spreads = new Float64Array(weights.length);
  for (const [unit, rate] of rates.entries()) spreads.fill(rate * (1 - rate), indptr[unit], indptr[unit + 1]);
  return spreads;
}

function ratedLayer(units: readonly RatedUnit[], nodes: number): Model["layer"] {
  return layerOf(
    units,
    units.map(({ rate }) => rate),
    nodes,
  );
}

function nonZero({ children, weights }: Edges): Edges {
  return {
    children: children.filter((_, i) => weights[i] !== 0),
    weights: weights.filter((weight) => weight !== 0),
  };
}
