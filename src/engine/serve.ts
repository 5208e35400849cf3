import { CofireError, type ErrorCode } from "../errors.js";
import type { ReadBatch, Reader, Samples } from "../matrix/samples.js";
import { Arena } from "./arena.js";
import type { Kernels } from "./kernels/index.js";
import type { Context, Task } from "./task.js";
import { loadKernels } from "./wasm.js";

export interface Request {
  readonly task: string;
  readonly input: unknown;
}

/** A `CofireError` travels as data, because a structured clone would drop its class and its code. */
export type Reply = { readonly output: unknown } | { readonly code: ErrorCode; readonly message: string };

/** `ready` is awaited between loading the task and running it. */
export type Handler = (request: Request, ready?: () => Promise<void>) => Promise<Reply>;

/** One thread's wasm instance, and the state that outlives a task. */
export class ThreadContext implements Context {
  readonly arena: Arena = new Arena();
  readonly kernels: Kernels = loadKernels(this.arena);
  readonly #cleanUps: (() => void)[] = [];
  #kept: { key: string; value: unknown; top: number } | undefined;

  constructor(private readonly readers: readonly Reader<never, Context>[]) {}

  open(samples: Samples): ReadBatch {
    const reader = this.readers.find(({ name }) => name === samples.origin.reader);
    if (reader === undefined) throw new Error(`no reader is named ${samples.origin.reader}`);
    return reader.open(samples.origin.input as never, samples, this);
  }

  defer(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  keep<Value>(key: string, build: () => Value): Value {
    if (this.#kept?.key !== key) {
      this.#kept = undefined;
      this.arena.clear();
      const value = build();
      this.#kept = { key, value, top: this.arena.top };
    }
    return this.#kept.value as Value;
  }

  endTask(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    if (this.#kept === undefined) this.arena.clear();
    else this.arena.top = this.#kept.top;
  }
}

/**
 * The function that a thread runs for each request.
 *
 * @param groups loaded in turn until one has the task, since loading them all takes longer than many a job
 */
export function serve(
  groups: readonly (() => Promise<readonly Task<never, unknown>[]>)[],
  readers: readonly Reader<never, Context>[],
): Handler {
  const byName = new Map<string, Task<never, unknown>>();
  let context: ThreadContext | undefined;
  return async ({ task: name, input }, ready) => {
    for (let i = 0; i < groups.length && !byName.has(name); i++) {
      for (const task of await groups[i]()) byName.set(task.name, task);
    }
    const task = byName.get(name);
    if (task === undefined) throw new Error(`no task is named ${name}`);
    if (task.prepare) await task.prepare();
    if (ready) await ready();
    try {
      // Made by the first task, so that a failure to make it has a call to go to.
      context ??= new ThreadContext(readers);
      return { output: task.run(input as never, context) };
    } catch (error) {
      if (error instanceof CofireError) return { code: error.code, message: error.message };
      throw error;
    } finally {
      context?.endTask();
    }
  };
}
