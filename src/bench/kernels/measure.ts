import { ThreadContext } from "../../engine/serve.js";
import { cpuSeconds } from "../../fit/stopwatch.js";
import { memoryReader } from "../../matrix/memory.js";
import type { Case, Contender, Effort, Timed, Trial } from "./case.js";
import { countCases } from "./counts.js";
import { jointCases } from "./joint.js";
import { learnerCases } from "./learner.js";
import { momentCases } from "./moments.js";
import { samplingCases } from "./sampling.js";

const SUITES = {
  learner: learnerCases,
  joint: jointCases,
  sampling: samplingCases,
  counts: countCases,
  moments: momentCases,
};

export const CASES: readonly (Case & { readonly suite: string })[] = Object.entries(SUITES).flatMap(
  ([suite, cases]) => cases.map((each) => ({ suite, ...each })),
);

export interface KernelRequest {
  /** A place in `CASES`. */
  readonly index: number;
  readonly quick: boolean;
  readonly effort: Effort;
}

/** Times a case's contenders on this thread. The first is cofire. */
export async function measureCase({
  index,
  quick,
  effort,
}: KernelRequest): Promise<Pick<Trial, "size" | "python" | "tolerance"> & { timed: Timed[] }> {
  const { cofire, baselines, ...rest } = await CASES[index].prepare({
    quick,
    context: new ThreadContext([memoryReader]),
  });
  const timed = Object.entries({ cofire, ...baselines }).map(([name, each]) => time(name, each, effort));
  return { ...rest, timed };
}

function time(name: string, contender: Contender, effort: Effort): Timed {
  const { run, finish } =
    typeof contender === "function"
      ? { run: contender, finish: (output: never): never => output }
      : contender;
  // The first call doubles as the warm-up.
  const result = Float64Array.from(finish(run() as never));
  let best = { milliseconds: Number.POSITIVE_INFINITY, cpuMilliseconds: 0 };
  for (let runs = 0, total = 0; runs < effort.repeats || total < effort.milliseconds; runs++) {
    const [cpu, start] = [cpuSeconds(), performance.now()];
    run();
    const milliseconds = performance.now() - start;
    if (milliseconds < best.milliseconds)
      best = { milliseconds, cpuMilliseconds: 1000 * (cpuSeconds() - cpu) };
    total += milliseconds;
  }
  return { name, ...best, result };
}
