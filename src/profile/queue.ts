import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { resolve } from "node:path";
import { Dispatcher } from "../queue/dispatcher.js";
import { QUEUES } from "../queue/server.js";
import type { Runner } from "./runner.js";
import type { Outcome, Trial } from "./trial/trial.js";

/** Trials in the queue at once: enough for a cluster, and few enough to withdraw in a moment. */
const LANES = 1024;
/** An outcome waits a week for a sweep that was killed to come back for it. */
const KEEP_SECONDS = 7 * 24 * 60 * 60;

/** A runner that hands the trials of the sweep in `folder` to the workers of a Redis server. */
export async function openQueue(
  url: string,
  folder: string,
  onWarning?: (message: string) => void,
): Promise<Runner> {
  const owner = `${hostname()} ${resolve(folder)}`;
  const dispatcher = await Dispatcher.open<Trial, Outcome>(url, QUEUES.trials, {
    advice: "run the sweep again to go on",
    keepSeconds: KEEP_SECONDS,
    onWarning,
  });
  return {
    lanes: LANES,
    async run(trial, record, signal): Promise<void> {
      // The same id each time, so that a sweep that starts again finds its jobs instead of adding them twice.
      const jobId = createHash("sha256")
        .update(JSON.stringify([owner, trial]))
        .digest("hex");
      try {
        const ending = await dispatcher.run(jobId, trial, signal);
        await record(
          "result" in ending ? ending.result : { error: `no worker ended this trial: ${ending.failure}` },
        );
      } finally {
        await dispatcher.remove(jobId);
      }
    },
    close: () => dispatcher.close(),
  };
}
