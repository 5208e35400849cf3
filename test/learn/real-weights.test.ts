import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { fitMargin, loadSolver } from "../../src/fit/margin.js";
import { centre } from "../../src/learn/threshold/centre.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { relearn } from "./support.js";

const SHAPE = { widths: [64, 128], degree: 20, active: 3 };
const isSign = (weight) => Math.abs(weight) === 1;

describe("real weights in a threshold layer", () => {
  test("are found without a hint, and predict fresh inputs", async () => {
    const { net, result } = await relearn({ ...SHAPE, weights: "real" }, { count: 30_000 });
    expect(net.layers[0].weights.every(isSign)).toBe(false);
    expect(result.layers[0]).toMatchObject({ learnedUnits: 64, exactPositive: 1 });
    expect(result.agreement).toBeGreaterThan(0.98);
  });

  test("are found under noise", async () => {
    const { result } = await relearn({ ...SHAPE, weights: "real" }, { count: 30_000, flip: 0.005 });
    expect(result.agreement).toBeGreaterThan(0.9);
  });

  test("are not mimicked by thresholds, or by edges from a unit's siblings", async () => {
    const shape = { widths: [128, 128, 512], degree: 12, active: 2, weights: "real" };
    const { net, result } = await relearn(shape, { count: 12_000 }, { depth: 1 });
    expect(net.layers[0].thresholds).toBeUndefined();
    expect(result.layers[0].exactPositive).toBeGreaterThan(0.8);
  });

  test("are not used when signs are asked for, or are enough", async () => {
    const asked = await relearn({ ...SHAPE, weights: "real" }, { count: 10_000 }, { weights: "signs" });
    const noisy = await relearn(SHAPE, { count: 10_000, flip: 0.03 });
    expect([asked, noisy].map(({ net }) => [...new Set(net.layers[0].weights)].sort())).toEqual([
      [-1, 1],
      [-1, 1],
    ]);
  });

  test("reproduce a net of signs when they are asked for", async () => {
    const { result } = await relearn(SHAPE, { count: 30_000 }, { weights: "real" });
    expect(result.agreement).toBeGreaterThan(0.98);
  });
});

describe("the linear program", () => {
  beforeAll(loadSolver);

  const sumOf = (weights, parents) => parents.reduce((sum, parent) => sum + weights[parent], 0);

  test("separates whatever some weights separate, also once centred", () => {
    const weight = fc.integer({ min: -50, max: 50 }).map((whole) => whole + 0.37);
    const subsets = fc.array(fc.subarray([0, 1, 2, 3, 4, 5], { minLength: 1 }), { maxLength: 40 });
    fc.assert(
      fc.property(fc.array(weight, { minLength: 6, maxLength: 6 }), subsets, (truth, rows) => {
        const balance = rows.map((row) => Math.sign(sumOf(truth, row)));
        const patterns = { negative: truth.map((each) => each < 0), active: listsFrom(rows), balance };
        const corner = fitMargin(patterns);
        for (const [i, row] of rows.entries())
          expect(balance[i] * sumOf(corner, row)).toBeGreaterThan(1 - 1e-6);
        const centred = centre(patterns, corner);
        expect(rows.map((row) => Math.sign(sumOf(centred, row)))).toEqual(balance);
      }),
    );
  });

  test("needs no pattern", () => {
    const weights = fitMargin({ negative: [false, true], active: listsFrom([]), balance: [] });
    expect([...weights]).toEqual([1, -1]);
  });

  test("lets the rarest pattern give way", () => {
    // a > x > b > y > a can't hold.
    const [a, b, x, y] = fitMargin({
      negative: [false, false, true, true],
      active: listsFrom([
        [0, 2],
        [1, 2],
        [1, 3],
        [0, 3],
      ]),
      balance: [9, -9, 9, -1],
    });
    expect([a + x > 0, b + x > 0, b + y > 0, a + y > 0]).toEqual([true, false, true, true]);
  });
});
