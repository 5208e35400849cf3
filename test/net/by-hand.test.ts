import { expect, test } from "vitest";
import * as cofire from "../../src/index.js";
import { checkConditions, partialEncoder } from "../../src/paper/index.js";
import { rowsOf, samplesOf } from "../support/matrices.js";

const layer = {
  activation: "threshold",
  units: 2,
  nodes: 3,
  indptr: Int32Array.of(0, 2, 4),
  indices: Int32Array.of(0, 1, 1, 2),
  weights: Float32Array.of(1, 1, -1, 1),
};
const sound = { layers: [layer], topActive: 1 };
const [codes, samples] = [samplesOf([[1, 1]]), samplesOf([[1, 0, 1]])];
const changed = (changes) => ({ ...sound, layers: [{ ...layer, ...changes }] });

const entries = [
  (net) => cofire.saveNet(net),
  (net) => cofire.decode(net, codes),
  (net) => cofire.encode(net, samples),
  (net) => cofire.sample(net, { count: 1 }),
  async (net) => cofire.simulate(net, { count: 1 }),
  (net) => cofire.score(sound, net),
  (net) => cofire.score(net, sound),
  (net) => cofire.evaluate(net, samples),
  (net) => cofire.suggest(net, [0]),
  (net) => cofire.audit(net, [0]),
  (net) => cofire.explain(net, [0]),
  (net) => checkConditions(net),
];
const refusal = (cause) => ({ code: "BAD_INPUT", message: expect.stringContaining(cause) });

test.each([
  [{ weights: Float64Array.of(1, 1, -1, 1) }, "must hold its weights in a Float32Array"],
  [{ weights: Float32Array.of(1, 1, Number.NaN, 1) }, "has NaN in weights, at edge 2"],
  [{ weights: Float32Array.of(1, 1, 1) }, "has 3 elements in weights; expected 4"],
  [{ indices: Uint8Array.of(0, 1, 1, 2) }, "in an Int32Array each"],
  [{ indices: Int32Array.of(0, 1, 1, 3) }, "has the index 3, outside 0 to 2"],
  [{ indices: Int32Array.of(1, 0, 1, 2) }, "not ascending and distinct"],
  [{ indptr: Int32Array.of(0, 2, 5) }, "does not rise from 0 to its 4 edges"],
  [{ nodes: 3.5 }, "has an impossible shape"],
  [{ rates: Float64Array.of(0.5, 0.5) }, "must hold its rates in a Float32Array"],
  [{ activation: "relu" }, "must have an activation"],
])("every entry refuses a layer with %o", async (changes, cause) => {
  for (const call of [...entries, (net) => partialEncoder(net.layers[0], samples)]) {
    await expect(call(changed(changes))).rejects.toMatchObject(refusal(cause));
  }
});

test.each([
  [{ topActive: 3 }, "the top layer has 2 units"],
  [{ topActive: 0.5 }, "must be a whole number or null"],
  [{ labels: [1, 2, 3] }, "labels in an array of strings"],
  [{ labels: ["a"] }, "has 1 labels for 3 observed nodes"],
  [{ layers: [layer, layer] }, "layer 1 feeds 3 nodes, but the layer below has 2 units"],
])("every entry refuses a net with %o", async (changes, cause) => {
  for (const call of entries)
    await expect(call({ ...sound, ...changes })).rejects.toMatchObject(refusal(cause));
});

test("a sound net is saved and decoded as it was built, with signed indices or not", async () => {
  for (const net of [sound, changed({ indices: Uint32Array.from(layer.indices) })]) {
    expect(await cofire.loadNet(await cofire.saveNet(net))).toEqual(sound);
    expect(await rowsOf(await cofire.decode(net, codes))).toEqual([[1, 0, 1]]);
  }
});

test("without topActive, the top units fire at their rates", async () => {
  const net = { layers: [{ ...layer, rates: Float32Array.of(1, 0) }] };
  expect(await rowsOf(await cofire.sample(net, { count: 1 }))).toEqual([[1, 1, 0]]);
});
