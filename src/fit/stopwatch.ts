/** Adds up the wall time of a learner's phases, for its report. */
export class Stopwatch {
  readonly seconds: Record<string, number> = {};

  /** Runs `work` as part of `phase`. Phases must not nest, or their time would count twice. */
  async time<Result>(phase: string, work: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    try {
      return await work();
    } finally {
      this.seconds[phase] = (this.seconds[phase] ?? 0) + (performance.now() - start) / 1000;
    }
  }
}
