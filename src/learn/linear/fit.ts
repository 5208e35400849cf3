/* The learner for a linear layer. docs/linear-layers.md describes the method. */

import type { FitLayer, FittedLayer } from "../../fit/fitted.js";
import { isWorse } from "../../fit/verdict.js";
import { takeCensus } from "./census.js";
import { costOf } from "./cost.js";
import { describe, describeScatter } from "./describe.js";
import { type Doubts, isRough, isSound, roughness } from "./examine.js";
import type { Finished } from "./finish.js";
import { FLATTENED } from "./flatten.js";
import { allowsDenseUnits, focusOn } from "./focus.js";
import { emptyModel, type Fit, isExact, type Model } from "./model.js";
import type { Bar } from "./node-fitter.js";
import { ALL_EDGES, DENSE_EDGES, STRONG_EDGES } from "./refit.js";
import { LOOP } from "./settings.js";
import { needsRandomRows, type Settle, settleDense, settleSparse } from "./settle.js";
import { Steps } from "./steps.js";
import { withoutUnpaid } from "./tidy.js";
import { type Screen, WorkingSet } from "./working-set.js";

/** A fit, and how it came about. */
interface Attempt {
  readonly fit: Fit;
  readonly doubts: Doubts;
  readonly settle: Settle;
  readonly stuck: boolean;
}

interface Outcome {
  readonly fitted: FittedLayer;
  readonly sound: boolean;
}

/** Learns y = Wh plus Gaussian noise, for sparse 0/1 codes h. */
export const fitLinearLayer: FitLayer = async (samples, settings) => {
  const { job, seed, stopwatch } = settings;
  const focus = await stopwatch.time("read", () => focusOn(job, samples));
  if (focus?.columns.length === 0) return describeScatter(samples, focus.variances);
  const open = async (screen: Screen): Promise<Steps> =>
    new Steps(
      await stopwatch.time("read", () => WorkingSet.open(job, samples, { focus, seed, screen })),
      settings,
    );
  const steps = await open("wild");
  const { fitted, sound } = await learnFrom(steps);
  if (fitted.report.verdict === "recovered") return fitted;
  const { wildRows, loudRows, copiedRows } = steps.set;
  const drowned = loudRows > 0 && (!sound || fitted.layer.units === 0);
  // Without noise, rows repeat because their codes do, and that does the fit no harm.
  if (drowned || (copiedRows > 0 && fitted.report.exactShare < LOOP.mostlyExact)) {
    const other = (await learnFrom(await open("odd"))).fitted;
    // Loud rows may be those of a rare, strong unit, so the verdict must gain by leaving them out.
    const [before, after] = [fitted, other].map(({ report }) => report.verdict ?? "none");
    if (other.layer.units > 0 && (loudRows > 0 ? isWorse(before, after) : !isWorse(after, before)))
      return other;
  }
  // Where the other rows hold nothing, those that looked wild may be the only ones in which units fire.
  return fitted.layer.units === 0 && wildRows.length > 0
    ? (await learnFrom(await open("none"))).fitted
    : fitted;
};

async function learnFrom(steps: Steps): Promise<Outcome> {
  const empty = emptyModel(steps.set.rows.nodes);
  let best = await grow(steps, settleSparse, empty);
  if (!allowsDenseUnits(steps.set.focus)) return addRareUnits(steps, best);
  if (isRough(best.doubts)) best = await better(steps, best, await grow(steps, settleDense, empty));
  if (isRough(best.doubts) && empty.layer.nodes <= FLATTENED.mostNodes) {
    const start = await steps.discoverFlattened();
    best = await better(steps, best, await grow(steps, settleSparse, start));
  }
  return addRareUnits(steps, best);
}

/** Settles on twice the rows each time, until the fit is nearly exact, the rows run out, or they are no more help. */
async function grow(steps: Steps, settle: Settle, start: Model): Promise<Attempt> {
  for (let model = start, before = Number.POSITIVE_INFINITY; ; ) {
    const fit = await settle(steps, model);
    const doubts = await steps.examine(fit);
    const stuck = isRough(doubts) && roughness(doubts) >= LOOP.stuck * before;
    if (stuck || (isSound(doubts) && isUnchanged(model, fit)) || !needsRandomRows(steps, fit))
      return { fit, doubts, settle, stuck };
    await steps.double();
    if (isRough(doubts) && settle === settleSparse && (await swells(steps, fit)))
      return { fit, doubts, settle, stuck: true };
    model = fit;
    before = roughness(doubts);
  }
}

/** Whether twice the rows left the units and edges as many as they were. Then what is left is noise, and more would only cost time. */
function isUnchanged({ layer: before }: Model, { layer: after }: Fit): boolean {
  const isNear = (old: number, count: number): boolean => Math.abs(count - old) < LOOP.steady * count;
  return isNear(before.units, after.units) && isNear(before.weights.length, after.weights.length);
}

/** Whether the rows that were just added give the units many more strong edges. True units have theirs already. */
async function swells(steps: Steps, fit: Fit): Promise<boolean> {
  const { layer } = await steps.refit(fit, await steps.encode(fit), STRONG_EDGES);
  return layer.weights.length > LOOP.swollen * fit.layer.weights.length;
}

/** The later attempt if it is not rough or costs less. Else the earlier one, with the codes of the rows now held. */
async function better(steps: Steps, earlier: Attempt, later: Attempt): Promise<Attempt> {
  const { count } = steps.set.rows;
  if (!isRough(later.doubts) || costOf(later.fit, count) < costOf(earlier.fit, count)) return later;
  return { ...earlier, fit: { ...earlier.fit, codes: await steps.encode(earlier.fit) } };
}

/** Rare units are in the rows that the layer fails on, so the rest of the source passes through in search of those. */
async function addRareUnits(steps: Steps, attempt: Attempt): Promise<Outcome> {
  const { set } = steps;
  const { job, stopwatch } = steps.settings;
  let { fit, doubts } = attempt;
  for (let quota: number = LOOP.firstQuota; ; ) {
    const finished = await finish(
      steps,
      fit,
      doubts,
      attempt.settle === settleDense ? DENSE_EDGES : ALL_EDGES,
    );
    const wanted = finished.forced || attempt.stuck ? 0 : Math.min(quota, set.room);
    const census = await stopwatch.time("encode", () => takeCensus(job, set, finished.layer, wanted));
    if (census.missed.length === 0)
      return {
        fitted: describe(set, { finished, census, doubts, stuck: attempt.stuck }),
        sound: isSound(doubts),
      };
    await stopwatch.time("read", () => set.add(census.missed));
    const { units } = fit.layer;
    fit = await attempt.settle(steps, fit);
    doubts = await steps.examine(fit);
    // The first few missed rows may each hold a different unit, so only a later fruitless census ends the search.
    quota = quota > LOOP.firstQuota && fit.layer.units <= units ? 0 : quota * LOOP.quotaGrowth;
  }
}

/**
 * The layer in the samples' own terms. Where the codes sum to a constant, an offset can stand in for a shift of all
 * the units, and hide one of them. The dense refit has no offset then, so it gets a try.
 */
async function finish(steps: Steps, fit: Fit, doubts: Doubts, bar: Bar): Promise<Finished> {
  const finished = await prune(steps, fit, doubts, bar);
  if (!finished.hasOffsetUnit || bar.dense || fit.layer.units > LOOP.fewUnits) return finished;
  const dense = await settleDense(steps, emptyModel(fit.layer.nodes));
  const denseDoubts = await steps.examine(dense);
  if (!isSound(denseDoubts)) return finished;
  const other = await prune(steps, dense, denseDoubts, DENSE_EDGES);
  return other.layer.weights.length <= finished.layer.weights.length ? other : finished;
}

/** Refits at a cut that the best of all absent edges is unlikely to reach by chance, and rounds the weights. */
async function prune(steps: Steps, fit: Fit, doubts: Doubts, bar: Bar): Promise<Finished> {
  const { units, nodes } = fit.layer;
  const cut = Math.sqrt(2 * Math.log(units * nodes));
  if (units === 0 || isExact(fit)) return steps.finish(fit, doubts);
  const pruned = await steps.refit(fit, fit.codes, { ...bar, cut });
  // A unit that paid only through many chance edges has lost them.
  const paying = withoutUnpaid(pruned, steps.set.rows.count);
  if (!paying) return steps.finish(pruned, doubts);
  const rest = await steps.refit(paying, await steps.encode(paying), { ...bar, cut });
  return steps.finish(rest, await steps.examine(rest));
}
