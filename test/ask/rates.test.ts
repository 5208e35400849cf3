import { expect, test } from "vitest";
import { nodeRates } from "../../src/ask/rates.js";
import { generate, sample } from "../../src/index.js";
import { reachOf } from "../../src/report/reach.js";
import { layerOf, randomNet } from "../soft/support.js";
import { rowsOf } from "../support/matrices.js";

async function frequencies(net, count = 10_000) {
  const rows = await rowsOf(await sample(net, { count }));
  return rows[0].map((_, node) => rows.reduce((sum, row) => sum + row[node], 0) / count);
}

test.each([
  ["logistic", randomNet([12, 6], { scale: 2 })],
  ["threshold", await generate({ widths: [24, 40], degree: 8, active: 3, top: "independent" })],
  [
    "real-weighted",
    await generate({ widths: [24, 40], degree: 8, active: 3, top: "independent", weights: "real" }),
  ],
])("the rates of a %s layer's nodes are those of its samples", async (_, net) => {
  const rateOf = nodeRates(net);
  for (const [node, rate] of (await frequencies(net)).entries())
    expect(Math.abs(rateOf(node) - rate)).toBeLessThan(0.025);
});

/** Its top unit takes a rare unit to 20%, which takes a word from 4% to 18%. */
const topic = {
  layers: [layerOf([[4.2, 0]], [3.3, 3]), layerOf([[3.7]], [5], { rates: Float32Array.of(0.1) })],
  topActive: null,
};

test.each([
  ["a rare, heavy child", topic],
  ["two layers", randomNet([12, 6, 2], { scale: 2 })],
  ["three layers", randomNet([12, 6, 4, 2], { scale: 2 })],
])("an upper logistic unit's reach is the change in sampled frequencies, with %s", async (_, { layers }) => {
  const top = layers.at(-1);
  const withFirst = (rate) => {
    const rates = top.rates.map((_, unit) => (unit === 0 ? rate : 1e-6));
    return frequencies({ layers: layers.with(-1, { ...top, rates }), topActive: null });
  };
  const [on, off] = [await withFirst(1 - 1e-6), await withFirst(1e-6)];
  const reach = new Map(reachOf(layers)(0));
  expect(reach.size).toBeGreaterThan(0);
  for (const node of on.keys()) {
    const error = Math.abs((reach.get(node) ?? 0) - (on[node] - off[node]));
    expect(error).toBeLessThan(reach.has(node) ? 0.03 : 0.07);
  }
});
