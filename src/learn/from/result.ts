/* The learned net in the earlier one's terms: its order of columns, its names, and a report of what is different. */

import type { Layer, Net } from "../../net/net.js";
import type { LayerReport, NetReport } from "../../net/report.js";
import { changedThresholds, changedUnits } from "./changes.js";
import { type Alignment, moveBack } from "./columns.js";

type Learned = Net & { report: NetReport };

/** The size of the largest table that the net has been learned from, where it has a report. */
export function samplesBehind({ report }: Net): number | undefined {
  return report && Math.max(report.samples, report.earlierSamples ?? 0);
}

function withNames(layer: Layer, earlier: Layer | undefined): Layer {
  const names = earlier?.names;
  return names
    ? { ...layer, names: Array.from({ length: layer.units }, (_, unit) => names[unit] ?? null) }
    : layer;
}

function withChanges(report: LayerReport, layer: Layer, earlier: Layer | undefined): LayerReport {
  const first = earlier?.units ?? 0;
  return {
    ...report,
    units: layer.units,
    edges: layer.weights.length,
    negativeEdges: layer.weights.reduce((count, weight) => count + Number(weight < 0), 0),
    added: Array.from({ length: layer.units - first }, (_, i) => first + i),
    changed: earlier ? changedUnits(earlier, layer) : [],
    changedThresholds: earlier ? changedThresholds(earlier, layer) : [],
    unused: report.unused ?? [],
  };
}

function withNodesMoved(report: LayerReport, nodeOf: Int32Array): LayerReport {
  const { census } = report;
  if (census === undefined) return report;
  return {
    ...report,
    census: { ...census, worst: census.worst.map(({ node, count }) => ({ node: nodeOf[node], count })) },
  };
}

export function inEarlierTerms(learned: Learned, from: Net, alignment: Alignment): Learned {
  const { nodeOf, labels, added, absent } = alignment;
  const layers = learned.layers
    .with(0, moveBack(learned.layers[0], from.layers[0], alignment))
    .map((layer, i) => withNames(layer, from.layers[i]));
  const reports = learned.report.layers
    .with(0, withNodesMoved(learned.report.layers[0], nodeOf))
    .map((report, i) => withChanges(report, layers[i], from.layers[i]));
  const earlierSamples = samplesBehind(from);
  return {
    ...learned,
    layers,
    ...(labels && { labels }),
    report: {
      ...learned.report,
      layers: reports,
      addedColumns: added,
      absentColumns: absent,
      ...(earlierSamples !== undefined && { earlierSamples }),
    },
  };
}
