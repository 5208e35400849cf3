/* One point of a curve: plant a net, learn it from simulated samples, and score it. */

import { performance } from "node:perf_hooks";
import { createEngine } from "../engine/engine.js";
import { cpuSeconds, LAPS, type Lap } from "../fit/stopwatch.js";
import { learn } from "../learn/learn.js";
import { type GenerateOptions, generate } from "../net/generate.js";
import type { NoiseOptions } from "../net/noise.js";
import type { Verdict } from "../net/report.js";
import { score } from "../net/score/score.js";
import { simulate } from "../net/simulate.js";
import { type LayerwiseOptions, learnLayerwise } from "../paper/layerwise.js";
import { summarize } from "../stats/summary.js";

export interface Point extends NoiseOptions {
  readonly shape: Pick<GenerateOptions, "widths" | "degree" | "active" | "wiring" | "observed">;
  readonly samples: number;
  readonly method: "default" | "paper";
  readonly order?: 2 | 3;
  readonly threads: number;
}

export interface PointFigures {
  readonly nonZeros: number;
  /** Wall time, and processor time over all threads. */
  readonly seconds: number;
  readonly cpuSeconds: number;
  /** The time for which the main thread was busy. */
  readonly mainSeconds: number;
  /** Wall time and processor time per phase. */
  readonly phases: Readonly<Record<string, number>>;
  readonly cpuPhases: Readonly<Record<string, number>>;
  readonly peakMemory: number;
  readonly verdict?: Verdict;
  /** In the worst layer, the share of true units found with exactly their edges, or exactly their positive ones. */
  readonly exact: number;
  readonly exactPositive: number;
  readonly spuriousUnits: number;
}

/** Samples whose non-zeros stand for all. */
const COUNTED = 4096;
/** This is learned first, so that the times leave out starting the threads and most of the compiling. */
const WARM_UP = { widths: [256, 1024], degree: 32, active: 4 };

/** It needs a process to itself: processor time and peak memory are those of the whole process. */
export async function measurePoint(point: Point): Promise<PointFigures> {
  const { shape, samples: count, method, order, threads, drop, flip, noise } = point;
  const engine = createEngine({ threads });
  const truth = await generate({ ...shape, seed: 1, engine });
  const drawn = { drop, flip, noise, seed: 2 };
  const some = await summarize(simulate(truth, { ...drawn, count: Math.min(count, COUNTED) }), { engine });
  const samples = simulate(truth, { ...drawn, count });

  await learn(simulate(await generate({ ...WARM_UP, observed: shape.observed }), { count: COUNTED }), {
    engine,
  });

  const cpuPhases: Record<string, number> = {};
  LAPS.subscribe((lap) => {
    const { phase, cpuSeconds: used } = lap as Lap;
    cpuPhases[phase] = (cpuPhases[phase] ?? 0) + used;
  });
  const [start, cpu, loop] = [performance.now(), cpuSeconds(), performance.eventLoopUtilization()];
  const { net, report } = await (method === "paper"
    ? learnLayerwise(samples, { ...shape, order, engine } as LayerwiseOptions)
    : learn(samples, { engine }));
  const times = {
    seconds: (performance.now() - start) / 1000,
    cpuSeconds: cpuSeconds() - cpu,
    mainSeconds: performance.eventLoopUtilization(loop).active / 1000,
  };

  const { layers } = await score(truth, net, { engine });
  await engine.close();
  const planted = layers.slice(0, truth.layers.length);
  return {
    nonZeros: Math.round((some.nonZeros / some.rows) * count),
    ...times,
    phases: report.seconds,
    cpuPhases,
    peakMemory: report.peakMemory,
    verdict: report.verdict,
    exact: Math.min(...planted.map(({ exact }) => exact)),
    exactPositive: Math.min(...planted.map(({ exactPositive }) => exactPositive)),
    spuriousUnits: layers.reduce((sum, { spuriousUnits }) => sum + spuriousUnits, 0),
  };
}
