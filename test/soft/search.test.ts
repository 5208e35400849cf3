import { expect, test } from "vitest";
import { learn, sample, score } from "../../src/index.js";
import { splitRows } from "../../src/learn/soft/split.js";
import { countRows, listsFrom, rowOf } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";
import { coinFlips, samplesOf } from "../support/matrices.js";
import { layerOf } from "./support.js";

test("independent columns get no units, however often their rows repeat", async () => {
  const rows = coinFlips(150, 40, 0.12);
  const { net } = await learn(samplesOf([rows, rows, rows, rows].flat()), { soft: true });
  expect(net.layers[0].units).toBe(0);
});

test("only a pattern's copies are on both sides of the split", () => {
  const random = new Random(1, "split");
  const ids = Array.from(random.permutation(1200), (i) => (i < 900 ? i % 300 : 999));
  const { rows, split } = splitRows(listsFrom(ids.map((id) => [id])), random);
  const arranged = Array.from({ length: countRows(rows) }, (_, row) => rowOf(rows, row)[0]);
  const seen = new Set(arranged.slice(0, split));
  expect(arranged.toSorted()).toEqual(ids.toSorted());
  expect(new Set(arranged.slice(split).filter((id) => seen.has(id)))).toEqual(new Set([999]));
});

test("a small noisy hierarchy gets its own widths, and no composites", async () => {
  const tree = (units, more) =>
    layerOf(
      Array.from({ length: units }, (_, unit) =>
        Array.from({ length: 3 * units }, (_, node) => (node % units === unit ? 4.5 : 0)),
      ),
      new Array(3 * units).fill(2.5),
      more,
    );
  const truth = { layers: [tree(6), tree(2, { rates: Float32Array.of(0.35, 0.35) })], topActive: null };
  const { net } = await learn(await sample(truth, { count: 2000 }), { soft: true });
  expect((await score(truth, net)).layers).toMatchObject([
    { matchedUnits: 6, spuriousUnits: 0 },
    { matchedUnits: 2, spuriousUnits: 0 },
  ]);
});
