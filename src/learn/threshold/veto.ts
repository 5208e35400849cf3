/*
 * With ±1 edges standing in for real weights, a strong parent is mimicked by its siblings, and units grow into
 * composites. So until the weights are fitted, any negative parent cancels all positive ones. The cancelled cells are
 * then those that the weights will decide, and no extra edge can turn them on.
 */

import type { FitSettings } from "../../fit/fitted.js";
import { type Lists, ListsBuilder, rowOf } from "../../matrix/lists.js";
import { edgeTo } from "../../net/encode/cells.js";
import type { Description, View } from "./description.js";
import { type RefitOptions, refit } from "./refit.js";
import { wantsRealWeights } from "./weigh.js";

/** More than the positive parents that a node has on at once. */
const VETO = 32;

async function inhibit(description: Description, options: RefitOptions): Promise<void> {
  const { view, revisions } = description;
  // The first refit still has the prices from before.
  for (let pass = 0; pass < 2; pass++) {
    revisions.touch("cells", view.thresholds.keys());
    await refit(description, options);
  }
  revisions.touch("edges", view.thresholds.keys());
}

/** Gives the negative edges a veto and every node a threshold of 0, if the layer is to have real weights. */
export async function vetoIfReal(description: Description, settings: FitSettings): Promise<void> {
  if (description.inhibition > 1 || settings.plain || settings.earlier) return;
  if (await wantsRealWeights(description, settings.weights)) await inhibit(description, { inhibition: VETO });
}

function edgesByNode({ parents, nodes }: View): Lists {
  const edges = new ListsBuilder();
  for (let node = 0; node < nodes; node++) {
    for (const negative of [false, true])
      for (const unit of rowOf(parents, edgeTo(node, negative))) edges.push(edgeTo(unit, negative));
    edges.endRow();
  }
  return edges.finish();
}

/** Composites can pass for real weights, so a veto is decided again once they are gone. Says whether it was lifted. */
export async function reviewVeto(description: Description, settings: FitSettings): Promise<boolean> {
  if (description.inhibition === 1 || settings.weights) return false;
  const start = { parents: edgesByNode(description.view), thresholds: new Int32Array(description.nodes) };
  await inhibit(description, { inhibition: 1 });
  if (!(await wantsRealWeights(description))) return true;
  await inhibit(description, { inhibition: VETO, start });
  return false;
}
