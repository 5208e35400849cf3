/* The entry of a sweep's worker threads. A thread runs a whole trial by itself, so trials never wait for each other. */

import { Console } from "node:console";
import type { Shape } from "./sweep.js";
import { InlineEngine } from "./trial/inline.js";
import { plant, shapeOf } from "./trial/plant.js";
import { type Equipment, type Measurement, runTrial, type Trial } from "./trial/trial.js";

export interface Assignment extends Omit<Equipment, "engine"> {
  readonly trial: Trial;
  readonly maxMemory: number;
}

// Standard output is for the caller's result, whatever a user's module prints.
globalThis.console = new Console(process.stderr);

export function measure({ trial, maxMemory, ...equipment }: Assignment): Promise<Measurement> {
  return runTrial(trial, { ...equipment, engine: new InlineEngine(maxMemory) });
}

export async function shape({ trial, maxMemory, sources }: Assignment): Promise<Shape> {
  return shapeOf(await plant(trial, sources.nets, new InlineEngine(maxMemory)));
}
