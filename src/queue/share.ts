/* A share of one `learn`: what passes between the caller and a worker, and the worker's side of it. */

import { hostname } from "node:os";
import type { Job } from "../engine/job.js";
import type { Task } from "../engine/task.js";
import { CofireError, type ErrorCode } from "../errors.js";
import { openMarkedFiles } from "../io/marks.js";
import type { Samples } from "../matrix/samples.js";
import { type SentBatches, withBatches } from "./held.js";
import { Missing, type Parcel, receive, type Shelf, send } from "./parcel.js";

/** The input of a task that workers can run. Any further fields must be small, and fit for JSON. */
export interface Share {
  /** Names the `model`, which goes to each worker once. So do the `samples`. */
  readonly key: string;
  readonly model: unknown;
  readonly samples: Samples;
  readonly batches: Int32Array;
}

export interface Order {
  readonly task: string;
  readonly model: Parcel;
  readonly samples: Parcel;
  readonly batches: readonly number[];
  /** Those batches, if the worker can't get them itself. */
  readonly sent?: Parcel;
  readonly rest: object;
}

export type Answer =
  | { readonly output: Parcel }
  | { readonly missing: string }
  | { readonly code: ErrorCode; readonly error: string; readonly host: string };

/** A parcel that no share has asked for in this time is let go. The samples then serve from stage to stage. */
const KEEP_MILLISECONDS = 10 * 60_000;
/** The net and the samples of two calls. */
const MAX_KEPT = 4;

/** Runs orders on this machine's engine. It runs only the tasks that it is given here, whatever an order names. */
export class ShareRunner {
  /** The least recently used first. */
  readonly #kept = new Map<string, { value: Promise<unknown>; timer: NodeJS.Timeout }>();

  constructor(
    private readonly connection: Shelf,
    private readonly tasks: readonly Task<never, unknown>[],
    private readonly job: Job,
    private readonly onStatus?: (message: string) => void,
  ) {}

  /** Only an abort rejects. */
  async answer(order: Order): Promise<Answer> {
    try {
      return { output: await send(this.connection, await this.#run(order)) };
    } catch (cause) {
      await this.job.pause();
      if (cause instanceof Missing) return { missing: cause.id };
      const { message } = cause as Error;
      this.onStatus?.(`cannot take part in a learn: ${message}`);
      return {
        code: cause instanceof CofireError ? cause.code : "WORKER_FAILED",
        error: message,
        host: hostname(),
      };
    }
  }

  async #run(order: Order): Promise<unknown> {
    const task = this.tasks.find(({ name }) => name === order.task);
    if (task === undefined) throw new Error(`no task is named ${order.task}`);
    const whole = (await this.#keep(order.samples, openMarkedFiles)) as Samples;
    const model = await this.#keep(order.model, async (value) => {
      this.onStatus?.(`reading ${whole.name} for a stage of a learn`);
      return value;
    });
    const sent = order.sent && ((await receive(this.connection, order.sent)) as SentBatches);
    const samples = sent ? withBatches(whole, sent) : whole;
    const share: Share = { key: order.model.id, model, samples, batches: Int32Array.from(order.batches) };
    return this.job.run(task, { ...order.rest, ...share } as never);
  }

  #keep(parcel: Parcel, open: (value: unknown) => Promise<unknown>): Promise<unknown> {
    const { id } = parcel;
    const value = this.#kept.get(id)?.value ?? receive(this.connection, parcel).then(open);
    this.#drop(id);
    if (this.#kept.size === MAX_KEPT) this.#drop([...this.#kept.keys()][0]);
    this.#kept.set(id, { value, timer: setTimeout(() => this.#drop(id), KEEP_MILLISECONDS).unref() });
    value.catch(() => this.#drop(id));
    return value;
  }

  #drop(id: string): void {
    clearTimeout(this.#kept.get(id)?.timer);
    this.#kept.delete(id);
  }
}
