/* One net at 1, 2, 4… threads, and the speed-up that the main thread's share allows. */

import { percent } from "../../format.js";
import { measurePoints, type Part, type PointResult, pointOf, type Summary } from "./part.js";

const CORES = [16, 64];
const SIZES = { quick: { units: 4096, samples: 20_000 }, full: { units: 16_384, samples: 100_000 } };
const UNITS_PER_ACTIVE = 256;

export interface ThreadResult extends PointResult {
  /** How many times as fast as one thread. */
  readonly speedUp: number;
}

export interface Amdahl extends Summary {
  /** The main thread's share of the time on one worker thread. */
  readonly mainShare: number;
  /** By the number of cores, the speed-up that this allows. */
  readonly limits: Readonly<Record<number, number>>;
}

function allowed(mainShare: number, cores: number): number {
  return 1 / (mainShare + (1 - mainShare) / cores);
}

export const threads: Part<ThreadResult, Amdahl> = {
  async *measure(settings, surroundings): AsyncGenerator<ThreadResult> {
    const { units, samples } = settings.quick ? SIZES.quick : SIZES.full;
    const widths = settings.widths?.[0] ?? [units, units];
    const point = pointOf(widths, settings, {
      active: Math.ceil(widths[0] / UNITS_PER_ACTIVE),
      samples: () => samples,
    });
    const counts = [];
    for (let count = 1; count < settings.threads; count *= 2) counts.push(count);
    const points = [...counts, settings.threads].map((count) => ({ ...point, threads: count }));
    let single: number | undefined;
    for await (const result of measurePoints(points, surroundings)) {
      single ??= result.seconds;
      yield { ...result, speedUp: single / result.seconds };
    }
  },

  summarize(results): Amdahl {
    const [first, last] = [results[0], results[results.length - 1]];
    const mainShare = first.mainSeconds / first.seconds;
    const limits = Object.fromEntries(CORES.map((cores) => [cores, allowed(mainShare, cores)]));
    const measured =
      last === first ? "" : `${last.threads} threads are ${last.speedUp.toFixed(2)}× as fast as one. `;
    const bounds = CORES.map((cores) => `${limits[cores].toFixed(1)}× on ${cores} cores`).join(" and ");
    const finding = `${measured}The main thread takes ${percent(mainShare)} of the time, which allows ${bounds}`;
    return { mainShare, limits, finding };
  },

  chart: (results, { mainShare }) => ({
    title: {
      text: "Speed-up from threads",
      subtitle: `The main thread takes ${percent(mainShare)} of the time`,
    },
    width: 360,
    height: 260,
    data: {
      values: results.flatMap(({ threads, speedUp }) => [
        { threads, speedUp, line: "measured" },
        { threads, speedUp: allowed(mainShare, threads), line: "Amdahl's limit" },
      ]),
    },
    mark: { type: "line", point: true },
    encoding: {
      x: { field: "threads", type: "quantitative", title: "Threads", axis: { tickMinStep: 1 } },
      y: { field: "speedUp", type: "quantitative", title: "Speed ÷ one thread's" },
      color: { field: "line", title: null },
    },
  }),
};
