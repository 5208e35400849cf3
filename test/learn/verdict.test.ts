import { describe, expect, test } from "vitest";
import { dependenceOf } from "../../src/fit/dependence.js";
import { generate, learn, sample, score } from "../../src/index.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";
import { onesOf } from "../soft/support.js";
import { coinFlips, rowsOf, samplesOf } from "../support/matrices.js";
import { relearn } from "./support.js";

const SHAPE = { widths: [64, 256], degree: 24, active: 3 };

describe("the dependence of columns", () => {
  const measure = (rows) => {
    const ones = listsFrom(rows.map(onesOf));
    return dependenceOf({ ...ones, weights: new Float32Array(ones.indices.length).fill(1) }, rows[0].length);
  };

  test("is the sum of their squared covariances", () => {
    // Ten copies of each of three coins of rate 0.3.
    const rows = coinFlips(2000, 3, 0.3).map((coins) => coins.flatMap((bit) => new Array(10).fill(bit)));
    const { size, real } = measure(rows);
    expect(real).toBe(true);
    expect(size / (3 * 10 * 9 * (0.3 * 0.7) ** 2)).toBeCloseTo(1, 1);
  });

  test.each([
    [2000, 20, 0.5],
    [200, 5000, 0.1],
    [1000, 3000, 0.001],
  ])("is not found in %i × %i coins of rate %f", (rows, columns, rate) => {
    for (const seed of [1, 2, 3]) expect(measure(coinFlips(rows, columns, rate, seed)).real).toBe(false);
  });
});

describe("the verdict", () => {
  test.each([{}, { flip: 0.02 }, { drop: 0.2 }])(
    "is recovered for a net that is, under the noise %j",
    async (noise) => {
      const { report, result } = await relearn(SHAPE, { count: 10_000, ...noise });
      expect(result.layers[0]).toMatchObject({ missingUnits: 0, spuriousUnits: 0 });
      expect(report).toMatchObject({ verdict: "recovered", layers: [{ verdict: "recovered" }] });
      expect(Object.keys(report)[0]).toBe("verdict");
    },
  );

  test("is rough where the top units' footprints fit the samples in place of the true units", async () => {
    const shape = { widths: [24, 96, 384], degree: [16, 24], active: 2 };
    const { report, result } = await relearn(shape, { count: 1500 }, { depth: 1 });
    expect(result.layers[0].missingUnits).toBeGreaterThan(48);
    expect(report.layers[0].explainedShare).toBeGreaterThan(0.95);
    expect(report.verdict).toBe("rough");
    expect(report.notes.join()).toContain("composites");
  });

  test("is partial for a net that lacks a layer, though each of its own is recovered", async () => {
    const shape = { widths: [256, 256, 1024], degree: 16, active: 2, wiring: "regular" };
    const { report } = await relearn(shape, { count: 6000 }, { depth: 1 });
    expect(report).toMatchObject({ verdict: "partial", layers: [{ verdict: "recovered" }] });
    expect(report.notes.join()).toContain("hint at a layer 1");
  });

  test("is none for independent columns, with no word of correlation", async () => {
    const { report } = await learn(samplesOf(coinFlips(3000, 100, 0.05)));
    expect(report).toMatchObject({ verdict: "none", layers: [{ needsMoreSamples: false }] });
    expect(report.notes.join()).not.toContain("correlated");
  });
});

describe("the verdict is tested on distinct rows and columns", () => {
  const planted = async (count, shape = { widths: [96, 384], degree: 24, active: 3 }) =>
    rowsOf(await sample(await generate({ ...shape, seed: 3 }), { count, seed: 4 }));
  const repeated = (rows, times) => Array.from({ length: times }, () => rows).flat();

  test("so few samples that units show once or never do not recover a net", async () => {
    const { report } = await learn(samplesOf(await planted(75)));
    expect(report).toMatchObject({ verdict: "partial", layers: [{ needsMoreSamples: true }] });
    expect(report.notes.join()).toContain("new rows would need units");
  });

  test("a few rows over and over make one layer that is not recovered, and no call for more", async () => {
    const { report } = await learn(samplesOf(repeated(await planted(40), 60)));
    expect(report.layers).toMatchObject([{ needsMoreSamples: false }]);
    expect(report.verdict).not.toBe("recovered");
  });

  test("many rows, each several times, give the true layer and none above", async () => {
    const { report } = await learn(samplesOf(repeated(await planted(800), 8)));
    expect(report.layers).toMatchObject([{ units: 96, verdict: "recovered" }]);
  });

  test("misses that repeat with their rows are not taken for noise", async () => {
    const rows = await planted(1500);
    for (const [i, row] of rows.entries()) if (i % 8 === 0) row[i % row.length] ^= 1;
    const { report } = await learn(samplesOf(repeated(rows, 2)), { depth: 1 });
    expect(report).toMatchObject({ verdict: "partial", layers: [{ units: 96 }] });
    expect(report.notes.join()).toContain("repeat with their misses");
  });

  test("doubled columns put no unit in doubt", async () => {
    const { report } = await learn(samplesOf((await planted(3000)).map((row) => [...row, ...row])));
    expect(report).toMatchObject({ verdict: "recovered", layers: [{ units: 96, doubtful: [] }] });
  });

  test.each([400, 1000])(
    "one frequent unit does not hide those that %i rows show too seldom",
    async (count) => {
      const truth = await generate({ widths: [2048, 2048], degree: 24, active: 4, seed: 1 });
      const random = new Random(1);
      const rows = (await rowsOf(await sample(truth, { count, seed: 2 }))).map((row) => [
        ...row,
        ...new Array(200).fill(+(random.uniform() < 0.4)),
      ]);
      const { report } = await learn(samplesOf(rows));
      expect(report.layers[0].explainedShare).toBeGreaterThan(0.5);
      expect(report.layers[0].units).toBeLessThan(1400);
      expect(report.verdict).not.toBe("recovered");
    },
  );

  test("one frequent unit does not hide the faint ones that were missed", async () => {
    const random = new Random(1);
    const rows = (await planted(4000)).map((row) => [
      ...row.map((bit) => bit * (random.uniform() < 0.2)),
      ...new Array(60).fill(+(random.uniform() < 0.3)),
    ]);
    const { report } = await learn(samplesOf(rows));
    expect(report.layers[0].units >= 90 || report.verdict !== "recovered").toBe(true);
  });
});

describe("no units are invented", () => {
  test.each([
    ["rows of every length", (random) => 0.012 * Math.exp(random.normal())],
    ["short and long rows", (random) => (random.uniform() < 0.1 ? 0.2 : 0.01)],
  ])("from %s", async (_, densityOf) => {
    const random = new Random(1);
    const { report } = await learn(
      samplesOf(Array.from({ length: 5000 }, (_, row) => coinFlips(1, 300, densityOf(random), row)[0])),
    );
    expect(report.verdict).toBe("none");
    expect(report.notes.join()).toMatch(/correlated all the same.*longer or noisier/);
  });

  test("from a few wild rows", async () => {
    const truth = await generate({
      widths: [50, 400],
      degree: 12,
      active: 3,
      weights: "ones",
      wiring: "regular",
    });
    const rows = await rowsOf(await sample(truth, { count: 4000 }));
    const wild = coinFlips(20, 400, 0.5);
    const { report } = await learn(samplesOf(rows.map((row, i) => (i % 200 === 0 ? wild[i / 200] : row))));
    expect(report).toMatchObject({ verdict: "recovered", layers: [{ units: 50, edges: 600 }] });
    expect(report.notes.join()).toContain("left out of the fit: 20 of");
  });
});

test("windows that share half their children are found, or not called recovered", async () => {
  const [units, nodes] = [512, 4096];
  const indices = new Int32Array(16 * units).map((_, i) => (8 * (i >> 4) + (i & 15)) % nodes);
  indices.subarray(-16).sort();
  const indptr = new Int32Array(units + 1).map((_, unit) => 16 * unit);
  const weights = new Float32Array(indices.length).fill(1);
  const truth = {
    layers: [{ activation: "threshold", units, nodes, indptr, indices, weights }],
    topActive: 4,
  };
  const { net, report } = await learn(await sample(truth, { count: 20_000 }));
  const [{ exactPositive }] = (await score(truth, net)).layers;
  expect(report.verdict === "recovered").toBe(exactPositive > 0.95);
});
