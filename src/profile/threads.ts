import { Piscina } from "piscina";
import { createEngine, type Engine } from "../engine/engine.js";
import type { Rendered } from "./output/render.js";
import type { Plan } from "./plan.js";
import type { Outcome, Trial } from "./trial/trial.js";

// By way of the package's root, so that the path holds from src/ and from dist/.
const THREAD_URL = new URL("../../dist/profile/thread.js", import.meta.url).href;
/** Long enough that a thread keeps its compiled code from one trial to the next. */
const IDLE_MILLISECONDS = 30_000;

/** This machine's threads for trials, within the limits of an engine. */
export class Threads {
  readonly count: number;
  readonly #maxMemory: number;
  readonly #pool: Piscina;

  constructor({ threads, maxMemory }: Engine = createEngine()) {
    this.count = threads;
    this.#maxMemory = maxMemory;
    this.#pool = new Piscina({
      filename: THREAD_URL,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: IDLE_MILLISECONDS,
      recordTiming: false,
      atomics: "disabled",
    });
    // Raised for a thread that dies between trials. The pool replaces it.
    this.#pool.on("error", () => {});
  }

  /** A trial's failure, even the death of its thread, is an outcome. Only an abort rejects. */
  async run(trial: Trial, signal: AbortSignal): Promise<Outcome> {
    try {
      return await this.#pool.run({ trial, maxMemory: this.#maxMemory }, { name: "measure", signal });
    } catch (error) {
      signal.throwIfAborted();
      return { error: (error as Error).message };
    }
  }

  async render(plan: Plan, outcomes: readonly Outcome[], signal?: AbortSignal): Promise<Rendered> {
    try {
      return await this.#pool.run({ plan, outcomes }, { name: "render", signal });
    } finally {
      signal?.throwIfAborted();
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}
