import { describe, expect, test } from "vitest";
import { decode, sample, score } from "../../src/index.js";
import {
  lastLayerGraph,
  learnDecoder,
  learnGraph,
  learnLastLayer,
  solveLastLayer,
} from "../../src/paper/index.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { edgesOf, plant } from "./planted.js";

describe("LearnGraph", () => {
  test("finds each negative edge whose node can fire (Lemma 9)", async () => {
    const { layer, samples, codes } = await plant({ widths: [40, 128], degree: 12, active: 3, count: 6000 });
    const canFire = new Set(layer.indices.filter((_, edge) => layer.weights[edge] > 0));
    const visible = edgesOf(layer).map((edges) => edges.filter(([node]) => canFire.has(node)));
    expect(canFire.size).toBeLessThan(128);
    expect(edgesOf(await learnGraph(layer, codes, samples))).toEqual(visible);
  });

  test("refuses codes of other samples", async () => {
    const { net, layer, codes } = await plant({ widths: [8, 32], degree: 4, active: 1, count: 10 });
    await expect(learnGraph(layer, codes, await sample(net, { count: 20 }))).rejects.toThrow("has 10 rows");
  });
});

test("LearnDecoder fits every sample, and nearly every fresh one (Lemma 21)", async () => {
  const model = { widths: [32, 96], degree: 12, active: 3, weights: "real", count: 4000 };
  const { net, layer, samples, codes } = await plant(model);
  const learned = { layers: [await learnDecoder(layer, codes, samples)], topActive: 3 };
  expect((await rowsOf(await decode(learned, codes))).join()).toBe((await rowsOf(samples)).join());
  expect((await score(net, learned)).agreement).toBeGreaterThan(0.97);
});

test.each(["signs", "ones"])("LearnLastLayer gives each edge its sign, for %s", async (weights) => {
  const model = { widths: [32, 128], degree: 10, active: 2, weights, observed: "linear", count: 3000 };
  const { layer, samples } = await plant({ ...model, wiring: "regular" });
  const graph = await lastLayerGraph({ ...samples, kind: "real" }, { density: 2 / 32 });
  const signed = await learnLastLayer({ ...layer, weights: layer.weights.map(() => 1) }, graph);
  expect([...signed.weights]).toEqual([...layer.weights]);
});

describe("the linear solve", () => {
  test.each([
    [0, 1e-5],
    [0.02, 0.01],
  ])("finds real weights under noise of %f", async (noise, tolerance) => {
    const model = {
      widths: [24, 64],
      degree: 10,
      active: 3,
      weights: "real",
      observed: "linear",
      count: 4000,
    };
    const { net, layer, codes } = await plant(model);
    const [found, truth] = [
      await solveLastLayer(codes, await sample(net, { count: 4000, noise })),
      layer,
    ].map((each) => edgesOf(each, (weight) => Math.abs(weight) > tolerance));
    const close = ([node, weight]) => [node, expect.closeTo(weight, -Math.log10(2 * tolerance))];
    expect(found).toEqual(truth.map((edges) => edges.map(close)));
  });

  test("gives no edges to a unit that never fires, or only with another", async () => {
    const codes = samplesOf([
      [1, 0, 1, 0],
      [0, 0, 0, 1],
    ]);
    const samples = samplesOf([
      [0.5, 0],
      [0, -2],
    ]);
    expect(edgesOf(await solveLastLayer(codes, samples))).toEqual([[[0, 0.5]], [], [], [[1, -2]]]);
  });
});
