import { parse } from "csv-parse/sync";
import { beforeAll, expect, test } from "vitest";
import { drawFigures } from "../../src/profile/output/figures.js";
import { settingAxis } from "../../src/profile/output/setting-axis.js";
import { renderTables } from "../../src/profile/output/tables.js";
import { planSweep } from "../../src/profile/plan.js";
import { toSvg } from "../../src/report/charts.js";

const layers = [
  { missingEdges: 0, falseEdges: 0 },
  { missingEdges: 6, falseEdges: 1 },
];
const failed = { samples: 16_000, success: false, missingEdges: 6, falseEdges: 1, layers };
const needing = (need) => ({ need, floor: 100, runs: [need ? { samples: need, success: true } : failed] });

let files: Record<string, string>;
beforeAll(async () => {
  const widths = ["16 64", "32 128", "16 64 256", "32 128 512", "64 256 1024"].map((text) =>
    text.split(" ").map(Number),
  );
  const plan = await planSweep({
    family: { degree: 8, active: 2 },
    vary: { widths },
    trials: 3,
    maxSamples: 16_000,
  });
  const outcomes = [200, 210, 220, 300, 310, 320, 400, 410, 420, 500, null, null, null, null, null].map(
    needing,
  );
  ({ files } = await renderTables({ plan, settings: plan.points, outcomes }, drawFigures));
});

test("a chart's spec, by itself, gives its SVG", async () => {
  const spec = JSON.parse(files["need-widths.vl.json"]);
  expect(spec.config.font).toContain("Helvetica");
  expect(await toSvg(spec, "Samples needed against widths")).toBe(files["need-widths.svg"]);
});

test("no line joins nets of different depths", () => {
  const lines = files["need-widths.svg"].matchAll(
    /class="mark-line[^>]*><path d="([^"]*)" stroke="#000000"/g,
  );
  expect(Array.from(lines, ([, path]) => path.split("L").length)).toEqual([2, 3]);
});

test("points that fell short have a mark at the limit, and words in the table", () => {
  const rows = JSON.parse(files["need-widths.vl.json"]).data.values.filter(({ over }) => over);
  expect(rows).toMatchObject([
    { x: "32→128→512", over: 16_000, ending: "under half succeed" },
    { x: "64→256→1024", over: 16_000, ending: "none succeeds" },
  ]);
  expect(files["index.html"]).toContain("over 16,000; 1 of 3 succeeded");
  expect(files["index.html"]).not.toContain("–");
});

test("a deep net's errors are given per layer", () => {
  expect(JSON.parse(files["summary.json"]).points[4].layers).toMatchObject(layers);
  const rows = parse(files["trials.csv"], { columns: true, cast: true });
  expect(rows.at(-1)).toMatchObject({ missingEdges0: 0, missingEdges1: 6, falseEdges1: 1 });
});

test.each([
  ["active", [8, 2, 3], "log"],
  ["flip", [0, 0.01, 0.02], "linear"],
  ["flip", [0, 0.001, 0.01, 0.1], "symlog"],
  ["weights", ["signs", "real"], undefined],
])("the scale of %s over %j is %s", (name, values, type) => {
  const points = values.map((value) => ({ [name]: value }));
  const axis = settingAxis(points, name, "x");
  expect([axis.point.x.scale?.type, axis.ordered]).toEqual([type, type !== undefined]);
  expect(points.map((point) => axis.place(point).x)).toEqual(values);
});

test("an interval is drawn as far as it is known, and a stopped trial counts as no failure", async () => {
  const plan = await planSweep({
    family: { widths: [16, 64], degree: 8 },
    vary: { active: [2, 3, 4] },
    trials: 8,
    maxSamples: 16_000,
  });
  const stopped = { need: null, floor: 100, runs: [], stopped: { samples: 100, seconds: 1 } };
  const outcomes = [
    ...[200, 210, 220, 230, 240, 250, null, null].map(needing),
    ...[300, null, null, null, null, null, null, null].map(needing),
    ...[400, 410, 420, 430].map(needing),
    ...new Array(4).fill(stopped),
  ];
  const { files, summary } = await renderTables({ plan, settings: plan.points, outcomes }, drawFigures);
  const rowsOf = (chart) => JSON.parse(files[`${chart}.vl.json`]).data.values;
  expect(rowsOf("need-active").filter(({ open }) => open)).toMatchObject([
    { y: 230, low: 200, high: 16_000 },
    { y: null, low: 300, high: 16_000 },
    { y: 430, low: 100, high: 16_000 },
  ]);
  expect(files["index.html"]).toContain("1 of 8 succeeded (from 300)");
  // Wilson's intervals for none and for one in eight, up to the edge of the chart.
  expect(rowsOf("success").filter(({ line, value }) => line === "learner" && value === "3")).toMatchObject([
    { low: 0, high: 0.324 },
    { samples: 300, low: 0.022, high: 0.471 },
    { samples: 16_000, low: 0.022, high: 0.471 },
  ]);
  expect(summary.points[2].curve.at(-1)).toMatchObject({ samples: 430, success: { value: 1 } });
});
