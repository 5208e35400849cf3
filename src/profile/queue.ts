import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { resolve } from "node:path";
import { Dispatcher } from "../queue/dispatcher.js";
import { QUEUES } from "../queue/server.js";
import type { Versions } from "./plugins/plugins.js";
import type { Runner } from "./runner.js";
import type { Outcome, Trial } from "./trial/trial.js";

/** Trials in the queue at once: enough for a cluster, and few enough to withdraw in a moment. */
const LANES = 1024;
/** An outcome waits a week for a sweep that was killed to come back for it. */
const KEEP_SECONDS = 7 * 24 * 60 * 60;

/** Each set of plugins has a queue of its own, so a trial reaches only the workers that can run it. */
export function queueOf(versions: Versions | undefined): string {
  return versions ? `${QUEUES.trials}-${versions.method ?? ""}-${versions.nets ?? ""}` : QUEUES.trials;
}

/** A runner that hands the trials of the sweep in `folder` to the workers of a Redis server. */
export async function openQueues(
  url: string,
  folder: string,
  trials: readonly Trial[],
  onWarning?: (message: string) => void,
): Promise<Runner> {
  const owner = `${hostname()} ${resolve(folder)}`;
  const dispatchers = new Map<string, Dispatcher<Trial, Outcome>>();
  const close = async (): Promise<void> => {
    await Promise.all([...dispatchers.values()].map((dispatcher) => dispatcher.close()));
  };
  try {
    for (const { settings, versions } of trials) {
      const queue = queueOf(versions);
      if (dispatchers.has(queue)) continue;
      const names = [versions?.method && settings.method, versions?.nets && settings.nets].filter(Boolean);
      const equipped = versions ? ` with the same "${names.join('" and "')}"` : "";
      const options = {
        advice: "run the sweep again to go on",
        keepSeconds: KEEP_SECONDS,
        onWarning: (message: string) => onWarning?.(message + equipped),
      };
      dispatchers.set(queue, await Dispatcher.open(url, queue, options));
    }
  } catch (error) {
    await close();
    throw error;
  }
  return {
    lanes: LANES,
    async run(trial, record, signal): Promise<void> {
      // The same id each time, so that a sweep that starts again finds its jobs instead of adding them twice.
      const jobId = createHash("sha256")
        .update(JSON.stringify([owner, trial]))
        .digest("hex");
      const dispatcher = dispatchers.get(queueOf(trial.versions)) as Dispatcher<Trial, Outcome>;
      try {
        const ending = await dispatcher.run(jobId, trial, signal);
        await record(
          "result" in ending ? ending.result : { error: `no worker ended this trial: ${ending.failure}` },
        );
      } finally {
        await dispatcher.remove(jobId);
      }
    },
    close,
  };
}
