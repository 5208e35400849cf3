/* The default learner for one threshold layer. docs/threshold-layers.md describes the method. */

import type { FitLayer, FitSettings } from "../../fit/fitted.js";
import { MIN_SAVING } from "../../fit/layerwise.js";
import { leftoversOf } from "../../fit/leftovers.js";
import type { Samples } from "../../matrix/samples.js";
import { payoffOf, totalCost } from "./cost.js";
import { Description, hasRaisedNodes } from "./description.js";
import { hasWideStructure, Sweep } from "./discover.js";
import { encode } from "./encode.js";
import { inherit } from "./inherit.js";
import { Intake } from "./intake.js";
import { discoverBehindThresholds } from "./raise.js";
import { refit, refitThinEdges, refitThresholds, reopenNodes } from "./refit.js";
import { stateOf } from "./snapshot.js";
import { adoptCodes, findSoftUnits, isDense, SOFT_SAMPLES } from "./soften.js";
import { layerOf, summarize } from "./summary.js";
import { tidy } from "./tidy.js";
import { leavesTooMuch } from "./verdict.js";
import { weigh } from "./weigh.js";
import { blankWildRows } from "./wild.js";

const MAX_ROUNDS = 20;
/** A round that lowers the cost by less than this share has stalled. */
const MIN_PROGRESS = 1e-4;
/** Units may still change in a stalled round, but after this many they are going in circles. */
const MAX_STALLS = 2;

/** Runs the four steps once, and returns how many units came or went. */
async function round(description: Description, settings: FitSettings): Promise<number> {
  const { stopwatch, plain, weights } = settings;
  const before = description.units;
  for (const sweep = new Sweep(description); !sweep.done; ) {
    const newUses = await stopwatch.time("discover", () => sweep.wave());
    await stopwatch.time("encode", () => encode(description, { newUses }));
  }
  if (hasRaisedNodes(description.view)) {
    const newUses = await stopwatch.time("discover", () => discoverBehindThresholds(description));
    await stopwatch.time("encode", () => encode(description, { newUses }));
  }
  await blankWildRows(description);
  await description.dropIdleUnits();
  const found = Math.abs(description.units - before);
  await stopwatch.time("refit", () => refit(description));
  if (!plain && weights !== "real") await stopwatch.time("refit", () => refitThresholds(description));
  await stopwatch.time("encode", () => encode(description));
  await description.dropIdleUnits();
  const tidied = await stopwatch.time("tidy", () => tidy(description));
  await stopwatch.time("refit", () => refit(description));
  await description.dropIdleUnits();
  return found + tidied;
}

/** Repeats rounds until the cost stops falling. */
async function settle(description: Description, settings: FitSettings): Promise<void> {
  let cost = await totalCost(description.job, description.view);
  for (let rounds = 0, stalls = 0; rounds < MAX_ROUNDS && stalls <= MAX_STALLS; rounds++) {
    const changes = await round(description, settings);
    const previous = cost;
    const payoff = await payoffOf(description.job, description.view);
    cost = payoff.cost;
    if (payoff.barelyPays && rounds > 0) return;
    if (cost < (1 - MIN_PROGRESS) * previous) continue;
    if (changes === 0) return;
    stalls++;
  }
}

/** Whether the units save little, and are chance or leave much of the structure. More samples would then only buy more such units. */
async function isGettingNowhere(description: Description, samples: Samples): Promise<boolean> {
  const { saving, barelyPays } = await payoffOf(description.job, description.view);
  if (saving >= MIN_SAVING) return false;
  return barelyPays || leavesTooMuch(await leftoversOf(description.job, layerOf(description), samples));
}

/** A description, and the reading of the samples into it. */
interface Attempt {
  readonly description: Description;
  readonly intake: Intake;
}

/** A description of the first stage, with no units but the earlier ones. */
async function begin(samples: Samples, settings: FitSettings, firstSamples?: number): Promise<Attempt> {
  const { job, stopwatch, weights } = settings;
  const description = await Description.empty(job, samples.columns, weights !== "ones");
  if (settings.earlier) await inherit(description, settings.earlier);
  const intake = await stopwatch.time("read", () =>
    Intake.open(description, samples, settings, firstSamples),
  );
  await stopwatch.time("read", () => intake.nextStage());
  if (settings.earlier) reopenNodes(description);
  return { description, intake };
}

/** Settles one stage after another, and says whether that got anywhere. */
async function runStages(
  { description, intake }: Attempt,
  samples: Samples,
  settings: FitSettings,
): Promise<boolean> {
  const { stopwatch } = settings;
  const stage = settings.checkpoint.stages(stateOf(description, intake));
  for (;;) {
    await stage(async () => {
      await stopwatch.time("refit", () => refit(description));
      await settle(description, settings);
    });
    if (
      description.units > 0 &&
      (await stopwatch.time("report", () => isGettingNowhere(description, samples)))
    )
      return false;
    if (intake.done) return true;
    await stopwatch.time("read", () => intake.nextStage());
    await blankWildRows(description);
    reopenNodes(description);
  }
}

/** A second attempt, which starts from soft units. Nothing unless that gets somewhere. */
async function fromSoftUnits(samples: Samples, settings: FitSettings): Promise<Attempt | undefined> {
  const attempt = await begin(samples, settings, SOFT_SAMPLES);
  const { description } = attempt;
  const { units, codes } = await findSoftUnits(description, settings);
  if (units === 0) return undefined;
  await adoptCodes(description, units, codes);
  reopenNodes(description);
  await settings.stopwatch.time("refit", () => refit(description, { raising: true }));
  await settings.stopwatch.time("encode", () => encode(description));
  if (await isGettingNowhere(description, samples)) return undefined;
  return (await runStages(attempt, samples, settings)) ? attempt : undefined;
}

export const fitThresholdLayer: FitLayer = async (samples, settings) => {
  const { stopwatch, weights, hidden, plain, earlier } = settings;
  const first = await begin(samples, settings);
  const dense = !earlier && isDense(first.description.view);
  const worthIt =
    !hidden || earlier || (await stopwatch.time("discover", () => hasWideStructure(first.description)));
  const stuck = worthIt && !(await runStages(first, samples, settings));
  const second =
    stuck && dense && !plain && weights !== "real" ? await fromSoftUnits(samples, settings) : undefined;
  const { description, intake } = second ?? first;
  await stopwatch.time("refit", () => refitThinEdges(description));
  await stopwatch.time("weigh", () => weigh(description, weights));
  return stopwatch.time("report", () => summarize(description, intake, samples));
};
