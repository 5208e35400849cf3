import { LANES } from "../../engine/kernels/linear.js";
import type { Context } from "../../engine/task.js";
import type { Batch } from "../../matrix/batch.js";
import { copyRow } from "../../matrix/batch.js";
import { type Lists, ListsBuilder } from "../../matrix/lists.js";
import type { Layer } from "../net.js";

/** Keeps the log-odds of a unit that was never or always seen finite. */
const LEAST_RATE = 1e-9;

/** How the coder reads the nodes: it fits (value − offset) × scale by least squares. */
export interface Reading {
  readonly offsets: ArrayLike<number>;
  readonly scales: ArrayLike<number>;
}

export interface Encoded {
  readonly codes: Lists;
  /** Per row, the sum of the squared and scaled residuals. */
  readonly misfits: Float32Array;
}

/**
 * Finds the likeliest 0/1 code of each sample under Gaussian noise, by flipping units from the empty code. A
 * sample's own residual stands for the noise, so the units' rates count for much in a noisy sample and for
 * nothing in a clean one. A unit whose rate is 1 is always on.
 */
export function linearCoder(context: Context, layer: Layer, reading: Reading): (batch: Batch) => Encoded {
  const { arena, kernels } = context;
  const { units, nodes } = layer;
  const { weights, lengths, costs, offsets, scales, alwaysOn } = whitenedTables(layer, reading);
  const width = 4 * Math.ceil(nodes / 4);
  // The pad keeps the rows off each other's cache sets.
  const stride = width + LANES;
  const rows = arena.zeros(Float32Array, LANES * stride);
  const residual = arena.uninitialized(Float32Array, width * LANES);
  const tileMisfits = arena.zeros(Float32Array, LANES + 4);
  const active = arena.uninitialized(Int32Array, units * LANES);
  const counts = arena.uninitialized(Int32Array, LANES);
  const coder = arena.record(
    units,
    nodes,
    Math.max(1, scales.filter((scale) => scale > 0).length),
    ...[layer.indptr, layer.indices, weights, lengths, costs, offsets, scales].map((array) =>
      arena.copy(array),
    ),
    residual,
    tileMisfits,
    arena.uninitialized(Float32Array, units * LANES),
    active,
    arena.uninitialized(Float32Array, units * LANES),
    counts,
  );
  // No flip gains once the residual is under half as long as the shortest unit.
  const settled =
    lengths.reduce((least, length) => (length > 0 ? Math.min(least, length) : least), Infinity) / 4;

  return (batch) => {
    const codes = new ListsBuilder();
    const misfits = new Float32Array(batch.rows);
    for (let first = 0; first < batch.rows; first += LANES) {
      const count = Math.min(LANES, batch.rows - first);
      for (let lane = 0; lane < count; lane++) copyRow(batch, first + lane, rows, lane * stride);
      kernels.transposeFloats(rows, stride, LANES, width, residual, LANES);
      kernels.encodeTile(coder, count, settled);
      for (let lane = 0; lane < count; lane++) {
        const code = active.subarray(lane * units, lane * units + counts[lane]);
        codes.addRow(alwaysOn.length === 0 ? code : Int32Array.from([...code, ...alwaysOn]).sort());
        misfits[first + lane] = tileMisfits[lane];
      }
    }
    return { codes: codes.finish(), misfits };
  };
}

type Tables = Record<"weights" | "lengths" | "costs" | "offsets" | "scales", Float32Array>;

function whitenedTables(layer: Layer, reading: Reading): Tables & { alwaysOn: number[] } {
  const { units, indptr, indices } = layer;
  const offsets = Float32Array.from(reading.offsets);
  const scales = Float32Array.from(reading.scales);
  const weights = new Float32Array(indices.length);
  const lengths = new Float32Array(units);
  const costs = new Float32Array(units);
  const alwaysOn: number[] = [];
  for (let unit = 0; unit < units; unit++) {
    // Without rates, the guess lies midway between one active unit and all of them, on a log scale.
    const rate = layer.rates?.[unit] ?? 1 / (1 + Math.sqrt(units));
    if (rate >= 1) alwaysOn.push(unit);
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
      if (rate >= 1) offsets[indices[edge]] += layer.weights[edge];
      else weights[edge] = layer.weights[edge] * scales[indices[edge]];
      lengths[unit] += weights[edge] ** 2;
    }
    costs[unit] = 2 * Math.max(0, Math.log((1 - rate) / Math.max(rate, LEAST_RATE)));
  }
  return { weights, lengths, costs, offsets, scales, alwaysOn };
}
