/*
 * Thresholds above 0. A node that needs two active parents gains nothing from any one edge, so it can't be reached an
 * edge at a time. It starts instead from a regression.
 */

import { type Context, defineTask } from "../../engine/task.js";
import { evenPicks, ListsBuilder, rowOf } from "../../matrix/lists.js";
import { CANCELLED, IDLE, isNegative, missAt } from "../../net/encode/cells.js";
import { entropy } from "../../stats/entropy.js";
import { type Prices, pricesOf } from "./cost.js";
import { Description, hasRaisedNodes, type View } from "./description.js";
import { addFinds, searchEverywhere } from "./discover.js";
import { nodeFitOf } from "./loyal.js";
import type { Allowed, NodeFit } from "./node.js";
import { regress } from "./regress.js";
import { REFIT } from "./settings.js";
import { hintsAtRealWeights } from "./weigh.js";

/** Starts a loaded node with many misses afresh, under the thresholds around the likeliest, and keeps the cheapest. */
export function fitThreshold(fit: NodeFit, allowed: Allowed): void {
  if (fit.column.misses <= REFIT.wrongShare * fit.column.ones) return;
  const { edges, threshold, recurring } = regress(fit);
  const start = allowed.negative ? edges : edges.filter((edge) => !isNegative(edge));
  for (let own = Math.max(0, threshold - 1); own <= threshold + 1; own++) fit.retryFrom(start, allowed, own);
  fit.retryFrom(recurring, allowed, 1);
}

/** Per node, the share that a threshold gives of all that its parents save. Noise has no part in either. */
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
      const { threshold, ones } = fit.column;
      const inAll = Math.max(before, entropy(ones, view.samples)) - fit.cost;
      return threshold > 0 ? (before - fit.cost) / (inAll + REFIT.raising.edges * prices.edge) : 0;
    });
  },
);

/** Whether the layer has thresholds, or a few of its nodes show that it should. */
export async function thresholdsPay({ job, view }: Description): Promise<boolean> {
  if (hasRaisedNodes(view) && !hintsAtRealWeights(view)) return true;
  if (view.units === 0) return false;
  const nodes = evenPicks(Int32Array.from(view.thresholds.keys()), REFIT.raising.nodes);
  const shared = { key: job.key(), view, prices: pricesOf(view) };
  const inputs = job
    .split(nodes.length)
    .map(({ start, end }) => ({ ...shared, nodes: nodes.slice(start, end) }));
  const shares = (await job.map(probeThresholdsTask, inputs, "refit")).flat();
  return shares.reduce((sum, share) => sum + share) > REFIT.raising.share * nodes.length;
}

/**
 * Adds the units that hide behind thresholds, and returns their expected uses. A unit shows on a raised node only
 * where another parent is on too, so the 1 that it leaves is a cancelled one, which plain discovery passes over.
 */
export async function discoverBehindThresholds(description: Description): Promise<number[]> {
  const { job, view } = description;
  const ones = new ListsBuilder();
  for (let node = 0; node < view.nodes; node++)
    ones.addRow(
      Int32Array.from([IDLE, CANCELLED].flatMap((own) => [...rowOf(view.missed, missAt(node, own))])).sort(),
    );
  const bare = await Description.ofOnes(job, ones.finish(), view.samples, false);
  return addFinds(description, await searchEverywhere(bare));
}
