/* The default learner for one threshold layer. docs/threshold-layers.md describes the method. */

import type { FitLayer, FitSettings } from "../../fit/fitted.js";
import { totalCost } from "./cost.js";
import { Description } from "./description.js";
import { Sweep } from "./discover.js";
import { encode } from "./encode.js";
import { Intake } from "./intake.js";
import { refit, reopenNodes } from "./refit.js";
import { summarize } from "./summary.js";
import { tidy } from "./tidy.js";
import { weigh } from "./weigh.js";

const MAX_ROUNDS = 20;
/** A round that lowers the cost by less than this share has stalled. */
const MIN_PROGRESS = 1e-4;
/** Units may still change in a stalled round, but after this many they are going in circles. */
const MAX_STALLS = 2;

/** Discovers, encodes, refits and tidies once. Returns how many units came or went. */
async function round(description: Description, { stopwatch, weights }: FitSettings): Promise<number> {
  const negative = weights !== "ones";
  const before = description.units;
  const sweep = new Sweep(description);
  for (;;) {
    const newUses = await stopwatch.time("discover", () => sweep.next());
    if (newUses === undefined) break;
    if (newUses.length > 0) await stopwatch.time("encode", () => encode(description, { newUses }));
  }
  await description.dropIdleUnits();
  const found = Math.abs(description.units - before);
  if (found > 0) reopenNodes(description);
  await stopwatch.time("refit", () => refit(description, negative));
  await stopwatch.time("encode", () => encode(description));
  await description.dropIdleUnits();
  const tidied = await stopwatch.time("tidy", () => tidy(description, negative));
  await stopwatch.time("refit", () => refit(description, negative));
  await description.dropIdleUnits();
  return found + tidied;
}

async function settle(description: Description, settings: FitSettings): Promise<void> {
  let cost = await totalCost(settings.job, description.view);
  for (let rounds = 0, stalls = 0; rounds < MAX_ROUNDS && stalls <= MAX_STALLS; rounds++) {
    const changes = await round(description, settings);
    const previous = cost;
    cost = await totalCost(settings.job, description.view);
    if (cost < (1 - MIN_PROGRESS) * previous) continue;
    if (changes === 0) return;
    stalls++;
  }
}

export const fitThresholdLayer: FitLayer = async (samples, settings) => {
  const { job, seed, stopwatch, weights } = settings;
  const description = await Description.empty(job, samples.columns);
  const intake = await Intake.open(description, samples, seed);
  do {
    await stopwatch.time("read", () => intake.nextStage());
    reopenNodes(description);
    await stopwatch.time("refit", () => refit(description, weights !== "ones"));
    await settle(description, settings);
  } while (!intake.done);
  await stopwatch.time("weigh", () => weigh(description, weights));
  return summarize(description, intake, samples);
};
