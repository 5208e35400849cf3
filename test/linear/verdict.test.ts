import { describe, expect, test } from "vitest";
import { entangled } from "../../src/learn/linear/composites.js";
import { combine, edgesOf } from "../../src/learn/linear/model.js";
import { Random } from "../../src/random.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { learnLayer, plant, unitsOf } from "./planted.js";

const { truth, samples } = await plant({ widths: [64, 128], degree: 12, active: 3 });
const rows = await rowsOf(samples);

/** Rows of 80 columns. `drawRow` gives the function that draws one row's values. */
function table(count, drawRow) {
  const random = new Random(1, "table");
  return samplesOf(Array.from({ length: count }, () => Array.from({ length: 80 }, drawRow(random))));
}

/** The planted rows plus a Gaussian factor of this size, which no 0/1 unit can stand for. */
function withFactor(size) {
  const random = new Random(1, "factor");
  const loadings = rows[0].map(() => size * random.normal());
  return samplesOf(
    rows.map((row) => {
      const factor = random.normal();
      return row.map((value, node) => value + factor * loadings[node]);
    }),
  );
}

describe("the verdict on a linear layer", () => {
  test("is partial, with the reason, when true units leave a correlated residual", async () => {
    const { layer, report, notes } = await learnLayer(withFactor(0.07));
    expect(unitsOf(layer, Math.round)).toEqual(unitsOf(truth));
    expect(report.verdict).toBe("partial");
    expect(notes.join()).toContain("still correlated");
  });

  test("is partial, and asks for samples, when units were seldom seen", async () => {
    const { report, notes } = await learnLayer(samplesOf(rows.slice(0, 400)));
    expect(report).toMatchObject({ verdict: "partial", needsMoreSamples: true });
    expect(notes.join()).toContain("fired in under 20 samples");
  });

  test("says that the codes have amplitudes, and does not doubt the units for it", async () => {
    const graded = table(3000, (random) => {
      const strengths = Array.from(
        { length: 8 },
        () => Number(random.uniform() < 0.15) * (1 + 2 * random.uniform()),
      );
      return (_, node) => strengths[node % 8] + 0.1 * random.normal();
    });
    const { report, notes } = await learnLayer(graded);
    expect(report).toMatchObject({ verdict: "partial", units: 8, needsMoreSamples: false });
    expect(report.doubtful).toBeUndefined();
    expect(notes).toEqual([expect.stringContaining("on by different amounts")]);
  });

  test("is rough when most of the structure is not that of units", async () => {
    const random = new Random(1, "smooth");
    const smooth = rows.slice(0, 600).map((row) => {
      let drift = 0;
      return row.map((value) => {
        drift = 0.8 * drift + 0.15 * random.normal();
        return value + drift;
      });
    });
    const { report, notes } = await learnLayer(samplesOf(smooth));
    expect(report.verdict).toBe("rough");
    expect(notes.join()).toContain("still correlated");
  });

  test("counts a repeated column once", async () => {
    const { report } = await learnLayer(samplesOf(rows.slice(0, 1200).map((row) => [...row, ...row])));
    expect(report).toMatchObject({ verdict: "recovered", units: 64 });
  });

  test("counts a repeated row once, and asks for no more of them", async () => {
    const { report } = await learnLayer(samplesOf(rows.map((_, row) => rows[row % 200])));
    expect(report).toMatchObject({ verdict: "partial", needsMoreSamples: false });
    expect(report.doubtful.length).toBeGreaterThan(0.9 * report.units);
  });

  const scaled = (random, scale) => () => scale * random.normal();
  const shifted = (random, shift) => () => shift + random.normal();
  test.each([
    ["noise of uneven scale", "differ in scale", (random) => scaled(random, Math.exp(random.normal()))],
    ["lone spikes", "lone spikes", (random) => () => (random.uniform() < 0.03 ? 1 + random.uniform() : 0)],
    ["a Gaussian factor", "columns are correlated", (random) => shifted(random, random.normal())],
    [
      "rows that are wild in a third of the columns",
      "differ in scale",
      (random) => {
        const scale = random.uniform() < 0.01 ? 20 : 1;
        return (_, node) => (node % 3 ? 1 : scale) * random.normal();
      },
    ],
  ])("is none for %s, with the cause", async (_, cause, drawRow) => {
    const { report, notes } = await learnLayer(table(3000, drawRow));
    expect(report).toMatchObject({ verdict: "none", units: 0 });
    expect(notes.join()).toContain(cause);
  });

  test("counts a group and the patch on it as tangled, and no true unit", () => {
    const [a, b, ...others] = Array.from({ length: truth.units }, (_, unit) => edgesOf(truth, unit));
    const [group, patch] = [combine(a, b, 1, 0), combine(b, b, -2, 0)];
    expect(entangled([group, patch, ...others], truth.nodes)).toEqual([
      true,
      true,
      ...others.map(() => false),
    ]);
  });
});
