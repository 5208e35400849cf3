import { setMaxListeners } from "node:events";
import { join } from "node:path";
import type { RunOptions } from "../engine/job.js";
import { writeAtomically } from "../io/atomic.js";
import { badOption } from "../options.js";
import { Journal } from "./journal.js";
import { planSweep, trialsOf } from "./plan.js";
import { openQueue } from "./queue.js";
import type { Runner } from "./runner.js";
import type { Summary } from "./statistics/summary.js";
import type { Sweep } from "./sweep.js";
import { Threads } from "./threads.js";
import type { Outcome, Trial } from "./trial/trial.js";

export interface ProfileOptions extends RunOptions {
  /** The folder of the results. If it holds a part of this sweep, the call goes on from there. */
  output: string;
  /** A `redis://` or `rediss://` URL. The trials then go to the workers of that server: see `work`. */
  redis?: string;
  onWarning?: (message: string) => void;
}

/**
 * Measures how many samples a family of nets needs, and writes the tables and charts into a folder. Of the
 * `engine` it takes the limits: each of that many threads runs one trial at a time.
 *
 * @param sweep a sweep, or the path of its JSON file
 * @example
 * const sweep = { family: { widths: [256, 256], degree: 24 }, vary: { active: [3, 4, 6] }, trials: 10 };
 * const { points, exponents } = await profile(sweep, { output: "results" });
 */
export async function profile(sweep: Sweep | string, options: ProfileOptions): Promise<Summary> {
  const { output, redis, signal } = { ...options };
  if (typeof output !== "string" || output === "") throw badOption("output", "a folder's path", output);
  const plan = await planSweep(sweep);
  const trials = trialsOf(plan);
  const threads = new Threads(options.engine);
  let runner: Runner | undefined;
  let journal: Journal | undefined;
  try {
    runner = redis === undefined ? localRunner(threads) : await openQueue(redis, output, options.onWarning);
    journal = await Journal.open(output, plan.sweep);
    const outcomes = await runMissing(trials, runner, journal, options);
    const { summary, files } = await threads.render(plan, outcomes, signal);
    for (const [name, content] of Object.entries(files))
      await writeAtomically(join(output, name), content, signal);
    return summary;
  } finally {
    await Promise.all([runner?.close(), journal?.close(), threads.close()]);
  }
}

function localRunner(threads: Threads): Runner {
  return {
    lanes: threads.count,
    run: async (trial, record, signal) => record(await threads.run(trial, signal)),
    close: async () => {},
  };
}

/** Runs the trials that the journal lacks, and gives the outcomes of all. */
async function runMissing(
  trials: readonly Trial[],
  runner: Runner,
  journal: Journal,
  { signal, onProgress }: RunOptions,
): Promise<Outcome[]> {
  const { outcomes } = journal;
  const failure = new AbortController();
  const stop = AbortSignal.any(signal ? [signal, failure.signal] : [failure.signal]);
  setMaxListeners(0, stop);
  const report = (): void => onProgress?.({ phase: "trials", done: outcomes.size, total: trials.length });
  // The lanes share one iterator, so each trial goes to the first that is free.
  const waiting = trials.entries();
  const lane = async (): Promise<void> => {
    for (const [index, trial] of waiting) {
      if (outcomes.has(index)) continue;
      stop.throwIfAborted();
      await runner.run(trial, (outcome) => journal.record(index, outcome), stop);
      report();
    }
  };
  report();
  await Promise.all(
    Array.from({ length: runner.lanes }, () => lane().catch((error) => failure.abort(error))),
  );
  stop.throwIfAborted();
  return trials.map((_, index) => outcomes.get(index) as Outcome);
}
