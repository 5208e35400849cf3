import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countCofiring, createEngine } from "../../src/index.js";
import { binaryBatch } from "../../src/matrix/batch.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { SamplesBuilder } from "../../src/matrix/memory.js";
import { engineOf } from "../support/engines.js";
import { coinFlips, samplesOf } from "../support/matrices.js";
import { naiveSets, tableOf } from "./naive.js";

function basketsOf(baskets, columns) {
  const builder = new SamplesBuilder({ columns, name: "baskets" });
  builder.append(binaryBatch(listsFrom(baskets), columns));
  return builder.finish();
}

describe("countCofiring", () => {
  test("agrees with brute force at any shape, density and minimum", async () => {
    const given = fc.record({
      count: fc.integer({ min: 1, max: 300 }),
      nodes: fc.integer({ min: 1, max: 30 }),
      density: fc.constantFrom(0, 0.03, 0.1, 0.4),
      order: fc.constantFrom(2, 3),
      minCount: fc.integer({ min: 1, max: 12 }),
    });
    await fc.assert(
      fc.asyncProperty(given, async ({ count, nodes, density, order, minCount }) => {
        const rows = coinFlips(count, nodes, density);
        const sets = await countCofiring(samplesOf(rows), { order, minCount });
        expect(tableOf(sets)).toEqual(naiveSets(rows, order, minCount));
      }),
    );
  });

  test.each([1, 2, 5])("gives the same sets on %i threads", async (threads) => {
    const engine = engineOf(threads);
    for (const [density, order, minCount] of [
      [0.2, 2, 50],
      [0.03, 2, 3],
      [0.05, 3, 2],
    ]) {
      // Every seventh column is silent, so that nodes are renumbered.
      const rows = coinFlips(1000, 170, density).map((row) => row.map((value, i) => (i % 7 ? value : 0)));
      const sets = await countCofiring(samplesOf(rows), { order, minCount, engine });
      expect(tableOf(sets)).toEqual(naiveSets(rows, order, minCount));
    }
    await engine.close();
  });

  test("counts among a million nodes", async () => {
    const baskets = [
      [3, 70_000, 999_999],
      [3, 5, 70_000, 999_999],
      [5, 999_999],
    ];
    const sets = await countCofiring(basketsOf(baskets, 1e6), { order: 3, minCount: 2 });
    expect(tableOf(sets)).toEqual([[3, 70_000, 999_999, 2]]);
  });

  test("refuses a result past the engine's memory", async () => {
    const engine = createEngine({ maxMemory: 100_000 });
    await expect(countCofiring(samplesOf(coinFlips(50, 200, 0.5)), { engine })).rejects.toMatchObject({
      code: "TOO_LARGE",
    });
    await engine.close();
  });

  test("stops finding sets as soon as they pass the engine's memory", async () => {
    // The first node alone starts more triples than fit, so not one task gets to its end.
    const engine = createEngine({ threads: 1, maxMemory: 2 ** 20 });
    const phases = [];
    const options = { order: 3, minCount: 2, engine, onProgress: ({ phase }) => phases.push(phase) };
    await expect(countCofiring(samplesOf(coinFlips(40, 600, 0.5)), options)).rejects.toThrow(
      "more than 32,768 sets fire together that often, which is past the memory limit of 1 MiB",
    );
    expect(phases).not.toContain("count");
    await engine.close();
  });

  test("refuses the billion triples of one long row", async () => {
    const samples = samplesOf([Array(2000).fill(1)]);
    await expect(countCofiring(samples, { order: 3 })).rejects.toThrow("raise the minimum count");
  });

  test("names real values and bad options", async () => {
    await expect(countCofiring(samplesOf([[0.5, 1]]))).rejects.toThrow("samples: co-firing counts need");
    await expect(countCofiring(samplesOf([[0, 1]]), { order: 4 })).rejects.toThrow(
      "order must be one of 2, 3",
    );
    await expect(countCofiring(samplesOf([[0, 1]]), { minCount: 0 })).rejects.toThrow("minCount must be");
  });
});
