/* The default learner for one threshold layer. docs/threshold-layers.md describes the method. */

import type { FitLayer } from "../../fit/fitted.js";
import type { Stopwatch } from "../../fit/stopwatch.js";
import { totalCost } from "./cost.js";
import { Description } from "./description.js";
import { hasWideStructure, Sweep } from "./discover.js";
import { encode } from "./encode.js";
import { Intake } from "./intake.js";
import { refit, refitThinEdges, reopenNodes } from "./refit.js";
import { summarize } from "./summary.js";
import { tidy } from "./tidy.js";
import { weigh } from "./weigh.js";

const MAX_ROUNDS = 20;
/** A round that lowers the cost by less than this share has stalled. */
const MIN_PROGRESS = 1e-4;
/** Units may still change in a stalled round, but after this many they are going in circles. */
const MAX_STALLS = 2;

/** Runs the four steps once, and returns how many units came or went. */
async function round(description: Description, stopwatch: Stopwatch): Promise<number> {
  const before = description.units;
  for (const sweep = new Sweep(description); !sweep.done; ) {
    const newUses = await stopwatch.time("discover", () => sweep.wave());
    await stopwatch.time("encode", () => encode(description, { newUses }));
  }
  await description.dropIdleUnits();
  const found = Math.abs(description.units - before);
  await stopwatch.time("refit", () => refit(description));
  await stopwatch.time("encode", () => encode(description));
  await description.dropIdleUnits();
  const tidied = await stopwatch.time("tidy", () => tidy(description));
  await stopwatch.time("refit", () => refit(description));
  await description.dropIdleUnits();
  return found + tidied;
}

/** Repeats rounds until the cost stops falling. */
async function settle(description: Description, stopwatch: Stopwatch): Promise<void> {
  let cost = await totalCost(description.job, description.view);
  for (let rounds = 0, stalls = 0; rounds < MAX_ROUNDS && stalls <= MAX_STALLS; rounds++) {
    const changes = await round(description, stopwatch);
    const previous = cost;
    cost = await totalCost(description.job, description.view);
    if (cost < (1 - MIN_PROGRESS) * previous) continue;
    if (changes === 0) return;
    stalls++;
  }
}

export const fitThresholdLayer: FitLayer = async (samples, { job, seed, stopwatch, weights, hidden }) => {
  const description = await Description.empty(job, samples.columns, weights !== "ones");
  const intake = await stopwatch.time("read", () => Intake.open(description, samples, seed));
  await stopwatch.time("read", () => intake.nextStage());
  const worthIt = !hidden || (await stopwatch.time("discover", () => hasWideStructure(description)));
  while (worthIt) {
    await stopwatch.time("refit", () => refit(description));
    await settle(description, stopwatch);
    if (intake.done) break;
    await stopwatch.time("read", () => intake.nextStage());
    reopenNodes(description);
  }
  await stopwatch.time("refit", () => refitThinEdges(description));
  await stopwatch.time("weigh", () => weigh(description, weights));
  return stopwatch.time("report", () => summarize(description, intake, samples));
};
