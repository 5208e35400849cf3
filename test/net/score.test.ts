import { expect, test } from "vitest";
import { generate, sample, score } from "../../src/net/index.js";
import { Random } from "../../src/random.js";
import { rowsOf } from "../support/matrices.js";
import { layerOf, logisticOf, weightsOf } from "./support.js";

const netOf = (...layers) => ({ layers, topActive: 1 });

/** The same net with the units of every layer in another order. */
function shuffled(net) {
  let below = Array.from({ length: net.layers[0].nodes }, (_, node) => node);
  const layers = net.layers.map((layer, height) => {
    const rows = weightsOf(layer).map((row) => below.map((node) => row[node]));
    const thresholds = layer.thresholds && Float32Array.from(below, (node) => layer.thresholds[node]);
    below = [...new Random(height).permutation(layer.units)];
    return {
      ...layerOf(
        below.map((unit) => rows[unit]),
        layer.nodes,
        layer.activation,
      ),
      thresholds,
    };
  });
  return { ...net, layers };
}

test.each([
  ["signs", "threshold"],
  ["real", "linear"],
])("a shuffled deep net with %s weights and %s output is perfect", async (weights, observed) => {
  const truth = await generate({ widths: [50, 120, 300], degree: 16, active: 3, weights, observed });
  const perfect = {
    missingUnits: 0,
    spuriousUnits: 0,
    exact: 1,
    exactPositive: 1,
    missingEdges: 0,
    falseEdges: 0,
  };
  expect(await score(truth, shuffled(truth))).toMatchObject({
    agreement: 1,
    layers: [
      { ...perfect, matchedUnits: 120 },
      { ...perfect, matchedUnits: 50 },
    ],
  });
});

test("a worked example with each kind of mistake", async () => {
  const truth = layerOf([
    [1, 1, 1, -1, 0, 0, 0, 0, 0, 0],
    [0, 0, -1, 1, 1, 1, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 1, 1, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 1, 1],
    [1, 0, 0, 1, 0, 0, 1, 0, 0, -1],
  ]);
  const learned = layerOf([
    [0, 0, 0, 0, 0, 0, 1, 1, 1, 1], // units 2 and 3, fused
    [0, 0, 0, 1, 1, 1, 0, 0, 0, 0], // unit 1 without its negative edge
    [2, 1, 1, -3, 0, 0, 0, 0, 0, 0], // unit 0, since only signs count
    [1, 0, 0, 1, 0, 0, 1, 0, 0, 1], // unit 4 with one wrong sign
  ]);
  const { agreement, layers } = await score(netOf(truth), netOf(learned));
  expect(layers).toEqual([
    {
      trueUnits: 5,
      learnedUnits: 4,
      matchedUnits: 3,
      missingUnits: 2,
      spuriousUnits: 1,
      exact: 1 / 5,
      exactPositive: 2 / 5,
      missingEdges: 6,
      falseEdges: 5,
      wrongThresholds: 0,
      match: [2, 1, -1, -1, 3],
    },
  ]);
  // On its own, each of units 0 and 1 gives the right output.
  expect(agreement).toBeCloseTo(2 / 5, 1);
});

test("units that differ only in negative edges, or have no others, find their own partners", async () => {
  const rows = [
    [1, 1, -1, 0],
    [1, 1, 0, -1],
    [0, 0, -1, -1],
    [0, 0, 0, 0],
  ];
  const { layers } = await score(netOf(layerOf(rows)), netOf(layerOf(rows.toReversed())));
  expect(layers[0]).toMatchObject({ matchedUnits: 4, exact: 1 });
});

test("a unit learned twice is matched once", async () => {
  const { layers } = await score(
    netOf(layerOf([[1, 1]])),
    netOf(
      layerOf([
        [1, 1],
        [1, 1],
      ]),
    ),
  );
  expect(layers[0]).toMatchObject({ matchedUnits: 1, spuriousUnits: 1, falseEdges: 2 });
});

test("a linear layer's weights must be within 0.05", async () => {
  const truth = layerOf(
    [
      [0.5, -1, 0.02, 0],
      [0, 0, 1, 1],
    ],
    4,
    "linear",
  );
  const learned = layerOf(
    [
      [0.54, -0.97, 0, 0.01],
      [0, 0, 1, 0.8],
    ],
    4,
    "linear",
  );
  const { agreement, layers } = await score(netOf(truth), netOf(learned));
  expect(layers[0]).toMatchObject({ matchedUnits: 2, exact: 0.5, missingEdges: 1, falseEdges: 1 });
  expect(agreement).toBeCloseTo(0.5, 1);
});

test("an edge to a spurious unit below is false", async () => {
  const truth = netOf(
    layerOf([
      [1, 0, 0],
      [0, 1, 0],
    ]),
    layerOf([[1, 1]]),
  );
  const learned = netOf(
    layerOf([
      [0, 0, 1],
      [0, 1, 0],
      [1, 0, 0],
    ]),
    layerOf([[1, 1, 1]]),
  );
  const { agreement, layers } = await score(truth, learned);
  expect(layers[1]).toMatchObject({ matchedUnits: 1, exact: 0, missingEdges: 0, falseEdges: 1 });
  expect(agreement).toBe(0);
});

test("a layer that only one net has is wholly missing, or wholly spurious", async () => {
  const deep = await generate({ widths: [10, 30, 90], degree: 8, active: 2, wiring: "regular" });
  const shallow = netOf(deep.layers[0]);
  expect(await score(deep, shallow)).toMatchObject({
    trueDepth: 2,
    learnedDepth: 1,
    agreement: 0,
    layers: [{ exact: 1 }, { missingUnits: 10, missingEdges: 80, exact: 0 }],
  });
  expect((await score(shallow, deep)).layers[1]).toMatchObject({ spuriousUnits: 10, falseEdges: 80 });
});

test("layers without units are scored", async () => {
  const empty = { layers: [layerOf([], 2)], topActive: null };
  const one = netOf(layerOf([[1, 1]]));
  expect(await score(one, empty)).toMatchObject({ agreement: 0, layers: [{ missingUnits: 1, exact: 0 }] });
  expect(await score(empty, one)).toMatchObject({ agreement: 1, layers: [{ spuriousUnits: 1 }] });
  expect(await score(empty, empty)).toMatchObject({ agreement: 1, layers: [{ exact: 1 }] });
});

test("nets over different nodes are refused", async () => {
  const net = netOf(layerOf([[1, 1]]));
  await expect(score(net, netOf(layerOf([[1]])))).rejects.toThrow(/2 observed nodes, and the learned one 1/);
  await expect(score({ ...net, labels: ["a", "b"] }, { ...net, labels: ["b", "a"] })).rejects.toThrow(
    /names/,
  );
});

test("thresholds are compared between matched nodes, and count in the agreement", async () => {
  const truth = await generate({ widths: [50, 120, 300], degree: 16, active: 6, thresholds: [0, 1] });
  const right = { exact: 1, wrongThresholds: 0 };
  expect(await score(truth, shuffled(truth))).toMatchObject({ agreement: 1, layers: [right, right] });
  const bare = await score(truth, {
    ...truth,
    layers: truth.layers.map(({ thresholds, ...edges }) => edges),
  });
  expect(bare.agreement).toBe(0);
  expect(bare.layers[0].wrongThresholds).toBeGreaterThan(100);
});

test.each([
  ["between the same whole numbers", [1, 1, 1], 1, [1, 1, 1], 1.5, 0],
  ["a step apart", [1, 1, 1], 1, [1, 1, 1], 0.9, 1],
  ["scaled with the weights", [1, 1, -1], 1, [3, 3, -3], 4, 0],
  ["both out of reach", [1, 1, -1], 2, [1, 1, -1], 7, 0],
  ["close, among real weights", [1, 0.4, 0.3], 0.5, [2, 0.8, 0.6], 1.1, 0],
  ["far, among real weights", [1, 0.4, 0.3], 0.5, [1, 0.4, 0.3], 0.8, 1],
])("thresholds that are %s", async (_, trueWeights, trueThreshold, weights, threshold, wrong) => {
  const node = (parents, value) =>
    netOf({ ...layerOf(parents.map((weight) => [weight])), thresholds: Float32Array.of(value) });
  const { layers } = await score(node(trueWeights, trueThreshold), node(weights, threshold));
  expect(layers[0].wrongThresholds).toBe(wrong);
});

test("logistic units are matched by their weights, and agree by the likeliest state", async () => {
  const net = (rows, thresholds) => ({ layers: [logisticOf(rows, thresholds, [0.5, 0.5])], topActive: null });
  const truth = net(
    [
      [6, 5, 0, 0, 0, 0],
      [0, 0, 0, 0, 5, 6],
    ],
    [3, 3, 3, 3, 3, 3],
  );
  const learned = net(
    [
      [0.1, 0.1, 0.1, 0.1, 5, 6],
      [6, 5.5, 0.1, 0.1, 0.1, 0.1],
    ],
    [3.2, 3, 3, 3, 5.5, 3],
  );
  const { agreement, layers } = await score(truth, learned);
  expect(layers[0]).toMatchObject({ matchedUnits: 2, missingEdges: 0, falseEdges: 8, wrongThresholds: 1 });
  // Node 4 now stays off, which shows whenever its parent is on.
  expect(agreement).toBeCloseTo(0.5, 1);
  const hard = netOf(
    layerOf([
      [1, 1, 0, 0, 0, 0],
      [0, 0, 0, 0, 1, 1],
    ]),
  );
  expect((await score(hard, learned)).layers[0].matchedUnits).toBe(2);
});

test("count leaves out the units and edges that the samples cannot show", async () => {
  const rows = [
    [1, 1, 1, 0, 0, 0, 0, -1], // node 7 has no positive parent
    [0, 0, 0, 1, 1, 0, 0, 0],
    [0, 0, 0, 0, 0, 1, 1, 0], // never on
  ];
  const truth = { layers: [{ ...layerOf(rows), rates: Float32Array.of(0.3, 0.3, 0) }], topActive: null };
  const learned = netOf(layerOf([rows[1], rows[0].with(7, 0)]));
  expect((await score(truth, learned)).layers).toMatchObject([
    { missingUnits: 1, missingEdges: 3, exact: 1 / 3, match: [1, 0, -1] },
  ]);
  const perfect = {
    learnableUnits: 2,
    missingUnits: 0,
    spuriousUnits: 0,
    missingEdges: 0,
    falseEdges: 0,
    exact: 1,
  };
  expect((await score(truth, learned, { count: 200 })).layers).toMatchObject([perfect]);
  expect((await score(truth, truth, { count: 200 })).layers).toMatchObject([perfect]);
  await expect(score(truth, truth, { count: 0 })).rejects.toThrow(/count/);
});

test("the learnable units are those that fire in the samples of the same seed", async () => {
  const truth = await generate({ widths: [200, 400], degree: 8, active: 1, observed: "linear" });
  const codes = await rowsOf(await sample(truth, { count: 50, seed: 3, layer: 0 }));
  const { layers } = await score(truth, truth, { count: 50, seed: 3 });
  expect(layers).toMatchObject([
    { learnableUnits: new Set(codes.map((code) => code.indexOf(1))).size, exact: 1, spuriousUnits: 0 },
  ]);
});
