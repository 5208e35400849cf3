/* Turns the final description into a layer and its report. */

import type { FittedLayer } from "../../fit/fitted.js";
import { keptCodes } from "../../fit/kept.js";
import { roughly } from "../../fit/traces.js";
import { whole } from "../../format.js";
import { countItems, rowLength } from "../../matrix/lists.js";
import type { Samples } from "../../matrix/samples.js";
import { CANCELLED, DRIVEN, endOf, IDLE, isNegative } from "../../net/encode/cells.js";
import type { Layer } from "../../net/net.js";
import type { LayerReport } from "../../net/report.js";
import { entropy } from "../../stats/entropy.js";
import { layerTotals, totalCost } from "./cost.js";
import { cellsIn, type Description, missesIn, type View } from "./description.js";
import { codeModel } from "./encode.js";
import type { Intake } from "./intake.js";

function layerOf({ job, view, weights: byParent }: Description): Layer {
  const { rates, noise } = codeModel(job, view);
  const { indptr, indices: edges } = view.children;
  const indices = new Int32Array(edges.length);
  const weights = new Float32Array(edges.length);
  for (let i = 0; i < edges.length; i++) {
    indices[i] = endOf(edges[i]);
    weights[i] = isNegative(edges[i]) ? -1 : 1;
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
    rates: rates.slice(),
    noise: noise.slice(),
  };
}

/** The cost of the samples with no units at all. */
function independentCost(view: View): number {
  let cost = 0;
  for (let node = 0; node < view.nodes; node++) {
    const driven = cellsIn(view, node, DRIVEN) - missesIn(view, node, DRIVEN);
    cost += entropy(driven + missesIn(view, node, IDLE) + missesIn(view, node, CANCELLED), view.samples);
  }
  return cost;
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
    notes.push(`The working set was full after ${whole(read)} samples, so the rest were not read.`);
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
  const layer = layerOf(description);
  const { misses, cells } = layerTotals(view);
  let inexact = 0;
  for (let sample = 0; sample < view.samples; sample++) inexact += Number(rowLength(view.misses, sample) > 0);
  const scale = read / view.samples;
  const falseOn = misses[IDLE] + misses[CANCELLED];
  const ones = scale * cells[DRIVEN] - misses[DRIVEN] + falseOn;
  const thinEdges = intake.confirmed ? 0 : thin.reduce((sum, count) => sum + count, 0);
  const baseline = independentCost(view);
  const report: LayerReport = {
    units: view.units,
    edges: layer.indices.length,
    negativeEdges: layer.weights.reduce((count, weight) => count + Number(weight < 0), 0),
    meanActive: countItems(view.codes) / view.samples,
    exactShare: 1 - inexact / read,
    explainedShare: ones === 0 ? 1 : 1 - falseOn / ones,
    noise: {
      falseOn: falseOn / Math.max(1, scale * (cells[IDLE] + cells[CANCELLED])),
      falseOff: misses[DRIVEN] / Math.max(1, scale * cells[DRIVEN]),
    },
    needsMoreSamples: thinEdges > 0,
  };
  return {
    layer,
    report,
    notes: notesOn(report, view.nodes, thinEdges, read, samples.rows),
    codes: keptCodes(view.codes, fair, view.units, samples.name),
    saving: baseline === 0 ? 0 : 1 - (await totalCost(job, view)) / baseline,
  };
}
