import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { rowLength } from "../../matrix/lists.js";
import { sharedArray } from "../../matrix/typed.js";
import type { Edges } from "../edges.js";
import type { Layer } from "../net.js";
import { edgeComparer, type LayerPair } from "./differences.js";
import { indexOutlines, visitOutline } from "./outline.js";

/** A pair of layers with their units matched one to one. -1 stands for no partner. */
export interface Matching extends LayerPair {
  /** Per true unit, its learned unit. */
  readonly learnedUnits: Int32Array;
  /** Per learned unit, its true unit. */
  readonly trueUnits: Int32Array;
}

/** Two true units fused into one have a cosine of 0.71 with it, and must not count as found. */
const MIN_COSINE = 0.75;
/** Cosines are rounded to this many steps, so that rounding errors neither break a tie nor miss the minimum. */
const COSINE_STEPS = 2 ** 16;

/** Candidates are flat records of these fields, since a million objects would be slow to send. */
const [TRUE_UNIT, LEARNED_UNIT, COSINE, WRONG_EDGES, FIELDS] = [0, 1, 2, 3, 4];

/**
 * Matches the units of each height that both nets have, from the bottom up: a layer's matching names the nodes
 * of the one above. The layers must be in shared memory, and the lowest two must have the same nodes. The time
 * follows the pairs of a true and a learned edge that meet at a node.
 *
 * @param shown the true layers without the edges that no sample shows. A unit is then known by either outline.
 */
export async function matchLayers(
  job: Job,
  truth: readonly Layer[],
  learned: readonly Layer[],
  shown?: readonly Layer[],
): Promise<Matching[]> {
  const matchings: Matching[] = [];
  let trueNodes: Int32Array = sharedArray(Int32Array, truth[0].nodes);
  for (let node = 0; node < trueNodes.length; node++) trueNodes[node] = node;
  for (let height = 0; height < Math.min(truth.length, learned.length); height++) {
    const pair = { truth: truth[height], learned: learned[height], trueNodes };
    const index = await job.run(indexUnits, pair);
    const pairs = shown ? [pair, { ...pair, truth: shown[height] }] : [pair];
    const inputs = pairs.flatMap((own) =>
      job.split(pair.truth.units).map((range) => ({ pair: own, index, ...range })),
    );
    const candidates = await job.map(findCandidates, inputs, "match");
    const partners = await job.run(pairOff, { pair, candidates });
    matchings.push({ ...pair, ...partners });
    trueNodes = partners.trueUnits;
  }
  return matchings;
}

export const indexUnits = defineTask("indexUnits", indexOutlines);

/** For each true unit in the range, the learned units whose outlines are close to its own. */
export const findCandidates = defineTask(
  "findCandidates",
  ({ pair, index, start, end }: { pair: LayerPair; index: Edges } & Range): Int32Array => {
    const compare = edgeComparer(pair);
    const cosines = new Float32Array(pair.learned.units);
    const met = new Int32Array(index.indices.length);
    const candidates: number[] = [];
    let length = 0;
    const meet = (node: number, value: number): void => {
      for (let i = index.indptr[node], last = index.indptr[node + 1]; i < last; i++) {
        met[length++] = index.indices[i];
        cosines[index.indices[i]] += value * index.weights[i];
      }
    };
    for (let unit = start; unit < end; unit++, length = 0) {
      visitOutline(pair.truth, unit, pair.truth.activation, undefined, meet);
      for (let i = 0; i < length; i++) {
        const cosine = Math.round(cosines[met[i]] * COSINE_STEPS);
        cosines[met[i]] = 0;
        if (cosine < MIN_COSINE * COSINE_STEPS) continue;
        const wrong = compare(unit, met[i]);
        candidates.push(unit, met[i], cosine, wrong.missing + wrong.false);
      }
    }
    return Int32Array.from(candidates);
  },
);

/** Takes the candidates greedily: the closest outlines first, and among equals the fewest wrong edges. */
export const pairOff = defineTask(
  "pairOff",
  ({ pair, candidates }: { pair: LayerPair; candidates: Int32Array[] }) => {
    const records = new Int32Array(candidates.reduce((length, part) => length + part.length, 0));
    let filled = 0;
    for (const part of candidates) {
      records.set(part, filled);
      filled += part.length;
    }
    const order = Array.from({ length: records.length / FIELDS }, (_, i) => i * FIELDS).sort(
      (a, b) =>
        records[b + COSINE] - records[a + COSINE] || records[a + WRONG_EDGES] - records[b + WRONG_EDGES],
    );
    const learnedUnits = sharedArray(Int32Array, pair.truth.units).fill(-1);
    const trueUnits = sharedArray(Int32Array, pair.learned.units).fill(-1);
    const join = (trueUnit: number, learnedUnit: number): void => {
      if (learnedUnits[trueUnit] >= 0 || trueUnits[learnedUnit] >= 0) return;
      learnedUnits[trueUnit] = learnedUnit;
      trueUnits[learnedUnit] = trueUnit;
    };
    for (const record of order) join(records[record + TRUE_UNIT], records[record + LEARNED_UNIT]);
    // Units without edges have no outline, and are all alike.
    const spare = edgelessUnits(pair.learned);
    for (const [i, unit] of edgelessUnits(pair.truth).slice(0, spare.length).entries()) join(unit, spare[i]);
    return { learnedUnits, trueUnits };
  },
);

function edgelessUnits(layer: Layer): number[] {
  const units: number[] = [];
  for (let unit = 0; unit < layer.units; unit++) if (rowLength(layer, unit) === 0) units.push(unit);
  return units;
}
