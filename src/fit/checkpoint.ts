/*
 * A learner takes the same steps in the same order whenever it has the same input. So a checkpoint need not know
 * where a run stood: it numbers the steps as they come, and answers those that it has a file for from that file.
 */

import type { Job } from "../engine/job.js";
import type { Samples } from "../matrix/samples.js";
import { StepFolder } from "./step-folder.js";

/** State that changes in place. */
export interface Stateful<Snapshot = unknown> {
  /** Plain data, which may share its arrays with the state. */
  save(): Snapshot;
  restore(snapshot: Snapshot): Promise<void>;
}

/** Runs one stage of work, which may change nothing but the state that it was made for. */
export type Stage = (work: () => Promise<void>) => Promise<void>;

/** Steps may nest, but must not run side by side. A finished step's file replaces those of the steps within it. */
export class Checkpoint {
  /** Saves nothing. */
  static readonly NONE: Checkpoint = new Checkpoint(undefined);

  #steps = 0;

  private constructor(private readonly folder: StepFolder | undefined) {}

  /** Refuses a folder that was made for other samples or `options`, or that another run holds. */
  static async open(
    path: string,
    job: Job,
    samples: Samples,
    options: Record<string, unknown>,
    signal?: AbortSignal,
  ): Promise<Checkpoint> {
    return new Checkpoint(await StepFolder.open(path, job, samples, options, signal));
  }

  /** Lets another run have the folder. */
  close(): void {
    this.folder?.close();
  }

  /** The result of `work`, which is plain data, from an earlier run if that got so far. `work` may change nothing. */
  async once<Result>(work: () => Promise<Result>): Promise<Result> {
    const step = this.#steps++;
    const saved = await this.#load(step);
    if (saved !== undefined) return saved.value as Result;
    const value = await work();
    await this.folder?.write(step, { value, next: this.#steps });
    return value;
  }

  /**
   * For a loop that changes `state` and nothing else. Each stage is followed by a save. If an earlier run saved
   * any, the first stage is skipped, and leaves the state as that run's last one did.
   */
  stages<Snapshot>(state: Stateful<Snapshot>): Stage {
    const step = this.#steps++;
    let started = false;
    return async (work) => {
      const saved = started ? undefined : await this.#load(step);
      started = true;
      if (saved !== undefined) return state.restore(saved.value as Snapshot);
      await work();
      await this.folder?.write(step, { value: state.save(), next: this.#steps });
    };
  }

  async #load(step: number): Promise<{ value: unknown } | undefined> {
    const saved = await this.folder?.read(step);
    if (saved !== undefined) this.#steps = saved.next;
    return saved;
  }
}
