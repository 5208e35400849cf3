import { LANES } from "../../engine/kernels/linear.js";
import type { Context } from "../../engine/task.js";
import type { Batch } from "../../matrix/batch.js";
import { copyPlaced, copyRow } from "../../matrix/batch.js";
import { type Lists, listsFrom } from "../../matrix/lists.js";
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
  const { units } = layer;
  const { places, heard: nodes } = placesOf(reading);
  const { children, weights, lengths, costs, offsets, scales, alwaysOn } = whitenedTables(
    layer,
    reading,
    places,
  );
  const width = 4 * Math.ceil(nodes / 4);
  // The pad keeps the rows off each other's cache sets.
  const stride = width + LANES;
  const residuals = arena.zeros(Float32Array, LANES * stride);
  const tileMisfits = arena.zeros(Float32Array, LANES + 4);
  const active = arena.uninitialized(Int32Array, units * LANES);
  const counts = arena.uninitialized(Int32Array, LANES);
  const padded = (array: Float32Array): Float32Array => {
    const copy = arena.zeros(Float32Array, width);
    copy.set(array);
    return copy;
  };
  const coder = arena.struct("Coder", {
    units,
    width,
    stride,
    edgeStarts: arena.copy(layer.indptr),
    children: arena.copy(children),
    weights: arena.copy(weights),
    lengths: arena.copy(lengths),
    costs: arena.copy(costs.map((cost) => cost / Math.max(1, nodes))),
    offsets: padded(offsets),
    scales: padded(scales),
    residuals,
    tile: arena.zeros(Float32Array, width * LANES),
    sweeps: arena.zeros(Int32Array, LANES),
    misfits: tileMisfits,
    steps: arena.uninitialized(Float32Array, units * LANES).fill(1),
    candidates: active,
    gains: arena.uninitialized(Float32Array, units * LANES),
    counts,
  });
  // No flip gains once the residual is under half as long as the shortest unit.
  const settled =
    lengths.reduce((least, length) => (length > 0 ? Math.min(least, length) : least), Infinity) / 4;

  const lanes = Array.from({ length: LANES }, (_, lane) =>
    residuals.subarray(lane * stride, lane * stride + nodes),
  );
  const rowIn = new Int32Array(LANES);
  // All blank rows have the code of the first one.
  let blank: { code: number[]; misfit: number } | undefined;

  // A few samples need many sweeps, so each lane takes the next sample as soon as its own is done.
  return (batch) => {
    const codes = new Array<number[]>(batch.rows);
    const misfits = new Float32Array(batch.rows);
    for (let next = 0, held = 0; next < batch.rows || held !== 0; ) {
      for (let lane = 0; lane < LANES && next < batch.rows; lane++) {
        if ((held >> lane) & 1) continue;
        for (; blank && next < batch.rows && isBlank(batch, next, places); next++) {
          codes[next] = blank.code;
          misfits[next] = blank.misfit;
        }
        if (next === batch.rows) break;
        if (nodes === layer.nodes) copyRow(batch, next, lanes[lane], 0);
        else copyPlaced(batch, next, places, lanes[lane]);
        rowIn[lane] = next++;
        held |= 1 << lane;
      }
      const finished = kernels.sweepLanes(coder, held, settled);
      for (let lane = 0; lane < LANES; lane++) {
        if (((finished >> lane) & 1) === 0) continue;
        const code = alwaysOn.slice();
        for (let i = 0; i < counts[lane]; i++) code.push(active[lane * units + i]);
        codes[rowIn[lane]] = alwaysOn.length === 0 ? code : code.sort((a, b) => a - b);
        misfits[rowIn[lane]] = tileMisfits[lane];
        if (!blank && isBlank(batch, rowIn[lane], places)) blank = { code, misfit: tileMisfits[lane] };
      }
      held &= ~finished;
    }
    return { codes: listsFrom(codes), misfits };
  };
}

/** Per node, its place among those whose scale is not 0, or −1. The others cost no time in sparse rows. */
function placesOf({ scales }: Reading): { places: Int32Array; heard: number } {
  const places = new Int32Array(scales.length);
  let heard = 0;
  for (let node = 0; node < places.length; node++) places[node] = scales[node] > 0 ? heard++ : -1;
  return { places, heard };
}

/** Whether a sparse row has no value in any node that is heard. */
function isBlank(batch: Batch, row: number, places: Int32Array): boolean {
  if (batch.layout === "dense") return false;
  const { indptr, indices } = batch;
  for (let i = indptr[row]; i < indptr[row + 1]; i++) if (places[indices[i]] >= 0) return false;
  return true;
}

type Tables = Record<"weights" | "lengths" | "costs" | "offsets" | "scales", Float32Array>;

function whitenedTables(
  layer: Layer,
  reading: Reading,
  places: Int32Array,
): Tables & { children: Int32Array; alwaysOn: number[] } {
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
  const isHeard = (_: number, node: number): boolean => places[node] >= 0;
  return {
    // An edge to a node that is not heard has no weight here, and may point anywhere.
    children: indices.map((node) => Math.max(0, places[node])),
    weights,
    lengths,
    costs,
    offsets: offsets.filter(isHeard),
    scales: scales.filter(isHeard),
    alwaysOn,
  };
}
