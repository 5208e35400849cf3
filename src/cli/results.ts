import type { Samples } from "../matrix/samples.js";
import type { Net } from "../net/net.js";
import type { LayerReport, NetReport } from "../net/report.js";
import type { Score } from "../net/score/score.js";
import { heldOutSentence, verdictSentence } from "../report/sentences.js";
import { counted, percent, rough, table, whole } from "./format.js";
import type { Result } from "./session.js";

/** What a command says of the samples or codes that it wrote. */
export function writtenRows({ rows, columns, kind }: Samples, path: string): Result {
  return {
    json: { rows, columns, kind },
    lines: [`Wrote ${counted(rows, "row")} of ${counted(columns, `${kind} value`)} to ${path}.`],
  };
}

interface NetShape {
  readonly topActive: number | null;
  readonly topCorrelation?: number;
  readonly layers: readonly { activation: string; units: number; nodes: number; edges: number }[];
}

export function shapeOf({ layers, topActive, topCorrelation }: Net): NetShape {
  return {
    topActive,
    topCorrelation,
    layers: layers.map(({ activation, units, nodes, indices }) => ({
      activation,
      units,
      nodes,
      edges: indices.length,
    })),
  };
}

export function shapeLines(net: Net): string[] {
  const rows = shapeOf(net).layers.map(({ activation, units, nodes, edges }) => [
    whole(units),
    whole(nodes),
    whole(edges),
    activation,
  ]);
  const firing = net.topActive === null ? [] : [`Each sample has ${counted(net.topActive, "top unit")} on.`];
  if (net.topCorrelation) firing.push(`A top unit brings on the next with chance ${net.topCorrelation}.`);
  return [...layerTable(["units", "nodes below", "edges", "activation"], rows), ...firing];
}

export function verdictLines({ verdict }: NetReport): string[] {
  return verdict ? [verdictSentence(verdict)] : [];
}

export function reportLines({ layers, notes, heldOut, verdict }: NetReport): string[] {
  const headings = [
    "verdict",
    "units",
    "edges",
    "mean on",
    "exact rows",
    "explained",
    "noise",
    "more samples",
  ];
  // A net that is judged by its likelihood is not meant to reproduce its samples.
  const needless = [...(heldOut ? ["exact rows", "noise"] : []), ...(verdict ? [] : ["verdict"])];
  const applies = (_: string, column: number): boolean => !needless.includes(headings[column]);
  const rows = layers.map((layer) => [
    layer.verdict ?? "",
    whole(layer.units),
    whole(layer.edges),
    rough(layer.meanActive),
    percent(layer.exactShare),
    percent(layer.explainedShare),
    noiseOf(layer),
    layer.needsMoreSamples ? "would help" : "not needed",
  ]);
  return [
    ...layerTable(
      headings.filter(applies),
      rows.map((row) => row.filter(applies)),
    ),
    ...(heldOut ? [heldOutSentence(heldOut)] : []),
    ...notes,
  ];
}

function noiseOf({ noise: { falseOn, falseOff, deviation } }: LayerReport): string {
  const kinds = [
    falseOn && `${percent(falseOn)} false on`,
    falseOff && `${percent(falseOff)} false off`,
    deviation && `deviation ${rough(deviation)}`,
  ];
  return kinds.filter(Boolean).join(", ") || "none";
}

export function scoreLines({ layers, agreement, trueDepth, learnedDepth }: Score): string[] {
  const rows = layers.map((layer) => [
    ...[layer.trueUnits, layer.missingUnits, layer.spuriousUnits].map(whole),
    ...[layer.exact, layer.exactPositive].map(percent),
    ...[layer.missingEdges, layer.falseEdges].map(whole),
  ]);
  return [
    ...layerTable(
      ["true units", "missing", "spurious", "exact", "exact positive", "missing edges", "false edges"],
      rows,
    ),
    ...layers
      .flatMap(({ wrongThresholds: wrong }, i) =>
        wrong > 0 ? [`Layer ${i} has the wrong threshold at ${counted(wrong, "node")}.`] : [],
      )
      .reverse(),
    trueDepth === learnedDepth
      ? `Both nets give the same output on ${percent(agreement)} of fresh inputs.`
      : `The true net has ${counted(trueDepth, "layer")}, and the learned one ${learnedDepth}.`,
  ];
}

/** A table with the top layer first, from rows that start at layer 0. */
function layerTable(headings: readonly string[], rows: readonly string[][]): string[] {
  return table([["layer", ...headings], ...rows.map((row, index) => [String(index), ...row]).reverse()]);
}
