import { setMaxListeners } from "node:events";
import type { RunOptions } from "../engine/job.js";
import { badOption } from "../options.js";
import { Folder } from "./folder.js";
import { Journal } from "./journal.js";
import { obstacleAt } from "./obstacles.js";
import { settingsText } from "./output/words.js";
import { type Plan, planSweep, trialsOf } from "./plan.js";
import { type PluginOptions, Plugins } from "./plugins/plugins.js";
import { openQueues } from "./queue.js";
import type { Runner } from "./runner.js";
import type { Summary } from "./statistics/summary.js";
import { type Settings, type Sweep, variedIn } from "./sweep.js";
import { Threads } from "./threads.js";
import type { Outcome, Trial } from "./trial/trial.js";

export interface ProfileOptions extends RunOptions, PluginOptions {
  /** The folder of the results. The trials that it holds already are not run again. */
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
  const { output, redis, signal, onWarning } = { ...options };
  if (typeof output !== "string" || output === "") throw badOption("output", "a folder's path", output);
  const plugins = await Plugins.open(options);
  const plan = await planSweep(sweep, plugins);
  const trials = trialsOf(plan);
  const threads = new Threads(plugins, options.engine);
  let runner: Runner | undefined;
  let journal: Journal | undefined;
  let folder: Folder | undefined;
  try {
    const settings = await describePoints(plan, trials, threads, signal);
    for (const warning of warningsOn(plan, settings)) onWarning?.(warning);
    runner = redis === undefined ? localRunner(threads) : await openQueues(redis, output, trials, onWarning);
    journal = await Journal.open(output, plan.sweep, trials);
    const outcomes: (Outcome | undefined)[] = trials.map(journal.find, journal);
    folder = new Folder(output, { plan, settings, outcomes });
    await runMissing({ trials, outcomes, runner, journal, folder }, options);
    return await folder.finish(signal);
  } finally {
    await Promise.all([runner?.close(), journal?.close(), folder?.close(), threads.close()]);
  }
}

/** Each point's settings. A user's nets are described by the first, except in what the sweep varies. */
async function describePoints(
  { sweep, points }: Plan,
  trials: readonly Trial[],
  threads: Threads,
  signal?: AbortSignal,
): Promise<Settings[]> {
  const described: Settings[] = [];
  for (const [i, recipe] of points.entries()) {
    const first = trials[i * sweep.trials];
    const shape = first.versions?.nets && (await threads.shapeOf(first, signal));
    const varied = Object.fromEntries(variedIn(sweep).map((name) => [name, recipe[name]]));
    described.push({ ...recipe, ...shape, ...varied } as Settings);
  }
  return described;
}

function warningsOn({ sweep }: Plan, points: readonly Settings[]): Set<string> {
  const varied = variedIn(sweep).filter((name) => name !== "method");
  return new Set(
    points.flatMap((settings) => {
      const obstacle = obstacleAt(settings);
      const where = settingsText(settings, varied);
      return obstacle ? [`the nets${where && ` at ${where}`} can't be learned: ${obstacle}`] : [];
    }),
  );
}

function localRunner(threads: Threads): Runner {
  return {
    lanes: threads.count,
    run: async (trial, record, signal) => record(await threads.run(trial, signal)),
    close: async () => {},
  };
}

interface Underway {
  readonly trials: readonly Trial[];
  readonly outcomes: (Outcome | undefined)[];
  readonly runner: Runner;
  readonly journal: Journal;
  readonly folder: Folder;
}

/** Fills in the outcomes. A failure stays out of the journal, so that the next run tries its trial again. */
async function runMissing(
  { trials, outcomes, runner, journal, folder }: Underway,
  { signal, onProgress }: RunOptions,
): Promise<void> {
  const failure = new AbortController();
  const stop = AbortSignal.any(signal ? [signal, failure.signal] : [failure.signal]);
  setMaxListeners(0, stop);
  // Seed by seed, so that an interrupted sweep has something to say about every point.
  const missing = [...trials.entries()]
    .filter(([index]) => outcomes[index] === undefined)
    .sort(([, a], [, b]) => a.seed - b.seed);
  const total = trials.length;
  let done = total - missing.length;
  // The lanes share one iterator, so each trial goes to the first that is free.
  const waiting = missing.values();
  const lane = async (): Promise<void> => {
    for (const [index, trial] of waiting) {
      stop.throwIfAborted();
      const record = async (outcome: Outcome): Promise<void> => {
        if ("runs" in outcome) await journal.record(trial, outcome);
        outcomes[index] = outcome;
      };
      await runner.run(journal.withEarlierRuns(trial), record, stop);
      folder.draftSoon();
      done++;
      onProgress?.({ phase: "trials", done, total, fraction: done / total });
    }
  };
  onProgress?.({ phase: "trials", done, total, fraction: done / total });
  await Promise.all(
    Array.from({ length: runner.lanes }, () => lane().catch((error) => failure.abort(error))),
  );
  if (stop.aborted && done > 0 && missing.length > 0) await folder.draft();
  stop.throwIfAborted();
}
