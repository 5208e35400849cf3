import type { MessagePort } from "node:worker_threads";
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
  /** A run of the learner that takes longer ends the trial. */
  readonly maxSeconds?: number;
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
  /** Those that ended. */
  readonly runs: readonly Run[];
  /** The run that passed `maxSeconds`, which leaves the need unknown. */
  readonly stopped?: Pick<Run, "samples" | "seconds">;
  /** Set by the method `floor`, which runs no learner, and whose need is the floor. */
  readonly floorOnly?: true;
}

export type Outcome = Measurement | { readonly error: string };

/** What a trial runs with. Unlike the trial, it never comes from another machine. */
export interface Equipment {
  readonly engine: Engine;
  readonly sources: Sources;
  readonly launcher?: Launcher;
  /** As the learner starts, it is sent what the trial comes to if that run is stopped, and then null as it ends. */
  readonly watch?: MessagePort;
}

/** Whether the net has a layer in which no unit can show. */
export function isHopeless({ runs, stopped, floorOnly }: Measurement): boolean {
  return runs.length === 0 && !stopped && !floorOnly;
}

/** The least that a stopped trial's need may be. */
export function leastNeed({ runs, floor }: Measurement): number {
  const failures = runs.filter(({ success }) => !success).map(({ samples }) => samples + 1);
  return Math.max(floor ?? 1, ...failures);
}

/** Plants a net, and finds how many of its samples the learner needs and how many any learner would. */
export async function runTrial(trial: Trial, equipment: Equipment): Promise<Measurement> {
  const { engine, sources, launcher, watch } = equipment;
  const { seed, success, maxSamples, maxSeconds } = trial;
  const truth = await plant(trial, sources.nets, engine);
  const witnesses = await findWitnesses(truth, trial, engine);
  if (witnesses.some((layer) => layer.every((first) => first === EXCUSED))) {
    return { need: null, floor: null, runs: [] };
  }
  const target = { truth, witnesses, success, seed, engine };
  const floor = await findFloor(target, maxSamples);
  if (trial.settings.method === "floor") return { need: floor, floor, runs: [], floorOnly: true };

  const runs: Run[] = [];
  const settings = { ...trial.settings, ...(sources.nets && shapeOf(truth)) } as Settings;
  const learner = learnerOf(sources.method, launcher);
  const runAnew = async (count: number): Promise<Run> => {
    const start = performance.now();
    const { drop, flip, noise } = settings;
    const samples = await sample(truth, { drop, flip, noise, count, seed, engine });
    watch?.postMessage({ need: null, floor, runs, stopped: { samples: count, seconds: maxSeconds } });
    const net = await learner(samples, { settings, seed, engine });
    watch?.postMessage(null);
    const verdict = await judge(net, target);
    return { samples: count, ...verdict, seconds: Math.round(performance.now() - start) / 1000 };
  };
  // Below the top layer, the limit decides which edges count.
  const known = (trial.earlier ?? [])
    .filter((each) => each.maxSamples === maxSamples || truth.layers.length === 1)
    .flatMap(({ runs }) => runs);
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
