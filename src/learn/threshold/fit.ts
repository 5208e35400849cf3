/*
 * The default learner of 0/1 samples. A clean, sparse layer is learned alone, by exact steps. Any other is learned
 * together with the layers above it. docs/threshold-layers.md describes the method.
 */

import type { FitLayer, FitSettings, FittedLayer } from "../../fit/fitted.js";
import { tracesOf } from "../../fit/hints.js";
import { keptCodes } from "../../fit/kept.js";
import { MIN_SAVING } from "../../fit/layerwise.js";
import type { Samples } from "../../matrix/samples.js";
import { outline } from "../wide/outline.js";
import { payoffOf } from "./cost.js";
import { Description, hasRaisedNodes } from "./description.js";
import { hasWideStructure, Sweep } from "./discover.js";
import { lostShare, probeDoubts } from "./doubts.js";
import { encode } from "./encode.js";
import { evidenceOf } from "./evidence.js";
import { inherit } from "./inherit.js";
import { Intake } from "./intake.js";
import { addRare } from "./rare.js";
import { refit, refitInverted, refitThinEdges, reopenNodes } from "./refit.js";
import { goesAstray, settle } from "./rounds.js";
import { VERDICT } from "./settings.js";
import { stateOf } from "./snapshot.js";
import { noLayer, summarize } from "./summary.js";
import { hintsAtRealWeights, wantsRealWeights, weigh } from "./weigh.js";
import { blankWildRows } from "./wild.js";

/** A description, and the reading of the samples into it. */
export interface Attempt {
  readonly samples: Samples;
  readonly description: Description;
  readonly intake: Intake;
}

/** The first stage's samples, as rows alone. */
async function begin(samples: Samples, settings: FitSettings): Promise<Attempt> {
  const { job, stopwatch, weights, earlier } = settings;
  const description = await Description.empty(job, samples.columns, weights !== "ones");
  if (earlier) await inherit(description, earlier);
  const intake = await stopwatch.time("read", () => Intake.open(description, samples, settings));
  await stopwatch.time("read", () => intake.nextStage());
  return { samples, description, intake };
}

/** Gives the first stage the units that are known or come cheap. */
async function furnish(description: Description, settings: FitSettings): Promise<void> {
  const { stopwatch, earlier, plain, proposals = [] } = settings;
  const [own, ...above] = earlier ? [] : proposals;
  if (!earlier && !own && !plain && (await outline(description, stopwatch))) {
    // Each of those edges was seen in several samples, so only misses could change it.
    description.revisions.markDone("refit");
    reopenNodes(description);
    await stopwatch.time("refit", () => refit(description));
    return stopwatch.time("encode", () => encode(description));
  }
  await stopwatch.time("read", () => description.indexSamples());
  if (earlier) reopenNodes(description);
  if (own) {
    description.proposals = above;
    description.thresholds.set(own.thresholds);
    await description.addUnits(own.children);
    const newUses = Array.from(own.rates, (rate) => rate * description.samples);
    await stopwatch.time("encode", () => encode(description, { newUses }));
  }
  await stopwatch.time("refit", () => refit(description));
}

/** Whether a layer that was learned alone leaves structure, or has flaws that a layer above would show up. */
async function needsCompany({ job, view }: Description, isAstray: boolean): Promise<boolean> {
  const { dependence, orphaned } = await evidenceOf(job, view, view.samples, true);
  if (Math.max(dependence, orphaned) > VERDICT.flaw.recovered) return true;
  if (view.units === 0 || view.heritage) return false;
  const { overlapping } = await probeDoubts(job, view);
  if (isAstray) return overlapping > 0;
  if (overlapping === 0 && !hasRaisedNodes(view) && !hintsAtRealWeights(view)) return false;
  const { samplesNeeded } = await tracesOf(job, keptCodes(view.codes, view.samples, view.units, "codes"));
  return samplesNeeded !== undefined;
}

async function settleAlone(description: Description, settings: FitSettings, opening?: Sweep): Promise<void> {
  const { stopwatch, plain } = settings;
  await settle(description, settings, opening);
  if (plain) return;
  await stopwatch.time("refit", () => refitInverted(description));
  if (await stopwatch.time("refit", () => addRare(description))) await settle(description, settings);
}

/** Finds the units, alone or together with the layers above. */
async function firstStage(attempt: Attempt, settings: FitSettings): Promise<Attempt | FittedLayer> {
  const { description } = attempt;
  const sweep = new Sweep(description);
  const wantsCompany = async (isAstray: boolean): Promise<boolean> =>
    !settings.plain &&
    !settings.proposals &&
    settings.stopwatch.time("report", () => needsCompany(description, isAstray));
  const isLost =
    description.units === 0 && (await goesAstray(description, sweep, settings)) && (await wantsCompany(true));
  if (!isLost) await settleAlone(description, settings, sweep);
  const joint = (isLost || (await wantsCompany(false))) && (await import("../joint/fit.js"));
  const together = joint && (await joint.learnTogether(attempt, settings, isLost));
  if (!together && isLost) await settleAlone(description, settings, sweep);
  if (together && "intake" in together) await settleAlone(together.description, settings);
  return together || attempt;
}

/** Whether the units are lost, or save little and are chance or leave much of the structure. More samples would then only buy more such units. */
async function isGettingNowhere(description: Description): Promise<boolean> {
  const { job, view } = description;
  if (view.units === 0) return false;
  if ((await lostShare(description)) > 0) return true;
  const { saving, barelyPays } = await payoffOf(job, view);
  return (
    saving < MIN_SAVING && (barelyPays || (await evidenceOf(job, view)).dependence > VERDICT.flaw.partial)
  );
}

/** The last steps, once no more samples will come. */
async function finish(
  { description, intake, samples }: Attempt,
  { stopwatch, weights }: FitSettings,
): Promise<FittedLayer> {
  const lost = (await lostShare(description)) > 0;
  await stopwatch.time("refit", () => refitThinEdges(description));
  await description.dropIdleUnits();
  await stopwatch.time("weigh", async () => {
    const isOpen = weights !== undefined || !hasRaisedNodes(description.view);
    if (isOpen && (await wantsRealWeights(description, weights))) await weigh(description);
  });
  const fitted = await stopwatch.time("report", () => summarize(description, intake, samples));
  return { ...fitted, proposals: description.proposals, lost: lost && fitted.report.verdict === "rough" };
}

async function runStages(first: Attempt, settings: FitSettings): Promise<FittedLayer> {
  const { stopwatch } = settings;
  let attempt = first;
  const state = {
    description: first.description,
    position: first.intake.position,
    together: undefined as FittedLayer | undefined,
  };
  const stage = settings.checkpoint.stages(stateOf(state));
  await stage(async () => {
    const found = await firstStage(first, settings);
    if ("intake" in found) attempt = found;
    else state.together = found;
    Object.assign(state, { description: attempt.description, position: attempt.intake.position });
  });
  if (state.together) return state.together;
  const { description, intake } = attempt;
  while (!intake.done && !(await stopwatch.time("report", () => isGettingNowhere(description)))) {
    await stopwatch.time("read", () => intake.nextStage().then(() => description.indexSamples()));
    await blankWildRows(description);
    reopenNodes(description);
    await stage(async () => {
      await stopwatch.time("refit", () => refit(description));
      await settleAlone(description, settings);
    });
  }
  return finish(attempt, settings);
}

/** Whether a glance shows that the codes of a layer below have no layer above them. */
async function isTop({ description }: Attempt, { stopwatch }: FitSettings): Promise<boolean> {
  await stopwatch.time("read", () => description.indexSamples());
  return !(await stopwatch.time("discover", () => hasWideStructure(description)));
}

export const fitThresholdLayer: FitLayer = async (samples, settings) => {
  const { hidden, earlier } = settings;
  const glance =
    hidden && !earlier && !settings.proposals?.length ? await begin(hidden, settings) : undefined;
  if (glance && (await isTop(glance, settings))) return noLayer(samples.columns);
  const attempt = glance?.samples === samples ? glance : await begin(samples, settings);
  await furnish(attempt.description, settings);
  return runStages(attempt, settings);
};
