import { describe, expect, test } from "vitest";
import { createEngine } from "../../src/index.js";
import { SamplesBuilder } from "../../src/matrix/memory.js";
import { Random } from "../../src/random.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { learnLayer, plant, unitsOf } from "./planted.js";

const { truth, samples } = await plant();
const rows = await rowsOf(samples);
const changed = (change) =>
  samplesOf(rows.map((row, index) => row.map((value, node) => change(value, node, index))));

describe("the linear learner", () => {
  test("leaves a constant column out, and says so", async () => {
    const { layer, notes } = await learnLayer(samplesOf(rows.map((row) => [...row, 7.5])));
    expect(unitsOf(layer)).toEqual(unitsOf(truth));
    expect(notes).toEqual(["No unit drives a constant column, so the net gives 0 for: 256."]);
  });

  test.each([
    ["one huge column", (node) => (node === 5 ? 1e6 : 1)],
    ["columns from 0.001 to 1000", (node) => 10 ** ((node % 7) - 3)],
    ["values that are all tiny", () => 1e-20],
  ])("is not misled by %s", async (_, scaleOf) => {
    const { layer, report } = await learnLayer(changed((value, node) => value * scaleOf(node)));
    expect(unitsOf(layer, (weight, node) => +(weight / scaleOf(node)).toFixed(3))).toEqual(unitsOf(truth));
    expect(report.exactShare).toBe(1);
  });

  test("carries an offset in a unit that is always on", async () => {
    const { layer, notes, report } = await learnLayer(changed((value, node) => value + 20 + node));
    expect(unitsOf({ ...layer, units: 128 })).toEqual(unitsOf(truth));
    expect(layer.rates[128]).toBe(1);
    const offsets = [...layer.weights.subarray(layer.indptr[128])];
    expect(offsets).toEqual(rows[0].map((_, node) => expect.closeTo(20 + node, 3)));
    expect(notes.join()).toContain("Unit 128 is always on");
    expect(report.exactShare).toBe(1);
  });

  test.each([
    ["Gaussian noise", 3000, (random) => random.normal()],
    ["uniform noise", 3000, (random) => 2 * random.uniform() - 1],
    ["skewed noise", 3000, (random) => -Math.log(1 - random.uniform())],
    ["a few rows of noise", 40, (random) => random.normal()],
    ["one constant", 300, () => 2],
    ["a single row", 1, (random) => random.normal()],
  ])("finds no units in %s", async (_, count, draw) => {
    const random = new Random(1, "noise");
    const noise = Array.from({ length: count }, () => Array.from({ length: 101 }, () => draw(random)));
    expect(await learnLayer(samplesOf(noise))).toMatchObject({
      layer: { units: 0 },
      report: { explainedShare: 0 },
      saving: 0,
    });
  });

  test.each([10, 1e6])("leaves out a few rows of values as wild as %d, and says so", async (size) => {
    const random = new Random(1, "wild");
    const { layer, notes } = await learnLayer(
      changed((value, _, row) => (row % 300 === 7 ? size * random.normal() : value)),
    );
    expect(unitsOf(layer)).toEqual(unitsOf(truth));
    expect(notes.join()).toMatch(/wild values.* 10 had them, such as row \d*7 /);
  });

  test("leaves out a few rows that are far longer than the rest, though most of their values are 0", async () => {
    const small = await plant({ widths: [10, 60], degree: 8, active: 2, count: 600, noise: 0.02 });
    const loud = (await rowsOf(small.samples)).map((row, index) =>
      row.map((value) => (index % 40 ? value : 25 * value)),
    );
    const { layer, notes } = await learnLayer(samplesOf(loud));
    expect(unitsOf(layer)).toEqual(unitsOf(small.truth));
    expect(notes.join()).toContain("15 had them");
  });

  test("says when there are fewer samples than nodes", async () => {
    const { report, notes } = await learnLayer(samplesOf(rows.slice(0, 100)));
    expect(report.needsMoreSamples).toBe(true);
    expect(notes[0]).toContain("fewer samples (100) than columns (256)");
  });

  test("refuses samples too wide to hold, with the estimate", async () => {
    // Each of 128 units has 2,400 columns of its own, and fires 16 times.
    const columns = 128 * 2400;
    const indptr = Int32Array.from({ length: 129 }, (_, row) => 2400 * row);
    const indices = new Int32Array(columns).map((_, column) => column);
    const batch = {
      layout: "sparse",
      rows: 128,
      columns,
      indptr,
      indices,
      values: new Float32Array(columns).fill(2),
    };
    const builder = new SamplesBuilder({ columns, name: "samples" });
    for (let i = 0; i < 16; i++) builder.append(batch);
    await expect(learnLayer(builder.finish())).rejects.toThrow(
      "2048 rows of 307200 columns needs about 2.3 GiB",
    );
    const engine = createEngine({ threads: 1, maxMemory: 2 ** 20 });
    await expect(learnLayer(samples, { engine })).rejects.toThrow("needs about 4 MiB");
  });
});
