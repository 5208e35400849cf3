/* Learns a layer together with those above it, each as the prior of the one below. */

import type { FitSettings, FittedLayer } from "../../fit/fitted.js";
import { BATCH_ROWS } from "../../matrix/batch.js";
import { explainedShare, payoffOf } from "../threshold/cost.js";
import { type Description, nodesWhere } from "../threshold/description.js";
import type { Attempt } from "../threshold/fit.js";
import { refitInverted, refitThinEdges } from "../threshold/refit.js";
import { summarize } from "../threshold/summary.js";
import { weigh } from "../threshold/weigh.js";
import { read, thaw } from "./admit.js";
import { affordableSamples } from "./budget.js";
import { draw } from "./draw.js";
import {
  describe,
  fitSigns,
  hasRealWeights,
  proposalsFrom,
  suitsExactSteps,
  withoutBiases,
} from "./harden.js";
import { NO_UNITS } from "./propose.js";
import { refit } from "./refit.js";
import { SETTINGS } from "./settings.js";
import { mayBeLone } from "./sizes.js";
import { freshLevel, GROWN, isWarm, Stack } from "./stack.js";
import { takeTurns, trim } from "./turns.js";

/** Cools the codes to the cheapest that are near, and lets every unit have the edges that pay. */
async function cool(stack: Stack, { stopwatch }: FitSettings): Promise<void> {
  trim(stack);
  stack.age(GROWN);
  await stopwatch.time("refit", () => refit(stack));
  await stopwatch.time("draw", () => draw(stack, [0.5, 0]));
}

/** Every layer with exact thresholds, under the codes of the whole net's draw. */
async function finish(
  stack: Stack,
  { description: alone, samples }: Attempt,
  settings: FitSettings,
): Promise<FittedLayer> {
  const { stopwatch, earlier } = settings;
  const reading = { read: stack.samples, fair: stack.samples, confirmed: false };
  const layers: FittedLayer[] = [];
  for (let index = 0; index + 1 < stack.levels.length && !(earlier && index > 0); index++) {
    const description = await describe(stack, index, settings, index === 0 ? alone : undefined);
    const isReal = hasRealWeights(description, settings);
    if (!isReal) {
      await fitSigns(description, settings);
      await stopwatch.time("refit", () => refitInverted(description));
      await stopwatch.time("refit", () => refitThinEdges(description));
    }
    const idle = new Set(await description.dropIdleUnits());
    if (idle.size > 0) await stack.remove(index + 1, idle);
    if (isReal) await stopwatch.time("weigh", () => weigh(description, withoutBiases(stack.levels[index])));
    const isDriven = index + 2 < stack.levels.length;
    const fitted = await stopwatch.time("report", () => summarize(description, reading, samples, isDriven));
    // A further layer would need every sample encoded through this one, which is slow where it is rough.
    const lost = layers.at(-1)?.lost || fitted.report.verdict === "rough";
    layers.push({ ...fitted, proposals: earlier ? undefined : [], lost });
  }
  const [bottom, ...above] = layers;
  return { ...bottom, above };
}

async function costOf(description: Description): Promise<{ cost: number; codes: number }> {
  const { cost, codeCost } = await payoffOf(description.job, description.view);
  return { cost: cost / description.samples, codes: codeCost / description.samples };
}

/**
 * Returns nothing if that costs more than the attempt does. A layer that suits the exact steps, or that has none above
 * it, comes back as a new attempt, for the exact steps to take through the other samples. Any other comes back
 * finished, with the layers above.
 *
 * @param afresh whether the attempt's units are no use as a start
 */
export async function learnTogether(
  attempt: Attempt,
  settings: FitSettings,
  afresh: boolean,
): Promise<Attempt | FittedLayer | undefined> {
  const { description: alone, intake, samples } = attempt;
  const { job, seed, stopwatch } = settings;
  const { order } = intake;
  const stack = new Stack(job, seed, alone.negative, alone.heritage?.units);
  const inverted = nodesWhere(alone.view, (node) => alone.inverted[node] > 0);
  const admit = (start: number, end: number): Promise<void> =>
    stopwatch.time("read", () => read(stack, samples, order.subarray(start, end), inverted));
  let most = Math.min(
    order.length,
    Math.max(intake.position.next, Math.ceil(SETTINGS.mostOnes / intake.onesPerBatch)),
  );
  let next = Math.min(most, Math.max(intake.position.next, SETTINGS.firstSamples / BATCH_ROWS));
  stack.levels.push(freshLevel(samples.columns));
  await admit(0, next);
  await takeTurns(stack, settings, afresh ? NO_UNITS : alone.view);
  if (isWarm(stack.levels[0]) || stack.levels.length === 1) return undefined;
  await cool(stack, settings);
  const description = await describe(stack, 0, settings, alone);
  const isDeep = stack.levels.length > 2;
  most = Math.min(most, Math.floor(affordableSamples(stack) / BATCH_ROWS));
  // A few children leave their unit's codes in doubt.
  const hasLone =
    most === order.length && stack.widths.some((units, index) => mayBeLone(stack.levels[index], units));
  if (!isDeep || suitsExactSteps(description, settings, hasLone)) {
    await fitSigns(description, settings);
    description.proposals = settings.earlier ? undefined : proposalsFrom(stack, 1);
    await description.dropIdleUnits();
    const { cost, codes } = await costOf(description);
    const above = isDeep ? stack.costFrom(1) : codes;
    const explainsLittle = explainedShare(description.view) < 0.5;
    if (explainsLittle || cost - codes + above >= (await costOf(alone)).cost) return undefined;
    return { samples, description, intake: intake.continuedIn(description, next) };
  }
  if (stack.cost >= (await costOf(alone)).cost) return undefined;
  while (1.5 * next < most || (next < most && most === order.length)) {
    const [first, end] = [stack.samples, 2 * SETTINGS.growth * next < most ? SETTINGS.growth * next : most];
    await admit(next, end);
    await stopwatch.time("draw", () => thaw(stack, first));
    await takeTurns(stack, settings);
    await cool(stack, settings);
    next = end;
  }
  return finish(stack, attempt, settings);
}
