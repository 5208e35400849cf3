/* Fitting the rows at hand, by units with few children or by dense ones. */

import { Random } from "../../random.js";
import { costOf } from "./cost.js";
import { withoutScraps } from "./fragments.js";
import { EXACT, type Fit, isExact, type Model, meanVariance } from "./model.js";
import type { Bar } from "./node-fitter.js";
import { ALL_EDGES, DENSE_EDGES, PLAIN_FIT, STRONG_EDGES } from "./refit.js";
import type { Steps } from "./steps.js";

/** Under this share of the variance, what is left lies in a few rows, and more random rows would add little. */
const NEARLY_EXACT = 1e-3;
/** Residual variances that differ by less than this share are the same. */
const PROGRESS = 0.01;
/** A round stalls when it lowers that variance by less than this share. More rows then help more than another round. */
const SLOW_PROGRESS = 0.2;
/** Tidying can cycle, so the last rows get only this many stalled rounds. */
const MAX_STALLS = 2;

export type Settle = (steps: Steps, start: Model) => Promise<Fit>;

export function needsRandomRows({ set }: Steps, fit: Fit): boolean {
  return set.room > 0 && meanVariance(fit) > NEARLY_EXACT;
}

function isAsGood(other: Fit, fit: Fit): boolean {
  return meanVariance(other) < (1 + PROGRESS) * meanVariance(fit) + EXACT;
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
  const gains = meanVariance(full) < (1 - SLOW_PROGRESS) * meanVariance(strong);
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
    if (progress < SLOW_PROGRESS && (needsRandomRows(steps, fit) || ++stalls > MAX_STALLS)) return fit;

    const found = isExact(fit) ? [] : await steps.discover(fit, random, bar.dense);
    const tidied = await steps.tidy(fit, found, bar.dense);
    const steady =
      isExact(fit) || fit.layer.units === 0 || Math.abs(variance / meanVariance(model) - 1) < PROGRESS;
    if (steady && !tidied.changed) return fit;
    model = tidied.model;
  }
}
