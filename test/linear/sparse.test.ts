import { describe, expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { createEngine } from "../../src/index.js";
import { focusOn } from "../../src/learn/linear/focus.js";
import { Random } from "../../src/random.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { learnLayer, sparseSamples, unitsOf } from "./planted.js";

const ROWS = 40_000;
/** Too wide for a working set of all the columns. */
const COLUMNS = 300_000;

/** Unit `index` has six columns of its own, from 1000 × `index` on. */
const unit = (index) => [1.5, -1, 0.75, -2, 1, -0.5].map((weight, i) => [1000 * index + i, weight]);
const linesOf = (count) =>
  Array.from({ length: count }, (_, index) =>
    unit(index)
      .map((edge) => edge.join(":"))
      .join(" "),
  ).sort();
const found = (layer) => unitsOf(layer, (weight) => +weight.toFixed(2));

describe("the focus of sparse samples", () => {
  test("has the columns that meet another five times, their rows, and blank rows between", async () => {
    const samples = sparseSamples(1000, 100, (row) => [
      ...(row % 200 === 0 ? [3, 70] : []).map((column) => [column, 2]),
      ...(row % 250 === 1 ? [4, 5] : []).map((column) => [column, 2]),
      ...(row % 10 === 2 ? [[6, 2]] : []),
    ]);
    const { columns, rows } = await focusOn(new Job({}), samples);
    expect([...columns]).toEqual([3, 70]);
    expect(new Set(rows).size).toBe(40);
    expect([...rows].filter((row) => row % 200 === 0)).toEqual([0, 200, 400, 600, 800]);
    expect(await focusOn(new Job({}), samplesOf(await rowsOf(samples)))).toMatchObject({ columns, rows });
  });

  test("is not taken of dense ones", async () => {
    const samples = sparseSamples(1000, 8, () => [[0, 2]]);
    expect(await focusOn(new Job({}), samples)).toBeUndefined();
  });
});

describe("the linear learner, on sparse samples,", () => {
  test.each([1, 20])(
    "recovers %d units that fire in one row of 1,000, with their true rates",
    async (units) => {
      const samples = sparseSamples(ROWS, COLUMNS, (row) => (row % 1000 < units ? unit(row % 1000) : []));
      const { layer, report } = await learnLayer(samples);
      expect(found(layer)).toEqual(linesOf(units));
      expect(layer.nodes).toBe(COLUMNS);
      expect([...layer.rates]).toEqual(Array(units).fill(Math.fround(0.001)));
      // Each unit shows in copies of one row.
      expect(report).toMatchObject({
        verdict: "partial",
        needsMoreSamples: false,
        exactShare: 1,
        explainedShare: 1,
      });
    },
  );

  test("finds a rare unit whose columns no other unit has", async () => {
    const samples = sparseSamples(ROWS, COLUMNS, (row) => unit(row % 5000 === 4321 ? 10 : row % 10));
    expect(found((await learnLayer(samples)).layer)).toEqual(linesOf(11));
  });

  test("counts the values outside its focus as noise", async () => {
    const samples = sparseSamples(ROWS, 30_000, (row) => [
      ...(row % 1000 < 20 ? unit(row % 1000) : []),
      ...(row % 100 === 50 ? [[999, row % 200 === 50 ? 3 : -3]] : []),
    ]);
    const { layer, report } = await learnLayer(samples);
    expect(found(layer)).toEqual(linesOf(20));
    expect(layer.noise[999]).toBeCloseTo(0.3, 5);
    const explained = 20 * 0.001 * unit(0).reduce((total, [, weight]) => total + weight ** 2, 0);
    expect(report.explainedShare).toBeCloseTo(explained / (explained + 0.09), 2);
    expect(report.exactShare).toBeLessThan(1);
  });

  test("finds no units in scattered values", async () => {
    const random = new Random(1, "scatter");
    const samples = sparseSamples(ROWS, 30_000, () =>
      [1, 2].map(() => [random.below(30_000), random.normal()]),
    );
    const { layer, report, notes } = await learnLayer(samples);
    expect(layer).toMatchObject({ units: 0, nodes: 30_000 });
    expect(report).toMatchObject({ verdict: "none", needsMoreSamples: false });
    expect(report.noise.deviation).toBeCloseTo(Math.sqrt(2 / 30_000), 3);
    expect(notes.join()).toContain("lone spikes");
  });

  test("refuses more columns than it has memory to count", async () => {
    const engine = createEngine({ threads: 1, maxMemory: 2 ** 20 });
    const samples = sparseSamples(10, COLUMNS, () => unit(0));
    await expect(learnLayer(samples, { engine })).rejects.toThrow("300000 columns needs about 19 MiB");
  });
});
