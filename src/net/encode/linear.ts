import type { Context } from "../../engine/task.js";
import type { Batch } from "../../matrix/batch.js";
import type { Lists } from "../../matrix/lists.js";
import { quantile } from "../../stats/quantile.js";
import type { Layer } from "../net.js";
import { linearCoder, type Reading } from "./linear-coder.js";

/** Noise is taken to be at least this share of a weight, since a layer learned on clean samples meets noisy ones. */
const LEAST_NOISE = 0.25;

/** Gives each row's active units, ascending. Its tables live in the arena, and a call allocates nothing there. */
export function linearEncoder(context: Context, layer: Layer): (batch: Batch) => Lists {
  const encode = linearCoder(context, layer, readingOf(layer));
  return (batch) => encode(batch).codes;
}

/**
 * Reads each node in units of its noise, and ignores nodes without parents. The size of a node's weights tells
 * its scale, but no node is trusted more than the lower quartile is: its few weights may be small by chance.
 */
export function readingOf(layer: Layer): Reading {
  const sizes = weightSizes(layer);
  const quartile = quantile(
    sizes.filter((size) => size > 0),
    1 / 4,
  );
  const scales = sizes.map((size, node) =>
    size > 0 ? 1 / Math.hypot(layer.noise?.[node] ?? 0, LEAST_NOISE * Math.max(size, quartile)) : 0,
  );
  return { offsets: new Float32Array(layer.nodes), scales };
}

/** Per node, the root mean square of its weights. Units that are always on only shift it, and don't count. */
function weightSizes({ units, nodes, indptr, indices, weights, rates }: Layer): Float64Array {
  const squares = new Float64Array(nodes);
  const parents = new Int32Array(nodes);
  for (let unit = 0; unit < units; unit++) {
    if (rates?.[unit] === 1) continue;
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
      squares[indices[edge]] += weights[edge] ** 2;
      parents[indices[edge]]++;
    }
  }
  return squares.map((sum, node) => Math.sqrt(sum / Math.max(1, parents[node])));
}
