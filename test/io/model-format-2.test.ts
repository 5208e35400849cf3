import { expect, test } from "vitest";
import { decode, generate, loadNet, sample, saveNet, score } from "../../src/index.js";
import { layerOf, logisticOf } from "../net/support.js";
import { expectRefusal, npz, vector } from "./support.js";

const bottom = {
  ...logisticOf(
    [
      [4, 0, -0.5],
      [0, 3, 0],
    ],
    [2, 2.5, -1],
  ),
  names: ["breakfast", null],
};
const top = logisticOf([[5, 1.5]], [3, 2], [0.25]);
const netOf = (...layers) => ({ layers, topActive: null });
/** Archives are written uncompressed, so their JSON can be read in place. */
const formatOf = (bytes) => Number(/"format":(\d+)/.exec(bytes.toString("latin1"))[1]);

test("opens a file of format 2 that NumPy wrote, and saves all of it again", async () => {
  const net = await loadNet(new URL("../fixtures/format-2.npz", import.meta.url));
  expect(net.layers).toEqual([bottom, top]);
  expect(net.report.heldOut).toEqual({ samples: 2, logLikelihood: -1.5, independent: -2 });
  const bytes = await saveNet(net);
  expect(formatOf(bytes)).toBe(2);
  expect(await loadNet(bytes)).toEqual(net);
});

test("a threshold net is format 2 only if some threshold is not 0", async () => {
  const options = { widths: [4, 8, 16], degree: 3, active: 1 };
  const raised = await generate({ ...options, thresholds: [-1, 0, 1.5] });
  expect(formatOf(await saveNet(raised))).toBe(2);
  expect(await loadNet(await saveNet(raised))).toEqual(raised);

  const plain = await generate(options);
  const withEach = (more) => ({
    ...plain,
    layers: plain.layers.map((layer) => ({ ...layer, ...more(layer) })),
  });
  const zeros = withEach(({ nodes }) => ({ thresholds: new Float32Array(nodes) }));
  expect(await saveNet(zeros)).toEqual(await saveNet(plain));
  const named = withEach(({ units }) => ({ names: new Array(units).fill("<b>") }));
  expect(formatOf(await saveNet(named))).toBe(1);
  expect(await loadNet(await saveNet(named))).toEqual(named);
});

test("a logistic top layer may have no units", async () => {
  const net = netOf(logisticOf([], [1, 2]));
  expect(await loadNet(await saveNet(net))).toEqual(net);
});

test.each([
  [netOf(bottom, layerOf([[1, 1]])), /layer 0 is logistic and layer 1 is threshold/],
  [netOf({ ...layerOf([[1], [1]]), activation: "linear" }, top), /layer 1 is logistic and layer 0 is linear/],
  [netOf({ ...bottom, activation: "linear" }), /layer 0 is linear, and so can't have thresholds/],
  [netOf({ ...top, noise: new Float32Array(6) }), /can't have noise/],
  [netOf({ ...top, exact: true }), /can't be exact/],
  [netOf(bottom), /needs rates/],
  [netOf({ ...top, rates: Float32Array.of(0) }), /rate 0 at unit 0/],
  [netOf({ ...top, rates: Float32Array.of(1) }), /rate 1 at unit 0/],
  [{ ...netOf(top), topActive: 1 }, /topActive is 1, but must be null/],
  [netOf({ ...top, thresholds: Float32Array.of(1) }), /1 elements in thresholds; expected 2/],
  [netOf({ ...top, thresholds: Float32Array.of(1, Number.NaN) }), /NaN in thresholds, at node 1/],
  [netOf({ ...top, thresholds: [1, 2] }), /Float32Array/],
  [netOf({ ...top, names: ["a", "b"] }), /2 names for 1 unit/],
  [netOf({ ...top, names: [7] }), /neither a string nor null, at unit 0/],
])("files and calls refuse the same nets, %#", async (net, cause) => {
  const calls = [
    () => saveNet(net),
    () => sample(net, { count: 1 }),
    () => decode(net),
    () => score(net, net),
  ];
  for (const call of calls) await expectRefusal(call(), cause);
});

test.each([
  [{ activation: "logistic" }, /layer 0 is a logistic top layer/],
  [{ activation: "linear" }, /can't have thresholds/],
  [{ activation: "threshold", names: [1] }, /meta\.layers\.0\.names\.0/],
])("refuses a file with the layer %j", async (layer, cause) => {
  const file = await npz({
    meta: vector("|u1", [...Buffer.from(JSON.stringify({ format: 2, layers: [layer] }))]),
    layer0_shape: vector("<i4", [1, 1]),
    layer0_indptr: vector("<i4", [0, 0]),
    layer0_indices: vector("<i4", []),
    layer0_weights: vector("<f4", []),
    layer0_thresholds: vector("<f8", [1]),
  });
  await expectRefusal(loadNet(file), cause);
});
