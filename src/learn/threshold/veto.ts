/*
 * With ±1 edges standing in for real weights, a strong parent is mimicked by its siblings, and units grow into
 * composites. So until the weights are fitted, any negative parent cancels all positive ones. The cancelled cells are
 * then those that the weights will decide, and no extra edge can turn them on.
 */

import type { FitSettings } from "../../fit/fitted.js";
import type { Description } from "./description.js";
import { refit } from "./refit.js";
import { wantsRealWeights } from "./weigh.js";

/** More than the positive parents that a node has on at once. */
const VETO = 32;

async function inhibit(description: Description, inhibition: number): Promise<void> {
  const { view, revisions } = description;
  // The first refit still has the prices from before.
  for (let pass = 0; pass < 2; pass++) {
    revisions.touch("cells", view.thresholds.keys());
    await refit(description, { inhibition });
  }
  revisions.touch("edges", view.thresholds.keys());
}

/** Gives the negative edges a veto and every node a threshold of 0, if the layer is to have real weights. */
export async function vetoIfReal(description: Description, settings: FitSettings): Promise<void> {
  if (description.inhibition > 1 || settings.plain || settings.earlier) return;
  if (await wantsRealWeights(description, settings.weights)) await inhibit(description, VETO);
}

/** Composites can pass for real weights, so a veto is decided again once they are gone. Says whether it was lifted. */
export async function reviewVeto(description: Description, settings: FitSettings): Promise<boolean> {
  if (description.inhibition === 1 || settings.weights) return false;
  await inhibit(description, 1);
  await vetoIfReal(description, settings);
  return description.inhibition === 1;
}
