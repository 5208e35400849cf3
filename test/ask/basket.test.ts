import { expect, test } from "vitest";
import { audit, createEngine, encode, evaluate, explain, suggest, toSamples } from "../../src/index.js";
import { layerOf } from "../soft/support.js";
import { rowsOf } from "../support/matrices.js";

const labels = ["flour", "eggs", "sugar ", "tea", "milk", "honey"];
const matrix = [
  [5, 6, 7, 0, 0, 0],
  [0, 0, 0, 6, 6, 6],
];
const layer = layerOf(matrix, [5, 5, 5, 5, 3, 5], { rates: Float32Array.of(0.2, 0.2) });
const net = { layers: [layer], topActive: null, labels };

test("a basket gets the answers of the same row among samples, by name", async () => {
  const samples = await toSamples(
    [
      [0, 0, 0, 1, 1, 1],
      [1, 1, 0, 0, 0, 1],
    ],
    { labels },
  );
  const basket = ["honey", "flour", "eggs"];
  const second = ({ cells }) =>
    cells.filter(({ sample }) => sample === 1).map((cell) => ({ ...cell, sample: 0 }));
  for (const ask of [suggest, audit])
    expect((await ask(net, basket)).cells).toEqual(second(await ask(net, samples)));
  expect((await evaluate(net, basket)).logLikelihood).toBe((await evaluate(net, samples)).perSample[1]);
  expect((await suggest(net, ["flour", "eggs"], { top: 1 })).cells).toMatchObject([{ node: "sugar " }]);
  expect((await audit(net, [...basket, "sugar"], { top: 1 })).cells).toMatchObject([{ node: "honey" }]);
});

test("repeats, spaces and blanks change nothing, and an unknown item is reported once and skipped", async () => {
  const warnings = [];
  const messy = await suggest(net, [" flour ", "sugar", "flour", "", "soap", "soap "], {
    onWarning: (text) => warnings.push(text),
  });
  expect(messy).toEqual({ ...(await suggest(net, ["flour", "sugar "])), unknown: ["soap"] });
  expect(warnings).toEqual([expect.stringContaining('"soap"')]);
});

test.each([[[]], [["soap", "salt"]]])(
  "the basket %j is empty, and gets the commonest item",
  async (basket) => {
    expect(await suggest(net, basket, { top: 1 })).toMatchObject({
      cells: [{ node: "milk" }],
      unknown: basket,
    });
    expect((await audit(net, basket)).cells.map(({ node }) => node)).toEqual(basket);
    expect((await explain(net, basket)).units).toEqual([]);
  },
);

test("explain names a unit by its strongest children", async () => {
  const { units } = await explain(net, ["flour", "eggs", "sugar"]);
  expect(units).toEqual([
    { unit: 0, probability: expect.closeTo(1, 2), children: ["sugar ", "eggs", "flour"] },
  ]);
});

test("a net without names takes its nodes' numbers", async () => {
  const { labels: _, ...bare } = net;
  expect(await suggest(bare, [0, "1", 6], { top: 1 })).toMatchObject({
    cells: [{ node: 2 }],
    unknown: ["6"],
  });
});

test("samples report the columns that the net lacks", async () => {
  expect(
    (await evaluate(net, await toSamples([[1, 1]], { labels: ["soap", "tea"], asIs: true }))).unknown,
  ).toEqual(["soap"]);
});

test("what is no basket is refused", async () => {
  await expect(suggest(net, ["tea", null])).rejects.toThrow("item 2 is neither");
  await expect(suggest(net, "tea")).rejects.toMatchObject({ code: "BAD_INPUT" });
  await expect(explain(net, "tea")).rejects.toThrow("basket must be");
  await expect(suggest(net, [], { top: 0 })).rejects.toThrow("top must be");
});

test("items that the net has never seen are the oddest, and make their samples the least likely", async () => {
  const rows = [
    [1, 0, 1, 0, 0],
    [0, 1, 0, 0, 1],
    [0, 0, 0, 1, 1],
    [0, 0, 0, 0, 0],
  ];
  const samples = await toSamples(rows, { labels: ["flour", "root", "tea", "honey", "sudo"], asIs: true });
  const { cells } = await audit(net, samples, { top: 4 });
  expect(cells.slice(0, 3)).toEqual([
    { sample: 1, node: "root", probability: 0 },
    { sample: 1, node: "sudo", probability: 0 },
    { sample: 2, node: "sudo", probability: 0 },
  ]);
  expect(cells[3].probability).toBeGreaterThan(0);

  const learned = { ...net, report: { samples: 999, layers: [], notes: [] } };
  const { perSample, independent } = await evaluate(learned, samples);
  expect(perSample[1] - perSample[3]).toBeCloseTo(2 * Math.log(1e-6), 6);
  expect(perSample[1]).toBe(Math.min(...perSample));
  expect((await evaluate(learned, ["sudo", "root"])).logLikelihood).toBe(perSample[1]);
  expect(independent).toBeCloseTo(4 * (0.25 * Math.log(0.25) + 0.75 * Math.log(0.75)) + Math.log(0.5), 6);
});

test("exclude and among leave the order and the chances of the rest as they are", async () => {
  const all = (await suggest(net, ["flour"])).cells;
  const only = (...names) => all.filter(({ node }) => names.includes(node));
  const ask = async (options) => (await suggest(net, ["flour"], options)).cells;
  expect(await ask({ exclude: ["eggs", "sugar", "milk"], top: 2 })).toEqual(only("tea", "honey"));
  expect(await ask({ among: ["honey", "flour", "eggs", "tea"], exclude: ["tea"] })).toEqual(
    only("eggs", "honey"),
  );
  expect(await ask({ among: [] })).toEqual([]);
  const warnings = [];
  await ask({ exclude: ["Eggs"], onWarning: (text) => warnings.push(text) });
  expect(warnings).toEqual(['exclude: the model has never seen "Eggs"']);
  await expect(ask({ among: "tea" })).rejects.toThrow("among must be an array of names");
  await expect(ask({ by: "rate" })).rejects.toThrow("by must be one of probability, lift");
});

test("lift puts what goes with the basket before what goes with any", async () => {
  const popular = layerOf([[6, 3, 0]], [5, 5, -1], { rates: Float32Array.of(0.05) });
  const shop = { layers: [popular], topActive: null, labels: ["rice", "saffron", "milk"] };
  const first = async (by) => (await suggest(shop, ["rice"], { by })).cells;
  expect(await first("probability")).toMatchObject([
    { node: "milk", lift: expect.closeTo(1, 6) },
    { node: "saffron" },
  ]);
  const [{ node, probability, lift }] = await first("lift");
  expect(node).toBe("saffron");
  expect(probability / lift).toBeCloseTo(0.95 / (1 + Math.exp(5)) + 0.05 / (1 + Math.exp(2)), 6);
});

test("encode takes a basket, and the questions take what toSamples does", async () => {
  expect(await rowsOf(await encode(net, ["tea", "milk", "honey"]))).toEqual([[0, 1]]);
  const rows = [[1, 1, 0, 0, 0, 0]];
  expect(await suggest(net, rows)).toEqual(await suggest(net, await toSamples(rows)));
});

test("a list that would not fit in maxMemory is refused, and a large top on few samples is not", async () => {
  const engine = createEngine({ threads: 1, maxMemory: 2 ** 14 });
  const samples = await toSamples(new Array(50).fill([1, 1, 1, 0, 0, 0]));
  for (const ask of [audit, suggest]) {
    await expect(ask(net, samples, { top: 1e9, engine })).rejects.toMatchObject({ code: "TOO_LARGE" });
    expect((await ask(net, ["flour", "eggs", "tea"], { top: 1e9, engine })).cells).toHaveLength(3);
  }
  await engine.close();
});
