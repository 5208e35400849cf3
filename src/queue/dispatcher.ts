import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Queue, QueueEvents } from "bullmq";
import { unlessAborted } from "../abort.js";
import { CofireError } from "../errors.js";
import { buildId } from "../version.js";
import { briefly, connect, type Server } from "./server.js";

/** A job's end is announced, but announcements get lost. So this often, this many jobs are asked after, in turn. */
const ROUND = { milliseconds: 1000, jobs: 256 };
/** Workers that are started together with the caller have connected by then. */
const ROUNDS_WITHOUT_WORKERS = 5;
/** Enough to get over a closed idle connection or a quick restart. */
const RECONNECT_MILLISECONDS = 2000;
/** A server that loses one job this often is losing them all the time. */
export const MAX_LOSSES = 5;
export const FORGETFUL = "it keeps losing jobs: it needs maxmemory-policy noeviction";

export interface DispatchOptions {
  /** How a failure's message ends: what the user can do about it. */
  readonly advice: string;
  /** For how long the result of a job stays on the server if no one comes for it. */
  readonly keepSeconds: number;
  readonly roundMilliseconds?: number;
  readonly onWarning?: (message: string) => void;
}

/** A job fails only if worker after worker died of it, since a worker returns its errors as results. */
export type Ending<Result> = { readonly result: Result } | { readonly failure: string };

/** Puts jobs on a queue, and sees each to its end. */
export class Dispatcher<Data, Result> {
  /** The threads of the workers that were last seen. Absent if the server won't list its clients. */
  threads: number | undefined;
  readonly #queue: Queue;
  readonly #events: QueueEvents;
  /** By job id, what to call when the job may have ended. */
  readonly #waiting = new Map<string, () => void>();
  readonly #lost = new AbortController();

  private constructor(
    readonly server: Server,
    name: string,
    private readonly options: DispatchOptions,
  ) {
    const { bullmq, connection, connectedAt } = server;
    // Whatever goes wrong either passes, ends the connection, or fails a command.
    this.#queue = new bullmq.Queue(name, { connection }).on("error", () => {});
    // By default it would hear only of jobs that end after its own connection is up.
    this.#events = new bullmq.QueueEvents(name, { connection, lastEventId: `${connectedAt}-0` });
    const wake = ({ jobId }: { jobId: string }): void => this.#waiting.get(jobId)?.();
    this.#events
      .on("completed", wake)
      .on("failed", wake)
      .on("error", () => {});
    setMaxListeners(0, this.#lost.signal);
    connection.once("end", () => this.fail("the connection closed"));
  }

  static async open<Data, Result>(
    url: string,
    name: string,
    options: DispatchOptions,
  ): Promise<Dispatcher<Data, Result>> {
    const dispatcher = new Dispatcher<Data, Result>(
      await connect(url, RECONNECT_MILLISECONDS),
      name,
      options,
    );
    await briefly(dispatcher.#countThreads());
    dispatcher.#watch().catch(() => {});
    return dispatcher;
  }

  /** Adds the job unless it is there already, and again if it vanishes. It stays there until `remove`. */
  async run(jobId: string, data: Data, signal: AbortSignal): Promise<Ending<Result>> {
    const keep = { age: this.options.keepSeconds };
    for (let losses = 0; losses < MAX_LOSSES; losses++) {
      signal.throwIfAborted();
      await this.ask(
        this.#queue.add("job", data, { jobId, removeOnComplete: keep, removeOnFail: keep }),
        signal,
      );
      const ended = await this.#hasEnded(jobId, signal);
      const job = ended ? await this.ask(this.#queue.getJob(jobId), signal) : undefined;
      if (job?.name) return job.returnvalue ? { result: job.returnvalue } : { failure: job.failedReason };
      // What is left of it would keep it from being added again.
      await this.ask(this.#queue.remove(jobId), signal);
    }
    throw this.fail(FORGETFUL);
  }

  /** A job that a worker holds can't be removed. Its result then stays for `keepSeconds`. */
  remove(jobId: string): Promise<void> {
    return briefly(this.ask(this.#queue.remove(jobId)));
  }

  /** Waits for commands to the server. Their failure fails every job. */
  ask<Value>(commands: Promise<Value>, ...signals: AbortSignal[]): Promise<Value> {
    const answer = commands.catch((error) => Promise.reject(this.fail(error.message)));
    return unlessAborted(answer, ...signals, this.#lost.signal);
  }

  /** Gives the server up, and returns the error that says so. */
  fail(cause: string): unknown {
    const message = `the Redis server at ${this.server.address} failed (${cause}); ${this.options.advice}`;
    this.#lost.abort(new CofireError("WORKER_FAILED", message));
    return this.#lost.signal.reason;
  }

  async close(): Promise<void> {
    this.#lost.abort();
    await briefly(Promise.all([this.#events.close(), this.#queue.close()]));
    this.server.connection.disconnect();
  }

  /** Waits until the job has ended or vanished. `Job.waitUntilFinished` would never notice the latter. */
  async #hasEnded(jobId: string, signal: AbortSignal): Promise<boolean> {
    try {
      for (;;) {
        // It goes to the back of the line.
        this.#waiting.delete(jobId);
        const woken = new Promise<void>((resolve) => this.#waiting.set(jobId, resolve));
        const state = await this.ask(this.#queue.getJobState(jobId), signal);
        if (["completed", "failed", "unknown"].includes(state)) return state !== "unknown";
        await unlessAborted(woken, signal, this.#lost.signal);
      }
    } finally {
      this.#waiting.delete(jobId);
    }
  }

  async #watch(): Promise<never> {
    for (let lonelyRounds = 0; ; ) {
      await sleep(this.options.roundMilliseconds ?? ROUND.milliseconds, undefined, {
        signal: this.#lost.signal,
      });
      for (const wake of [...this.#waiting.values()].slice(0, ROUND.jobs)) wake();
      await this.#countThreads();
      lonelyRounds = this.threads === 0 && this.#waiting.size > 0 ? lonelyRounds + 1 : 0;
      if (lonelyRounds === ROUNDS_WITHOUT_WORKERS) {
        const { address, connection } = this.server;
        const where = `database ${connection.options.db} of ${address}`;
        this.options.onWarning?.(
          `waiting for a worker: none of cofire ${buildId()} is connected to ${where}`,
        );
      }
    }
  }

  /** The server lists the clients of all its databases. A worker's name is its number of threads. */
  async #countThreads(): Promise<void> {
    const workers = await this.#queue.getWorkers().catch(() => undefined);
    this.threads = workers?.every(({ db }) => db !== undefined)
      ? workers
          .filter(({ db }) => Number(db) === this.server.connection.options.db)
          .reduce((sum, { rawname }) => sum + Number(/:w:(\d+)$/.exec(rawname)?.[1] ?? 1), 0)
      : undefined;
  }
}
