import type { FitLayer, FitSettings, FittedLayer } from "../../fit/fitted.js";
import type { Lists } from "../../matrix/lists.js";
import { Random } from "../../random.js";
import { takeCensus } from "./census.js";
import { describe } from "./describe.js";
import { discover } from "./discover.js";
import { encode } from "./encode.js";
import { type Finished, finishLayer } from "./finish.js";
import { withoutOffsets } from "./fixed-count.js";
import { withoutScraps } from "./fragments.js";
import { emptyModel, type Fit, type Model, meanVariance } from "./model.js";
import type { Bar } from "./node-fitter.js";
import { ALL_EDGES, PLAIN_FIT, refit, STRONG_EDGES } from "./refit.js";
import { isSetback } from "./setback.js";
import { tidy } from "./tidy.js";
import { WorkingSet } from "./working-set.js";

/** Under this share of the variance, the residual holds nothing to discover. */
const EXACT = 1e-8;
/** Under this share, what is left lies in a few rows, and more random rows would add little. */
const NEARLY_EXACT = 1e-3;
/** Residual variances that differ by less than this share are the same. */
const PROGRESS = 0.01;
/** A round stalls when it lowers that variance by less than this share. More rows then help more than another round. */
const SLOW_PROGRESS = 0.2;
/** Tidying can cycle, so the last rows get only this many stalled rounds. */
const MAX_STALLS = 2;
/** Up to this many rows, a setback may pass. After that, more rows would only take time. */
const TRIAL_ROWS = 4096;
/** The missed rows that end the first census early. The quota grows fast, so that there are few censuses. */
const FIRST_QUOTA = 64;
const QUOTA_GROWTH = 8;

/** Learns a linear layer: y = Wh plus Gaussian noise, for sparse W and sparse 0/1 codes h. */
export const fitLinearLayer: FitLayer = async (samples, settings) => {
  const { job, seed, stopwatch } = settings;
  const open = (dropsWild: boolean): Promise<WorkingSet> =>
    stopwatch.time("read", () => WorkingSet.open(job, samples, { seed, dropsWild }));
  const set = await open(true);
  const fitted = await learnFrom(set, settings);
  // Where the other rows hold nothing, those that looked wild may be the only ones in which units fire.
  return fitted.layer.units === 0 && set.wildRows.length > 0
    ? learnFrom(await open(false), settings)
    : fitted;
};

async function learnFrom(set: WorkingSet, settings: FitSettings): Promise<FittedLayer> {
  const { job, stopwatch } = settings;
  const { samples } = set;
  let fit = await settle(set, emptyModel(samples.columns), settings);
  let settled = true;
  while (needsRandomRows(set, fit) && settled) {
    await stopwatch.time("read", () => set.double());
    const before = fit;
    fit = await settle(set, fit, settings);
    settled = set.rows.count <= TRIAL_ROWS || !(await isSetback(job, before, fit));
  }
  // Rare units are in the rows that the layer fails on, so the rest of the source passes through in search of those.
  for (let quota = FIRST_QUOTA; ; ) {
    const finished = await finish(set, fit, settings);
    const wanted = finished.forced || !settled ? 0 : Math.min(quota, set.room);
    const census = await stopwatch.time("encode", () => takeCensus(job, set, finished.layer, wanted));
    if (census.missed.length === 0) return describe(set, finished, census, settled);
    await stopwatch.time("read", () => set.add(census.missed));
    const { units } = fit.layer;
    fit = await settle(set, fit, settings);
    // The first few missed rows may each hold a different unit, so only a later fruitless census ends the search.
    quota = quota > FIRST_QUOTA && fit.layer.units <= units ? 0 : quota * QUOTA_GROWTH;
  }
}

function needsRandomRows(set: WorkingSet, fit: Fit): boolean {
  return set.room > 0 && meanVariance(fit) > NEARLY_EXACT;
}

function isAsGood(other: Fit, fit: Fit): boolean {
  return meanVariance(other) < (1 + PROGRESS) * meanVariance(fit) + EXACT;
}

/** Fits the rows at hand: first the units and their strong edges, then the weak edges if any are left to find. */
async function settle(set: WorkingSet, start: Model, settings: FitSettings): Promise<Fit> {
  const { job, stopwatch } = settings;
  const fitPlainly = (model: Model, codes: Lists): Promise<Fit> =>
    stopwatch.time("refit", () => refit(job, set.rows, model, codes, PLAIN_FIT));
  let strong = await improve(set, start, STRONG_EDGES, settings);
  const trial = needsRandomRows(set, strong) ? undefined : withoutScraps(strong);
  if (trial) {
    const codes = await stopwatch.time("encode", () => encode(job, set.rows, trial));
    const other = await improve(set, await fitPlainly(trial, codes), STRONG_EDGES, settings);
    if (isAsGood(other, strong)) strong = other;
  }
  if (meanVariance(strong) < EXACT || strong.layer.units === 0) return strong;
  const full = await fitPlainly(strong, strong.codes);
  const gains = meanVariance(full) < (1 - SLOW_PROGRESS) * meanVariance(strong);
  return gains ? improve(set, full, ALL_EDGES, settings) : strong;
}

/** Repeats the four steps until they gain nothing more. */
async function improve(
  set: WorkingSet,
  start: Model,
  bar: Bar,
  { job, seed, stopwatch }: FitSettings,
): Promise<Fit> {
  const { rows } = set;
  const random = new Random(seed, "linear anchors", rows.count);
  let model = start;
  let lowest = Number.POSITIVE_INFINITY;
  for (let stalls = 0; ; ) {
    const codes = await stopwatch.time("encode", () => encode(job, rows, model));
    const fit = await stopwatch.time("refit", () => refit(job, rows, model, codes, bar));
    const variance = meanVariance(fit);
    const progress = lowest < EXACT ? 0 : 1 - variance / lowest;
    lowest = Math.min(lowest, variance);
    if (progress < SLOW_PROGRESS && (needsRandomRows(set, fit) || ++stalls > MAX_STALLS)) return fit;

    const exact = variance < EXACT;
    const found = exact ? [] : await stopwatch.time("discover", () => discover(job, rows, fit, random));
    const tidied = await stopwatch.time("tidy", () => tidy(job, fit, found));
    const steady = exact || fit.layer.units === 0 || Math.abs(variance / meanVariance(model) - 1) < PROGRESS;
    if (steady && !tidied.changed) return fit;
    model = tidied.model;
  }
}

/** The layer in the samples' own terms, without offsets if an equal fit has none. */
async function finish(set: WorkingSet, fit: Fit, settings: FitSettings): Promise<Finished> {
  const finished = await prune(set, fit, settings);
  const shifted = finished.hasOffsetUnit && withoutOffsets(fit, set);
  if (!shifted) return finished;
  const other = await settle(set, shifted, settings);
  const sparser = other.layer.weights.length <= finished.layer.weights.length;
  return isAsGood(other, fit) && sparser ? prune(set, other, settings) : finished;
}

/** Refits at a cut that the best of all absent edges is unlikely to reach by chance, and rounds the weights. */
async function prune(set: WorkingSet, fit: Fit, { job, weights, stopwatch }: FitSettings): Promise<Finished> {
  const { rows, centres, scales } = set;
  const cut = Math.sqrt(2 * Math.log(fit.layer.units * rows.nodes));
  const final = fit.layer.units === 0 || meanVariance(fit) < EXACT;
  const model = final
    ? fit
    : await stopwatch.time("refit", () => refit(job, rows, fit, fit.codes, { ...ALL_EDGES, cut }));
  return stopwatch.time("tidy", () =>
    job.run(finishLayer, { model, rows: rows.count, centres, scales, kind: weights }),
  );
}
