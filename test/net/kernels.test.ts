import { describe, expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { toDense } from "../../src/matrix/batch.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { layerDecoder } from "../../src/net/decoder.js";
import { copyEdges, countVisits, gatherEdges } from "../../src/net/edges.js";
import { generate } from "../../src/net/index.js";
import { scatterKernel, slicedKernel } from "../../src/net/threshold.js";
import { coinFlips } from "../support/matrices.js";
import { layerOf, step } from "./support.js";

const context = new ThreadContext([]);
const { arena } = context;
const onesOf = (rows) => listsFrom(rows.map((row) => row.flatMap((on, i) => (on ? [i] : []))));
const naive = (layer, rows) => onesOf(rows.map((row) => step(layer, row)));
const sliced = (layer, rows) =>
  slicedKernel(context, layer, copyEdges(arena, layer))(arena.copyLists(onesOf(rows)));

async function randomLayer(units, nodes, degree, weights, observed, thresholds) {
  const options = {
    widths: [units, nodes],
    degree: Math.min(degree, nodes),
    active: 1,
    weights,
    observed,
    thresholds,
  };
  return (await generate(options)).layers[0];
}

const sizes = [1, 7, 8, 9, 15, 16, 17, 63, 64, 65, 127, 128, 129, 700];
const mixed = [-1e30, -2, -1, -0.25, 0, 0.5, 1, 2, 20];

describe.each(
  sizes.flatMap((nodes) => [
    [nodes, undefined],
    [nodes, mixed],
  ]),
)("%i nodes, thresholds %j", (nodes, thresholds) => {
  test.each(["signs", "real", "ones"])(
    "scatter-add with %s weights equals the definition",
    async (weights) => {
      const layer = await randomLayer(40, nodes, 7, weights, "threshold", thresholds);
      const scatter = scatterKernel(context, layer);
      for (const density of [0.9, 0, 0.03, 0.3]) {
        const rows = coinFlips(20, 40, density);
        const codes = onesOf(rows);
        const visits = countVisits(layer, codes);
        const whole = { edges: copyEdges(arena, layer), codes: arena.copyLists(codes) };
        expect(scatter(whole, visits)).toEqual(naive(layer, rows));
        expect(scatter(gatherEdges(arena, layer, codes, visits), visits)).toEqual(naive(layer, rows));
      }
    },
  );

  test.each([1, 31, 33, 127, 128])("bit-sliced counters on %i rows equal the definition", async (count) => {
    const layer = await randomLayer(90, nodes, 12, "signs", "threshold", thresholds);
    const rows = coinFlips(count, 90, 0.4);
    expect(sliced(layer, rows)).toEqual(naive(layer, rows));
  });
});

test.each([
  [0, 0],
  [7, 0],
  [4, 4],
  [1, 8],
  [600, 0],
  [300, 255],
])("bit-sliced counters hold %i positive and %i negative parents", (positive, negative) => {
  const layer = layerOf([[0], ...new Array(positive).fill([1]), ...new Array(negative).fill([-1])]);
  const rows = [0, 0.01, 0.5, 1].flatMap((density) => coinFlips(32, layer.units, density));
  expect(sliced(layer, rows)).toEqual(naive(layer, rows));
});

test.each([
  ["a real weight", [[1], [-0.5], [-1]]],
  ["256 negative parents", [...new Array(256).fill([1]), ...new Array(256).fill([-1])]],
  ["a threshold past the counter", new Array(600).fill([1]), Float32Array.of(300)],
  ["a threshold past any integer", [[1]], Float32Array.of(1e30)],
])("a layer with %s is left to scatter-add", (_, weights, thresholds) => {
  const layer = { ...layerOf(weights), thresholds };
  const rows = coinFlips(128, layer.units, 0.5);
  expect(sliced(layer, rows)).toBeUndefined();
  expect(layerDecoder(context, layer)(onesOf(rows))).toMatchObject(naive(layer, rows));
});

test.each(["threshold", "linear"])("a %s layer too large to copy gives the same rows", async (observed) => {
  const layer = await randomLayer(9000, 500, 250, "real", observed);
  const decode = layerDecoder(context, layer);
  for (const density of [0.001, 0.6]) {
    const rows = coinFlips(3, 9000, density);
    expect([...toDense(decode(onesOf(rows))).values]).toEqual(rows.flatMap((row) => step(layer, row)));
  }
});

test("a wide linear layer gives sparse rows, without the sums that cancel", () => {
  const layer = layerOf(
    [
      [0, 1, 0.5],
      [2, -1, 0.25],
      [0, 0, -3],
    ],
    10_000,
    "linear",
  );
  const batch = layerDecoder(context, layer)(listsFrom([[0, 1], [], [0, 1, 2], [0]]));
  expect(batch).toMatchObject({
    ...listsFrom([[0, 2], [], [0, 2], [1, 2]]),
    values: Float32Array.of(2, 0.75, 2, -2.25, 1, 0.5),
  });
});
