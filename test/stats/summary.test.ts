import { expect, test } from "vitest";
import { summarize } from "../../src/index.js";
import { coinFlips, samplesOf } from "../support/matrices.js";

test("sums real values", async () => {
  const samples = samplesOf([
    [0, 1.5, -4],
    [0, 0, 0.25],
  ]);
  expect(await summarize(samples)).toEqual({ rows: 2, columns: 3, nonZeros: 3, sum: -2.25 });
});

test("counts the ones of many batches", async () => {
  const rows = coinFlips(9000, 20, 0.1);
  const ones = rows.flat().filter(Boolean).length;
  expect(await summarize(samplesOf(rows))).toEqual({ rows: 9000, columns: 20, nonZeros: ones, sum: ones });
});
