import { expect, test } from "vitest";
import { loadNet, saveNet } from "../../src/index.js";
import { relearn } from "./support.js";

const DEEP = { widths: [256, 256, 1024], degree: 16, active: 2, wiring: "regular" };

test("the trace has a row per turn, for the whole net, and is not saved", async () => {
  const { net, report } = await relearn(DEEP, { count: 6000 });
  const [first, last] = [report.trace[0], report.trace.at(-1)];
  expect(last.samples).toBe(6000);
  expect(last.units.slice(0, 2)).toEqual(net.layers.map(({ units }) => units));
  expect(last.cost).toBeLessThan(first.cost);
  expect((await loadNet(await saveNet(net))).report).not.toHaveProperty("trace");
});

test.each([
  ["threshold", {}, {}],
  ["linear", { observed: "linear" }, {}],
  ["logistic", {}, { soft: true }],
])("progress on a %s layer never falls, ends at 1, and carries each turn", async (_, shape, options) => {
  const seen = [];
  const onProgress = (progress) => seen.push(progress);
  const { report } = await relearn(
    { widths: [8, 48], degree: 12, active: 2, ...shape },
    { count: 400 },
    { ...options, onProgress },
  );
  const fractions = seen.map(({ fraction }) => fraction);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-2)).toBeLessThan(1);
  expect(fractions.at(-1)).toBe(1);
  expect(report.trace.length).toBeGreaterThan(0);
  expect([...new Set(seen.flatMap(({ turn }) => turn ?? []))]).toEqual(report.trace);
});
