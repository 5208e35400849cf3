import { PALETTE } from "../../report/charts.js";
import type { Point } from "../statistics/exponents.js";
import { measurementsOf, type Summary, successAt } from "../statistics/summary.js";
import { limitOf, type SettingName, variedIn } from "../sweep.js";
import { leastNeed } from "../trial/trial.js";
import { distinct, extentOf, type Figure, panelOf, type Row, samplesAxis } from "./figure.js";
import { stoppedNote, TITLES, valueText } from "./words.js";

/** The share of trials that succeed against the samples, in a colour for each value of one setting. */
export function successChart(summary: Summary, points: readonly Point[], along: SettingName): Figure {
  const { sweep } = summary;
  const others = variedIn(sweep).filter((name) => name !== along);
  const floors = points.map((point) => measurementsOf(point).map(({ floor }) => floor));
  const domain = extentOf([
    ...floors.flat(),
    summary.points.some(({ succeeded, trials }) => succeeded < trials) ? limitOf(sweep) : null,
    ...summary.points.flatMap(({ curve }) => curve.map(({ samples }) => samples)),
  ]);
  const scanned = [domain[0], Math.min(domain[1], sweep.maxSamples)] as const;
  const rows = summary.points.flatMap(({ settings, curve, trials }, i): Row[] => {
    const place = { value: valueText(settings, along), panel: panelOf(settings, others) };
    const own = measurementsOf(points[i]);
    // A search's steps run from edge to edge, and change also where a stopped trial drops out.
    const dropOuts = own
      .filter(({ stopped }) => stopped)
      .flatMap((trial) => [leastNeed(trial) - 1, leastNeed(trial)]);
    const edges = sweep.samples
      ? []
      : [...scanned, ...dropOuts.filter((count) => count >= scanned[0] && count <= scanned[1])];
    const counts = [...curve.map(({ samples }) => samples), ...edges].sort((a, b) => a - b);
    const learner = counts.flatMap((samples) => {
      const success = successAt(own, samples, sweep);
      return success ? [{ samples, ...success, share: success.value }] : [];
    });
    const floor = trials === 0 ? [] : spanning(scanned, sharesBelow(floors[i]));
    return [
      ...learner.map((row) => ({ ...row, ...place, line: "learner" })),
      ...floor.map((row) => ({ ...row, ...place, line: "witness floor" })),
    ];
  });

  const values = distinct(rows, "value");
  const colours = values.length > PALETTE.length ? { scheme: "viridis" } : { range: PALETTE };
  const common = {
    x: { field: "samples", ...samplesAxis(domain) },
    color: {
      field: "value",
      type: "nominal",
      title: TITLES[along],
      scale: { domain: values, ...colours },
      legend: { symbolOpacity: 1 },
    },
  };
  const y = (field: string): object => ({
    field,
    type: "quantitative",
    title: "trials that succeed",
    scale: { domain: [0, 1] },
    axis: { format: "%", values: [0, 0.25, 0.5, 0.75, 1] },
  });
  const strokeDash = {
    field: "line",
    title: null,
    scale: {
      domain: ["learner", "witness floor"],
      range: [
        [1, 0],
        [3, 2],
      ],
    },
    legend: { symbolType: "stroke", symbolSize: 400, symbolStrokeColor: "#333" },
  };
  const only = (line: string): object[] => [{ filter: { field: "line", equal: line } }];
  const interpolate = sweep.samples ? "linear" : "step-after";
  return {
    name: "success",
    title: "Success against samples",
    caption:
      "Solid lines are the learner, shaded with 95% intervals. Dashed lines are the share of the same trials " +
      `that have reached their witness floor.${stoppedNote(summary)}`,
    rows,
    height: 200,
    layers: [
      {
        transform: [{ filter: "isValid(datum.low)" }],
        mark: { type: "area", interpolate, opacity: 0.12 },
        encoding: { ...common, y: y("low"), y2: { field: "high" } },
      },
      {
        transform: only("witness floor"),
        mark: { type: "line", interpolate: "step-after", strokeWidth: 1 },
        encoding: { ...common, y: y("share"), strokeDash },
      },
      {
        transform: only("learner"),
        mark: { type: "line", interpolate, strokeWidth: 1.8 },
        encoding: { ...common, y: y("share"), strokeDash },
      },
      {
        transform: [{ filter: `${sweep.samples !== undefined} && datum.line === 'learner'` }],
        mark: { type: "circle", opacity: 1 },
        encoding: { ...common, y: y("share") },
      },
    ],
  };
}

/** The share of the counts at or below each of them. */
function sharesBelow(counts: readonly (number | null)[]): Row[] {
  const sorted = counts.filter((count) => count !== null).sort((a, b) => a - b);
  return sorted.map((samples, i) => ({ samples, share: (i + 1) / counts.length }));
}

/** Steps that start at `left` and go on to `right`. */
function spanning([left, right]: readonly [number, number], steps: readonly Row[]): Row[] {
  return [{ samples: left, share: 0 }, ...steps, { samples: right, share: steps.at(-1)?.share ?? 0 }];
}
