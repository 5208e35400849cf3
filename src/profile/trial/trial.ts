import type { Engine } from "../../engine/engine.js";
import { learn } from "../../learn/learn.js";
import { generate } from "../../net/generate.js";
import type { Net } from "../../net/net.js";
import { sample } from "../../net/simulate.js";
import { learnLayerwise } from "../../paper/layerwise.js";
import type { Settings, Success } from "../sweep.js";
import { findFloor } from "./floor.js";
import { judge, type Verdict } from "./judge.js";
import { leastPassing } from "./search.js";
import { findWitnesses } from "./witnesses.js";

/** One net and one stream of its samples. These few numbers determine the result, on any machine. */
export interface Trial {
  readonly settings: Settings;
  /** Seeds the net, the samples and the learner. */
  readonly seed: number;
  readonly success: Success;
  readonly maxSamples: number;
  /** The sample counts to try, ascending. Without them, the trial searches. */
  readonly samples?: readonly number[];
}

/** The learner's result on the first `samples` of a trial's stream. */
export interface Run extends Verdict {
  readonly samples: number;
  readonly seconds: number;
}

/** `need` and `floor` are null where no count that was allowed is enough. */
export interface Measurement {
  readonly need: number | null;
  readonly floor: number | null;
  readonly runs: readonly Run[];
}

export type Outcome = Measurement | { readonly error: string };

/** Plants a net, and finds how many of its samples the learner needs and how many any learner would. */
export async function runTrial(trial: Trial, engine: Engine): Promise<Measurement> {
  const { settings, seed, success, maxSamples } = trial;
  const truth = await generate({ ...settings, seed, engine });
  const target = { truth, witnesses: await findWitnesses(truth, trial, engine), success, seed, engine };
  const floor = await findFloor(target, maxSamples);

  const runs: Run[] = [];
  const succeeds = async (samples: number): Promise<boolean> => {
    const start = performance.now();
    const verdict = await judge(await learnFrom(truth, samples, trial, engine), target);
    runs.push({ samples, ...verdict, seconds: Math.round(performance.now() - start) / 1000 });
    return verdict.success;
  };
  const need = trial.samples
    ? await tryEach(trial.samples, succeeds)
    : await leastPassing(succeeds, floor ?? maxSamples, maxSamples);
  return { need, floor, runs };
}

/** The first count from which on every run succeeds. */
async function tryEach(
  counts: readonly number[],
  succeeds: (count: number) => Promise<boolean>,
): Promise<number | null> {
  let need: number | null = null;
  for (const count of counts) need = (await succeeds(count)) ? (need ?? count) : null;
  return need;
}

async function learnFrom(truth: Net, count: number, { settings, seed }: Trial, engine: Engine): Promise<Net> {
  const samples = await sample(truth, { ...settings, count, seed, engine });
  // The paper's method is told the family. The default one is told nothing.
  const { net } = await (settings.method === "paper"
    ? learnLayerwise(samples, { ...settings, seed, engine })
    : learn(samples, { seed, engine }));
  return net;
}
