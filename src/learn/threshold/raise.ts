/*
 * Thresholds above 0. A node that needs two active parents gains nothing from any one edge, so it can't be reached an
 * edge at a time. It starts instead from all the units that it correlates with.
 */

import { type Context, defineTask } from "../../engine/task.js";
import { evenPicks, ListsBuilder, rowLength } from "../../matrix/lists.js";
import { classOf, DRIVEN, edgeTo, IDLE, missAt, nodeOf } from "../../net/encode/cells.js";
import { type Prices, pricesOf } from "./cost.js";
import { type Description, hasRaisedNodes, type View } from "./description.js";
import { addFinds } from "./discover.js";
import { nodeFitOf } from "./loyal.js";
import type { Allowed, NodeFit } from "./node.js";
import { Surprises } from "./surprises.js";

/** The nodes on which thresholds are tried before all get them, and the share of their cost that this must save. */
const PROBE = { nodes: 32, saving: 0.05 };
/** A wrong threshold leaves more misses than this for each 1 of the node. Noise and flawed codes leave fewer. */
const WRONG_SHARE = 0.2;

/** Edges from the units that the node is on with more often, or less, than one unit in all would be by chance. */
function correlatedEdges({ column, retired }: NodeFit, { negative }: Allowed): number[] {
  const { codes, uses, units, samples } = column.view;
  const hits = new Int32Array(units);
  column.forEachTouched((sample) => {
    if (!column.isOn(sample)) return;
    for (let i = codes.indptr[sample], end = codes.indptr[sample + 1]; i < end; i++) hits[codes.indices[i]]++;
  });
  const edges: number[] = [];
  for (let unit = 0; unit < units; unit++) {
    const expected = (rowLength(uses, unit) * column.ones) / samples;
    const surprise = (hits[unit] && hits[unit] * Math.log(hits[unit] / expected)) - hits[unit] + expected;
    const lowers = hits[unit] < expected;
    if (surprise > Math.log(units) && !retired[unit] && (negative || !lowers))
      edges.push(edgeTo(unit, lowers));
  }
  return edges;
}

/** Moves a loaded node to the threshold next to its own, and on from there, while that is cheaper. */
export function fitThreshold(fit: NodeFit, allowed: Allowed): void {
  const { column } = fit;
  if (column.misses <= WRONG_SHARE * column.ones) return;
  const edges = correlatedEdges(fit, allowed);
  const own = column.threshold;
  if (own > 0 && fit.retryFrom(edges, allowed, own - 1)) return;
  fit.retryFrom(edges, allowed, own);
  let raised = fit.retryFrom(edges, allowed, own + 1);
  if (own === 0) raised = fit.retryFrom(edges, allowed, 2) || raised;
  while (raised) raised = fit.retryFrom(edges, allowed, column.threshold + 1);
}

export const probeThresholdsTask = defineTask(
  "threshold.probeThresholds",
  (
    { key, view, prices, nodes }: { key: string; view: View; prices: Prices; nodes: Int32Array },
    context: Context,
  ) => {
    const fit = context.keep(key, () => nodeFitOf(context, view, prices));
    const allowed = { negative: view.negative };
    return Array.from(nodes, (node) => {
      fit.load(node);
      const before = fit.cost;
      fitThreshold(fit, allowed);
      return { before, saved: fit.column.threshold > 0 ? before - fit.cost : 0 };
    });
  },
);

/** Whether the layer has thresholds, or a few of its nodes show that it should. */
export async function thresholdsPay({ job, view }: Description): Promise<boolean> {
  if (hasRaisedNodes(view)) return true;
  if (view.units === 0) return false;
  const nodes = evenPicks(Int32Array.from(view.thresholds.keys()), PROBE.nodes);
  const shared = { key: job.key(), view, prices: pricesOf(view) };
  const inputs = job
    .split(nodes.length)
    .map(({ start, end }) => ({ ...shared, nodes: nodes.slice(start, end) }));
  const costs = (await job.map(probeThresholdsTask, inputs, "refit")).flat();
  return costs.reduce((sum, { before, saved }) => sum + saved - PROBE.saving * before, 0) > 0;
}

/**
 * Adds the units that hide behind thresholds, and returns their expected uses. A unit shows on a raised node only
 * where another parent is on too, so the 1 that it leaves is a cancelled one, which plain discovery passes over.
 */
export async function discoverBehindThresholds(description: Description): Promise<number[]> {
  const { job, view } = description;
  const { misses, samples, nodes } = view;
  const ones = new ListsBuilder();
  for (let sample = 0; sample < samples; sample++) {
    for (let i = misses.indptr[sample]; i < misses.indptr[sample + 1]; i++) {
      if (classOf(misses.indices[i]) !== DRIVEN) ones.push(missAt(nodeOf(misses.indices[i]), IDLE));
    }
    ones.endRow();
  }
  const surprises = await Surprises.over(job, samples, nodes);
  return addFinds(description, await surprises.search([ones.finish()]));
}
