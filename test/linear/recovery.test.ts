import { describe, expect, test } from "vitest";
import { sample } from "../../src/index.js";
import { engineOf } from "../support/engines.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { learnLayer, plant, unitsOf, vectorsOf } from "./planted.js";

const children = [3, 10, 21, 40, 55, 62, 77, 98];
const extraUnit = children.map((node) => `${node}:1`).join(" ");

describe("the linear learner", () => {
  test.each([
    ["±1 weights", {}],
    ["weights of 1", { weights: "ones" }],
    ["more units than nodes", { widths: [300, 250] }],
    [
      "few children and rare units",
      { widths: [256, 256], degree: 10, active: 2, wiring: "regular", count: 6000 },
    ],
    [
      "units that a layer above correlates",
      { widths: [128, 128, 512], degree: [12, 16], active: 2, wiring: "regular" },
    ],
    ["units that fire in large, overlapping groups", { widths: [128, 256, 768], degree: 32, active: 2 }],
  ])("recovers every edge, given %s", async (_, shape) => {
    const { truth, samples } = await plant(shape);
    const { layer, report, notes, saving } = await learnLayer(samples);
    expect(unitsOf(layer)).toEqual(unitsOf(truth));
    expect(report).toMatchObject({
      verdict: "recovered",
      exactShare: 1,
      explainedShare: 1,
      noise: { deviation: 0 },
    });
    expect(notes).toEqual([]);
    expect(saving).toBeGreaterThan(0.5);
  });

  test("recovers units that come one at a time, but can't vouch for them from one distinct row each", async () => {
    const { truth, samples } = await plant({ widths: [8, 64], active: 1, count: 500 });
    const { layer, report, notes } = await learnLayer(samples);
    expect(unitsOf(layer)).toEqual(unitsOf(truth));
    expect(report).toMatchObject({
      verdict: "partial",
      needsMoreSamples: false,
      doubtful: [0, 1, 2, 3, 4, 5, 6, 7],
    });
    expect(notes.join()).toContain("only 8 rows are distinct");
  });

  test("recovers real weights", async () => {
    const { truth, samples } = await plant({ weights: "real" });
    const { layer, report } = await learnLayer(samples);
    const coarse = (weight) => weight.toFixed(2);
    expect(unitsOf(layer, coarse)).toEqual(unitsOf(truth, coarse));
    expect(report.exactShare).toBe(1);
  });

  test("recovers the units under a narrow top layer, not its groups", async () => {
    const { truth, samples } = await plant({ widths: [32, 128, 512], degree: [16, 32], active: 2 });
    const { layer, report } = await learnLayer(samples);
    const planted = new Set(unitsOf(truth));
    // Some planted units never fire, and a few always fire together.
    expect(unitsOf(layer).filter((unit) => planted.has(unit)).length).toBeGreaterThan(0.9 * layer.units);
    expect(report.exactShare).toBeGreaterThan(0.99);
  });

  test("recovers a dense dictionary", async () => {
    const { truth, samples } = await plant({ widths: [96, 80], degree: 80, active: 3, weights: "real" });
    const { layer, report } = await learnLayer(samples, { engine: engineOf(3) });
    const learned = vectorsOf(layer);
    const gap = (a, b) => Math.max(...a.map((weight, node) => Math.abs(weight - b[node])));
    expect(learned).toHaveLength(96);
    for (const unit of vectorsOf(truth))
      expect(Math.min(...learned.map((other) => gap(unit, other)))).toBeLessThan(0.001);
    expect(report).toMatchObject({ verdict: "recovered", exactShare: 1 });
  });

  test("recovers ±1 weights exactly under noise, and measures the noise", async () => {
    const { truth, samples } = await plant({ noise: 0.3 });
    const { layer, report } = await learnLayer(samples);
    expect(unitsOf(layer)).toEqual(unitsOf(truth));
    expect(report.noise.deviation).toBeCloseTo(0.3, 2);
    expect(report).toMatchObject({ verdict: "recovered", exactShare: 0, needsMoreSamples: false });
  });

  test("gives the true rates and codes", async () => {
    const { net, samples } = await plant();
    const { layer, codes } = await learnLayer(samples);
    const columnsOf = (rows) => rows[0].map((_, unit) => rows.map((row) => row[unit]));
    const learned = columnsOf(await rowsOf(codes));
    const planted = columnsOf(await rowsOf(await sample(net, { count: samples.rows, seed: 2, layer: 0 })));
    expect(learned.map(String).sort()).toEqual(planted.map(String).sort());
    expect([...layer.rates]).toEqual(
      learned.map((uses) => Math.fround(uses.filter(Boolean).length / samples.rows)),
    );
  });

  test("finds a unit that fires only in the last few rows", async () => {
    const { truth, samples } = await plant({ widths: [32, 100], count: 20_000 });
    const rows = await rowsOf(samples);

    for (const row of rows.slice(-10)) for (const node of children) row[node] += 1;
    const { layer, report } = await learnLayer(samplesOf(rows));
    expect(unitsOf(layer)).toEqual([...unitsOf(truth), extraUnit].sort());
    expect(report).toMatchObject({ exactShare: 1, needsMoreSamples: true });
  });

  test.each([0.5, 0.8])("finds a unit that is on in %d of the rows, the right way up", async (rate) => {
    const { truth, samples } = await plant({ widths: [32, 100] });
    const rows = await rowsOf(samples);
    for (const row of rows.slice(0, rate * rows.length)) for (const node of children) row[node] += 1;
    const { layer } = await learnLayer(samplesOf(rows));
    expect(unitsOf(layer)).toEqual([...unitsOf(truth), extraUnit].sort());
  });

  test("gives the same bytes at any thread count", async () => {
    const { samples } = await plant({ widths: [64, 128], weights: "real", noise: 0.1 });
    const results = [];
    for (const threads of [1, 3]) {
      const engine = engineOf(threads);
      const { layer, report } = await learnLayer(samples, { engine });
      results.push({ layer, report });
      await engine.close();
    }
    expect(results[1]).toEqual(results[0]);
  });

  test("keeps to the kind of weights that was asked for", async () => {
    const noisy = await plant({ noise: 0.3 });
    const real = await learnLayer(noisy.samples, { weights: "real" });
    expect(new Set(real.layer.weights).size).toBeGreaterThan(1000);
    const ones = await learnLayer(noisy.samples, { weights: "ones" });
    expect([...new Set(ones.layer.weights.subarray(0, ones.layer.indptr[100]))]).toEqual([1]);
    expect(ones.notes.join()).toContain("the samples suggest other weights");
  });
});
