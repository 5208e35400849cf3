import { once, setMaxListeners } from "node:events";
import type { Worker } from "bullmq";
import { Job, type RunOptions } from "../engine/job.js";
import { intakeTask } from "../learn/threshold/intake.js";
import { serveQueue } from "../queue/serve.js";
import { briefly, connect, QUEUES } from "../queue/server.js";
import { type Order, ShareRunner } from "../queue/share.js";
import { settingsText } from "./output/words.js";
import { type PluginOptions, Plugins } from "./plugins/plugins.js";
import { queueOf } from "./queue.js";
import { trialSchema } from "./sweep.js";
import { Threads } from "./threads.js";
import type { Outcome, Trial } from "./trial/trial.js";

const REFUSAL = "refused a job that is no trial of this worker's learners and nets";

export interface WorkOptions extends Omit<RunOptions, "onProgress">, PluginOptions {
  /** A `redis://` or `rediss://` URL. */
  redis: string;
  /** Hears a sentence when the worker is ready, at each trial or stage, and when the server is lost or back. */
  onStatus?: (message: string) => void;
}

/**
 * Does the work that `profile` and `learn` put on a Redis server, on the threads of the `engine`, until `signal` is
 * aborted. It then hands back what it has not finished, and rejects with the signal's reason. It runs no
 * module and no command but those of `learners` and `nets`.
 *
 * @example
 * await work({ redis: "redis://localhost:6379", engine: createEngine({ threads: 8 }), signal });
 */
export async function work(options: WorkOptions): Promise<never> {
  const { redis, engine, onStatus } = { ...options };
  const signal = AbortSignal.any(options?.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  const job = new Job({ engine, signal });
  const plugins = await Plugins.open({ ...options });
  const server = await connect(redis, Number.POSITIVE_INFINITY);
  const { connection, address } = server;
  const pool = new Threads(plugins, engine);
  const threads = pool.count;
  const shares = new ShareRunner(connection, [intakeTask], job, onStatus);
  const runJob = async (data: unknown): Promise<Outcome> => {
    const trial = trialSchema.safeParse(data).data as Trial | undefined;
    if (!trial || !plugins.has(trial.settings, trial.versions)) {
      onStatus?.(REFUSAL);
      return { error: REFUSAL };
    }
    const outcome = await pool.run(trial, signal);
    onStatus?.(describe(trial, outcome));
    return outcome;
  };
  const workers = [
    ...[...new Set(plugins.pairings().map(queueOf))].map((queue) =>
      serveQueue(server, queue, { threads, concurrency: threads }, runJob),
    ),
    // With a share in hand, no thread waits for the server.
    serveQueue(server, QUEUES.shares, { threads, concurrency: threads + 1 }, (order: Order) =>
      shares.answer(order),
    ),
  ] as Worker[];

  // A lost server raises an error at each attempt to reconnect. One message says enough.
  let troubled = false;
  const announce = (): void => {
    troubled = false;
    onStatus?.(`taking trials from ${address}, ${threads} at a time, and shares of any learn`);
  };
  for (const worker of workers) {
    worker.on("error", ({ message }) => {
      if (!troubled && !signal.aborted) onStatus?.(`trouble with ${address}, retrying: ${message}`);
      troubled = true;
    });
    worker.on("completed", () => {
      troubled = false;
    });
  }
  connection.on("ready", () => troubled && announce());
  let starting = workers.length;
  for (const worker of workers) worker.once("ready", () => --starting === 0 && announce());

  if (!signal.aborted) await once(signal, "abort");
  await briefly(Promise.all(workers.map((worker) => worker.close())));
  await briefly(Promise.all(workers.map((worker) => worker.disconnect())));
  connection.disconnect();
  await pool.close();
  throw signal.reason;
}

function describe({ settings, seed }: Trial, outcome: Outcome): string {
  const trial = `${settingsText(settings)}, seed ${seed}`;
  if ("error" in outcome) return `${trial}: failed: ${outcome.error}`;
  if (outcome.stopped) return `${trial}: stopped at ${outcome.stopped.samples} samples`;
  return `${trial}: ${outcome.need === null ? "no success" : `needs ${outcome.need} samples`}`;
}
