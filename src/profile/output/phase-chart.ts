import type { Point } from "../statistics/exponents.js";
import { countSuccesses, measurementsOf, type Summary } from "../statistics/summary.js";
import { type SettingName, variedIn } from "../sweep.js";
import { distinct, extentOf, type Figure, inPanels, panelOf, type Row, samplesAxis } from "./figure.js";
import { TITLES, valueText } from "./words.js";

/** Bands of sample counts in the diagram of a search. */
const BANDS = 48;

function categories(rows: readonly Row[], field: string, name: SettingName): { sort: unknown[] } & object {
  const axis = { labelAngle: 0, ticks: false, domain: false, labelPadding: 6 };
  return { field, type: "ordinal", title: TITLES[name], axis, sort: distinct(rows, field) } as {
    sort: unknown[];
  };
}

/** The share of trials that succeed, over one setting and the samples. */
export function phaseChart(summary: Summary, points: readonly Point[], along: SettingName): Figure {
  const { sweep } = summary;
  const others = variedIn(sweep).filter((name) => name !== along);
  const counts = sweep.samples ?? evenCounts(summary);
  const borders = bordersOf(counts);
  const domain = [borders[0], borders[counts.length]] as const;
  const rows = points.flatMap((point, i): Row[] => {
    const trials = measurementsOf(point);
    const place = { x: valueText(point.settings, along), panel: panelOf(point.settings, others) };
    const cells = (trials.length > 0 ? counts : []).map((samples, band) => ({
      ...place,
      from: borders[band],
      to: borders[band + 1],
      share: countSuccesses(trials, samples, sweep) / trials.length,
    }));
    const floor = summary.points[i].floor50.value ?? 0;
    return [...cells, { ...place, floor: floor >= domain[0] && floor <= domain[1] ? floor : null }];
  });
  const x = { ...categories(rows, "x", along), scale: { paddingInner: 0.03 } };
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
    caption: "Colour is the share of trials that succeed. A white diamond marks the median witness floor.",
    spec: inPanels(rows, 240, [
      {
        transform: [{ filter: "isValid(datum.share)" }],
        // Each band reaches over its neighbour, or smoothing would leave seams between them.
        mark: { type: "rect", y2Offset: -1 },
        encoding: {
          x,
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
          fill: "white",
          stroke: "black",
          strokeWidth: 0.8,
          opacity: 1,
        },
        encoding: { x, y: { field: "floor", ...samplesAxis(domain) } },
      },
    ]),
  };
}

/** The median need over two settings. */
export function gridChart({ sweep, points }: Summary, across: SettingName, up: SettingName): Figure {
  const others = variedIn(sweep).filter((name) => name !== across && name !== up);
  const rows = points.map(({ settings, need50 }) => ({
    x: valueText(settings, across),
    y: valueText(settings, up),
    panel: panelOf(settings, others),
    need: need50.value,
  }));
  const domain = extentOf(
    rows.map(({ need }) => need),
    1.01,
  );
  const y = categories(rows, "y", up);
  const place = { x: categories(rows, "x", across), y: { ...y, sort: y.sort.toReversed() } };
  const scale = { type: "log", domain, scheme: "blues" };
  return {
    name: `phase-${across}-${up}`,
    title: `Phase diagram over ${TITLES[across]} and ${TITLES[up]}`,
    caption:
      "Each cell has the samples at which half of the trials succeed. It is grey where that is not known.",
    spec: inPanels(rows, 220, [
      { mark: { type: "rect", fill: "#e2e2e2", stroke: "white" }, encoding: place },
      {
        transform: [{ filter: "isValid(datum.need)" }],
        mark: { type: "rect", stroke: "white" },
        encoding: { ...place, fill: { field: "need", type: "quantitative", scale, legend: null } },
      },
      {
        transform: [{ calculate: "isValid(datum.need) ? format(datum.need, '.3~s') : '–'", as: "label" }],
        mark: { type: "text", fontSize: 12 },
        encoding: {
          ...place,
          text: { field: "label" },
          color: {
            condition: { test: `datum.need > ${Math.sqrt(domain[0] * domain[1])}`, value: "white" },
            value: "black",
          },
        },
      },
    ]),
  };
}

/** Counts that are evenly spread, on a log scale, over all that the search found. */
function evenCounts({ sweep, points }: Summary): number[] {
  const found = points.flatMap(({ curve, floor50 }) => [
    floor50.value,
    ...curve.map(({ samples }) => samples),
  ]);
  const [low, high] = extentOf(found, 1.5);
  const span = Math.min(high, sweep.maxSamples) / low;
  return Array.from({ length: BANDS }, (_, band) => low * span ** (band / (BANDS - 1)));
}

/** Halfway between neighbours on a log scale, and as far again at both ends. */
function bordersOf(counts: readonly number[]): number[] {
  if (counts.length === 1) return [counts[0] / 2, counts[0] * 2];
  const inner = counts.slice(1).map((count, i) => Math.sqrt(count * counts[i]));
  return [counts[0] ** 2 / inner[0], ...inner, counts[counts.length - 1] ** 2 / inner[inner.length - 1]];
}
