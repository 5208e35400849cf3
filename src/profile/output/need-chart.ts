import { PALETTE } from "../../report/charts.js";
import type { PointSummary, Summary } from "../statistics/summary.js";
import { type SettingName, type Settings, variedIn } from "../sweep.js";
import { distinct, extentOf, type Figure, inPanels, panelOf, type Row, samplesAxis } from "./figure.js";
import { TITLES, valueText } from "./words.js";

const STYLES = [
  { series: "default: half succeed", colour: PALETTE[0], dash: [1, 0] },
  { series: "default: nine in ten", colour: PALETTE[0], dash: [2, 2] },
  { series: "paper: half succeed", colour: PALETTE[1], dash: [1, 0] },
  { series: "paper: nine in ten", colour: PALETTE[1], dash: [2, 2] },
  { series: "witness floor", colour: "#000000", dash: [6, 3] },
  { series: "paper's bound", colour: "#8a8a8a", dash: [9, 3, 2, 3] },
];

/** The samples needed against one setting, with both references. */
export function needChart({ sweep, points }: Summary, along: SettingName): Figure {
  const others = variedIn(sweep).filter((name) => name !== along && name !== "method");
  const axis = settingAxis(
    points.map(({ settings }) => settings),
    along,
  );
  const rows: Row[] = points.flatMap((point) =>
    seriesOf(point).map((row) => ({
      ...row,
      x: axis.place(point.settings),
      panel: panelOf(point.settings, others),
    })),
  );
  const styles = STYLES.filter(({ series }) => distinct(rows, "series").includes(series));
  const key = (range: unknown[]): object => ({
    field: "series",
    title: null,
    scale: { domain: styles.map(({ series }) => series), range },
    legend: { symbolType: "stroke", symbolSize: 700, symbolStrokeWidth: 1.8 },
  });
  const domain = extentOf(rows.flatMap(({ y, low, high }) => [y, low ?? null, high ?? null] as number[]));
  const y = (field: string): object => ({ field, ...samplesAxis(domain) });
  const common = { x: axis.encoding, stroke: key(styles.map(({ colour }) => colour)) };
  return {
    name: `need-${along}`,
    title: `Samples needed against ${TITLES[along]}`,
    caption:
      "Circles are medians over the trials, and bars their 95% intervals. The witness floor is the median for " +
      "the same nets and samples. The paper's bound is drawn with a constant of 1.",
    spec: inPanels(rows, 260, [
      {
        mark: { type: "line", strokeWidth: 1.6 },
        encoding: { ...common, y: y("y"), strokeDash: key(styles.map(({ dash }) => dash)) },
      },
      {
        transform: [{ filter: "isValid(datum.low)" }],
        mark: { type: "rule", strokeWidth: 1.4 },
        encoding: { ...common, y: y("low"), y2: { field: "high" } },
      },
      {
        mark: { type: "point", fill: "white", opacity: 1, strokeWidth: 1.5 },
        encoding: { ...common, y: y("y"), size: { field: "size", type: "quantitative", scale: null } },
      },
    ]),
  };
}

function seriesOf({ settings, need50, need90, floor50, paperBound }: PointSummary): Row[] {
  const { value, low, high } = need50;
  return [
    { series: "witness floor", y: floor50.value, size: 4 },
    { series: "paper's bound", y: paperBound, size: 4 },
    { series: `${settings.method}: nine in ten`, y: need90.value, size: 4 },
    { series: `${settings.method}: half succeed`, y: value, size: 36, ...(low && high && { low, high }) },
  ] as Row[];
}

/** A log axis where the setting's values are distinct positive numbers, and otherwise a list of them. */
function settingAxis(
  points: readonly Settings[],
  name: SettingName,
): { place: (settings: Settings) => number | string; encoding: object } {
  const text = (settings: Settings): string => valueText(settings, name);
  const number = (settings: Settings): number => Number([settings[name]].flat().at(-1));
  const labels = [...new Set(points.map(text))];
  const values = [...new Set(points.map(number))];
  if (values.length < Math.max(2, labels.length) || !values.every((value) => value > 0)) {
    const encoding = {
      field: "x",
      type: "ordinal",
      sort: labels,
      title: TITLES[name],
      axis: { labelAngle: 0 },
    };
    return { place: text, encoding };
  }
  return {
    place: number,
    encoding: {
      field: "x",
      type: "quantitative",
      title: name === "widths" ? "observed nodes n" : TITLES[name],
      scale: { type: "log", nice: false, padding: 18 },
      axis: { values, labelExpr: "format(datum.value, '.6~g')", labelFlush: false },
    },
  };
}
