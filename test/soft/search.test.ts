import { expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { Checkpoint } from "../../src/fit/checkpoint.js";
import { Stopwatch } from "../../src/fit/stopwatch.js";
import { learn, sample, score } from "../../src/index.js";
import { Search } from "../../src/learn/soft/search.js";
import { splitRows } from "../../src/learn/soft/split.js";
import { Trainer } from "../../src/learn/soft/trainer.js";
import { countRows, listsFrom, rowOf, transpose } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";
import { coinFlips, samplesOf } from "../support/matrices.js";
import { layerOf, onesOf } from "./support.js";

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

test("a stack that is wider than the tree stays only if it is clearly likelier", async () => {
  const random = new Random(1, "copies");
  const noisyCopies = (code) =>
    [...code, ...code, ...code].map((on) => +(random.uniform() < (on ? 0.9 : 0.1)));
  const all = coinFlips(800, 2, 0.3).map((code) => onesOf(noisyCopies(code)));
  const [rows, heldOut] = [all.slice(200), all.slice(0, 200)].map(listsFrom);
  const settings = { job: new Job({}, 1), seed: 1, stopwatch: new Stopwatch(), checkpoint: Checkpoint.NONE };
  const search = await Search.start(
    settings,
    new Trainer(settings, { rows, columns: transpose(rows, 6) }),
    heldOut,
    6,
  );
  const limits = { units: 9, depth: 1 };
  const tree = await search.challenge(search.independent, limits);
  expect(tree.levels[0].units).toBe(2);
  const unitsAgainst = async (gain) => {
    const scores = tree.scores.map((score, row) => score + gain + (row % 2 ? 1 : -1));
    const wide = { ...tree, levels: [{ ...tree.levels[0], units: 5 }], scores };
    return (await search.challenge(wide, limits)).levels[0].units;
  };
  expect([await unitsAgainst(0.02), await unitsAgainst(0.5)]).toEqual([2, 5]);
});
