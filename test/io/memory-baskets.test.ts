import { expect, test } from "vitest";
import { audit, encode, evaluate, learn, readSamples, suggest, toSamples } from "../../src/index.js";
import { rowsOf } from "../support/matrices.js";
import { expectRefusal } from "./support.js";

const KINDS = [["jam", "bread"], ["tea", "milk", "10"], ["9"]];
const baskets = Array.from({ length: 150 }, (_, i) => KINDS[i % 3]);

test("baskets in memory are read as a file of them is", async () => {
  const file = await readSamples(Buffer.from(baskets.join("\n")), { layout: "baskets" });
  const samples = await toSamples(baskets);
  expect(samples.labels).toEqual(["9", "10", "bread", "jam", "milk", "tea"]);
  expect(await rowsOf(samples)).toEqual(await rowsOf(file));
  expect(await rowsOf(await toSamples(["tea", " tea", "", "jam"]))).toEqual([[1, 1]]);
  expect(await rowsOf(await toSamples([[], ["tea"]]))).toEqual([[0], [1]]);
  await expectRefusal(toSamples([["tea"], ["jam", 1]]), /item 2 of basket 2/);
  await expectRefusal(toSamples([["tea"], "jam"]), /basket 2 is not an array/);
  await expectRefusal(toSamples([["tea"]], { labels: ["tea"] }), /leave out labels/);
});

test("learn, encode and the questions take them", async () => {
  const { net } = await learn(baskets, { exact: true, weights: "ones" });
  const codes = await rowsOf(await encode(net, [KINDS[0], [], KINDS[1]]));
  expect(codes.map((code) => code.filter(Boolean).length)).toEqual([1, 0, 1]);
  expect(await rowsOf(await encode(net, KINDS[1]))).toEqual([codes[2]]);
  const { cells, unknown } = await suggest(
    net,
    [
      ["jam", "Tea"],
      ["tea", "10"],
    ],
    { top: 1 },
  );
  expect([cells.map(({ node }) => node), unknown]).toEqual([["bread", "milk"], ["Tea"]]);
  expect((await audit(net, [KINDS[0], ["jam"]], { top: 1 })).cells).toMatchObject([{ sample: 1 }]);
  expect((await evaluate(net, [[], []])).perSample).toHaveLength(2);

  const { labels, ...unnamed } = net;
  const numbers = KINDS[0].map((name) => String(labels.indexOf(name)));
  expect(await rowsOf(await encode(unnamed, numbers))).toEqual([codes[0]]);
});
