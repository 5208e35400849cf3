import { describe, expect, test } from "vitest";
import { createEngine } from "../../src/index.js";
import { lastLayerGraph, pairwiseGraph, threeWiseGraph } from "../../src/paper/index.js";
import { coinFlips, samplesOf } from "../support/matrices.js";
import { childrenOf, plant, relatedSets, setsOf, unordered } from "./planted.js";

const isPositive = (weight) => weight > 0;

// A gap is shown by cutting at each of its ends, and getting the related sets both times.
describe("the gap between related and unrelated nodes", () => {
  test.each([
    ["pairs (Lemma 5)", pairwiseGraph, 2, [1 / 3, 0.6]],
    ["triples (Lemma 7)", threeWiseGraph, 3, [0.2, 2 / 3]],
  ])("%s", async (_, correlate, order, cuts) => {
    const { layer, samples } = await plant({ widths: [128, 1024], degree: 12, active: 2, count: 27_000 });
    const related = unordered([...relatedSets(childrenOf(layer, isPositive), order).keys()]);
    for (const cut of cuts) {
      expect(unordered(setsOf(await correlate(samples, { density: 2 / 128, cut })))).toEqual(related);
    }
  });

  test("triples below the top layer (Lemma 12)", async () => {
    const { layer, samples } = await plant({
      widths: [1024, 256, 4096],
      degree: 12,
      active: 1,
      count: 22_000,
    });
    const related = unordered([...relatedSets(childrenOf(layer, isPositive), 3).keys()]);
    const graph = await threeWiseGraph(samples, { density: 6 / 256, cut: 1 / 3 });
    expect(setsOf(graph)).toEqual(expect.arrayContaining(related));
    expect(graph.edges.length / 3).toBeLessThan(1.02 * related.length);
  });

  test("trilinear moments (Theorem 24)", async () => {
    const model = { widths: [48, 192], degree: 8, active: 2, observed: "linear", count: 8000 };
    const { layer, samples } = await plant(model);
    const related = relatedSets(childrenOf(layer), 3);
    const aboveLow = setsOf(await lastLayerGraph(samples, { density: 2 / 48, cut: 1 / 3 }));
    const aboveHigh = new Set(setsOf(await lastLayerGraph(samples, { density: 2 / 48, cut: 2 / 3 })));
    expect(aboveLow.filter((set) => !related.has(set))).toEqual([]);
    expect([...related].filter(([set, parents]) => parents === 1 && !aboveHigh.has(set))).toEqual([]);
  });
});

test("a hypergraph that would not fit is refused before it is built, with its size", async () => {
  const engine = createEngine({ maxMemory: 2 ** 30 });
  const phases = [];
  const options = { density: 0.01, engine, onProgress: ({ phase }) => phases.push(phase) };
  await expect(threeWiseGraph(samplesOf(coinFlips(256, 1000, 0.5)), options)).rejects.toThrow(
    "a hypergraph of about 166,167,000 edges needs about 14.9 GiB",
  );
  expect(phases).toEqual([]);
  await engine.close();
});

test("a missing density is named", async () => {
  await expect(pairwiseGraph(samplesOf([[0, 1]]), {})).rejects.toThrow("density must be above 0");
});
