import { expect, test } from "vitest";
import { audit, evaluate, explain, suggest, toSamples } from "../../src/index.js";
import { layerOf } from "../soft/support.js";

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
    expect((await audit(net, basket)).cells).toEqual([]);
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
