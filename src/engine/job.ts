import { setMaxListeners } from "node:events";
import { CofireError, formatBytes } from "../errors.js";
import { type ArrayType, sharedBuffer, type TypedArray, typeOf } from "../matrix/typed.js";
import { badOption } from "../options.js";
import { type Engine, Pool } from "./engine.js";
import { takeThread } from "./loop.js";
import { idleTask, type Range, ranges, type Task } from "./task.js";
import { Usage } from "./turns.js";

/** Where a turn of the learner left the net. */
export interface Turn {
  /** "round" for a layer alone, "turn" for layers together, "admit" for new samples, or "trial" with `soft`. */
  readonly step: string;
  readonly samples: number;
  /** In nats a sample. */
  readonly cost: number;
  /** Per layer, from the bottom up. */
  readonly units: readonly number[];
}

export interface Progress {
  /** What is being done, such as "discover". Phases repeat, and each starts again from 0. */
  readonly phase: string;
  readonly done: number;
  readonly total: number;
  /** An estimate of how far the whole call has come, from 0 to 1. It never falls. */
  readonly fraction: number;
  /** From `learn`: the latest row of its trace. */
  readonly turn?: Turn;
}

/** What every long call takes. */
export interface RunOptions {
  /** Aborting it rejects the call with the signal's reason. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  engine?: Engine | undefined;
}

/** A job on at most this many cells takes a few milliseconds, which is less than a worker takes to start. */
const INLINE_CELLS = 2 ** 17;
const INLINE_MILLISECONDS = 4;
/** Enough tasks per thread to even out their lengths, and few enough that sending them costs little. */
const TASKS_PER_THREAD = 4;
/** Tasks in flight per thread. The bound caps waiting results. */
const IN_FLIGHT_PER_THREAD = 3;

let defaultPool: Pool | undefined;
let keysMade = 0;

/** One call's use of an engine: its tasks, shared buffers, progress and abort signal. */
export class Job {
  readonly #pool: Pool;
  readonly #inline: boolean;
  readonly #signal: AbortSignal | undefined;
  /** `AbortSignal.any` holds its sources weakly, and a timeout signal that is collected never fires. */
  readonly #callersSignal: AbortSignal | undefined;
  readonly #onProgress: RunOptions["onProgress"];
  readonly #slots = new Map<string, SharedArrayBuffer>();
  readonly #usage: Usage;

  /** @param cells the size of the work, as rows × columns. Tiny jobs run on the caller's thread. */
  constructor({ engine, signal, onProgress }: RunOptions, cells = Number.POSITIVE_INFINITY) {
    if (signal && !(signal instanceof AbortSignal)) throw badOption("signal", "an AbortSignal", signal);
    if (onProgress && typeof onProgress !== "function")
      throw badOption("onProgress", "a function", onProgress);
    signal?.throwIfAborted();
    if (engine !== undefined && !(engine instanceof Pool))
      throw badOption("engine", "from createEngine", engine);
    if (engine === undefined) defaultPool ??= new Pool({});
    this.#pool = engine ?? (defaultPool as Pool);
    this.#inline = cells <= INLINE_CELLS;
    this.#usage = new Usage(Number.isFinite(cells) ? (INLINE_MILLISECONDS * cells) / INLINE_CELLS : 0);
    this.#onProgress = onProgress;
    // Each task in flight listens, so they share a signal of the job's own with no cap on listeners.
    this.#signal = signal && AbortSignal.any([signal]);
    this.#callersSignal = signal;
    if (this.#signal) setMaxListeners(0, this.#signal);
  }

  get threads(): number {
    return this.#inline ? 1 : this.#pool.threads;
  }

  get maxMemory(): number {
    return this.#pool.maxMemory;
  }

  async run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output> {
    await this.pause();
    const request = { task: task.name, input };
    return (await this.#pool.run(request, this.#inline, this.#signal, this.#usage)) as Output;
  }

  /** Has the other workers start beside the first, which the job's first task would otherwise hold up. */
  startWorkers(): void {
    // Whatever stops a worker from starting will fail a real task too.
    for (let i = 1; i < this.threads; i++) this.run(idleTask, undefined).catch(() => {});
  }

  /** Runs a task per input, and yields the outputs in order. With a `phase`, it reports progress. */
  async *stream<Input, Output>(
    task: Task<Input, Output>,
    inputs: readonly Input[],
    phase?: string,
  ): AsyncGenerator<Output> {
    const inFlight: Promise<Output>[] = [];
    const limit = this.#inline ? 1 : IN_FLIGHT_PER_THREAD * this.threads;
    let started = 0;
    for (let done = 1; done <= inputs.length; done++) {
      while (started < inputs.length && inFlight.length < limit) {
        const output = this.run(task, inputs[started++]);
        // Only the first failure is awaited. The others must not surface as unhandled rejections.
        output.catch(() => {});
        inFlight.push(output);
      }
      const output = await (inFlight.shift() as Promise<Output>);
      // Outputs that are ready together would otherwise all be consumed in one turn of the event loop.
      await this.pause();
      yield output;
      if (phase !== undefined) this.report(phase, done, inputs.length);
    }
  }

  async map<Input, Output>(
    task: Task<Input, Output>,
    inputs: readonly Input[],
    phase?: string,
  ): Promise<Output[]> {
    const outputs: Output[] = [];
    for await (const output of this.stream(task, inputs, phase)) outputs.push(output);
    return outputs;
  }

  /**
   * Cuts [0, count) into a few ranges per thread, of `min` to `max` items each. The cuts depend on the number
   * of threads, so a result must not: sums of floats need `ranges` of a fixed size instead.
   */
  split(count: number, { min = 1, max = Number.POSITIVE_INFINITY } = {}): Range[] {
    const even = Math.ceil(count / (TASKS_PER_THREAD * this.threads));
    return ranges(count, Math.max(1, Math.min(max, Math.max(min, even))));
  }

  /**
   * A zeroed shared array. The next request for the same `slot` reuses its memory, because a shared buffer
   * stays allocated until every thread that saw it happens to collect garbage.
   */
  shared<Array extends TypedArray>(slot: string, type: ArrayType<Array>, length: number): Array {
    const bytes = length * type.BYTES_PER_ELEMENT;
    const buffer = this.#slots.get(slot);
    if (buffer !== undefined && buffer.byteLength >= bytes)
      return new type(buffer, 0, length).fill(0) as Array;
    const larger = sharedBuffer(bytes, 2);
    this.#slots.set(slot, larger);
    return new type(larger, 0, length);
  }

  /** A copy of `source` in a shared slot. */
  share<Array extends TypedArray>(slot: string, source: Array): Array {
    const copy = this.shared(slot, typeOf(source), source.length);
    copy.set(source);
    return copy;
  }

  /** A name, never used before, for a value that threads keep between tasks. See `Context.keep`. */
  key(): string {
    return String(keysMade++);
  }

  report(phase: string, done: number, total: number): void {
    this.#onProgress?.({ phase, done, total, fraction: Math.min(1, done / total) });
  }

  /** Lets the event loop and other calls run if due, and throws if the job was aborted. Drivers call it in long loops. */
  async pause(): Promise<void> {
    const turn = takeThread(this.#usage.id);
    if (turn) await turn;
    this.#callersSignal?.throwIfAborted();
  }

  /** Refuses the job if `what`, such as "a net of 10 million edges", needs more memory than the engine allows. */
  requireMemory(bytes: number, what: string): void {
    const { maxMemory } = this;
    if (bytes <= maxMemory) return;
    throw new CofireError(
      "TOO_LARGE",
      `${what} needs about ${formatBytes(bytes)} of memory, and the limit is ${formatBytes(maxMemory)}`,
    );
  }
}
