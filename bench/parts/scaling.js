// The whole learner on ever larger nets.
import { exponent, logAxis, measurePoints, shapeOf } from "../harness/points.js";
import { printedSamples } from "./printed.js";

const SAMPLES_PER_UNIT = 20;
const ACTIVE = 32;
/** The smallest nets get fewer active units, or their samples would be mostly ones. */
const UNITS_PER_ACTIVE = 128;
/** The range over which the exponent is fitted, where all nets have the same number of active units. */
const FITTED = { from: 2 ** 12, to: 2 ** 18 };

export function scaling(options) {
  const { quick, upTo = quick ? 14 : 20, method, threads } = options;
  const powers = [10, 12, 14, 16, 18, 20].filter((power) => power <= upTo);
  const points = (options.widths ?? powers.map((power) => [2 ** power, 2 ** power])).map((widths) => {
    const shape = shapeOf(widths, options, Math.min(ACTIVE, Math.ceil(widths[0] / UNITS_PER_ACTIVE)));
    const usual =
      method === "paper" ? printedSamples(shape) : Math.ceil((SAMPLES_PER_UNIT * widths[0]) / shape.active);
    return { shape, samples: options.samples ?? usual, method, threads };
  });
  const results = measurePoints("The whole learner", points);
  const fitted = results.filter(
    ({ shape }) => options.widths || (shape.widths[0] >= FITTED.from && shape.widths[0] <= FITTED.to),
  );
  const slope = exponent(
    fitted,
    ({ nonZeros }) => nonZeros,
    ({ seconds }) => seconds,
  );
  const span = fitted.map(({ shape }) => shape.widths[0].toLocaleString("en"));
  const subtitle =
    slope === null
      ? ""
      : `Time grows as non-zeros^${slope.toFixed(2)} from ${span[0]} to ${span.at(-1)} units`;
  console.log(subtitle);
  return { figures: { results, exponent: slope }, chart: chartOf(results, subtitle) };
}

function chartOf(results, subtitle) {
  const values = results.map(({ shape, nonZeros, seconds }) => ({
    nonZeros,
    seconds,
    label: `${shape.widths[0].toLocaleString("en")} units`,
  }));
  return {
    title: { text: `Learning a net on ${results[0]?.threads} threads`, subtitle },
    width: 480,
    height: 260,
    data: { values },
    encoding: {
      x: logAxis("nonZeros", "Non-zeros in the samples"),
      y: { ...logAxis("seconds", "Seconds"), axis: {} },
    },
    layer: [
      { mark: { type: "line", point: true } },
      { mark: { type: "text", align: "left", dx: 7, dy: 8 }, encoding: { text: { field: "label" } } },
    ],
  };
}
