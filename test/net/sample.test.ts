import { describe, expect, test } from "vitest";
import { createEngine } from "../../src/engine/engine.js";
import { decode, generate, sample, simulate } from "../../src/index.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { drawTop } from "../../src/net/prior.js";
import { Random } from "../../src/random.js";
import { engineOf } from "../support/engines.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { layerOf, mean, step, sum } from "./support.js";

const shape = { widths: [40, 90, 150], degree: [6, 9], active: 3 };
const draw = (net, options) => rowsOf(simulate(net, options));

describe.each([
  ["signs", "threshold"],
  ["real", "threshold"],
  ["ones", "threshold"],
  ["real", "linear"],
])("%s weights, %s output", (weights, observed) => {
  test("each layer follows from the true codes above it, and decode agrees", async () => {
    const net = await generate({ ...shape, weights, observed });
    const [rows, middle, top] = await Promise.all(
      [undefined, 0, 1].map((layer) => sample(net, { count: 300, seed: 5, layer })),
    );
    const topRows = await rowsOf(top);
    const middleRows = topRows.map((code) => step(net.layers[1], code));
    const expected = middleRows.map((code) => step(net.layers[0], code));
    expect(topRows.map(sum)).toEqual(new Array(300).fill(3));
    expect(await rowsOf(middle)).toEqual(middleRows);
    expect(await rowsOf(rows)).toEqual(expected);
    expect(await rowsOf(await decode(net, top))).toEqual(expected);
    expect(await rowsOf(await decode(net, middle, { layer: 0 }))).toEqual(expected);
  });
});

test("the samples depend on the seed, and not on the threads", async () => {
  const net = await generate(shape);
  const options = { count: 1500, flip: 0.01, drop: 0.1 };
  const lazy = await draw(net, options);
  for (const threads of [1, 3]) {
    const engine = engineOf(threads);
    expect((await rowsOf(await sample(net, { ...options, engine }))).join()).toBe(lazy.join());
    await engine.close();
  }
  expect((await draw(net, { ...options, seed: 2 })).join()).not.toBe(lazy.join());
});

test("ones are dropped first, and then bits are flipped", async () => {
  const net = await generate({ widths: [50, 200], degree: 40, active: 4 });
  const clean = (await draw(net, { count: 2000 })).flat();
  const noisy = (await draw(net, { count: 2000, drop: 0.3, flip: 0.1 })).flat();
  expect(mean(noisy.filter((_, i) => clean[i] === 0))).toBeCloseTo(0.1, 2);
  expect(mean(noisy.filter((_, i) => clean[i] === 1))).toBeCloseTo(0.7 * 0.9 + 0.3 * 0.1, 2);
  expect(mean((await draw(net, { count: 10, drop: 1, flip: 1 })).flat())).toBe(1);
});

test("Gaussian noise has the deviation asked for", async () => {
  const net = await generate({ ...shape, observed: "linear" });
  const clean = (await draw(net, { count: 1000 })).flat();
  const errors = (await draw(net, { count: 1000, noise: 0.5 })).flat().map((value, i) => value - clean[i]);
  expect(mean(errors)).toBeCloseTo(0, 2);
  expect(Math.sqrt(mean(errors.map((error) => error ** 2)))).toBeCloseTo(0.5, 2);
});

test("without a fixed number of active units, each fires on its own at its rate", async () => {
  const rates = Float32Array.of(0.5, 0, 1, 0.1, 0.3);
  const layer = layerOf([[1], [1], [1], [1], [1]]);
  const codes = await draw({ layers: [{ ...layer, rates }], topActive: null }, { count: 100_000, layer: 0 });
  for (const [unit, rate] of rates.entries())
    expect(mean(codes.map((code) => code[unit]))).toBeCloseTo(rate, 2);
  expect(mean(codes.map((code) => code[0] * code[4]))).toBeCloseTo(0.15, 2);
  expect(() => simulate({ layers: [layer], topActive: null }, { count: 1 })).toThrow(/how often/);
});

test("a net with no units gives rows of zeros, under its labels", async () => {
  const samples = await sample(
    { layers: [layerOf([], 2)], topActive: null, labels: ["a", "b"] },
    { count: 1 },
  );
  expect(await rowsOf(samples)).toEqual([[0, 0]]);
  expect(samples.labels).toEqual(["a", "b"]);
});

test("bad options and codes are refused with their cause", async () => {
  const net = await generate(shape);
  await expect(sample(net, { count: 0 })).rejects.toThrow(/^count must be/);
  await expect(sample(net, { count: 1, noise: 1 })).rejects.toThrow(/^noise .* threshold output/);
  await expect(sample(net, { count: 1, layer: 2 })).rejects.toThrow(/^layer .* from 0 to 1/);
  await expect(sample({ net }, { count: 1 })).rejects.toMatchObject({ code: "BAD_INPUT" });
  await expect(decode(net, samplesOf([new Array(90).fill(0)]))).rejects.toThrow(
    "has 90 columns, but layer 1 has 40 units (layer 0 has 90)",
  );
  await expect(decode(net, samplesOf([new Array(40).fill(2)]))).rejects.toThrow(/only 0 and 1/);
});

test("samples that would not fit in memory are refused at the start", async () => {
  const engine = createEngine({ maxMemory: 2 ** 20 });
  const drawing = sample(await generate(shape), { count: 1e9, engine });
  await expect(drawing).rejects.toMatchObject({ code: "TOO_LARGE" });
  await engine.close();
});

test.each([
  [1, 1],
  [33, 33],
  [100, 7],
  [5000, 3],
])("of %i top units, %i are chosen as a uniform subset is", (units, active) => {
  const random = new Random(1);
  const subsets = Array.from({ length: 500 }, () => random.subset(active, units));
  expect(drawTop({ units, active }, 500, new Random(1))).toEqual(listsFrom(subsets));
});
