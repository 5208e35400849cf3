/* Takes a description through the samples, a stage at a time. */

import type { FitSettings } from "../../fit/fitted.js";
import { MIN_SAVING } from "../../fit/layerwise.js";
import { leftoversOf } from "../../fit/leftovers.js";
import type { Samples } from "../../matrix/samples.js";
import { payoffOf } from "./cost.js";
import { Description } from "./description.js";
import type { Sweep } from "./discover.js";
import { inherit } from "./inherit.js";
import { Intake } from "./intake.js";
import { polish } from "./polish.js";
import { refit, reopenNodes } from "./refit.js";
import { isLostInNoise, settle } from "./rounds.js";
import { stateOf } from "./snapshot.js";
import { layerOf } from "./summary.js";
import { leavesTooMuch, lostShare } from "./verdict.js";
import { reviewVeto } from "./veto.js";
import { blankWildRows } from "./wild.js";

/** A composite that is taken apart may come back. */
const MAX_POLISHES = 4;

/** A description, and the reading of the samples into it. */
export interface Attempt {
  readonly samples: Samples;
  readonly description: Description;
  readonly intake: Intake;
}

/** A description of the first stage, with no units but the earlier ones. */
export async function begin(
  samples: Samples,
  settings: FitSettings,
  firstSamples?: number,
): Promise<Attempt> {
  const { job, stopwatch, weights } = settings;
  const description = await Description.empty(job, samples.columns, weights !== "ones");
  if (settings.earlier) await inherit(description, settings.earlier);
  const intake = await stopwatch.time("read", () =>
    Intake.open(description, samples, settings, firstSamples),
  );
  await stopwatch.time("read", () => intake.nextStage());
  if (settings.earlier) reopenNodes(description);
  return { samples, description, intake };
}

/** Whether the units are lost, or save little and are chance or leave much of the structure. More samples would then only buy more such units. */
async function isGettingNowhere({ description, samples }: Attempt): Promise<boolean> {
  if (description.units === 0) return false;
  if ((await lostShare(description)) > 0) return true;
  const { saving, barelyPays } = await payoffOf(description.job, description.view);
  if (saving >= MIN_SAVING) return false;
  return barelyPays || leavesTooMuch(await leftoversOf(description.job, layerOf(description), samples));
}

/** Polishes a description that has settled at this cost, and settles it again, while that changes its units. */
async function finish(description: Description, settings: FitSettings, settled: number): Promise<void> {
  for (let turn = 0, before = settled; turn < MAX_POLISHES; turn++) {
    if ((await settings.stopwatch.time("refit", () => polish(description, turn > 0))) === 0) return;
    const payoff = await settle(description, settings);
    if (isLostInNoise(before, payoff)) return;
    before = payoff.cost;
  }
}

/** Settles one stage after another, while that gets anywhere. `opening` is a sweep of the first that is under way. */
export async function runStages(attempt: Attempt, settings: FitSettings, opening?: Sweep): Promise<void> {
  const { description, intake } = attempt;
  const { stopwatch } = settings;
  const stage = settings.checkpoint.stages(stateOf(description, intake));
  for (let first = true; ; first = false) {
    await stage(async () => {
      const sweep = first ? opening : undefined;
      if (sweep === undefined) await stopwatch.time("refit", () => refit(description));
      const { cost } = await settle(description, settings, sweep);
      if (settings.plain || settings.earlier || (await lostShare(description)) > 0) return;
      await finish(description, settings, cost);
      if (first && (await stopwatch.time("weigh", () => reviewVeto(description, settings))))
        await finish(description, settings, (await settle(description, settings)).cost);
    });
    if (intake.done || (await stopwatch.time("report", () => isGettingNowhere(attempt)))) return;
    await stopwatch.time("read", () => intake.nextStage());
    await blankWildRows(description);
    reopenNodes(description);
  }
}
