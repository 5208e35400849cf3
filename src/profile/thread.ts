/* The entry of a sweep's worker threads. A thread runs a whole trial by itself, so trials never wait for each other. */

import type { Rendered } from "./output/render.js";
import type { Plan } from "./plan.js";
import { InlineEngine } from "./trial/inline.js";
import type { Outcome } from "./trial/trial.js";
import { type Measurement, runTrial, type Trial } from "./trial/trial.js";

export function measure({ trial, maxMemory }: { trial: Trial; maxMemory: number }): Promise<Measurement> {
  return runTrial(trial, new InlineEngine(maxMemory));
}

/** Drawing charts takes seconds, which the caller's thread can't spare. */
export async function render({
  plan,
  outcomes,
}: {
  plan: Plan;
  outcomes: readonly Outcome[];
}): Promise<Rendered> {
  return (await import("./output/render.js")).renderResults(plan, outcomes);
}
