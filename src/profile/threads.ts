import { Piscina } from "piscina";
import { createEngine, type Engine } from "../engine/engine.js";
import { CofireError } from "../errors.js";
import { packageFile } from "../version.js";
import { type Launcher, withLauncher } from "./plugins/command.js";
import type { Plugins } from "./plugins/plugins.js";
import type { Shape } from "./sweep.js";
import type { Assignment } from "./thread.js";
import type { Outcome, Trial } from "./trial/trial.js";
import { Watchdog } from "./watchdog.js";

const THREAD_URL = packageFile("dist/profile/thread.js").href;
/** Long enough that a thread keeps its compiled code from one trial to the next. */
const IDLE_MILLISECONDS = 30_000;

/** This machine's threads for trials, within the limits of an engine. */
export class Threads {
  readonly count: number;
  readonly #maxMemory: number;
  readonly #pool: Piscina;

  constructor(
    private readonly plugins: Plugins,
    { threads, maxMemory }: Engine = createEngine(),
  ) {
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
    const watchdog = trial.maxSeconds === undefined ? undefined : new Watchdog(trial.maxSeconds, signal);
    try {
      const assignment = { ...this.#assign(trial), watch: watchdog?.port };
      const measure = (launcher?: Launcher): Promise<Outcome> =>
        this.#pool.run(
          { ...assignment, launcher },
          {
            name: "measure",
            signal: watchdog?.signal ?? signal,
            transferList: [launcher?.port, watchdog?.port].filter((port) => port !== undefined),
          },
        );
      return await ("command" in (assignment.sources.method ?? {}) ? withLauncher(measure) : measure());
    } catch (error) {
      signal.throwIfAborted();
      return watchdog?.stopped ?? { error: (error as Error).message };
    } finally {
      watchdog?.close();
    }
  }

  /** The size of a trial's net. */
  async shapeOf(trial: Trial, signal?: AbortSignal): Promise<Shape> {
    try {
      return await this.#pool.run(this.#assign(trial), { name: "shape", signal });
    } catch (error) {
      signal?.throwIfAborted();
      throw new CofireError("BAD_INPUT", (error as Error).message);
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }

  #assign(trial: Trial): Assignment {
    return { trial, maxMemory: this.#maxMemory, sources: this.plugins.sourcesOf(trial.settings) };
  }
}
