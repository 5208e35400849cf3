import { expect, test } from "vitest";
import { decode, sample, summarize } from "../../src/index.js";
import { engineOf } from "../support/engines.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { logisticOf, step, sum, weightsOf } from "./support.js";

const bottom = logisticOf(
  [
    [3, 0, -2, 0],
    [1, 2, 0, 0],
    [0, -1, 4, 0],
  ],
  [2, 0.5, -1, 1],
);
const top = logisticOf(
  [
    [4, 0, 1],
    [0, 3, -2],
  ],
  [2, 1.5, 0],
  [0.3, 0.6],
);
const net = { layers: [bottom, top], topActive: null };

const states = (count) =>
  Array.from({ length: 2 ** count }, (_, bits) => Array.from({ length: count }, (_, i) => (bits >> i) & 1));
const chanceOf = (state, chances) =>
  state.reduce((product, on, i) => product * (on ? chances[i] : 1 - chances[i]), 1);
const chancesBelow = (layer, code) =>
  Array.from(layer.thresholds, (threshold, node) => {
    const total = sum(weightsOf(layer).map((row, unit) => row[node] * code[unit]));
    return 1 / (1 + Math.exp(threshold - total));
  });

test("samples and their codes follow the exact joint distribution", async () => {
  const count = 60_000;
  const [tops, middles, samples] = await Promise.all(
    [1, 0, undefined].map(async (layer) => rowsOf(await sample(net, { count, layer }))),
  );
  const seen = new Map();
  for (let row = 0; row < count; row++) {
    const key = [tops[row], middles[row], samples[row]].join();
    seen.set(key, (seen.get(key) ?? 0) + 1);
  }
  for (const code of states(2)) {
    for (const middle of states(3)) {
      const above = chanceOf(code, top.rates) * chanceOf(middle, chancesBelow(top, code));
      for (const row of states(4)) {
        const expected = count * above * chanceOf(row, chancesBelow(bottom, middle));
        const got = seen.get([code, middle, row].join()) ?? 0;
        expect(Math.abs(got - expected)).toBeLessThan(4 * Math.sqrt(expected) + 2);
      }
    }
  }
});

test("the samples do not depend on the threads, and noise comes on top of them", async () => {
  const engine = engineOf(3);
  const draw = async (options) => rowsOf(await sample(net, { count: 40_000, ...options }));
  const clean = await draw({});
  expect((await draw({ engine, flip: 1 })).map((row) => row.map((bit) => 1 - bit)).join()).toBe(clean.join());
  await engine.close();
  expect(sum((await draw({ drop: 0.25 })).flat()) / sum(clean.flat())).toBeCloseTo(0.75, 1);
});

test("extreme thresholds make nodes certain", async () => {
  const certain = { layers: [logisticOf([], [-1e30, 1e30, -800, 800])], topActive: null };
  expect(await rowsOf(await sample(certain, { count: 200 }))).toEqual(new Array(200).fill([1, 0, 1, 0]));
});

test("a million resting nodes fire at their chance", async () => {
  const wide = { layers: [logisticOf([], new Float32Array(1e6).fill(12))], topActive: null };
  const { nonZeros } = await summarize(await sample(wide, { count: 5000 }));
  expect(nonZeros / (5e9 / (1 + Math.exp(12)))).toBeCloseTo(1, 1);
});

test("decode gives the likeliest state, layer by layer", async () => {
  const codes = states(2);
  expect(await rowsOf(await decode(net, samplesOf(codes)))).toEqual(
    codes.map((code) => step(bottom, step(top, code))),
  );
});
