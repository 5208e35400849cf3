import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { createEngine, generate, learn, sample, score } from "../../src/index.js";
import { profile, type Summary } from "../../src/profile/index.js";
import { workspace } from "../cli/support.js";
import { launchBrowser, noBrowser } from "../support/browser.js";
import { SMALL } from "./support.js";

const { path, read } = workspace();
const rowsOf = (folder) => parse(read(`${folder}/trials.csv`), { columns: true, cast: true });
const TITLE = '<script>document.title = "run"</script> & more';

let summary: Summary;
beforeAll(async () => {
  const sweep = { ...SMALL, title: TITLE, trials: 3, vary: { active: [2, 3], degree: [12, 16] } };
  summary = await profile(sweep, { output: path("search") });
});

test("each trial's need is a run that succeeded, with one that failed within 5% below", () => {
  const rows = rowsOf("search");
  const found = rows.filter(({ samples, need }) => samples === need);
  expect(found).toHaveLength(12);
  for (const { point, trial, need, floor, success } of found) {
    const below = rows.filter((row) => row.point === point && row.trial === trial && row.samples < need);
    expect([success, below.some((row) => row.success)]).toEqual([1, false]);
    expect(1.05 * Math.max(...below.map(({ samples }) => samples))).toBeGreaterThanOrEqual(need);
    expect(need).toBeGreaterThanOrEqual(floor);
  }
  for (const [i, { need50, need90 }] of summary.points.entries()) {
    const needs = found.filter(({ point }) => point === i).map(({ need }) => need);
    expect([need50.value, need90.value]).toEqual(needs.sort((a, b) => a - b).slice(1));
  }
  expect(JSON.parse(read("search/summary.json"))).toEqual(summary);
});

test("a row's seed and settings give its result again", async () => {
  const { seed, active, degree, samples, agreement } = rowsOf("search").find((row) => row.agreement < 1);
  const truth = await generate({ ...SMALL.family, active, degree, seed });
  const { net } = await learn(await sample(truth, { count: samples, seed }), { seed });
  expect((await score(truth, net, { seed })).agreement).toBe(agreement);
});

test("listed counts are all run, by both methods on the same nets", async () => {
  const family = { widths: [32, 256], degree: 24, active: 2, wiring: "regular" };
  const sweep = { family, vary: { method: ["default", "paper"] }, samples: [6000, 20], trials: 2 };
  const { points } = await profile({ ...sweep, success: { agreement: 0.95 } }, { output: path("listed") });
  expect(rowsOf("listed")).toHaveLength(8);
  expect(points[0].floor50).toEqual(points[1].floor50);
  for (const { curve, need50 } of points) {
    expect(curve.map(({ samples, success }) => [samples, success.value])).toEqual([
      [20, 0],
      [6000, 1],
    ]);
    expect(need50.value).toBe(6000);
  }
});

test("a trial that fails is recorded with its cause, and the others go on", async () => {
  const vary = {
    widths: [
      [1e6, 128],
      [24, 128],
    ],
    active: [2],
  };
  const engine = createEngine({ threads: 1, maxMemory: 2 ** 27 });
  const { points } = await profile({ ...SMALL, vary, trials: 1 }, { output: path("failing"), engine });
  const cause = expect.stringContaining("the limit is 128 MiB");
  expect(points).toMatchObject([
    { trials: 0, failures: [cause] },
    { trials: 1, failures: [] },
  ]);
  expect(rowsOf("failing")[0]).toMatchObject({ point: 0, success: "", error: cause });
  expect(read("failing/index.html").toString()).toContain("1 of 1 trials failed");
});

describe.skipIf(noBrowser)("in a browser", () => {
  test("the page shows every chart and the title as text, and loads nothing", async () => {
    const browser = await launchBrowser();
    try {
      const page = await browser.newPage({ viewport: { width: 400, height: 800 } });
      const events = [];
      page.on("request", (request) => events.push(request.url()));
      page.on("console", (message) => events.push(message.text()));
      const url = pathToFileURL(path("search/index.html")).href;
      await page.goto(url);
      expect(events).toEqual([url]);
      expect([await page.title(), await page.textContent("h1")]).toEqual([TITLE, TITLE]);
      expect(await page.textContent("tbody")).toContain(
        summary.points[0].need50.value.toLocaleString("en-US"),
      );

      const charts = await page.$$eval("figure", (figures) => figures.map(({ id }) => `${id}.svg`).sort());
      expect(charts).toEqual([
        "need-active.svg",
        "need-degree.svg",
        "phase-degree-active.svg",
        "phase.svg",
        "success.svg",
      ]);
      expect(readdirSync(path("search"))).toEqual(expect.arrayContaining(charts));
      expect(await page.textContent("#need-active svg")).toMatch(/witness floor.*paper's bound/);
      const lines = await page.$$eval("#need-active .wide .mark-line path", (all) =>
        all.map((line) => line.getTotalLength()),
      );
      expect(lines.filter((length) => length > 100)).toHaveLength(2 * 4);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);

      // On a phone no chart is scaled down, and in the dark its labels are as light as the text.
      const scales = await page.$$eval(".narrow svg", (all) => all.map((svg) => svg.getScreenCTM().a));
      expect(Math.min(...scales)).toBeGreaterThan(0.95);
      await page.emulateMedia({ colorScheme: "dark" });
      const ink = await page.$eval("body", (body) => getComputedStyle(body).color);
      expect(ink).toBe("rgb(232, 232, 232)");
      expect(await page.$eval(".narrow text", (text) => getComputedStyle(text).fill)).toBe(ink);
    } finally {
      await browser.close();
    }
  });
});
