/* The default learner for one threshold layer. docs/threshold-layers.md describes the method. */

import type { FitLayer, FitSettings } from "../../fit/fitted.js";
import { type Attempt, begin, runStages } from "./attempt.js";
import { hasWideStructure, Sweep } from "./discover.js";
import { refitThinEdges } from "./refit.js";
import { summarize } from "./summary.js";
import { warmStart } from "./warm-start.js";
import { weigh } from "./weigh.js";

/** Starts from anchors or, where they lose their way, from warm units. */
async function findUnits(cold: Attempt, settings: FitSettings): Promise<Attempt> {
  const { description } = cold;
  const { hidden, earlier, stopwatch } = settings;
  if (hidden && !earlier && !(await stopwatch.time("discover", () => hasWideStructure(description))))
    return cold;
  const opening = new Sweep(description);
  const warm = await warmStart(cold, opening, settings);
  await (warm ? runStages(warm, settings) : runStages(cold, settings, opening));
  return warm ?? cold;
}

export const fitThresholdLayer: FitLayer = async (samples, settings) => {
  const { stopwatch, weights } = settings;
  const { description, intake } = await findUnits(await begin(samples, settings), settings);
  await stopwatch.time("refit", () => refitThinEdges(description));
  await stopwatch.time("weigh", () => weigh(description, weights));
  return stopwatch.time("report", () => summarize(description, intake, samples));
};
