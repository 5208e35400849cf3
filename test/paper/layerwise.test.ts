import { describe, expect, test } from "vitest";
import { generate, sample, score } from "../../src/index.js";
import { learnLayerwise } from "../../src/paper/index.js";
import { engineOf } from "../support/engines.js";
import { coinFlips, samplesOf } from "../support/matrices.js";

async function learnBack({ count, ...model }) {
  const truth = await generate({ wiring: "regular", ...model });
  const { net, report } = await learnLayerwise(await sample(truth, { count }), model);
  return { net, report, ...(await score(truth, net)) };
}

describe("the layerwise algorithm learns", () => {
  test.each([
    ["signs from pairs", { widths: [64, 1024], degree: 24, active: 2, order: 2, count: 16_000 }],
    ["signs from triples", { widths: [64, 256], degree: 24, active: 2, count: 16_000 }],
    ["ones", { widths: [64, 512], degree: 12, active: 2, weights: "ones", count: 6000 }],
    [
      "real weights under a threshold",
      { widths: [48, 256], degree: 24, active: 2, weights: "real", count: 12_000 },
    ],
  ])("%s", async (_, model) => {
    const { agreement, layers, report } = await learnBack(model);
    expect(layers).toMatchObject([{ exactPositive: 1, spuriousUnits: 0, falseEdges: 0 }]);
    expect(agreement).toBe(1);
    expect(report.layers).toMatchObject([{ exactShare: 1, explainedShare: 1 }]);
  });

  test.each([
    ["signs (Theorem 25)", { widths: [32, 256], degree: 16, active: 2, count: 3000 }],
    ["real weights (Theorem 26)", { widths: [40, 320], degree: 40, active: 2, weights: "real", count: 7000 }],
  ])("a linear layer of %s", async (_, model) => {
    const { agreement, layers } = await learnBack({ ...model, observed: "linear" });
    expect(layers).toMatchObject([{ exact: 1, spuriousUnits: 0 }]);
    expect(agreement).toBe(1);
  });

  test("two threshold layers", async () => {
    const { agreement } = await learnBack({
      widths: [768, 192, 4096],
      degree: [12, 16],
      active: 1,
      count: 80_000,
    });
    expect(agreement).toBeGreaterThan(0.99);
  });

  test("a threshold layer over a linear one (Theorem 1)", async () => {
    const model = { widths: [1024, 128, 512], degree: 12, active: 1, observed: "linear", count: 100_000 };
    const { layers } = await learnBack(model);
    expect(layers[0].exact).toBeGreaterThan(0.95);
    expect(layers[1].exactPositive).toBeGreaterThan(0.95);
  });
});

test("it gives the same net on any number of threads", async () => {
  const model = { widths: [32, 256], degree: 20, active: 2 };
  const samples = await sample(await generate(model), { count: 5000 });
  const nets = [];
  for (const threads of [1, 3]) {
    const engine = engineOf(threads);
    nets.push((await learnLayerwise(samples, { ...model, engine })).net);
    await engine.close();
  }
  expect(nets[0].layers[0].units).toBeGreaterThan(0);
  expect(nets[1]).toEqual(nets[0]);
});

test.each([
  ["coin flips", coinFlips(1000, 64, 0.2)],
  ["real values", coinFlips(1000, 64, 0.2).map((row) => row.map((value) => 1.5 * value))],
])("it ends on %s, and says what is unexplained", async (_, rows) => {
  for (const weights of ["signs", "real"]) {
    const options = { widths: [512, 256, 64], degree: 8, active: 1, order: 2, weights };
    const { net, report } = await learnLayerwise(samplesOf(rows), options);
    expect(net).toMatchObject({ layers: [{ units: 0 }], topActive: null });
    expect(report.notes.join(" ")).toMatch(
      /0 units were found.* edges of the correlation graph lie within no unit/,
    );
  }
});

test.each([
  [{ widths: undefined }, "widths must be two or more numbers"],
  [{ widths: [4, 9] }, "ending in the samples' 8 columns, got 4,9"],
  [{ degree: undefined }, "degree must be a number from 1 to 8, got nothing"],
  [{ degree: [2, 2] }, "degree must be one number, or one for each"],
  [{ active: 5 }, "active must be a whole number from 1 to 4"],
  [{ order: 7 }, "order must be one of 2, 3"],
])("it names the wrong parameter in %o", async (wrong, message) => {
  const options = { widths: [4, 8], degree: 4, active: 1, ...wrong };
  await expect(learnLayerwise(samplesOf(coinFlips(10, 8, 0.5)), options)).rejects.toThrow(message);
});

test("a net that is said to be within η is, and too few samples are not said to be (Theorem 22)", async () => {
  const model = { widths: [32, 384], degree: 24, active: 2, weights: "real" };
  const truth = await generate({ ...model, wiring: "regular" });
  const samples = await sample(truth, { count: 8000 });
  const { net, report } = await learnLayerwise(samples, { ...model, eta: 0.05 });
  expect(report.notes).toEqual([expect.stringMatching(/of 1,472 held-out samples.*within its 5% of η/)]);
  expect(report.layers[0].needsMoreSamples).toBe(false);
  expect((await score(truth, net)).agreement).toBeGreaterThan(0.95);
  const strict = await learnLayerwise(samples, { ...model, eta: 0.001 });
  expect(strict.report.notes).toEqual([expect.stringMatching("past its 0.1% of η")]);
  expect(strict.report.layers[0].needsMoreSamples).toBe(true);
  await expect(learnLayerwise(samples, { ...model, weights: "signs", eta: 0.05 })).rejects.toThrow(
    "eta must be left out",
  );
});

test("PartialEncoder finds the codes of a linear layer too, from its positive edges", async () => {
  const model = { widths: [16, 256], degree: 16, active: 2 };
  const samples = await sample(await generate({ ...model, wiring: "regular", observed: "linear" }), {
    count: 3000,
  });
  const { report } = await learnLayerwise(samples, { ...model, linearEncoder: "partial" });
  expect(report.layers[0]).toMatchObject({ units: 16, exactShare: 1 });
});
