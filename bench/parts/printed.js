// The paper's method for pairs, on nets that meet its conditions, beside its O(n²) bound on the time.
import { exponent, logAxis, measurePoints } from "../harness/points.js";

/** The constant before the paper's ln n / ρ² at which its pair graph comes out right. */
const SAMPLE_FACTOR = 3;
/** The pair graph needs far more nodes than units. */
const NODES_PER_UNIT = 16;

export function printedSamples({ widths, active }) {
  return Math.ceil(SAMPLE_FACTOR * Math.log(widths.at(-1)) * (widths[0] / active) ** 2);
}

export function printed({ quick, threads }) {
  const points = (quick ? [128, 256] : [128, 256, 512, 1024]).map((units) => {
    const shape = { widths: [units, NODES_PER_UNIT * units], degree: 32, active: 3, wiring: "regular" };
    return { shape, samples: printedSamples(shape), method: "paper", order: 2, threads };
  });
  const results = measurePoints("The printed method", points);
  const nodesOf = ({ shape }) => shape.widths[1];
  const slope = exponent(results, nodesOf, ({ seconds }) => seconds);
  const subtitle = `Time grows as n^${slope?.toFixed(2)}; the paper's bound is n², and leaves out reading the samples`;
  console.log(subtitle);
  const last = results.at(-1);
  const values = results.flatMap((result) => [
    { nodes: nodesOf(result), seconds: result.seconds, line: "measured" },
    { nodes: nodesOf(result), seconds: last.seconds * (nodesOf(result) / nodesOf(last)) ** 2, line: "n²" },
  ]);
  const chart = {
    title: { text: "The printed method", subtitle },
    width: 480,
    height: 260,
    data: { values },
    mark: { type: "line", point: true },
    encoding: {
      x: logAxis("nodes", "Observed nodes, n"),
      y: { ...logAxis("seconds", "Seconds"), axis: {} },
      color: { field: "line", title: null },
    },
  };
  return { figures: { results, exponent: slope }, chart };
}
