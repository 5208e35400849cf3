import { expect, test } from "vitest";
import { generate, sample, score } from "../../src/index.js";
import { checkConditions, learnLayerwise } from "../../src/paper/index.js";
import { childrenOf, subsets } from "./planted.js";

const named = (rows, name) => rows.find((row) => row.name === name);

test.each([
  [{ widths: [32, 1024], degree: 24, active: 1, wiring: "regular" }, [2, 3]],
  [{ widths: [64, 128], degree: 20, active: 1, wiring: "regular" }, [3]],
  [{ widths: [48, 128], degree: 16, active: 4 }, []],
])("the verdict on %o is borne out by learning it", async (model, orders) => {
  const truth = await generate(model);
  expect((await checkConditions(truth)).verdict.orders).toEqual(orders);
  const samples = await sample(truth, { count: 16_000 });
  for (const order of [2, 3]) {
    const { layers } = await score(truth, (await learnLayerwise(samples, { ...model, order })).net);
    expect(layers[0].exactPositive >= 0.95).toBe(orders.includes(order));
  }
});

test("a small net's shares are exact, and its ratios are the theorem's", async () => {
  const net = await generate({ widths: [20, 40], degree: 10, active: 2 });
  const children = childrenOf(net.layers[0], (weight) => weight > 0);
  const degree = net.layers[0].indices.length / 20;
  const share = (cases, holds) => ({
    share: cases.filter(holds).length / cases.length,
    tested: cases.length,
    sampled: false,
  });
  const neighbours = (node) => children.filter((set) => set.includes(node)).flat();
  const strangers = children.flatMap((set) =>
    Array.from({ length: 40 }, (_, node) => [set, node]).filter(([, node]) => !set.includes(node)),
  );

  const { layers, sampleBound } = await checkConditions(net);
  const { properties, conditions } = layers[0];
  expect(named(properties, "recovery 2")).toMatchObject(
    share(subsets(children, 2), (pair) => new Set(pair.flat()).size > 0.75 * degree),
  );
  expect(named(properties, "recovery 3")).toMatchObject(
    share(
      strangers,
      ([set, node]) => set.filter((child) => neighbours(node).includes(child)).length < degree / 40,
    ),
  );
  expect(named(properties, "recovery 5′")).toMatchObject(
    share(children, ({ length }) => length >= 0.4 * degree && length <= 0.6 * degree),
  );
  expect(named(properties, "P_sing+")).toMatchObject({ share: 1, sampled: true });
  expect(named(conditions, "3").ratio).toBeCloseTo((20 ** 3 * degree ** 8) / 40 ** 8, 10);
  expect(named(conditions, "Lemma 3").ratio).toBeCloseTo((2 * degree) / (0.05 * 40), 10);
  expect(named(conditions, "Lemma 19").ratio).toBeCloseTo((degree / 40) * (degree / 2), 10);
  expect(sampleBound).toBe(128 * Math.ceil((60 * Math.log(40)) / 0.1 / 128));
});

test("units with no child in common meet every property of their own", async () => {
  const indices = Int32Array.from({ length: 80 }, (_, node) => node);
  const indptr = Int32Array.from({ length: 9 }, (_, unit) => 10 * unit);
  const layer = {
    activation: "threshold",
    units: 8,
    nodes: 80,
    indptr,
    indices,
    weights: new Float32Array(80).fill(1),
  };
  const { layers } = await checkConditions({ layers: [layer], topActive: 1 });
  expect(layers[0].properties.filter(({ share, tested }) => share < 1 || tested === 0)).toEqual([]);
});

test("a deep net over a linear layer gets the conditions and properties of each", async () => {
  const net = await generate({ widths: [24, 48, 96], degree: 6, active: 1, observed: "linear" });
  const { layers } = await checkConditions(net);
  const positive = childrenOf(net.layers[0], (weight) => weight > 0).flat();
  const enough = Array.from({ length: 96 }, (_, node) => positive.filter((child) => child === node)).filter(
    ({ length }) => length >= (0.8 * net.layers[0].indices.length) / 2 / 96,
  );
  expect(named(layers[0].properties, "P_mul 2, 1 up").share).toBe(enough.length / 96);
  expect(layers.map(({ properties }) => named(properties, "P_mul+ 3") !== undefined)).toEqual([true, false]);
  expect(layers.map(({ conditions }) => named(conditions, "4") !== undefined)).toEqual([true, false]);
  expect(layers.map(({ trial }) => trial.pairs === null)).toEqual([true, false]);
});

test("a net too large for a trial gets no promise", async () => {
  const net = await generate({ widths: [2 ** 14, 2 ** 15], degree: 32, active: 1, wiring: "regular" });
  expect((await checkConditions(net)).verdict).toMatchObject({
    orders: null,
    text: expect.stringMatching("too many"),
  });
});

test("the sample bound is Theorem 25's for a linear layer, and Lemma 21's given η", async () => {
  const model = { widths: [32, 48], degree: 4, active: 1, weights: "real" };
  const linear = await checkConditions(await generate({ ...model, observed: "linear" }));
  expect(linear.sampleBound).toBe(Math.ceil((32 * Math.log(48)) ** 2));
  const real = await checkConditions(await generate(model), { eta: 0.5 });
  expect(real.sampleBound).toBe(Math.ceil(4 * 32 * 48 ** 2 * Math.log(48)));
});
