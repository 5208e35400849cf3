import { expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { decode, encode, generate, sample } from "../../src/index.js";
import { listsFrom, transpose } from "../../src/matrix/lists.js";
import { CANCELLED, DRIVEN, edgeTo, missAt } from "../../src/net/encode/cells.js";
import { ThresholdEncoder } from "../../src/net/encode/threshold.js";
import { coinFlips, rowsOf, samplesOf } from "../support/matrices.js";
import { layerOf, mean, step, sum, weightsOf } from "./support.js";

const shareEqual = (a, b) => mean(a.map((row, i) => Number(row.join() === b[i].join())));
const onesOf = (row) => row.flatMap((on, i) => (on ? [i] : []));

test.each([
  // In this net, about one sample in sixteen also follows from another code that is no longer.
  [{ thresholds: [0, 1, 2] }, 0.88],
  [{ thresholds: [1], widths: [256, 512], degree: 48 }, 0.95],
  [{ thresholds: [1], weights: "ones" }, 0.99],
  [{ thresholds: [-1, 0, 1.5] }, 0.99],
  [{ thresholds: [-0.3, 0, 0.5, 1], weights: "real" }, 0.97],
  [{ thresholds: [0, 0, 1], widths: [128, 512, 2048], active: 3 }, 0.97],
])("finds the true codes under %j", async (options, share) => {
  const net = await generate({ widths: [512, 512], degree: 32, active: 12, ...options });
  const samples = await sample(net, { count: 300 });
  const codes = await encode(net, samples);
  const truth = await sample(net, { count: 300, layer: net.layers.length - 1 });
  expect(shareEqual(await rowsOf(codes), await rowsOf(truth))).toBeGreaterThan(share);
  expect(shareEqual(await rowsOf(await decode(net, codes)), await rowsOf(samples))).toBeGreaterThan(0.96);
});

test("sees through noise, and a sample's code does not depend on the samples before it", async () => {
  const net = await generate({ widths: [128, 512], degree: 64, active: 8, thresholds: [-1, 0, 1, 2] });
  const noisy = await rowsOf(await sample(net, { count: 100, flip: 0.01 }));
  const codes = await rowsOf(await encode(net, samplesOf(noisy)));
  expect(shareEqual(codes, await rowsOf(await sample(net, { count: 100, layer: 0 })))).toBeGreaterThan(0.95);
  expect(await rowsOf(await encode(net, samplesOf(noisy.toReversed())))).toEqual(codes.toReversed());
});

test("a sum of real weights that equals its threshold stays off", async () => {
  // A third of the largest weight is no whole number in the encoder, and two thirds round up.
  const layer = layerOf([
    [2, 2, 1, 0],
    [2, 2, 0, 1],
    [3, 3, 0, 0],
  ]);
  const net = { layers: [{ ...layer, thresholds: Float32Array.of(4, 4, 0, 0) }], topActive: null };
  expect(await rowsOf(await encode(net, samplesOf([[0, 0, 1, 1]])))).toEqual([[1, 1, 0]]);
});

test("the misses and the tallies follow the definition, also when a sample is taken up again", async () => {
  const options = { widths: [20, 60], degree: 12, active: 3, thresholds: [-2, -1, 0, 1, 2] };
  const [layer] = (await generate(options)).layers;
  const children = { ...layer, indices: layer.indices.map((node, i) => edgeTo(node, layer.weights[i] < 0)) };
  const encoder = new ThresholdEncoder(new ThreadContext([]), {
    nodes: 60,
    children,
    parents: transpose(children, 120),
    thresholds: Int32Array.from(layer.thresholds),
    rates: new Float32Array(20).fill(0.1),
    noise: new Float32Array(180).fill(0.02),
  });
  const weights = weightsOf(layer);
  const rows = coinFlips(40, 60, 0.4);
  const classes = rows.map((row) => {
    encoder.encodeBatch(listsFrom([onesOf(row)]), "all", () => {});
    encoder.repair();
    const active = [...encoder.code.subarray(0, encoder.codeLength)];
    const on = step(
      layer,
      weights.map((_, unit) => active.includes(unit)),
    );
    const urged = (node) => layer.thresholds[node] < 0 || active.some((unit) => weights[unit][node] > 0);
    const cells = on.map((bit, node) => (bit ? DRIVEN : Number(urged(node))));
    const misses = row.flatMap((bit, node) => (bit === on[node] ? [] : [missAt(node, cells[node])]));
    expect([...encoder.misses.slice(0, encoder.missCount).sort()]).toEqual(misses);
    return cells;
  });
  for (let node = 0; node < 60; node++) {
    const count = (cellClass) => sum(classes.map((cells) => Number(cells[node] === cellClass)));
    expect(encoder.takeTally(node, CANCELLED)).toBe(count(CANCELLED));
    expect(encoder.takeTally(node, DRIVEN)).toBe(
      count(DRIVEN) - (layer.thresholds[node] < 0 ? rows.length : 0),
    );
  }
});

test.each(["ones", "signs"])("an exact layer of %s never turns on a node that is off", async (weights) => {
  const planted = await generate({ widths: [32, 200], degree: 40, active: 4, weights, thresholds: [0, 1] });
  const net = { ...planted, layers: [{ ...planted.layers[0], exact: true }] };
  const rebuilt = async (samples) => rowsOf(await decode(net, await encode(net, samples)));
  const clean = await sample(net, { count: 200 });
  expect(shareEqual(await rebuilt(clean), await rowsOf(clean))).toBeGreaterThan(0.98);
  const noisy = await sample(net, { count: 100, flip: 0.02 });
  const cells = (await rowsOf(noisy)).flat();
  expect((await rebuilt(noisy)).flat().filter((bit, i) => bit > cells[i])).toEqual([]);
});
