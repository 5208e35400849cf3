import type { Point } from "../statistics/exponents.js";
import { measurementsOf, type Summary, successAt } from "../statistics/summary.js";
import { limitOf, type SettingName, variedIn } from "../sweep.js";
import { extentOf, type Figure, panelOf, type Row, samplesAxis } from "./figure.js";
import { bordersOf, settingAxis } from "./setting-axis.js";
import { stoppedNote, TITLES } from "./words.js";

/** Bands of sample counts in the diagram of a search. */
const BANDS = 48;

/** The share of trials that succeed, over one setting and the samples. */
export function phaseChart(summary: Summary, points: readonly Point[], along: SettingName): Figure {
  const { sweep } = summary;
  const others = variedIn(sweep).filter((name) => name !== along);
  const counts = sweep.samples ?? evenCounts(summary);
  const borders = bordersOf(counts.map(Math.log)).map((border) => Number(Math.exp(border).toPrecision(6)));
  const axis = settingAxis(
    points.map(({ settings }) => settings),
    along,
    "x",
  );
  const domain = [borders[0], borders[counts.length]] as const;
  const rows = points.flatMap((point, i): Row[] => {
    const trials = measurementsOf(point);
    const place = { ...axis.place(point.settings), panel: panelOf(point.settings, others) };
    const cells = counts.flatMap((samples, band) => {
      const success = successAt(trials, samples, sweep);
      return success ? [{ ...place, from: borders[band], to: borders[band + 1], share: success.value }] : [];
    });
    const floor = summary.points[i].floor50.value ?? 0;
    return [...cells, { ...place, floor: floor >= domain[0] && floor <= domain[1] ? floor : null }];
  });
  const color = {
    field: "share",
    type: "quantitative",
    title: "trials that succeed",
    scale: { domain: [0, 1], scheme: "viridis" },
    legend: { titleLimit: 200, format: "%", gradientLength: 140 },
  };
  return {
    name: "phase",
    title: `Phase diagram over ${TITLES[along]} and samples`,
    caption: `Colour is the share of trials that succeed. A white diamond marks the median witness floor.${stoppedNote(summary)}`,
    rows,
    height: 240,
    layers: [
      {
        transform: [{ filter: "isValid(datum.share)" }],
        // Each band reaches over its neighbour, or smoothing would leave seams between them.
        mark: { type: "rect", y2Offset: -1 },
        encoding: {
          ...axis.cell,
          y: { field: "from", ...samplesAxis(domain) },
          y2: { field: "to" },
          fill: color,
        },
      },
      {
        transform: [{ filter: "isValid(datum.floor)" }],
        mark: {
          type: "point",
          shape: "diamond",
          size: 70,
          fill: "#fff",
          stroke: "black",
          strokeWidth: 0.8,
          opacity: 1,
        },
        encoding: { ...axis.point, y: { field: "floor", ...samplesAxis(domain) } },
      },
    ],
  };
}

/** The median need over two settings. */
export function gridChart({ sweep, points }: Summary, across: SettingName, up: SettingName): Figure {
  const others = variedIn(sweep).filter((name) => name !== across && name !== up);
  const places = points.map(({ settings }) => settings);
  const [x, y] = [settingAxis(places, across, "x"), settingAxis(places, up, "y")];
  const rows = points.map(({ settings, need50, trials, stopped }) => ({
    ...x.place(settings),
    ...y.place(settings),
    over: trials > 0 ? limitOf(sweep) : null,
    stopped,
    panel: panelOf(settings, others),
    need: need50.value,
  }));
  const domain = extentOf(
    rows.map(({ need }) => need),
    1.01,
  );
  const place = { ...x.cell, ...y.cell };
  const label =
    "isValid(datum.need) ? format(datum.need, '.3~s') : datum.stopped ? 'stopped' : datum.over ? '>' + format(datum.over, '.3~s') : ''";
  const scale = { type: "log", domain, scheme: "blues" };
  return {
    name: `phase-${across}-${up}`,
    title: `Phase diagram over ${TITLES[across]} and ${TITLES[up]}`,
    caption:
      "Each cell has the samples at which half of the trials succeed. It is grey where that was not seen.",
    rows,
    height: 220,
    layers: [
      { mark: { type: "rect", fill: "#e2e2e2", stroke: "white" }, encoding: place },
      {
        transform: [{ filter: "isValid(datum.need)" }],
        mark: { type: "rect", stroke: "white" },
        encoding: { ...place, fill: { field: "need", type: "quantitative", scale, legend: null } },
      },
      {
        transform: [{ calculate: label, as: "label" }],
        mark: { type: "text", fontSize: 12 },
        encoding: {
          ...x.point,
          ...y.point,
          text: { field: "label" },
          color: {
            condition: { test: `datum.need > ${Math.sqrt(domain[0] * domain[1])}`, value: "#fff" },
            value: "black",
          },
        },
      },
    ],
  };
}

/** Counts that are evenly spread, on a log scale, over all that the search found. */
function evenCounts({ sweep, points }: Summary): number[] {
  const found = points.flatMap(({ curve, floor50, succeeded, trials }) => [
    succeeded < trials ? sweep.maxSamples : null,
    floor50.value,
    ...curve.map(({ samples }) => samples),
  ]);
  const [low, high] = extentOf(found, 1.5);
  const span = Math.min(high, sweep.maxSamples) / low;
  return Array.from({ length: BANDS }, (_, band) => low * span ** (band / (BANDS - 1)));
}
