/* The whole learner on ever larger nets. */

import { counted, whole } from "../../format.js";
import { POWERS } from "../settings.js";
import {
  exponentOf,
  logAxis,
  measurePoints,
  type Part,
  type PointResult,
  pointOf,
  type Summary,
} from "./part.js";
import { printedSamples } from "./printed.js";

const SAMPLES_PER_UNIT = 20;
const ACTIVE = 32;
/** The smallest nets get fewer active units, or their samples would be mostly ones. */
const UNITS_PER_ACTIVE = 128;
const UP_TO = { quick: 12, full: 16 };

export interface Growth extends Summary {
  /** The power of the size with which the time grows. */
  readonly exponent: number | null;
}

/** Every second power of 2, and the last. */
function usualWidths(upTo: number): number[][] {
  const powers = [];
  for (let power = POWERS.least; power < upTo; power += 2) powers.push(power);
  return [...powers, upTo].map((power) => [2 ** power, 2 ** power]);
}

export const scaling: Part<PointResult, Growth> = {
  measure(settings, surroundings): AsyncGenerator<PointResult> {
    const { quick, upTo = quick ? UP_TO.quick : UP_TO.full, widths = usualWidths(upTo), method } = settings;
    const points = widths.map((net) =>
      pointOf(net, settings, {
        active: Math.min(ACTIVE, Math.ceil(net[0] / UNITS_PER_ACTIVE)),
        samples: (shape) =>
          method === "paper" ? printedSamples(shape) : Math.ceil((SAMPLES_PER_UNIT * net[0]) / shape.active),
      }),
    );
    return measurePoints(points, surroundings);
  },

  summarize(results, { widths }): Growth {
    // Of the usual nets, only those with the same number of active units make a series.
    const fitted = widths
      ? results
      : results.filter(({ shape }) => shape.active === results.at(-1)?.shape.active);
    const exponent = exponentOf(fitted, ({ nonZeros }) => nonZeros);
    if (exponent === null) return { exponent };
    const span = fitted.map(({ shape }) => whole(shape.widths[0]));
    return {
      exponent,
      finding: `Time grows as non-zeros^${exponent.toFixed(2)} from ${span[0]} to ${span.at(-1)} units`,
    };
  },

  chart: (results, { finding }) => ({
    title: { text: `Learning a net on ${counted(results[0].threads, "thread")}`, subtitle: finding },
    width: 480,
    height: 260,
    data: {
      values: results.map(({ shape, nonZeros, seconds }) => ({
        units: shape.widths[0],
        seconds,
        label: `${Number((nonZeros / 1e6).toPrecision(3))}M non-zeros`,
      })),
    },
    encoding: { x: logAxis("units", "Units in the top layer", "~s"), y: logAxis("seconds", "Seconds") },
    layer: [
      { mark: { type: "line", point: true } },
      { mark: { type: "text", align: "left", dx: 7, dy: 8 }, encoding: { text: { field: "label" } } },
    ],
  }),
};
