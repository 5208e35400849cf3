/* The default learner for one threshold layer. docs/threshold-layers.md describes the method. */

import type { FitLayer, FitSettings } from "../../fit/fitted.js";
import type { Samples } from "../../matrix/samples.js";
import { type Attempt, begin, runStages } from "./attempt.js";
import { hasWideStructure, Sweep } from "./discover.js";
import { refitThinEdges } from "./refit.js";
import { summarize } from "./summary.js";
import { lostShare } from "./verdict.js";
import { warmStart } from "./warm-start.js";
import { weigh } from "./weigh.js";

/** Starts from anchors or, where they lose their way, from warm units. */
async function findUnits(samples: Samples, settings: FitSettings): Promise<Attempt> {
  const { hidden, earlier, stopwatch } = settings;
  const glance = hidden && !earlier ? await begin(hidden, settings) : undefined;
  if (glance && !(await stopwatch.time("discover", () => hasWideStructure(glance.description))))
    return glance;
  const cold = glance?.samples === samples ? glance : await begin(samples, settings);
  const opening = new Sweep(cold.description);
  const warm = await warmStart(cold, opening, settings);
  await (warm ? runStages(warm, settings) : runStages(cold, settings, opening));
  return warm ?? cold;
}

export const fitThresholdLayer: FitLayer = async (all, settings) => {
  const { stopwatch, weights } = settings;
  const { description, intake, samples } = await findUnits(all, settings);
  const lost = (await lostShare(description)) > 0;
  await stopwatch.time("refit", () => refitThinEdges(description));
  await stopwatch.time("weigh", () => weigh(description, weights));
  const fitted = await stopwatch.time("report", () => summarize(description, intake, samples));
  return { ...fitted, lost: lost && fitted.report.verdict === "rough" };
};
