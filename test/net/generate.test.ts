import { expect, test } from "vitest";
import { rowOf } from "../../src/matrix/lists.js";
import { generate } from "../../src/net/index.js";
import { engineOf } from "../support/engines.js";
import { mean, sum, weightsOf } from "./support.js";

const base = { widths: [4000, 500], degree: 20, active: 2 };

test("widths and degrees run from the top down, and layers from the bottom up", async () => {
  const net = await generate({
    widths: [10, 20, 30],
    degree: [4, 6],
    active: 3,
    wiring: "regular",
    observed: "linear",
  });
  expect(net.topActive).toBe(3);
  expect(
    net.layers.map(({ units, nodes, activation, indices }) => [units, nodes, activation, indices.length]),
  ).toEqual([
    [20, 30, "linear", 120],
    [10, 20, "threshold", 40],
  ]);
});

test("random wiring keeps each edge independently, in ascending order", async () => {
  const [layer] = (await generate(base)).layers;
  const rows = Array.from({ length: 4000 }, (_, unit) => [...rowOf(layer, unit)]);
  const degrees = rows.map((row) => row.length);
  expect(Math.abs(mean(degrees) - 20)).toBeLessThan(0.3);
  expect(Math.abs(mean(degrees.map((degree) => (degree - 20) ** 2)) - 20 * 0.96)).toBeLessThan(2);
  expect(rows.every((row) => row.every((node, i) => node > (row[i - 1] ?? -1) && node < 500))).toBe(true);
  expect(new Set(layer.indices).size).toBe(500);
  expect(new Set(rows.map(String)).size).toBe(4000);
});

test("regular wiring gives every unit the same number of children of each sign", async () => {
  const [layer] = (await generate({ ...base, widths: [100, 50], wiring: "regular" })).layers;
  const signs = weightsOf(layer).map((row) => [sum(row), sum(row.map(Math.abs))]);
  expect(signs).toEqual(new Array(100).fill([0, 20]));
});

test.each([
  ["signs", 0, 1, 1],
  ["ones", 1, 1, 1],
  ["real", 0, 1 / 2, 1 / 3],
])("%s weights have the moments of their law", async (weights, first, absolute, second) => {
  const values = [...(await generate({ ...base, weights })).layers[0].weights];
  expect(Math.abs(mean(values) - first)).toBeLessThan(0.015);
  expect(mean(values.map(Math.abs))).toBeCloseTo(absolute, 2);
  expect(mean(values.map((value) => value ** 2))).toBeCloseTo(second, 2);
});

test("the net depends on the seed, and not on the threads", async () => {
  const bytes = async (threads, seed) => {
    const engine = engineOf(threads);
    const [layer] = (await generate({ ...base, degree: 60, seed, engine })).layers;
    await engine.close();
    return Buffer.concat(
      [layer.indptr, layer.indices, layer.weights].map(({ buffer }) => Buffer.from(buffer)),
    );
  };
  const first = await bytes(1, 7);
  expect(first.equals(await bytes(3, 7))).toBe(true);
  expect(first.equals(await bytes(1, 8))).toBe(false);
});

test.each([
  [{ widths: [5] }, /^widths must be two or more/],
  [{ widths: [5, 0.5] }, /^widths must be a whole number/],
  [{ degree: 501 }, /^degree .* from 1 to 500/],
  [{ degree: [2, 2] }, /^degree must be one number/],
  [{ degree: 2.5, wiring: "regular" }, /^degree must be a whole number/],
  [{ active: 4001 }, /^active .* from 1 to 4000/],
  [{ weights: "heavy" }, /^weights must be one of/],
  [{ widths: [2 ** 28, 100] }, /past the limit/],
])("%j is refused", async (change, message) => {
  await expect(generate({ ...base, ...change })).rejects.toThrow(message);
});

test("thresholds are drawn evenly, for threshold layers alone, and change no edge", async () => {
  const options = { widths: [20, 3000, 50], degree: 8, active: 2, observed: "linear", seed: 5 };
  const plain = await generate(options);
  const net = await generate({ ...options, thresholds: [-1, 0.5, 2] });
  const { thresholds, ...edges } = net.layers[1];
  expect([net.layers[0], edges]).toEqual(plain.layers);
  for (const value of [-1, 0.5, 2])
    expect(thresholds.filter((t) => t === value).length / 3000).toBeCloseTo(1 / 3, 1);
  expect(await generate({ ...options, thresholds: [0] })).toEqual(plain);
});

test("an independent top has rates instead of a count", async () => {
  const options = { widths: [16, 30], degree: 8, active: 2 };
  const [layer] = (await generate(options)).layers;
  expect(await generate({ ...options, top: "independent" })).toEqual({
    layers: [{ ...layer, rates: new Float32Array(16).fill(1 / 8) }],
    topActive: null,
  });
});

test.each([
  [{ thresholds: [] }, /thresholds must be a list/],
  [{ thresholds: 1 }, /thresholds must be a list/],
  [{ thresholds: [0, 1e39] }, /32-bit float/],
  [{ thresholds: [1], observed: "linear" }, /only layer is linear/],
  [{ observed: "logistic" }, /observed must be/],
  [{ top: "any" }, /top must be one of exact, independent/],
])("refuses %j", async (options, cause) => {
  await expect(generate({ widths: [4, 8], degree: 2, active: 1, ...options })).rejects.toThrow(cause);
});
