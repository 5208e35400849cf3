let jobsMade = 0;

/** One job's claim on the workers. */
export class Usage {
  readonly id: symbol = Symbol();
  readonly arrival: number = jobsMade++;
  milliseconds = 0;

  /** @param expected roughly, the milliseconds that the whole job will take */
  constructor(private readonly expected = 0) {}

  /** A job that has outrun what was expected of it is at least as long as it has been. */
  get length(): number {
    return Math.max(this.expected, this.milliseconds);
  }
}

interface Waiter {
  readonly usage: Usage;
  readonly start: () => void;
}

/**
 * Shares the workers' time between two of the jobs that wait: the oldest and the shortest. So a small job passes a
 * large one, a large one is never starved, and jobs of one size end one after another instead of all at the last.
 */
export class Turns {
  readonly #waiting = new Set<Waiter>();
  #free: number;
  /** The milliseconds for which shorter jobs may yet pass the oldest. They save up no more than its last task took. */
  #credit = 0;

  constructor(workers: number) {
    this.#free = workers;
  }

  async run<Result>(usage: Usage, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.#free > 0) this.#free--;
    else await this.#wait(usage, signal);
    const passes = byArrival(this.#first(byArrival)?.usage ?? usage, usage) < 0;
    const start = performance.now();
    try {
      return await work();
    } finally {
      const time = performance.now() - start;
      usage.milliseconds += time;
      this.#credit = passes ? this.#credit - time : Math.min(this.#credit + time, time);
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

  #first(order: (a: Usage, b: Usage) => number): Waiter | undefined {
    let first: Waiter | undefined;
    for (const waiter of this.#waiting) if (!first || order(waiter.usage, first.usage) < 0) first = waiter;
    return first;
  }

  #next(): Waiter | undefined {
    return this.#first(this.#credit >= 0 ? byLength : byArrival);
  }

  #release(): void {
    const next = this.#next();
    if (next === undefined) this.#free++;
    else next.start();
  }
}

function byArrival(a: Usage, b: Usage): number {
  return a.arrival - b.arrival;
}

function byLength(a: Usage, b: Usage): number {
  return a.length - b.length || byArrival(a, b);
}
