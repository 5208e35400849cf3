/* The paper's method for pairs, on nets that meet its conditions, beside its O(n²) bound on the time. */

import type { Point } from "../point.js";
import { exponentOf, logAxis, measurePoints, type Part, type PointResult } from "./part.js";
import type { Growth } from "./scaling.js";

/** The constant before the paper's ln n / ρ² at which its pair graph comes out right. */
const SAMPLE_FACTOR = 3;
/** The pair graph needs far more nodes than units. */
const NODES_PER_UNIT = 16;
const UNITS = { quick: [128, 256], full: [128, 256, 512] };

export function printedSamples({ widths, active }: Point["shape"]): number {
  return Math.ceil(SAMPLE_FACTOR * Math.log(widths[widths.length - 1]) * (widths[0] / active) ** 2);
}

const nodesOf = ({ shape }: Point): number => shape.widths[1];

export const printed: Part<PointResult, Growth> = {
  measure({ quick, threads }, surroundings): AsyncGenerator<PointResult> {
    const points = (quick ? UNITS.quick : UNITS.full).map((units): Point => {
      const shape = {
        widths: [units, NODES_PER_UNIT * units],
        degree: 32,
        active: 3,
        wiring: "regular",
      } as const;
      return { shape, samples: printedSamples(shape), method: "paper", order: 2, threads };
    });
    return measurePoints(points, surroundings);
  },

  summarize(results): Growth {
    const exponent = exponentOf(results, nodesOf);
    if (exponent === null) return { exponent };
    const finding = `Time grows as n^${exponent.toFixed(2)}; the paper's bound is n², and leaves out reading the samples`;
    return { exponent, finding };
  },

  chart: (results, { finding }) => ({
    title: { text: "The printed method", subtitle: finding },
    width: 480,
    height: 260,
    data: {
      values: results.flatMap((result) => {
        const [nodes, last] = [nodesOf(result), results[results.length - 1]];
        return [
          { nodes, seconds: result.seconds, line: "measured" },
          { nodes, seconds: last.seconds * (nodes / nodesOf(last)) ** 2, line: "n²" },
        ];
      }),
    },
    mark: { type: "line", point: true },
    encoding: {
      x: logAxis("nodes", "Observed nodes, n", "~s"),
      y: logAxis("seconds", "Seconds"),
      color: { field: "line", title: null },
    },
  }),
};
