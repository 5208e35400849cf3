import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadNet, saveNet } from "../../src/index.js";
import { damaged, expectRefusal, npy, npz, read, readOrRefused, scratchFolder, vector } from "./support.js";

const { folder } = scratchFolder();
const fixture = new URL("../fixtures/format-1.npz", import.meta.url);

const layerReport = {
  units: 2,
  edges: 3,
  negativeEdges: 1,
  meanActive: 0.75,
  exactShare: 1,
  explainedShare: 0.5,
  noise: { deviation: 0.25 },
  needsMoreSamples: false,
};
/** What the fixture holds. NumPy wrote it. */
const net = {
  layers: [
    {
      activation: "linear",
      units: 2,
      nodes: 3,
      indptr: Int32Array.of(0, 2, 3),
      indices: Int32Array.of(0, 2, 1),
      weights: Float32Array.of(1, -0.5, 1),
      rates: Float32Array.of(0.5, 0.25),
      noise: Float32Array.of(0, 0.25, 0.5),
    },
    {
      activation: "threshold",
      units: 1,
      nodes: 2,
      indptr: Int32Array.of(0, 2),
      indices: Int32Array.of(0, 1),
      weights: Float32Array.of(1, 1),
    },
  ],
  topActive: 1,
  labels: ["milk", "=1+1", "café"],
  report: { samples: 8, layers: [layerReport], notes: ["A note."] },
};

test("opens a file of format 1 whole", async () => {
  expect(await loadNet(fixture)).toEqual(net);
});

test("saves equal nets as equal bytes, and loads them back", async () => {
  await saveNet(net, `${folder}/net.npz`);
  const { notes, ...rest } = net.report;
  const bytes = await saveNet({ ...net, report: { notes, ...rest } });
  expect(readFileSync(`${folder}/net.npz`).equals(bytes)).toBe(true);
  // The first entry's time and date: noon on 1 January 1980.
  expect([...bytes.subarray(10, 14)]).toEqual([0, 0x60, 0x21, 0]);
  expect(await loadNet(bytes)).toEqual(net);
});

test("keeps the mark of an exact layer", async () => {
  const exact = { ...net, layers: [net.layers[0], { ...net.layers[1], exact: true }] };
  expect(await loadNet(await saveNet(exact))).toEqual(exact);
});

test("a layer may have no units", async () => {
  const layer = {
    activation: "threshold",
    units: 0,
    nodes: 3,
    indptr: Int32Array.of(0),
    indices: Int32Array.of(),
    weights: Float32Array.of(),
  };
  const empty = { layers: [layer], topActive: null };
  expect(await loadNet(await saveNet(empty))).toEqual(empty);
});

const meta = (fields) =>
  vector("|u1", [
    ...Buffer.from(JSON.stringify({ format: 1, layers: [{ activation: "threshold" }], ...fields })),
  ]);
const arrays = {
  meta: meta({}),
  layer0_shape: vector("<i8", [1, 3]),
  layer0_indptr: vector("<i8", [0, 2]),
  layer0_indices: vector("<i8", [0, 2]),
  layer0_weights: vector("<f8", [1, -1]),
};

test("ignores what it does not know, and takes wider types and compression", async () => {
  const file = await npz(
    { ...arrays, meta: meta({ later: true }), later: Buffer.from("anything") },
    { compress: true },
  );
  expect(await loadNet(file)).toEqual({
    topActive: null,
    layers: [
      {
        activation: "threshold",
        units: 1,
        nodes: 3,
        indptr: Int32Array.of(0, 2),
        indices: Int32Array.of(0, 2),
        weights: Float32Array.of(1, -1),
      },
    ],
  });
});

test.each([
  [{ meta: meta({ format: 4, layers: "new" }) }, /format 4/],
  [{ meta: vector("|u1", [123]) }, /not JSON/],
  [{ meta: meta({ layers: [{ activation: "relu" }] }) }, /meta\.layers\.0\.activation/],
  [{ meta: meta({ labels: ["a"] }) }, /1 labels for 3/],
  [{ meta: meta({ topActive: 2 }) }, /topActive is 2/],
  [{ layer0_weights: undefined }, /no array named layer0_weights/],
  [{ layer0_shape: vector("<i4", [2 ** 31 - 1, 3]) }, /elements in indptr/],
  [{ layer0_indptr: vector("<i4", [0, 3]) }, /indptr/],
  [{ layer0_indices: vector("<i4", [0, 3]) }, /index 3, outside/],
  [{ layer0_indices: vector("<i4", [2, 0]) }, /not ascending/],
  [{ layer0_indices: vector("<i8", [0, 2 ** 32 + 1]) }, /not a 32-bit integer/],
  [{ layer0_indices: npy("<i4", [10 ** 12], [0]) }, /cut off/],
  [{ layer0_weights: vector("<f4", [1, Number.NaN]) }, /NaN in weights/],
  [{ layer0_rates: vector("<f4", [0.5, 0.5]) }, /2 elements in rates/],
])("refuses a bad model, %#", async (changes, cause) => {
  await expectRefusal(loadNet(await npz({ ...arrays, ...changes })), cause);
});

test("refuses to save what it would not load", async () => {
  await expectRefusal(saveNet({ ...net, layers: net.layers.toReversed() }), /layer 1 is linear/);
});

test("tells a model from samples", async () => {
  await expectRefusal(read(fixture), /format-1\.npz: holds a model, not samples/);
  await expectRefusal(loadNet(npy("<f4", [1, 1], [1])), /holds samples/);
  await expectRefusal(loadNet(Buffer.from("1,0\n")), /is not a model/);
});

test("damage never changes a weight unnoticed", async () => {
  await fc.assert(
    fc.asyncProperty(damaged(await saveNet(net)), async (file) => {
      const loaded = await readOrRefused(loadNet(file));
      if (loaded)
        expect(loaded.layers.map(({ weights }) => weights)).toEqual(net.layers.map(({ weights }) => weights));
    }),
    { numRuns: 150 },
  );
});
