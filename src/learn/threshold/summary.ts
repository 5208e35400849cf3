/* Turns the final description into a layer and its report. */

import type { FittedLayer } from "../../fit/fitted.js";
import { roughly } from "../../fit/hints.js";
import { keptCodes } from "../../fit/kept.js";
import { whole } from "../../format.js";
import { emptyRows, rowLength } from "../../matrix/lists.js";
import type { Samples } from "../../matrix/samples.js";
import { CANCELLED, DRIVEN, endOf, IDLE, isNegative } from "../../net/encode/cells.js";
import type { Layer } from "../../net/net.js";
import type { LayerReport } from "../../net/report.js";
import { layerTotals, payoffOf } from "./cost.js";
import { type Description, hasRaisedNodes, type View } from "./description.js";
import { codeModel } from "./encode.js";
import type { Reading } from "./intake.js";
import { invertNodes } from "./invert.js";
import { judgeLayer } from "./verdict.js";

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
    ...(hasRaisedNodes(view) && { thresholds: Float32Array.from(view.thresholds) }),
    rates: rates.slice(),
    noise: noise.slice(),
  };
}

/** The layer with rates and noise over all the samples that were read. Those that were left out had no misses, and codes like the fair ones'. */
function overAllSamples(layer: Layer, view: View, { read, fair }: Reading): Layer {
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

type Counts = Omit<LayerReport, "needsMoreSamples">;

/** The chance that a given negative edge cancels a positive one in a sample. */
function witnessRate({ units, edges, negativeEdges, meanActive }: Counts, nodes: number): number {
  return ((meanActive / units) ** 2 * (edges - negativeEdges)) / nodes;
}

/** How more samples would change a layer's edges, if they would. */
function shortageOf(
  report: Counts,
  { nodes, negative }: Description,
  thinEdges: number,
  rows: number,
): string[] {
  const rate = witnessRate(report, nodes);
  // The floor is that of a net, so it means nothing for samples that are mostly something else.
  const floor = report.explainedShare > 0.5 ? Math.log(report.edges) / rate : 0;
  const estimate = floor > rows ? ` About ${roughly(floor)} would show nearly every negative edge.` : "";
  if (thinEdges > 0) {
    const subject = thinEdges === 1 ? "1 edge rests" : `${whole(thinEdges)} edges rest`;
    return [
      `${subject} on very few samples, so more samples would probably change some edges.${report.negativeEdges > 0 ? estimate : ""}`,
    ];
  }
  // An edge's only witness looks just like a lost 1.
  const mayHide = negative && report.meanActive > 1 && rate * rows < 1;
  return mayHide && estimate && report.noise.falseOff
    ? [`The samples are too few to tell lost ones from negative edges.${estimate}`]
    : [];
}

function wildNote(count: number): string[] {
  return count === 0
    ? []
    : [
        `Rows with wild values in many columns were left out of the fit: ${whole(count)} of those that were read.`,
      ];
}

function unreadNote({ units, verdict }: Counts, read: number, rows: number): string[] {
  if (read >= rows || units === 0) return [];
  const cause = verdict === "rough" ? "The fit was getting nowhere" : "The working set was full";
  return [`${cause} after ${whole(read)} samples, so the rest were not read.`];
}

export async function summarize(
  description: Description,
  reading: Reading,
  samples: Samples,
  isDriven = false,
): Promise<FittedLayer> {
  const { read, fair } = reading;
  // Transposing the uses puts each code in order.
  await description.codes.index("columns", description.samples);
  const { job, view, thin } = description;
  const layer = invertNodes(overAllSamples(layerOf(description), view, reading), description.inverted);
  const { misses, cells } = layerTotals(view);
  let inexact = description.wildRows;
  for (let sample = 0; sample < view.samples; sample++) inexact += Number(rowLength(view.misses, sample) > 0);
  const scale = read / view.samples;
  const falseOn = misses[IDLE] + misses[CANCELLED];
  const ones = scale * cells[DRIVEN] - misses[DRIVEN] + falseOn;
  const thinEdges = reading.confirmed ? 0 : thin.reduce((sum, count) => sum + count, 0);
  const payoff = await payoffOf(job, view);
  const explainedShare = ones === 0 ? 1 : 1 - falseOn / ones;
  const exactShare = 1 - inexact / read;
  const { verdict, doubtful, notes, evidence } = await judgeLayer(job, view, {
    ...payoff,
    fair,
    explainedShare,
    exactShare,
    isDriven,
  });
  const report: Counts = {
    verdict,
    doubtful,
    units: view.units,
    edges: layer.indices.length,
    negativeEdges: layer.weights.reduce((count, weight) => count + Number(weight < 0), 0),
    meanActive: view.codes.indptr[fair] / fair,
    exactShare,
    explainedShare,
    noise: {
      falseOn: falseOn / Math.max(1, scale * (cells[IDLE] + cells[CANCELLED])),
      falseOff: misses[DRIVEN] / Math.max(1, scale * cells[DRIVEN]),
    },
  };
  const shortage = evidence.onlyRepeats ? [] : shortageOf(report, description, thinEdges, samples.rows);
  const undecided =
    verdict !== "recovered" &&
    evidence.dependence + evidence.unseen > 0 &&
    read === samples.rows &&
    !evidence.onlyRepeats;
  return {
    layer,
    report: { ...report, needsMoreSamples: shortage.length > 0 || undecided },
    notes: [
      ...notes,
      ...wildNote(description.wildRows),
      ...shortage,
      ...unreadNote(report, read, samples.rows),
    ],
    codes: keptCodes(view.codes, fair, view.units, samples.name),
    saving: payoff.saving,
    cost: (payoff.cost - payoff.codeCost) / read,
    namesRows: evidence.single > 0.5,
  };
}

/** A layer of no units above other layers. It is never kept, so it needs no verdict. */
export function noLayer(nodes: number): FittedLayer {
  const edges = { ...emptyRows(0), weights: new Float32Array(0) };
  const counts = { units: 0, edges: 0, negativeEdges: 0, meanActive: 0, exactShare: 0, explainedShare: 0 };
  return {
    layer: { activation: "threshold", units: 0, nodes, ...edges },
    report: { ...counts, noise: {}, needsMoreSamples: false },
    notes: [],
    saving: 0,
  };
}
