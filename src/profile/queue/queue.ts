import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { resolve } from "node:path";
import type { Queue, QueueEvents } from "bullmq";
import { CofireError } from "../../errors.js";
import type { Runner } from "../runner.js";
import type { Outcome, Trial } from "../trial/trial.js";
import { briefly, connect, QUEUE_NAME, type Server, unlessAborted, VERSION } from "./server.js";

/** Trials in the queue at once: enough for a cluster, and few enough to withdraw in a moment. */
const LANES = 1024;
/** An outcome waits a week for a sweep that was killed to come back for it. */
const KEEP = { age: 7 * 24 * 60 * 60 };
/** Workers that are started together with the sweep have connected by then. */
const PATIENCE_MILLISECONDS = 5000;

type Warn = (message: string) => void;

/** A runner that hands the trials of the sweep in `folder` to the workers of a Redis server. */
export async function openQueue(url: string, folder: string, onWarning?: Warn): Promise<Runner> {
  const server = await connect(url, { reconnect: false });
  return new QueueRunner(server, `${hostname()} ${resolve(folder)}`, onWarning);
}

class QueueRunner implements Runner {
  readonly lanes = LANES;
  readonly #queue: Queue<Trial, Outcome>;
  readonly #events: QueueEvents;
  /** By job id, what to call when the job ends. */
  readonly #waiting = new Map<string, () => void>();
  readonly #lost = new AbortController();
  readonly #timer: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    private readonly owner: string,
    onWarning: Warn | undefined,
  ) {
    const { bullmq, connection, address, connectedAt } = server;
    this.#queue = new bullmq.Queue(QUEUE_NAME, { connection });
    // By default it would hear only of jobs that end after its own connection is up.
    this.#events = new bullmq.QueueEvents(QUEUE_NAME, { connection, lastEventId: `${connectedAt}-0` });
    const wake = ({ jobId }: { jobId: string }): void => this.#waiting.get(jobId)?.();
    this.#events.on("completed", wake).on("failed", wake);
    setMaxListeners(0, this.#lost.signal);
    connection.once("end", () => this.#lose("the connection closed"));
    this.#queue.on("error", ({ message }) => this.#lose(message));
    this.#events.on("error", ({ message }) => this.#lose(message));
    this.#timer = setTimeout(async () => {
      const workers = await this.#queue.getWorkersCount().catch(() => undefined);
      if (workers === 0)
        onWarning?.(`waiting for a worker: none of cofire ${VERSION} is connected to ${address}`);
    }, PATIENCE_MILLISECONDS);
  }

  async run(trial: Trial, record: (outcome: Outcome) => Promise<void>, signal: AbortSignal): Promise<void> {
    // The same id each time, so that a sweep that starts again finds its jobs instead of adding them twice.
    const jobId = createHash("sha256")
      .update(JSON.stringify([this.owner, trial]))
      .digest("hex");
    try {
      const ended = this.#submit(jobId, trial).catch((error) => Promise.reject(this.#lose(error.message)));
      await record(await unlessAborted(ended, signal, this.#lost.signal));
    } finally {
      this.#waiting.delete(jobId);
      // A job that a worker holds can't be removed. Its outcome stays for the next run.
      await briefly(this.#queue.remove(jobId));
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    await briefly(Promise.all([this.#events.close(), this.#queue.close()]));
    this.server.connection.disconnect();
  }

  /** Not `Job.waitUntilFinished`, which leaves a rejection unhandled if the server goes away. */
  async #submit(jobId: string, trial: Trial): Promise<Outcome> {
    const ended = new Promise<void>((resolve) => this.#waiting.set(jobId, resolve));
    await this.#queue.add("trial", trial, { jobId, removeOnComplete: KEEP, removeOnFail: KEEP });
    if (!["completed", "failed"].includes(await this.#queue.getJobState(jobId))) await ended;
    const job = await this.#queue.getJob(jobId);
    if (job === undefined) throw new Error("a trial was taken off the queue");
    // A worker reports a trial's error as an outcome, so a job fails only if worker after worker died of it.
    return job.returnvalue ?? { error: `no worker ended this trial: ${job.failedReason}` };
  }

  #lose(cause: string): unknown {
    const message = `the Redis server at ${this.server.address} failed (${cause}); run the sweep again to go on`;
    this.#lost.abort(new CofireError("WORKER_FAILED", message));
    return this.#lost.signal.reason;
  }
}
