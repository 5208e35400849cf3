/* The caller's side of one `learn` on many machines. docs/many-machines.md describes it. */

import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Job } from "../engine/job.js";
import { ranges, type Task } from "../engine/task.js";
import { CofireError } from "../errors.js";
import { markFiles } from "../io/marks.js";
import { Dispatcher, type Ending, FORGETFUL, MAX_LOSSES } from "./dispatcher.js";
import { heldSource, pickBatches, withBatches } from "./held.js";
import { discard, KEEP_SECONDS, Missing, type Parcel, receive, send } from "./parcel.js";
import { briefly, QUEUES } from "./server.js";
import type { Answer, Order, Share } from "./share.js";

/** Each share costs the caller and the server the same, so it is as large as this many of a thread's tasks. */
const TASKS_PER_SHARE = 8;
/** A step ends with its last share. With this many per thread, the others don't wait long for that. */
const SHARES_PER_THREAD = 8;
/** Shares that take their batches along fill the server's memory while they wait. */
const MAX_HELD_SHARES = 64;
/** For a server that does not list its clients. */
const ASSUMED_THREADS = 16;

interface CrewOptions {
  readonly signal?: AbortSignal;
  readonly onWarning?: (message: string) => void;
}

/** A value that many shares need. It is sent when the first of them is, and again if the server loses it. */
interface Common {
  readonly identity: unknown;
  readonly value: unknown;
  sending?: Promise<Parcel>;
}

/** The workers of a Redis server, as one call uses them. */
export class Crew {
  /** Whether they have had nothing to do. */
  idle = true;
  readonly #common: { model?: Common; samples?: Common } = {};

  private constructor(
    private readonly dispatcher: Dispatcher<Order, Answer>,
    private readonly signal: AbortSignal | undefined,
  ) {}

  static async open(url: string, { signal, onWarning }: CrewOptions): Promise<Crew> {
    const advice = "run the command again, with --checkpoint to keep each stage";
    return new Crew(
      await Dispatcher.open(url, QUEUES.shares, { advice, keepSeconds: KEEP_SECONDS, onWarning }),
      signal,
    );
  }

  /**
   * Has the workers run `task` on the input's batches, a share at a time, and yields the outputs in order.
   *
   * @param taskBatches the batches that one task would get on this machine
   */
  async *stream<Input extends Share, Output>(
    job: Job,
    task: Task<Input, Output>,
    input: Input,
    taskBatches: number,
  ): AsyncGenerator<Output> {
    this.idle = false;
    const { key, model, samples, batches, ...rest } = input;
    const held = heldSource(samples);
    await this.#hold("model", key, async () => model);
    await this.#hold("samples", samples, () => markFiles(held ? withBatches(samples, {}) : samples));
    const lanes = (): number => SHARES_PER_THREAD * Math.max(1, this.dispatcher.threads ?? ASSUMED_THREADS);
    const size = Math.min(taskBatches * (held ? 1 : TASKS_PER_SHARE), Math.ceil(batches.length / lanes()));
    const cuts = ranges(batches.length, size).map(({ start, end }) => batches.slice(start, end));

    const ended = new AbortController();
    const stop = AbortSignal.any(this.signal ? [this.signal, ended.signal] : [ended.signal]);
    setMaxListeners(0, stop);
    const run = async (own: Int32Array): Promise<unknown> =>
      this.#run(
        { task: task.name, batches: Array.from(own), rest },
        held && (await job.run(pickBatches, { samples: held, batches: own })),
        stop,
      );
    const inFlight: Promise<unknown>[] = [];
    try {
      for (let done = 1, started = 0; done <= cuts.length; done++) {
        while (
          started < cuts.length &&
          inFlight.length < Math.min(lanes(), held ? MAX_HELD_SHARES : Infinity)
        ) {
          const output = run(cuts[started++]);
          output.catch((error) => ended.abort(error));
          inFlight.push(output);
        }
        yield (await inFlight.shift()) as Output;
        job.report("read", done, cuts.length);
      }
    } finally {
      // Each share takes its job off the queue.
      ended.abort();
      await Promise.allSettled(inFlight);
    }
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#common).map(({ sending }) => this.#discard(sending)));
    await this.dispatcher.close();
  }

  async #hold(role: "model" | "samples", identity: unknown, make: () => Promise<unknown>): Promise<void> {
    const before = this.#common[role];
    if (before?.identity === identity) return;
    this.#common[role] = { identity, value: await make() };
    await this.#discard(before?.sending);
  }

  /** One share's output. However many workers come to run it, the queue takes the answer of one. */
  async #run(
    order: Pick<Order, "task" | "batches" | "rest">,
    batches: object | undefined,
    signal: AbortSignal,
  ): Promise<unknown> {
    const { dispatcher } = this;
    const { connection } = dispatcher.server;
    const commons = [this.#common.model, this.#common.samples] as Common[];
    for (let losses = 0; losses < MAX_LOSSES; losses++) {
      signal.throwIfAborted();
      const jobId = randomUUID();
      const sendings = commons.map((common) => (common.sending ??= send(connection, common.value)));
      const own = batches && send(connection, batches);
      let output: Parcel | undefined;
      try {
        const [sent, ...parcels] = await dispatcher.ask(Promise.all([own, ...sendings]), signal);
        const answer = answerOf(
          await dispatcher.run(jobId, { ...order, model: parcels[0], samples: parcels[1], sent }, signal),
        );
        if ("output" in answer) {
          output = answer.output;
          const value = await dispatcher.ask(receive(connection, output).catch(unlessMissing), signal);
          if (value !== undefined) return value;
        } else {
          const lost = parcels.findIndex(({ id }) => id === answer.missing);
          if (lost >= 0 && commons[lost].sending === sendings[lost]) commons[lost].sending = undefined;
        }
      } finally {
        await Promise.all([dispatcher.remove(jobId), this.#discard(own), this.#discard(output)]);
      }
    }
    throw dispatcher.fail(FORGETFUL);
  }

  async #discard(parcel: Promise<Parcel> | Parcel | undefined): Promise<void> {
    if (parcel === undefined) return;
    await briefly(Promise.resolve(parcel).then((sent) => discard(this.dispatcher.server.connection, sent)));
  }
}

function answerOf(ending: Ending<Answer>): Exclude<Answer, { error: string }> {
  if ("failure" in ending) {
    const message = `worker after worker died on one share, perhaps for lack of memory: ${ending.failure}`;
    throw new CofireError("WORKER_FAILED", message);
  }
  const { result } = ending;
  if ("error" in result) throw new CofireError(result.code, `the worker on ${result.host}: ${result.error}`);
  return result;
}

function unlessMissing(error: unknown): undefined {
  if (!(error instanceof Missing)) throw error;
}
