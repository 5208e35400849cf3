import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { bench } from "../src/bench/index.js";
import { CASES, measureCase } from "../src/bench/kernels/measure.js";
import { exponentOf } from "../src/bench/parts/part.js";
import { workspace } from "./cli/support.js";
import { until } from "./profile/support.js";

const { path, start, run, json, read, write } = workspace();
const TINY = "--widths 16,64 --degree 8 --active 2 --samples 300 --threads 1";

test("a run names its machine, has both kinds of time and exactness, and can be repeated beside itself", async () => {
  const first = await json(`bench ${TINY} -o first.json`);
  expect(JSON.parse(read("first.json"))).toEqual(first);
  expect(first).toMatchObject({ version: expect.stringMatching(/^\d/), complete: true });
  expect(first.machine).toMatchObject({ node: process.version, cpu: expect.any(String) });
  const [point] = first.parts.scaling.results;
  expect(point.exactPositive).toBe(1);
  // So few samples leave negative edges unseen.
  expect(point.exact).toBeLessThan(1);
  expect(Object.keys(point.cpuPhases)).toEqual(Object.keys(point.phases));
  const inPhases = Object.values(point.cpuPhases).reduce((sum, seconds) => sum + seconds);
  expect(inPhases).toBeGreaterThan(0);
  expect(inPhases).toBeLessThanOrEqual(point.cpuSeconds);

  point.seconds = 1234.5;
  first.machine.cpu = "an abacus";
  write("first.json", JSON.stringify(first));
  const { code, stdout, stderr } = await run("bench --compare first.json");
  expect([code, stderr]).toEqual([0, expect.stringContaining("the earlier run was on an abacus")]);
  expect(stdout).toMatch(
    /exact +exact \+ +spurious +earlier s +speed-up +by CPU\n +16,64 .* 1234\.50( +[\d.]+×){2}\n/,
  );
});

test("Ctrl-C keeps the finished points, in the file and in the printed JSON", async () => {
  const { child, ended } = start(`bench ${TINY} --widths 65536,65536 -o stopped.json --json`);
  await until(() => existsSync(path("stopped.json")));
  child.kill("SIGINT");
  const { code, stdout } = await ended;
  expect(code).toBe("SIGINT");
  const saved = JSON.parse(read("stopped.json"));
  expect(saved).toMatchObject({ complete: false, parts: { scaling: { results: [{ samples: 300 }] } } });
  expect(JSON.parse(stdout)).toEqual(saved);
});

test("a kernel is set beside its baselines, and gets a chart", async () => {
  const { parts } = await bench({ only: "pair counts at 0.1%", quick: true, out: path("charts") });
  const [{ baselines, ...kernel }] = parts.kernels.results;
  expect(baselines[0]).toMatchObject({ name: "plain JS", agrees: true });
  expect(baselines[0].ratio).toBe(baselines[0].milliseconds / kernel.milliseconds);
  expect(read("charts/kernels.svg").toString()).toContain("sparse pair counts at 0.1%");
});

test.for(CASES.filter(({ usedBy }) => usedBy === "learn"))(
  "$name has a baseline that does the same work",
  async (each) => {
    const effort = { milliseconds: 0, repeats: 0 };
    const { timed, tolerance = 0 } = await measureCase({ index: CASES.indexOf(each), quick: true, effort });
    const [ours, plain] = timed.map(({ result }) => result);
    const largest = ours.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    expect(largest).toBeGreaterThan(0);
    expect(plain).toHaveLength(ours.length);
    expect(ours.findIndex((value, i) => Math.abs(value - plain[i]) > tolerance * largest)).toBe(-1);
  },
);

test("the exponent is that of a power law", () => {
  const points = [10, 40, 500].map((size) => ({ size, seconds: 3 * size ** 1.5 }));
  expect(exponentOf(points, ({ size }) => size)).toBeCloseTo(1.5, 10);
  expect(exponentOf(points, () => 7)).toBeNull();
});

test("bad settings and files are refused before anything runs", async () => {
  write("other.json", '{ "layers": [] }');
  write("cut.json", '{ "version": ');
  await expect(bench({ compare: path("other.json") })).rejects.toThrow(
    "other.json: is not the JSON of a benchmark run",
  );
  await expect(bench({ compare: path("cut.json") })).rejects.toThrow("cut.json: is not JSON");
  await expect(bench({ only: "nothing" })).rejects.toThrow("only must be part of a kernel's name");
  await expect(bench({ widths: [64, 64] })).rejects.toThrow("widths must be a list of nets");
  await expect(bench({ parts: ["speed"] })).rejects.toThrow("parts must be one of scaling, threads");
});
