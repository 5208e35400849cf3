import type { Engine } from "../../engine/engine.js";
import { Job } from "../../engine/job.js";
import { shareLayer } from "../../net/layers.js";
import type { Layer, Net } from "../../net/net.js";
import { measureAgreement } from "../../net/score/agreement.js";
import { edgeComparer } from "../../net/score/differences.js";
import { type Matching, matchLayers } from "../../net/score/match.js";
import { countWrongThresholds } from "../../net/score/thresholds.js";
import { EXCUSED, type Witnesses } from "../../net/score/witnesses.js";
import type { Success } from "../sweep.js";

/** What a learned net is held against. */
export interface Target {
  readonly truth: Net;
  readonly witnesses: readonly Witnesses[];
  readonly success: Success;
  readonly seed: number;
  readonly engine: Engine;
}

/** Where success asks for the positive edges, the counts are of those alone. */
export interface Errors {
  /** True edges that count and were not learned. */
  readonly missingEdges: number;
  /** Learned edges that are not true. */
  readonly falseEdges: number;
  /** Among the nodes with an edge that counts. Absent if there are none. */
  readonly wrongThresholds?: number;
}

export interface Verdict extends Errors {
  readonly success: boolean;
  /** As `score` gives it. */
  readonly agreement: number;
  /** For a deep net, the errors in each of its layers from the bottom up. */
  readonly layers?: readonly Errors[];
}

export async function judge(
  learned: Net,
  { truth, witnesses, success, seed, engine }: Target,
): Promise<Verdict> {
  const job = new Job({ engine });
  const matchings = await matchLayers(job, truth.layers, learned.layers.map(shareLayer));
  const required = truth.layers.map((layer, i) => keepEdges(layer, (edge) => witnesses[i][edge] !== EXCUSED));
  const claimed = learned.layers.map((layer) =>
    keepEdges(layer, (edge) => success !== "positive" || layer.weights[edge] > 0),
  );
  const missing = required.map((layer, i) => countMissing(layer, matchings[i]));
  const spurious = claimed.map((layer, i) => countFalse(layer, matchings[i]));
  const shifted = success === "positive" ? [] : matchings.map((each, i) => countShifted(required[i], each));
  const errorsIn = (from: number, to?: number): Errors => {
    const [missingEdges, falseEdges, wrongThresholds] = [missing, spurious, shifted].map((counts) =>
      counts.slice(from, to).reduce((sum, count) => sum + count, 0),
    );
    return { missingEdges, falseEdges, ...(wrongThresholds > 0 && { wrongThresholds }) };
  };
  const errors = errorsIn(0);
  const { learnedUnits } = matchings[matchings.length - 1];
  const sameDepth = learned.layers.length === truth.layers.length;
  const agreement = sameDepth ? await measureAgreement(job, truth, learned, learnedUnits, seed) : 0;
  const passed =
    typeof success === "string" ? !Object.values(errors).some(Boolean) : agreement > success.agreement;
  const layers = required.map((_, i) => errorsIn(i, i + 1));
  return { success: passed, ...errors, agreement, ...(layers.length > 1 && { layers }) };
}

/** The layer with a weight of 0 on every other edge. */
export function keepEdges(layer: Layer, keep: (edge: number) => boolean): Layer {
  return { ...layer, weights: layer.weights.map((weight, edge) => (keep(edge) ? weight : 0)) };
}

function countMissing(truth: Layer, matching: Matching | undefined): number {
  const compare = matching && edgeComparer({ ...matching, truth });
  return countWrong(truth, matching?.learnedUnits, (unit, partner) => compare?.(unit, partner).missing ?? 0);
}

function countFalse(learned: Layer, matching: Matching | undefined): number {
  const compare = matching && edgeComparer({ ...matching, learned });
  return countWrong(learned, matching?.trueUnits, (unit, partner) => compare?.(partner, unit).false ?? 0);
}

function countShifted({ nodes, indices, weights }: Layer, matching: Matching): number {
  const counts = new Uint8Array(nodes);
  for (const [edge, node] of indices.entries()) if (weights[edge] !== 0) counts[node] = 1;
  return countWrongThresholds({
    ...matching,
    trueNodes: matching.trueNodes.map((node) => (counts[node] ? node : -1)),
  });
}

/** Sums `wrong` over the units that have a partner. Of the others, every edge is wrong. */
function countWrong(
  { units, indptr, weights }: Layer,
  partners: Int32Array | undefined,
  wrong: (unit: number, partner: number) => number,
): number {
  let count = 0;
  for (let unit = 0; unit < units; unit++) {
    const partner = partners?.[unit] ?? -1;
    if (partner >= 0) count += wrong(unit, partner);
    else for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) count += +(weights[edge] !== 0);
  }
  return count;
}
