import type { ReadBatch, Samples } from "../matrix/samples.js";
import type { Arena } from "./arena.js";
import type { Kernels } from "./kernels/index.js";

/** What a task can use on the thread that runs it. */
export interface Context {
  readonly arena: Arena;
  readonly kernels: Kernels;
  /** Opens `samples` until the task ends. */
  open(samples: Samples): ReadBatch;
  /** Runs `cleanUp` when the task ends. */
  defer(cleanUp: () => void): void;
  /**
   * Builds a value once per thread for a run of tasks with the same `key` (see `Job.key`), and keeps its arena
   * arrays alive between them. A thread keeps one such value, so call this before any other allocation.
   */
  keep<Value>(key: string, build: () => Value): Value;
}

/**
 * A function that any thread can run, with the same result. Input and output cross threads by structured clone:
 * put large inputs in shared memory, and return copies (`slice()`) of arena arrays.
 */
export interface Task<Input, Output> {
  readonly name: string;
  readonly run: (input: Input, context: Context) => Output;
  /** Loads what `run` needs on its thread. It is awaited before every run. */
  readonly prepare?: () => Promise<void>;
}

export function defineTask<Input, Output>(
  name: string,
  run: (input: Input, context: Context) => Output,
  prepare?: () => Promise<void>,
): Task<Input, Output> {
  return { name, run, prepare };
}

/** The half-open range of batches, rows or nodes that one task covers. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Cuts [0, count) into ranges of `size`. */
export function ranges(count: number, size: number): Range[] {
  return Array.from({ length: Math.ceil(count / size) }, (_, i) => ({
    start: i * size,
    end: Math.min(count, (i + 1) * size),
  }));
}

export const idleTask: Task<undefined, void> = defineTask("idle", () => {});
