/* With a draw of the codes, chooses every node's edges, and then its bias and the slope. */

import type { Job } from "../../engine/job.js";
import { WIDTH } from "../../engine/kernels/warm.js";
import { type Context, defineTask } from "../../engine/task.js";
import { concatLists, type Lists } from "../../matrix/lists.js";
import { endOf } from "../../net/encode/cells.js";
import { countOnes } from "../../net/gibbs/planes.js";
import { edgeCost, unitCost } from "../threshold/cost.js";
import { CELLS, calibrate, type Model } from "./model.js";
import { loadStrip, type StripInput, stripsOf } from "./strips.js";

/** In standard errors, as `Refit` in assembly/warm/refit.ts has them. */
const MARGINS = Float32Array.of(2, 1, 4, 7);

/** The share of a whole effect that makes an edge: for a new unit, its bounds, and the factors by which a pass may move it. */
export const SHARE: Readonly<Record<"first" | "least" | "most" | "up" | "down", number>> = {
  first: 0.45,
  least: 0.1,
  most: 0.55,
  up: 1.25,
  down: 0.7,
};
/** The return at which a unit's share stays as it is. */
export const FAIR_RETURN = 1.3;
/** A count that a step multiplies by more than this is still growing. */
export const GROWTH = 1.1;

export interface EdgeRule {
  readonly negative: boolean;
  readonly raising: boolean;
}

interface Refitted {
  readonly parents: Lists;
  readonly gains: Float32Array;
  readonly counts: Int32Array;
  readonly biases: Float32Array;
}

export const warmRefitTask = defineTask(
  "warm.refit",
  (input: StripInput & EdgeRule & { shares: Float32Array }, context: Context): Refitted => {
    const { arena, kernels } = context;
    const { codes, shares, negative, raising, start, end } = input;
    const { record, counts, biases } = loadStrip(context, input);
    const nodes = end - start;
    const indptr = arena.zeros(Int32Array, nodes + 1);
    const indices = arena.uninitialized(Int32Array, nodes * codes.columns);
    const gains = arena.uninitialized(Float32Array, nodes * codes.columns);
    const refit = arena.record(
      ...[arena.copy(shares), arena.copy(MARGINS), Number(negative), Number(raising)],
      ...[arena.zeros(Uint8Array, codes.columns), arena.uninitialized(Float32Array, codes.columns)],
      ...[indptr, indices, gains, 0],
    );
    kernels.refitStrip(record, nodes, refit);
    return {
      parents: { indptr: indptr.slice(), indices: indices.slice(0, indptr[nodes]) },
      gains: gains.slice(0, indptr[nodes]),
      counts: counts.slice(),
      biases: biases.slice(),
    };
  },
);

/**
 * A unit that returns little asks less of its next edges, and so finds its weaker children. One that returns much
 * asks more, and sheds its siblings' children. While a unit still grows it is not helped.
 */
function nextShare(share: number, gain: number, growing: boolean): number {
  const factor = Math.min(SHARE.up, Math.max(growing ? 1 : SHARE.down, gain / FAIR_RETURN));
  return Math.min(SHARE.most, Math.max(SHARE.least, share * factor));
}

export async function refit(job: Job, model: Model, rule: EdgeRule): Promise<Model> {
  const { bits, codes, shares } = model;
  const inputs = stripsOf(job, model).map((strip) => ({ ...strip, ...rule, shares }));
  const parts = await job.map(warmRefitTask, inputs);
  const counts = new Int32Array(CELLS * bits.columns);
  const biases = new Float32Array(bits.columns);
  const saved = new Float64Array(codes.columns);
  for (const [i, { parents, gains, ...part }] of parts.entries()) {
    counts.set(part.counts, CELLS * inputs[i].start);
    biases.set(part.biases, inputs[i].start);
    for (let entry = 0; entry < gains.length; entry++) saved[endOf(parents.indices[entry])] += gains[entry];
  }
  const parents = concatLists(parts.map((part) => part.parents));
  const [before, degrees] = [model.parents, parents].map(({ indices }) => {
    const edges = new Int32Array(codes.columns);
    for (const edge of indices) edges[endOf(edge)]++;
    return edges;
  });
  const returns = Float32Array.from(countOnes(codes), (uses, unit) => {
    const degree = degrees[unit];
    return (
      degree && saved[unit] / (unitCost(uses, WIDTH * bits.blocks) + degree * edgeCost(bits.columns, degree))
    );
  });
  return calibrate({
    ...model,
    parents,
    counts,
    biases,
    returns,
    shares: shares.map((share, unit) =>
      nextShare(share, returns[unit], degrees[unit] > before[unit] * GROWTH),
    ),
  });
}
