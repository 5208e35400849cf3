import { once, setMaxListeners } from "node:events";
import type { Job } from "bullmq";
import type { RunOptions } from "../../engine/job.js";
import { Threads } from "../threads.js";
import type { Outcome, Trial } from "../trial/trial.js";
import { briefly, connect, QUEUE_NAME } from "./server.js";

export interface WorkOptions extends Omit<RunOptions, "onProgress"> {
  /** A `redis://` or `rediss://` URL. */
  redis: string;
  /** Hears a sentence when the worker is ready, when a trial ends, and when the server is lost or back. */
  onStatus?: (message: string) => void;
}

/** Trials run on other threads, so this one renews its claims on time, and a short lapse means a dead worker. */
const CLAIMS = { lockDuration: 6000, stalledInterval: 2000 };
/** A trial that has lost this many workers is likely what kills them. */
const MAX_LOST_WORKERS = 5;

/**
 * Runs the trials that sweeps put on a Redis server, one per thread of the `engine`, until `signal` is aborted.
 * It then hands its unfinished trials back, and rejects with the signal's reason.
 *
 * @example
 * await work({ redis: "redis://localhost:6379", engine: createEngine({ threads: 8 }), signal });
 */
export async function work(options: WorkOptions): Promise<never> {
  const { redis, engine, onStatus } = { ...options };
  const signal = AbortSignal.any(options?.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  signal.throwIfAborted();
  const { bullmq, connection, address } = await connect(redis, { reconnect: true });
  const threads = new Threads(engine);

  const runJob = async (job: Job<Trial, Outcome>, token?: string): Promise<Outcome> => {
    try {
      const outcome = await threads.run(job.data, signal);
      onStatus?.(describe(job.data, outcome));
      return outcome;
    } catch {
      await job.moveToWait(token);
      throw new bullmq.WaitingError();
    }
  };
  const worker = new bullmq.Worker(QUEUE_NAME, runJob, {
    connection,
    concurrency: threads.count,
    maxStalledCount: MAX_LOST_WORKERS,
    ...CLAIMS,
  });
  // A lost server raises an error at each attempt to reconnect. One message says enough.
  let troubled = false;
  worker.on("error", ({ message }) => {
    if (!troubled && !signal.aborted) onStatus?.(`trouble with ${address}, retrying: ${message}`);
    troubled = true;
  });
  const announce = (): void => {
    troubled = false;
    onStatus?.(`taking trials from ${address}, ${threads.count} at a time`);
  };
  connection.on("ready", announce);
  worker.once("ready", announce).on("completed", () => {
    troubled = false;
  });

  if (!signal.aborted) await once(signal, "abort");
  await briefly(worker.close());
  await briefly(worker.disconnect());
  connection.disconnect();
  await threads.close();
  throw signal.reason;
}

function describe({ settings, seed }: Trial, outcome: Outcome): string {
  const trial = `widths ${settings.widths}, degree ${settings.degree}, active ${settings.active}, seed ${seed}`;
  if ("error" in outcome) return `${trial}: failed: ${outcome.error}`;
  return `${trial}: ${outcome.need === null ? "no success" : `needs ${outcome.need} samples`}`;
}
