/* What `bench` prints. A line appears as soon as it is measured, so the columns have fixed widths. */

import type { Benchmarks, KernelResult, PointResult } from "../bench/index.js";
import type { PartName } from "../bench/settings.js";
import { counted, percent, whole } from "./format.js";

const TITLES: Record<PartName, string> = {
  scaling: "The whole learner",
  threads: "Threads",
  kernels: "Kernels, on one core",
  printed: "The printed method",
};

type Column = readonly [heading: string, width: number, cell: (result: PointResult) => string | number];

const COLUMNS: readonly Column[] = [
  ["widths", 15, ({ shape }) => shape.widths.join(",")],
  ["active", 6, ({ shape }) => shape.active],
  ["samples", 10, ({ samples }) => whole(samples)],
  ["threads", 7, ({ threads }) => threads],
  ["non-zeros", 9, ({ nonZeros }) => nonZeros.toExponential(1)],
  ["seconds", 8, ({ seconds }) => seconds.toFixed(2)],
  ["CPU s", 8, ({ cpuSeconds }) => cpuSeconds.toFixed(2)],
  ["MiB", 5, ({ peakMemory }) => Math.round(peakMemory / 2 ** 20)],
  ["exact", 7, ({ exact }) => percent(exact)],
  ["exact +", 7, ({ exactPositive }) => percent(exactPositive)],
  ["spurious", 8, ({ spuriousUnits }) => spuriousUnits],
];
const COMPARED: readonly Column[] = [
  ["earlier s", 9, ({ earlier }) => earlier?.seconds.toFixed(2) ?? "-"],
  ["speed-up", 8, ({ earlier }) => (earlier ? `${earlier.speedUp.toFixed(2)}×` : "-")],
  [
    "by CPU",
    7,
    ({ earlier, cpuSeconds }) =>
      earlier?.cpuSeconds ? `${(earlier.cpuSeconds / cpuSeconds).toFixed(2)}×` : "-",
  ],
];

/** The lines for the latest result of `part`, when the one before it belonged to `before`. */
export function* newLines(run: Benchmarks, part: PartName, before?: PartName): Generator<string> {
  const { version, machine, comparedWith, parts } = run;
  const columns = comparedWith ? [...COLUMNS, ...COMPARED] : COLUMNS;
  const row = (text: (column: Column) => string | number): string =>
    columns.map((column) => String(text(column)).padStart(column[1])).join(" ");
  if (before === undefined) {
    const { cpu, cores, node, python } = machine;
    yield [
      `cofire ${version}`,
      `Node ${node}`,
      cpu,
      counted(cores, "core"),
      ...(python ? [python] : []),
    ].join(", ");
  }
  if (part !== before) {
    yield* findingLines(run, before);
    yield* ["", TITLES[part]];
    if (part !== "kernels") yield row(([heading]) => heading);
  }
  const result = parts[part]?.results.at(-1) as PointResult | KernelResult;
  if ("baselines" in result) return yield* kernelLines(result);
  yield row(([, , cell]) => cell(result));
  const phases = Object.entries(result.phases).map(
    ([phase, seconds]) => `${phase} ${seconds.toFixed(2)} (${result.cpuPhases[phase].toFixed(2)})`,
  );
  yield `    seconds (CPU): ${phases.join(", ")}`;
  if (result.range)
    yield `    the runs took ${result.range.map((seconds) => seconds.toFixed(2)).join(" to ")} s`;
}

export function findingLines({ parts }: Benchmarks, part?: PartName): string[] {
  const finding = part && parts[part]?.finding;
  return finding ? [`${finding}.`] : [];
}

function* kernelLines({
  name,
  usedBy,
  size,
  milliseconds,
  baselines,
  earlier,
}: KernelResult): Generator<string> {
  const line = (label: string, time: number): string =>
    `  ${label.padEnd(28)}${time.toFixed(2).padStart(11)} ms`;
  yield `${name} (for ${usedBy}): ${size}`;
  yield line("cofire", milliseconds);
  if (earlier)
    yield `${line("cofire, earlier", 1000 * earlier.seconds)}   now ${earlier.speedUp.toFixed(2)}× as fast`;
  for (const baseline of baselines) {
    const verdict = baseline.agrees
      ? `cofire is ${baseline.ratio.toFixed(2)}× as fast`
      : "the results differ";
    yield `${line(baseline.name, baseline.milliseconds)}   ${verdict}`;
  }
}
