import { expect, test } from "vitest";
import { createEngine, generate, sample, score } from "../../src/index.js";
import { kWiseGraph, learnLayerwise } from "../../src/paper/index.js";
import { coinFlips, samplesOf } from "../support/matrices.js";
import { setsOf, subsets } from "./planted.js";

test.each([2, 3, 4, 5, 6])("the edges of order %i are the sets that brute force finds", async (order) => {
  const rows = coinFlips(128, 10, 0.7);
  const density = 0.7 ** order;
  const expected = subsets([...rows[0].keys()], order).filter(
    (set) => rows.filter((row) => set.every((node) => row[node])).length >= density * rows.length,
  );
  expect(expected.length).toBeGreaterThan(5);
  expect(setsOf(await kWiseGraph(samplesOf(rows), { order, density, cut: 1 }))).toEqual(expected.map(String));
});

test("order 4 learns a layer whose units overlap too much for order 3", async () => {
  const model = { widths: [256, 64], degree: 10, active: 1, weights: "ones" };
  const truth = await generate({ ...model, wiring: "regular" });
  const samples = await sample(truth, { count: 16_000 });
  const exactWith = async (order) =>
    (await score(truth, (await learnLayerwise(samples, { ...model, order })).net)).layers[0].exactPositive;
  expect(await exactWith(3)).toBeLessThan(0.25);
  expect(await exactWith(4)).toBeGreaterThan(0.85);
});

test("an order, a width or a graph past the limits is refused", async () => {
  const full = samplesOf([new Array(100).fill(1)]);
  await expect(kWiseGraph(full, { order: 7, density: 1 })).rejects.toThrow(
    "order must be one of 2, 3, 4, 5, 6",
  );
  const wide = samplesOf([new Array(2000).fill(0)]);
  await expect(kWiseGraph(wide, { order: 6, density: 1 })).rejects.toThrow("up to 1351, got 2000");
  const engine = createEngine({ threads: 1, maxMemory: 2 ** 20 });
  const refused = kWiseGraph(full, { order: 6, density: 1, engine }).finally(() => engine.close());
  await expect(refused).rejects.toMatchObject({ code: "TOO_LARGE" });
});
