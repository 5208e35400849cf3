/* A sample is a witness of an edge if, without noise, the edge's node would have had another value without it. */

import { readBatches } from "../../engine/batches.js";
import type { Engine } from "../../engine/engine.js";
import { Job } from "../../engine/job.js";
import { BATCH_ROWS, toSparse } from "../../matrix/batch.js";
import { rowOf } from "../../matrix/lists.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import type { Layer, Net } from "../net.js";
import { simulate } from "../simulate.js";
import { decisiveEdges } from "./decisive.js";

/** Per edge of a layer, the samples up to and including its first witness, or one of the two marks below. */
export type Witnesses = Float64Array;

/** No learner is asked for this edge. */
export const EXCUSED = 0;
/** The edge counts, and none of the samples shows it. */
export const UNSEEN = Number.POSITIVE_INFINITY;

/** A unit shows only as children that fire together. */
const MIN_CHILDREN = 2;
const BATCHES_PER_READ = 32;

/** The samples that are searched: the first `maxSamples` of this seed. */
interface Stream {
  readonly seed: number;
  readonly maxSamples: number;
  /** With `"positive"`, negative edges are excused. */
  readonly success?: unknown;
}

/** For each layer of `truth`, which edges a learner must find, and when the samples first show them. */
export function findWitnesses(truth: Net, stream: Stream, engine: Engine): Promise<Witnesses[]> {
  return witnessLayers(new Job({ engine }), truth, stream, true);
}

/** The layers of `truth`, with a weight of 0 on every edge that the samples do not show, and on all of a unit that they don't. */
export async function shownLayers(job: Job, truth: Net, stream: Stream): Promise<Layer[]> {
  const witnesses = await witnessLayers(job, truth, stream, false);
  return truth.layers.map((layer, i) => ({
    ...layer,
    weights: layer.weights.map((weight, edge) => (witnesses[i][edge] === EXCUSED ? 0 : weight)),
  }));
}

/** @param keepsUnseen whether the top layer's edges count where more samples could show them */
async function witnessLayers(
  job: Job,
  truth: Net,
  { seed, success, maxSamples }: Stream,
  keepsUnseen: boolean,
): Promise<Witnesses[]> {
  const layers: Witnesses[] = [];
  let knownNodes: Uint8Array | undefined;
  for (const [index, layer] of truth.layers.entries()) {
    const isTop = index === truth.layers.length - 1;
    const witnesses = Float64Array.from(
      decisiveEdges(layer, isTop ? truth.topActive : null),
      (decides, edge) => (decides && knownNodes?.[layer.indices[edge]] !== 0 ? UNSEEN : EXCUSED),
    );
    if (isTop) excuseSteadyUnits(truth, witnesses);
    await scan(job, layer, simulate(truth, { count: maxSamples, seed, layer: index }), witnesses);
    // Which codes a lower layer can receive is a hard question, so there the samples answer it.
    if (!isTop || !keepsUnseen) excuse(witnesses, (edge) => witnesses[edge] === UNSEEN);
    knownNodes = excuseUnknowableUnits(layer, witnesses);
    if (success === "positive") excuse(witnesses, (edge) => layer.weights[edge] < 0);
    layers.push(witnesses);
  }
  return layers;
}

/** Reads codes until no edge is `UNSEEN`. */
async function scan(job: Job, layer: Layer, codes: Samples, witnesses: Witnesses): Promise<void> {
  const { indptr, indices, weights, thresholds } = layer;
  // In a linear or a logistic layer every edge of an active unit has an effect.
  const graded = layer.activation !== "threshold";
  const unseen = Int32Array.from({ length: layer.units }, (_, unit) =>
    witnesses.subarray(indptr[unit], indptr[unit + 1]).reduce((sum, first) => sum + +(first === UNSEEN), 0),
  );
  const sums = new Float64Array(layer.nodes);
  const examine = (code: Int32Array, count: number): void => {
    for (const unit of code)
      for (let e = indptr[unit]; e < indptr[unit + 1]; e++) sums[indices[e]] += weights[e];
    for (const unit of code) {
      for (let e = indptr[unit]; e < indptr[unit + 1] && unseen[unit] > 0; e++) {
        const margin = sums[indices[e]] - (thresholds?.[indices[e]] ?? 0);
        if (witnesses[e] !== UNSEEN || (!graded && margin > 0 === margin - weights[e] > 0)) continue;
        witnesses[e] = count;
        unseen[unit]--;
      }
    }
    for (const unit of code) for (let e = indptr[unit]; e < indptr[unit + 1]; e++) sums[indices[e]] = 0;
  };
  const isOpen = (unit: number): boolean => unseen[unit] > 0;
  const batches = countBatches(codes);
  for (let start = 0; start < batches && unseen.some((edges) => edges > 0); start += BATCHES_PER_READ) {
    const end = Math.min(batches, start + BATCHES_PER_READ);
    let count = start * BATCH_ROWS;
    for (const batch of (await job.run(readBatches, { samples: codes, start, end })).map(toSparse)) {
      for (let row = 0; row < batch.rows; row++) {
        const code = rowOf(batch, row);
        count++;
        if (code.some(isOpen)) examine(code, count);
      }
    }
  }
}

function excuse(witnesses: Witnesses, applies: (edge: number) => boolean): void {
  for (let edge = 0; edge < witnesses.length; edge++) if (applies(edge)) witnesses[edge] = EXCUSED;
}

/** A top unit that is on in every sample, or in none, can't be told from a threshold. */
function excuseSteadyUnits({ layers, topActive }: Net, witnesses: Witnesses): void {
  const { units, indptr, rates } = layers[layers.length - 1];
  for (let unit = 0; unit < units; unit++) {
    const rate = topActive === null ? (rates as Float32Array)[unit] : topActive / units;
    if (rate <= 0 || rate >= 1) witnesses.fill(EXCUSED, indptr[unit], indptr[unit + 1]);
  }
}

/** Gives 1 for each unit that is left. */
function excuseUnknowableUnits(
  { activation, units, indptr, weights }: Layer,
  witnesses: Witnesses,
): Uint8Array {
  const known = new Uint8Array(units);
  for (let unit = 0; unit < units; unit++) {
    let children = 0;
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
      if (witnesses[edge] !== EXCUSED && (weights[edge] > 0 || activation !== "threshold")) children++;
    }
    if (children >= MIN_CHILDREN) known[unit] = 1;
    else witnesses.fill(EXCUSED, indptr[unit], indptr[unit + 1]);
  }
  return known;
}
