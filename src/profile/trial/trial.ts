import type { Engine } from "../../engine/engine.js";
import { EXCUSED, findWitnesses } from "../../net/score/witnesses.js";
import { sample } from "../../net/simulate.js";
import type { Launcher } from "../plugins/command.js";
import type { Sources, Versions } from "../plugins/plugins.js";
import type { Recipe, Settings, Success } from "../sweep.js";
import { findFloor } from "./floor.js";
import { judge, type Verdict } from "./judge.js";
import { learnerOf } from "./learner.js";
import { plant, shapeOf } from "./plant.js";
import { leastPassing } from "./search.js";

/** One net and one stream of its samples. These few values determine the result, on any machine. */
export interface Trial {
  readonly settings: Recipe;
  readonly versions?: Versions;
  /** Seeds the net, the samples and the learner. */
  readonly seed: number;
  readonly success: Success;
  readonly maxSamples: number;
  /** The sample counts to try, ascending. Without them, the trial searches. */
  readonly samples?: readonly number[];
  /** Runs on the same net and stream from before the counts or their limit changed. They save work. */
  readonly earlier?: readonly { readonly maxSamples: number; readonly runs: readonly Run[] }[];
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
  /** None if the net has a layer in which no unit can show. */
  readonly runs: readonly Run[];
}

export type Outcome = Measurement | { readonly error: string };

/** What a trial runs with. Unlike the trial, it never comes from another machine. */
export interface Equipment {
  readonly engine: Engine;
  readonly sources: Sources;
  readonly launcher?: Launcher;
}

/** Plants a net, and finds how many of its samples the learner needs and how many any learner would. */
export async function runTrial(trial: Trial, { engine, sources, launcher }: Equipment): Promise<Measurement> {
  const { seed, success, maxSamples } = trial;
  const truth = await plant(trial, sources.nets, engine);
  const witnesses = await findWitnesses(truth, trial, engine);
  if (witnesses.some((layer) => layer.every((first) => first === EXCUSED))) {
    return { need: null, floor: null, runs: [] };
  }
  const target = { truth, witnesses, success, seed, engine };
  const floor = await findFloor(target, maxSamples);

  const settings = { ...trial.settings, ...(sources.nets && shapeOf(truth)) } as Settings;
  const learner = learnerOf(sources.method, launcher);
  const runAnew = async (count: number): Promise<Run> => {
    const start = performance.now();
    const { drop, flip, noise } = settings;
    const samples = await sample(truth, { drop, flip, noise, count, seed, engine });
    const verdict = await judge(await learner(samples, { settings, seed, engine }), target);
    return { samples: count, ...verdict, seconds: Math.round(performance.now() - start) / 1000 };
  };
  // Below the top layer, the limit decides which edges count.
  const known = (trial.earlier ?? [])
    .filter((each) => each.maxSamples === maxSamples || truth.layers.length === 1)
    .flatMap(({ runs }) => runs);
  const runs: Run[] = [];
  const succeeds = async (count: number): Promise<boolean> => {
    const run = known.find(({ samples }) => samples === count) ?? (await runAnew(count));
    runs.push(run);
    return run.success;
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
