/* Fitting the rows at hand, by units with few children or by dense ones. */

import { Random } from "../../random.js";
import { costOf } from "./cost.js";
import { withoutScraps } from "./fragments.js";
import { EXACT, type Fit, isExact, type Model, meanVariance } from "./model.js";
import type { Bar } from "./node-fitter.js";
import { ALL_EDGES, DENSE_EDGES, PLAIN_FIT, STRONG_EDGES } from "./refit.js";
import { LOOP } from "./settings.js";
import type { Steps } from "./steps.js";

export type Settle = (steps: Steps, start: Model) => Promise<Fit>;

export function needsRandomRows({ set }: Steps, fit: Fit): boolean {
  return set.room > 0 && meanVariance(fit) > LOOP.nearlyExact;
}

function isAsGood(other: Fit, fit: Fit): boolean {
  return meanVariance(other) < (1 + LOOP.progress) * meanVariance(fit) + EXACT;
}

/** First the units and their strong edges, then the weak edges if any are left to find. */
export const settleSparse: Settle = async (steps, start) => {
  let strong = await improve(steps, start, STRONG_EDGES);
  const trial = needsRandomRows(steps, strong) ? undefined : withoutScraps(strong);
  if (trial) {
    const plain = await steps.refit(trial, await steps.encode(trial), PLAIN_FIT);
    const other = await improve(steps, plain, STRONG_EDGES);
    if (isAsGood(other, strong)) strong = other;
  }
  if (isExact(strong) || strong.layer.units === 0) return strong;
  const full = await steps.refit(strong, strong.codes, PLAIN_FIT);
  const gains = meanVariance(full) < (1 - LOOP.slowProgress) * meanVariance(strong);
  return gains ? improve(steps, full, ALL_EDGES) : strong;
};

export const settleDense: Settle = (steps, start) => improve(steps, start, DENSE_EDGES);

function improve(steps: Steps, start: Model, bar: Bar): Promise<Fit> {
  return steps.settings.checkpoint.once(() => repeatSteps(steps, start, bar));
}

/** Repeats the four steps until they gain nothing more. */
async function repeatSteps(steps: Steps, start: Model, bar: Bar): Promise<Fit> {
  const random = new Random(steps.settings.seed, "linear anchors", steps.set.rows.count);
  let model = start;
  let lowest = Number.POSITIVE_INFINITY;
  for (let stalls = 0; ; ) {
    const fit = await steps.refit(model, await steps.encode(model), bar);
    const { count: samples } = steps.set.rows;
    steps.settings.onTurn?.({ step: "round", samples, cost: costOf(fit, samples), units: [fit.layer.units] });
    const variance = meanVariance(fit);
    const progress = lowest < EXACT ? 0 : 1 - variance / lowest;
    lowest = Math.min(lowest, variance);
    if (progress < LOOP.slowProgress && (needsRandomRows(steps, fit) || ++stalls > LOOP.maxStalls))
      return fit;

    const found = isExact(fit) ? [] : await steps.discover(fit, random, bar.dense);
    const tidied = await steps.tidy(fit, found, bar.dense);
    const steady =
      isExact(fit) || fit.layer.units === 0 || Math.abs(variance / meanVariance(model) - 1) < LOOP.progress;
    if (steady && !tidied.changed) return fit;
    model = tidied.model;
  }
}
