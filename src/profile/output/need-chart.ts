import { PALETTE } from "../../report/charts.js";
import type { PointSummary, Summary } from "../statistics/summary.js";
import { limitOf, type SettingName, variedIn } from "../sweep.js";
import { distinct, extentOf, type Figure, panelOf, type Row, samplesAxis } from "./figure.js";
import { settingAxis } from "./setting-axis.js";
import { numberText, TITLES } from "./words.js";

const REFERENCES = [
  { series: "witness floor", colour: "#000000", dash: [6, 3] },
  { series: "paper's bound", colour: "#8a8a8a", dash: [9, 3, 2, 3] },
];
const CROSS = "M-1,-1L1,1M1,-1L-1,1";
/** The marks of a point without a median. */
const ENDINGS: Record<string, string> = {
  "under half succeed": "triangle-up",
  "none succeeds": CROSS,
  stopped: "square",
};
/** The palette's last colour is the floor's. */
const COLOURS = PALETTE.slice(0, -1);

/** The samples needed against one setting, with both references. */
export function needChart({ sweep, points }: Summary, along: SettingName): Figure {
  const others = variedIn(sweep).filter((name) => name !== along && name !== "method");
  const settings = points.map((point) => point.settings);
  const axis = settingAxis(settings, along, "x");
  const methods = [...new Set(settings.map(({ method }) => method))];
  const limit = limitOf(sweep);
  const rows = markLoners(
    points.flatMap((point, i) =>
      seriesOf(point, limit, methods.indexOf(point.settings.method)).map((row) => ({
        ...row,
        ...axis.place(point.settings),
        panel: panelOf(point.settings, others),
        line: axis.ordered ? `${point.settings.method}, depth ${point.settings.depth}` : i,
      })),
    ),
  );
  const drawn = distinct(
    rows.filter(({ y, over }) => y !== null || over),
    "series",
  );
  const styles = [...methods.flatMap(stylesOf), ...REFERENCES].filter(({ series }) => drawn.includes(series));
  const key = (range: unknown[]): object => ({
    field: "series",
    title: null,
    scale: { domain: styles.map(({ series }) => series), range },
    legend: { symbolType: "stroke", symbolSize: 700, symbolStrokeWidth: 1.8 },
  });
  const domain = extentOf(rows.flatMap(({ y, low, high, over }) => [y, low, high, over] as number[]));
  const y = (field: string): object => ({ field, ...samplesAxis(domain) });
  const common = { ...axis.point, stroke: key(styles.map(({ colour }) => colour)) };
  const lines = { ...common, y: y("y"), strokeDash: key(styles.map(({ dash }) => dash)) };
  const size = { field: "size", type: "quantitative", scale: null };
  const endings = Object.keys(ENDINGS).filter((ending) => rows.some((row) => row.ending === ending));
  const anyOver = endings.length > 0;
  const limitMarks = {
    transform: [{ filter: "isValid(datum.over)" }],
    mark: { type: "point", opacity: 1, strokeWidth: 1.5 },
    encoding: {
      ...common,
      y: y("over"),
      size,
      shape: {
        field: "ending",
        title: null,
        scale: { domain: endings, range: endings.map((ending) => ENDINGS[ending]) },
        legend: { symbolStrokeColor: "#333" },
      },
    },
  };
  return {
    name: `need-${along}`,
    title: `Samples needed against ${TITLES[along]}`,
    caption:
      "Circles are medians over the trials, and bars their 95% intervals. The witness floor is the median for " +
      "the same nets and samples." +
      (drawn.includes("paper's bound") ? " The paper's bound is drawn with a constant of 1." : "") +
      (rows.some(({ open }) => open) ? " A dotted bar has no known upper end." : "") +
      (anyOver
        ? ` A point without a median is marked at ${numberText(limit)}, the most samples allowed.`
        : ""),
    rows,
    height: 260,
    layers: [
      {
        transform: [{ filter: { field: "series", oneOf: drawn } }],
        mark: { type: "line", strokeWidth: 1.6 },
        encoding: { ...lines, detail: { field: "line" } },
      },
      {
        transform: [{ filter: "datum.alone" }],
        mark: { type: "point", shape: "stroke", size: 900, strokeWidth: 1.6, opacity: 1 },
        encoding: lines,
      },
      ...[
        [1, 0],
        [1, 2],
      ].map((strokeDash, open) => ({
        transform: [{ filter: `datum.open === ${open}` }],
        mark: { type: "rule", strokeWidth: 1.4, strokeDash },
        encoding: { ...common, y: y("low"), y2: { field: "high" } },
      })),
      {
        mark: { type: "point", fill: "white", opacity: 1, strokeWidth: 1.5 },
        encoding: { ...common, y: y("y"), size },
      },
      ...(anyOver ? [limitMarks] : []),
    ],
  };
}

function stylesOf(method: string, i: number): typeof REFERENCES {
  const colour = COLOURS[i % COLOURS.length];
  return [
    { series: `${method}: half succeed`, colour, dash: [1, 0] },
    { series: `${method}: nine in ten`, colour, dash: [2, 2] },
  ];
}

/** @param rank of the method. It sizes the marks at the limit, so that those of several methods all show. */
function seriesOf(point: PointSummary, limit: number, rank: number): Row[] {
  const { settings, trials, succeeded, stopped, need50, need90, floor50, paperBound } = point;
  const { value, low, high } = need50;
  const ending = stopped > 0 ? "stopped" : succeeded > 0 ? "under half succeed" : "none succeeds";
  const median = {
    ...(value === null && trials > 0 ? { over: limit, ending, size: 70 + 70 * rank } : { size: 36 }),
    ...(low !== null && { low, high: high ?? Math.max(low, limit), open: Number(high === null) }),
  };
  return [
    { series: "witness floor", y: floor50.value, size: 4 },
    { series: "paper's bound", y: paperBound, size: 4 },
    { series: `${settings.method}: nine in ten`, y: need90.value, size: 4 },
    { series: `${settings.method}: half succeed`, y: value, ...median },
  ] as Row[];
}

/** A value that no line joins to another gets a short line of its own, which the legend can name. */
function markLoners(rows: readonly Row[]): Row[] {
  const lineOf = ({ panel, series, line }: Row): string => JSON.stringify([panel, series, line]);
  const lines = rows.filter(({ y }) => y !== null).map(lineOf);
  const isAlone = (row: Row): boolean => lines.indexOf(lineOf(row)) === lines.lastIndexOf(lineOf(row));
  return rows.map((row) => (row.y !== null && isAlone(row) ? { ...row, alone: 1 } : row));
}
