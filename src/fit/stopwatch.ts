import { type Channel, channel } from "node:diagnostics_channel";

/** One stretch of a phase. The processor time is that of the whole process, so a report leaves it out. */
export interface Lap {
  readonly phase: string;
  readonly cpuSeconds: number;
}

/** Every lap is published here, for the benchmarks. */
export const LAPS: Channel = channel("cofire:lap");

/** The processor time that this process has used so far, on all its threads. */
export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Adds up the wall time of a learner's phases, for its report. */
export class Stopwatch {
  readonly seconds: Record<string, number> = {};

  /** Runs `work` as part of `phase`. Phases must not nest, or their time would count twice. */
  async time<Result>(phase: string, work: () => Promise<Result>): Promise<Result> {
    const [start, cpu] = [performance.now(), cpuSeconds()];
    try {
      return await work();
    } finally {
      this.seconds[phase] = (this.seconds[phase] ?? 0) + (performance.now() - start) / 1000;
      LAPS.publish({ phase, cpuSeconds: cpuSeconds() - cpu } satisfies Lap);
    }
  }
}
