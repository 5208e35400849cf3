// What the parts that time the whole learner share.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const POINT = fileURLToPath(new URL("point.js", import.meta.url));
const COLUMNS = [
  ["widths", 16, ({ shape }) => shape.widths.join(",")],
  ["active", 7, ({ shape }) => shape.active],
  ["samples", 10, ({ samples }) => samples],
  ["method", 8, ({ method }) => method],
  ["threads", 8, ({ threads }) => threads],
  ["non-zeros", 11, ({ nonZeros }) => nonZeros.toPrecision(3)],
  ["seconds", 9, ({ seconds }) => seconds.toFixed(2)],
  ["main thread", 12, ({ mainSeconds }) => mainSeconds.toFixed(2)],
  ["MiB", 6, ({ peakMemory }) => Math.round(peakMemory / 2 ** 20)],
  ["exact +", 9, ({ exactPositive }) => `${(100 * exactPositive).toFixed(3)}%`],
  ["spurious", 9, ({ spuriousUnits }) => spuriousUnits],
];

/** Measures each point and prints its row. It stops at the first that fails, such as one that is too large. */
export function measurePoints(title, points) {
  console.log(`\n${title}\n${COLUMNS.map(([name, width]) => name.padStart(width)).join("")}`);
  const results = [];
  for (const point of points) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [POINT, JSON.stringify(point)], {
      encoding: "utf8",
    });
    if (status !== 0) {
      console.error(
        `${point.shape.widths}: ${stderr.match(/^\w*Error: .*/m)?.[0] ?? "the process was killed"}`,
      );
      process.exitCode = 1;
      break;
    }
    results.push({ ...point, ...JSON.parse(stdout) });
    console.log(COLUMNS.map(([, width, cell]) => String(cell(results.at(-1))).padStart(width)).join(""));
  }
  return results;
}

/** The net that the flags describe, with these widths. */
export function shapeOf(widths, { degree = [32], active, wiring, observed }, defaultActive) {
  return {
    widths,
    degree: degree.length === 1 ? degree[0] : degree,
    active: active ?? defaultActive,
    wiring,
    observed,
  };
}

/** The least-squares slope of ln y against ln x, or null for under two points. */
export function exponent(points, x, y) {
  const [xs, ys] = [x, y].map((of) => points.map((point) => Math.log(of(point))));
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const slope =
    (mean(xs.map((value, i) => value * ys[i])) - mean(xs) * mean(ys)) /
    (mean(xs.map((value) => value ** 2)) - mean(xs) ** 2);
  return Number.isFinite(slope) ? slope : null;
}

export function logAxis(field, title) {
  return { field, title, type: "quantitative", scale: { type: "log" }, axis: { format: "~s" } };
}
