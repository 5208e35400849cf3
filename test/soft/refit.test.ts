import { expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { refit } from "../../src/learn/soft/refit.js";
import { listsFrom, transpose } from "../../src/matrix/lists.js";
import { independentLevel, logistic } from "../../src/net/logistic/levels.js";
import { Random } from "../../src/random.js";
import { coinFlips } from "../support/matrices.js";
import { layerOf, mean, onesOf } from "./support.js";

const PENALTY = 2;

// The nodes go four to a vector. Few uses take the path that walks them, and many the one that walks all samples.
test.each([
  [3, 0.3],
  [4, 0.3],
  [5, 0.05],
  [9, 0.05],
])("the refit of %i nodes ends where the penalized likelihood has no slope", async (nodes, rate) => {
  const units = 5;
  const random = new Random(nodes);
  const codes = coinFlips(3000, units, rate);
  const truth = (unit, node) => [3, 0, -2, 0][(unit + node) % 4];
  const sumOf = (code, weight) => code.reduce((sum, on, unit) => sum + on * weight(unit), 0);
  const rows = codes.map((code) =>
    Array.from(
      { length: nodes },
      (_, node) => +(random.uniform() < logistic(sumOf(code, (unit) => truth(unit, node)) - 1)),
    ),
  );
  const ones = listsFrom(rows.map(onesOf));
  const table = { rows: ones, columns: transpose(ones, nodes) };
  const empty = layerOf(new Array(units).fill(new Array(nodes).fill(0)), new Array(nodes).fill(0));
  const levels = [empty, independentLevel(new Array(units).fill(0.5))];
  let state = { levels, codes: [listsFrom(codes.map(onesOf))], penalty: PENALTY, passes: 0 };
  const job = new Job({}, 1);
  for (let passes = 0; passes < 150; passes++) state = await refit(job, table, { ...state, passes });

  const [{ indptr, indices, weights, thresholds }, top] = state.levels;
  for (let node = 0; node < nodes; node++) {
    const weight = (unit) => {
      const at = indices.subarray(indptr[unit], indptr[unit + 1]).indexOf(node);
      return at < 0 ? 0 : weights[indptr[unit] + at];
    };
    const errors = codes.map(
      (code, row) => rows[row][node] - logistic(sumOf(code, weight) - thresholds[node]),
    );
    expect(Math.abs(mean(errors))).toBeLessThan(1e-3);
    for (let unit = 0; unit < units; unit++) {
      const slope = errors.reduce((sum, error, row) => sum + error * codes[row][unit], 0);
      if (truth(unit, node) !== 0) expect(Math.sign(weight(unit))).toBe(Math.sign(truth(unit, node)));
      if (weight(unit) !== 0) expect(slope).toBeCloseTo(PENALTY * Math.sign(weight(unit)), 1);
    }
  }
  for (let unit = 0; unit < units; unit++) {
    expect(logistic(-top.thresholds[unit])).toBeCloseTo(mean(codes.map((code) => code[unit])), 3);
  }
});
