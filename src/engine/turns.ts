/** One job's use of the workers, in milliseconds. It starts level with the jobs that are running. */
export interface Usage {
  milliseconds: number;
}

interface Waiter {
  readonly usage: Usage;
  readonly start: () => void;
}

/** Gives each free worker to the job that has had the least time, so a small job passes a large one's tasks. */
export class Turns {
  readonly #waiting = new Set<Waiter>();
  #free: number;
  /** The usage of the job that was last served. Idle time earns a job no credit beyond this. */
  #level = 0;

  constructor(workers: number) {
    this.#free = workers;
  }

  async run<Result>(usage: Usage, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    usage.milliseconds = Math.max(usage.milliseconds, this.#level);
    if (this.#free > 0) this.#free--;
    else await this.#wait(usage, signal);
    this.#level = Math.max(this.#level, usage.milliseconds);
    const start = performance.now();
    try {
      return await work();
    } finally {
      usage.milliseconds += performance.now() - start;
      // Before the worker goes to another job, this one gets the chance to ask for its next step.
      if ((this.#next()?.usage ?? usage) === usage) this.#release();
      else setImmediate(() => this.#release());
    }
  }

  #wait(usage: Usage, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(waiter);
        reject(signal?.reason);
      };
      const start = (): void => {
        this.#waiting.delete(waiter);
        signal?.removeEventListener("abort", leave);
        resolve();
      };
      const waiter = { usage, start };
      this.#waiting.add(waiter);
      signal?.addEventListener("abort", leave);
    });
  }

  #next(): Waiter | undefined {
    let next: Waiter | undefined;
    for (const waiter of this.#waiting) {
      if (next === undefined || waiter.usage.milliseconds < next.usage.milliseconds) next = waiter;
    }
    return next;
  }

  #release(): void {
    const next = this.#next();
    if (next === undefined) this.#free++;
    else next.start();
  }
}
