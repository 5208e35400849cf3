/* The four steps, over and over, on the samples that are in the description. */

import type { FitSettings } from "../../fit/fitted.js";
import { type Payoff, payoffOf, totalCost } from "./cost.js";
import { type Description, hasRaisedNodes } from "./description.js";
import { Sweep } from "./discover.js";
import { lostShare, probeDoubts } from "./doubts.js";
import { encode } from "./encode.js";
import { discoverBehindThresholds } from "./raise.js";
import { refit, refitThresholds } from "./refit.js";
import { ROUNDS } from "./settings.js";
import { tidy } from "./tidy.js";
import { blankWildRows } from "./wild.js";

/** Adds the units of a sweep's next wave, and has the samples take them up. */
async function wave(description: Description, sweep: Sweep, { stopwatch }: FitSettings): Promise<void> {
  const newUses = await stopwatch.time("discover", () => sweep.wave());
  await stopwatch.time("encode", () => encode(description, { newUses }));
}

/**
 * Runs a sweep until it ends or goes astray, and says whether it did. An anchor's search needs a unit's samples to stand
 * out. In a dense layer none do, so the finds don't pay, and where units fire in groups it finds the groups, which overlap.
 */
export async function goesAstray(
  description: Description,
  sweep: Sweep,
  settings: FitSettings,
): Promise<boolean> {
  const { job } = description;
  await wave(description, sweep, settings);
  do {
    if (!sweep.done) await wave(description, sweep, settings);
    const { view } = description;
    if ((await payoffOf(job, view)).yield < ROUNDS.astray.yield) return true;
    const { overlapping } = await probeDoubts(job, view);
    if (overlapping > ROUNDS.astray.overlapping + ROUNDS.astray.few / view.units) return true;
  } while (!sweep.done);
  return false;
}

/** Runs the four steps once, and returns how many units came or went. */
async function round(description: Description, sweep: Sweep, settings: FitSettings): Promise<number> {
  const { stopwatch } = settings;
  while (!sweep.done) await wave(description, sweep, settings);
  if (hasRaisedNodes(description.view)) {
    const newUses = await stopwatch.time("discover", () => discoverBehindThresholds(description));
    await stopwatch.time("encode", () => encode(description, { newUses }));
  }
  await blankWildRows(description);
  await description.dropIdleUnits();
  const found = Math.abs(description.units - sweep.oldUnits);
  await stopwatch.time("refit", () => refit(description));
  if (!settings.plain && settings.weights !== "real")
    await stopwatch.time("refit", () => refitThresholds(description));
  await stopwatch.time("encode", () => encode(description));
  await description.dropIdleUnits();
  const tidied = await stopwatch.time("tidy", () => tidy(description));
  await stopwatch.time("refit", () => refit(description));
  await description.dropIdleUnits();
  return found + tidied;
}

/** Whether the cost has moved from `before` by no more than noise would move it. */
function isLostInNoise(before: number, { cost, missCost }: Payoff): boolean {
  return Math.abs(before - cost) < ROUNDS.lostInNoise * missCost;
}

/** Repeats rounds until the cost stops falling. The first finishes the `opening` sweep, if one is under way. */
export async function settle(
  description: Description,
  settings: FitSettings,
  opening?: Sweep,
): Promise<Payoff> {
  let before = await totalCost(description.job, description.view);
  for (let rounds = 1, stalls = 0, lostBefore = Number.POSITIVE_INFINITY; ; rounds++) {
    const sweep = (rounds === 1 && opening) || new Sweep(description);
    const changes = await round(description, sweep, settings);
    const payoff = await payoffOf(description.job, description.view);
    const { samples, units } = description;
    settings.onTurn?.({ step: "round", samples, cost: payoff.cost / samples, units: [units] });
    if (rounds === ROUNDS.most || (payoff.barelyPays && rounds > 1)) return payoff;
    const isGrowing = units > (1 + ROUNDS.growing.share) * sweep.oldUnits + ROUNDS.growing.units;
    if (!isGrowing && isLostInNoise(before, payoff)) return payoff;
    const lost = await lostShare(description);
    if (lost > ROUNDS.stillLost * lostBefore) return payoff;
    lostBefore = lost;
    const stalled = payoff.cost >= (1 - ROUNDS.minProgress) * before;
    if (stalled && (changes === 0 || ++stalls > ROUNDS.maxStalls)) return payoff;
    before = payoff.cost;
  }
}
