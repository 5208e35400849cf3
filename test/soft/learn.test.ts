import { describe, expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { Checkpoint } from "../../src/fit/checkpoint.js";
import { Stopwatch } from "../../src/fit/stopwatch.js";
import {
  createEngine,
  evaluate,
  learn,
  loadNet,
  sample,
  saveNet,
  score,
  summarize,
} from "../../src/index.js";
import { softly } from "../../src/learn/soft/fit.js";
import { shuffleOnes } from "../../src/learn/soft/shuffle.js";
import { listsFrom, rowOf, transpose } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";
import { engineOf } from "../support/engines.js";
import { coinFlips, rowsOf, samplesOf } from "../support/matrices.js";
import { layerOf, onesOf } from "./support.js";

/** Each unit has `degree` children. */
function plantedLayer(units, nodes, degree, more) {
  const random = new Random(units, "planted");
  const matrix = Array.from({ length: units }, () => {
    const row = new Array(nodes).fill(0);
    for (const node of random.subset(degree, nodes)) row[node] = 4 + 2 * random.uniform();
    return row;
  });
  return layerOf(matrix, new Array(nodes).fill(4), more);
}

const flat = {
  layers: [plantedLayer(12, 80, 8, { rates: new Float32Array(12).fill(0.12) })],
  topActive: null,
};
const softLearn = async (samples, options = {}) => learn(samples, { soft: true, ...options });

describe("a planted logistic layer", async () => {
  const samples = await sample(flat, { count: 5000 });
  const { net, report } = await softLearn(samples);

  test("is recovered: its units, their edges, and no layer above", async () => {
    expect(await score(flat, net)).toMatchObject({
      learnedDepth: 1,
      layers: [{ matchedUnits: 12, spuriousUnits: 0, missingEdges: 0, wrongThresholds: 0 }],
    });
    for (const rate of net.layers[0].rates) expect(Math.abs(rate - 0.12)).toBeLessThan(0.025);
  });

  test("predicts fresh samples about as well as the truth does", async () => {
    const fresh = await sample(flat, { count: 1000, seed: 9 });
    const [learned, best] = [await evaluate(net, fresh), await evaluate(flat, fresh)];
    expect(best.logLikelihood - learned.logLikelihood).toBeLessThan(
      0.02 * (best.logLikelihood - best.independent),
    );
    expect(Math.abs(report.heldOut.logLikelihood - learned.logLikelihood)).toBeLessThan(1);
  });

  test("is stored and opened whole", async () => {
    const opened = await loadNet(await saveNet(net));
    expect(opened.report).toEqual(net.report);
    expect([...opened.layers[0].weights]).toEqual([...net.layers[0].weights]);
  });

  test("gives the same bytes on another number of threads", async () => {
    const engine = engineOf(createEngine().threads === 1 ? 3 : 1);
    const again = await softLearn(samples, { engine }).finally(() => engine.close());
    expect(Buffer.compare(await saveNet(again.net), await saveNet(net))).toBe(0);
  });

  test("is found as well with 0 and 1 swapped", async () => {
    const swapped = samplesOf((await rowsOf(samples)).map((row) => row.map((bit) => 1 - bit)));
    const [layer] = (await softLearn(swapped)).net.layers;
    const back = {
      ...layer,
      weights: layer.weights.map((weight) => -weight),
      thresholds: layer.thresholds.map((own) => -own),
    };
    expect((await score(flat, { layers: [back], topActive: null })).layers).toMatchObject([
      { matchedUnits: 12, spuriousUnits: 0, wrongThresholds: 0 },
    ]);
  });

  test("gets no more units than are allowed", async () => {
    expect((await softLearn({ ...samples, rows: 1024 }, { units: 5 })).net.layers[0].units).toBe(5);
  });

  test("is learned a window at a time from samples that are more than a window", async () => {
    const fitted = (rows) =>
      softly({ units: 100, depth: 1, window: { rows: 1024, ones: 2 ** 20 } })(rows, {
        job: new Job({}),
        seed: 1,
        stopwatch: new Stopwatch(),
        checkpoint: Checkpoint.NONE,
      });
    // The threshold of a node without parents follows from its rate alone, which more samples give more closely.
    const error = ({ layer }) =>
      Math.hypot(
        ...layer.thresholds.map((threshold, node) =>
          flat.layers[0].indices.includes(node) ? 0 : threshold - 4,
        ),
      );
    const [one, many] = [
      await fitted(await sample(flat, { count: 1024 })),
      await fitted(await sample(flat, { count: 16_000 })),
    ];
    expect((await score(flat, { layers: [many.layer], topActive: null })).layers[0].matchedUnits).toBe(12);
    expect(error(many)).toBeLessThan(0.6 * error(one));
  });
});

describe("a planted net of two layers", async () => {
  const groups = Array.from({ length: 4 }, (_, top) =>
    Array.from({ length: 24 }, (_, unit) => (unit % 4 === top ? 3.5 : 0)),
  );
  const above = layerOf(groups, new Array(24).fill(3.5), { rates: new Float32Array(4).fill(0.15) });
  const deep = { layers: [plantedLayer(24, 200, 8), above], topActive: null };
  const samples = await sample(deep, { count: 6000 });

  test("is recovered with its depth", async () => {
    expect(await score(deep, (await softLearn(samples)).net)).toMatchObject({
      learnedDepth: 2,
      layers: [
        { matchedUnits: 24, spuriousUnits: 0 },
        { matchedUnits: 4, spuriousUnits: 0 },
      ],
    });
  });

  test("stops at the depth that is allowed", async () => {
    expect((await softLearn(samples, { depth: 1 })).net.layers).toHaveLength(1);
  });
});

test.each([1, 2, 3])("independent columns give no units, and their own rates (seed %i)", async (seed) => {
  const { net, report } = await softLearn(samplesOf(coinFlips(3000, 60, 0.1, seed)));
  expect(net.layers).toMatchObject([{ activation: "logistic", units: 0 }]);
  for (const threshold of net.layers[0].thresholds)
    expect(Math.abs(threshold - Math.log(9))).toBeLessThan(0.25);
  expect(report.notes).toEqual([expect.stringContaining("No structure")]);
});

test.each([
  ["two lengths", (random) => (random.uniform() < 0.1 ? 0.3 : 0.02)],
  ["lengths of all sizes", (random) => 0.03 * Math.exp(random.normal())],
])("rows of %s give three units at most, and a note", async (_, densityOf) => {
  const random = new Random(1);
  const rows = Array.from({ length: 4000 }, (_, row) => coinFlips(1, 150, densityOf(random), row)[0]);
  const { net, report } = await softLearn(samplesOf(rows));
  expect(net.layers).toHaveLength(1);
  expect([1, 2, 3]).toContain(net.layers[0].units);
  expect(report.notes).toEqual([expect.stringContaining("carry that length")]);
});

test.each([
  ["one row", [[1, 0, 1]]],
  ["one column", coinFlips(50, 1, 0.5)],
  ["only zeros", coinFlips(50, 4, 0)],
  ["only ones", coinFlips(50, 4, 1)],
])("a table of %s gives a net with no units that can be stored and asked", async (_, rows) => {
  const { net } = await softLearn(samplesOf(rows));
  const opened = await loadNet(await saveNet(net));
  expect(opened.layers[0].units).toBe(0);
  expect((await evaluate(opened, samplesOf(rows))).logLikelihood).toBeGreaterThan(-2.1);
});

test.each([
  [[[0, 2]], { soft: true }, "--binarize"],
  [[[0, 1]], { units: 3 }, "units needs --soft"],
  [[[0, 1]], { soft: true, units: 0 }, "units must be"],
  [[[0, 1]], { soft: true, exact: true }, "exact does not go"],
  [[[0, 1]], { soft: true, weights: "ones" }, "weights does not go"],
  [[[0, 1]], { soft: "yes" }, "soft must be"],
])("%j with %j is refused", async (rows, options, message) => {
  await expect(learn(samplesOf(rows), options)).rejects.toThrow(message);
});

test("columns that are seen once keep their rate, so that samples of the net are as long as the table's", async () => {
  const rows = Array.from({ length: 200 }, (_, row) =>
    Array.from({ length: 1000 }, (_, node) => +(node % 200 === row)),
  );
  const { net } = await softLearn(samplesOf(rows));
  expect((await summarize(await sample(net, { count: 4000 }))).nonZeros / 4000).toBeCloseTo(5, 0);
});

test("the default learner suggests --soft only when it explains under half of the ones", async () => {
  const suggests = async (samples) =>
    (await learn(samples)).report.notes.some((note) => note.includes("--soft"));
  expect(await suggests(samplesOf(coinFlips(500, 20, 0.2)))).toBe(true);
  expect(await suggests(await sample(flat, { count: 2000 }))).toBe(false);
});

test("a shuffle moves the ones, and keeps the count of every row and column", () => {
  const rows = listsFrom(coinFlips(50, 30, 0.2).map(onesOf));
  const shuffled = shuffleOnes(rows, 30, new Random(1));
  expect(transpose(shuffled, 30).indptr).toEqual(transpose(rows, 30).indptr);
  let stayed = 0;
  for (let row = 0; row < 50; row++) {
    expect(new Set(rowOf(shuffled, row)).size).toBe(rowOf(rows, row).length);
    stayed += rowOf(shuffled, row).filter((node) => rowOf(rows, row).includes(node)).length;
  }
  expect(stayed).toBeLessThan(0.4 * rows.indices.length);
});
