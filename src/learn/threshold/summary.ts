/* Turns the final description into a layer and its report. */

import type { FittedLayer } from "../../fit/fitted.js";
import { keptCodes } from "../../fit/kept.js";
import { leftoversOf, NO_LEFTOVERS } from "../../fit/leftovers.js";
import { roughly } from "../../fit/traces.js";
import { whole } from "../../format.js";
import { rowLength } from "../../matrix/lists.js";
import type { Samples } from "../../matrix/samples.js";
import { CANCELLED, DRIVEN, endOf, IDLE, isNegative } from "../../net/encode/cells.js";
import type { Layer } from "../../net/net.js";
import type { LayerReport } from "../../net/report.js";
import { layerTotals, payoffOf } from "./cost.js";
import { type Description, hasRaisedNodes, type View } from "./description.js";
import { codeModel } from "./encode.js";
import type { Intake } from "./intake.js";
import { judgeLayer } from "./verdict.js";

/** Under this many misses for each 1, too little is left to change a verdict. */
const NEGLIGIBLE_MISSES = 0.005;

export function layerOf({ job, view, weights: byParent }: Description): Layer {
  const { rates, noise } = codeModel(job, view);
  const { indptr, indices: edges } = view.children;
  const indices = new Int32Array(edges.length);
  const weights = new Float32Array(edges.length);
  for (let i = 0; i < edges.length; i++) {
    indices[i] = endOf(edges[i]);
    weights[i] = isNegative(edges[i]) ? -view.inhibition : 1;
  }
  // Walking the nodes in order meets each unit's edges in order.
  const next = indptr.slice();
  let entry = 0;
  for (const piece of byParent)
    for (const weight of piece) weights[next[view.parents.indices[entry++]]++] = weight;
  const { units, nodes } = view;
  return {
    activation: "threshold",
    units,
    nodes,
    indptr: indptr.slice(),
    indices,
    weights,
    ...(hasRaisedNodes(view) && { thresholds: Float32Array.from(view.thresholds) }),
    rates: rates.slice(),
    noise: noise.slice(),
  };
}

/** The layer with rates and noise over all the samples that were read. Those that were left out had no misses, and codes like the fair ones'. */
function overAllSamples(layer: Layer, view: View, { read, fair }: Intake): Layer {
  const { samples, codes, uses } = view;
  const counts = Float64Array.from({ length: view.units }, (_, unit) => rowLength(uses, unit));
  for (let i = 0; read > samples && i < codes.indptr[fair]; i++)
    counts[codes.indices[i]] += (read - samples) / fair;
  return {
    ...layer,
    // Under a rate of 1, a sample without the unit would be impossible.
    rates: Float32Array.from(counts, (count) => Math.min(count / read, read / (read + 1))),
    noise: layer.noise?.map((rate) => (rate * samples) / read),
  };
}

/** About how many samples it takes for every negative edge to cancel a positive one at least once. */
function witnessFloor({
  units,
  nodes,
  edges,
  negativeEdges,
  meanActive,
}: LayerReport & { nodes: number }): number {
  const positiveParents = (edges - negativeEdges) / nodes;
  return Math.log(edges) / ((meanActive / units) ** 2 * positiveParents);
}

function wildNote(count: number): string[] {
  return count === 0
    ? []
    : [
        `Rows with wild values in many columns were left out of the fit: ${whole(count)} of those that were read.`,
      ];
}

function notesOn(
  report: LayerReport,
  nodes: number,
  thinEdges: number,
  read: number,
  rows: number,
): string[] {
  const notes: string[] = [];
  if (thinEdges > 0) {
    // The floor is that of a net, so it means nothing for samples that are mostly something else.
    const floor =
      report.negativeEdges > 0 && report.explainedShare > 0.5 ? witnessFloor({ ...report, nodes }) : 0;
    const estimate = floor > rows ? ` About ${roughly(floor)} would show nearly every negative edge.` : "";
    const subject = thinEdges === 1 ? "1 edge rests" : `${whole(thinEdges)} edges rest`;
    notes.push(
      `${subject} on very few samples, so more samples would probably change some edges.${estimate}`,
    );
  }
  if (read < rows && report.units > 0) {
    notes.push(
      `${report.verdict === "rough" ? "The fit was getting nowhere" : "The working set was full"} after ${whole(read)} samples, so the rest were not read.`,
    );
  }
  return notes;
}

export async function summarize(
  description: Description,
  intake: Intake,
  samples: Samples,
): Promise<FittedLayer> {
  const { read, fair } = intake;
  // Transposing the uses puts each code in order.
  await description.codes.index("columns", description.samples);
  const { job, view, thin } = description;
  const layer = overAllSamples(layerOf(description), view, intake);
  const { misses, cells } = layerTotals(view);
  let inexact = description.wildRows;
  for (let sample = 0; sample < view.samples; sample++) inexact += Number(rowLength(view.misses, sample) > 0);
  const scale = read / view.samples;
  const falseOn = misses[IDLE] + misses[CANCELLED];
  const ones = scale * cells[DRIVEN] - misses[DRIVEN] + falseOn;
  const thinEdges = intake.confirmed ? 0 : thin.reduce((sum, count) => sum + count, 0);
  const clean = view.units > 0 && falseOn + misses[DRIVEN] < NEGLIGIBLE_MISSES * ones;
  const leftovers = clean ? NO_LEFTOVERS : await leftoversOf(job, layer, samples);
  const payoff = await payoffOf(job, view);
  const { verdict, notes } = await judgeLayer(job, view, leftovers, payoff);
  const report: LayerReport = {
    verdict,
    units: view.units,
    edges: layer.indices.length,
    negativeEdges: layer.weights.reduce((count, weight) => count + Number(weight < 0), 0),
    meanActive: view.codes.indptr[fair] / fair,
    exactShare: 1 - inexact / read,
    explainedShare: ones === 0 ? 1 : 1 - falseOn / ones,
    noise: {
      falseOn: falseOn / Math.max(1, scale * (cells[IDLE] + cells[CANCELLED])),
      falseOff: misses[DRIVEN] / Math.max(1, scale * cells[DRIVEN]),
    },
    needsMoreSamples:
      thinEdges > 0 || (verdict !== "recovered" && leftovers.dependence > 0 && read === samples.rows),
  };
  return {
    layer,
    report,
    notes: [
      ...notes,
      ...wildNote(description.wildRows),
      ...notesOn(report, view.nodes, thinEdges, read, samples.rows),
    ],
    codes: keptCodes(view.codes, fair, view.units, samples.name),
    saving: payoff.saving,
  };
}
