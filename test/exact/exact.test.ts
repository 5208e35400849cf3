import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as cofire from "../../src/index.js";
import { coverTask } from "../../src/learn/exact/cover.js";
import { countRows, listsFrom, rowOf } from "../../src/matrix/lists.js";
import { engineOf } from "../support/engines.js";
import { coinFlips, rowsOf, samplesOf } from "../support/matrices.js";

const { createEngine, decode, encode, generate, learn, loadNet, sample, saveNet, score, simulate } = cofire;
const rebuilt = async (net, samples) => rowsOf(await decode(net, await encode(net, samples)));
const onesOf = (row) => row.flatMap((bit, column) => (bit ? [column] : []));

/** The Boolean rank, by trying every set of units, the smallest sets first. Rows and units are bit masks. */
function fewestUnits(rows, width) {
  const covers = (units) =>
    rows.every((row) => units.reduce((all, unit) => ((unit & row) === unit ? all | unit : all), 0) === row);
  const exists = (units, more) => {
    if (more === 0) return covers(units);
    for (let unit = (units.at(-1) ?? 0) + 1; unit < 2 ** width; unit++)
      if (exists([...units, unit], more - 1)) return true;
    return false;
  };
  let count = 0;
  while (!exists([], count)) count++;
  return count;
}

test("a cover of a small table is exact, and as small as brute force finds", () => {
  const table = fc.array(fc.integer({ min: 1, max: 31 }), { minLength: 1, maxLength: 7 });
  const property = fc.property(table, (masks) => {
    const rows = masks.map((mask) => [0, 1, 2, 3, 4].filter((column) => (mask >> column) & 1));
    const parts = [{ ...listsFrom(rows), open: new Uint8Array(rows.flat().length).fill(1) }];
    const cover = coverTask.run({ parts, columns: 5, hints: listsFrom([]), seed: 1 });
    const units = Array.from({ length: countRows(cover) }, (_, unit) => [...rowOf(cover, unit)]);
    for (const row of rows) {
      const fitting = units.filter((unit) => unit.every((column) => row.includes(column)));
      expect(new Set(fitting.flat())).toEqual(new Set(row));
    }
    expect(units.length).toBe(fewestUnits(masks, 5));
  });
  fc.assert(property, { numRuns: 200 });
});

describe("learn with exact", () => {
  test.each([
    ["signs", { widths: [24, 96], degree: 12, active: 3 }],
    ["real", { widths: [24, 48], degree: 20, active: 2, weights: "real" }],
    ["ones", { widths: [24, 96], degree: 12, active: 3, weights: "ones" }],
    [undefined, { widths: [8, 64, 256], degree: [10, 16], active: 1, weights: "ones" }],
  ])("rebuilds noisy samples from the saved model, with weights %s", async (weights, shape) => {
    const samples = await sample(await generate(shape), { count: 500, flip: 0.0004 });
    const { net, report } = await learn(samples, { exact: true, weights, depth: shape.widths.length - 1 });
    const loaded = await loadNet(await saveNet(net));
    expect(await rebuilt(loaded, samples)).toEqual(await rowsOf(samples));

    const codes = await rowsOf(await encode(loaded, samples, { layer: 0 }));
    const [{ units, rates, weights: edges }] = net.layers;
    const negativeEdges = edges.filter((weight) => weight < 0).length;
    expect(report.layers[0]).toMatchObject({ units, edges: edges.length, negativeEdges, exactShare: 1 });
    if (weights !== undefined) expect(negativeEdges > 0).toBe(weights !== "ones");
    for (const [unit, rate] of rates.entries())
      expect(rate).toBeCloseTo(codes.filter((code) => code[unit]).length / 500, 6);
  });

  test.each(["signs", "ones"])("adds nothing to a planted net of %s", async (weights) => {
    const truth = await generate({ widths: [32, 1024], degree: 32, active: 2, weights });
    const { net } = await learn(await sample(truth, { count: 3000 }), { exact: true, weights });
    expect((await score(truth, net)).layers[0]).toMatchObject({ learnedUnits: 32, exactPositive: 1 });
  });

  test("covers a table without structure, and one without ones", async () => {
    for (const density of [0.3, 0]) {
      const rows = coinFlips(200, 12, density);
      const { net } = await learn(samplesOf(rows), { exact: true });
      expect(net.layers[0].units).toBe(density === 0 ? 0 : 12);
      expect(await rebuilt(net, samplesOf(rows))).toEqual(rows);
    }
  });

  test("gives a new sample the units that it holds in full", async () => {
    const roles = [
      [1, 1, 1, 0, 0, 0],
      [0, 0, 0, 1, 1, 0],
    ];
    const { net } = await learn(samplesOf(roles), { exact: true, weights: "ones" });
    expect((await rebuilt(net, samplesOf([[1, 1, 0, 1, 1, 1]]))).map(onesOf)).toEqual([[3, 4]]);
  });

  test("gives the same bytes on any number of threads", async () => {
    const truth = await generate({ widths: [16, 64], degree: 8, active: 2, weights: "ones" });
    const samples = await sample(truth, { count: 1000, flip: 0.0004 });
    const files = [];
    for (const threads of [1, 3]) {
      const engine = engineOf(threads);
      files.push(await saveNet((await learn(samples, { exact: true, engine })).net));
      await engine.close();
    }
    expect(files[0]).toEqual(files[1]);
  });

  test("refuses real values, and a table that cannot fit", async () => {
    await expect(learn(samplesOf([[0.5, 1]]), { exact: true })).rejects.toMatchObject({
      code: "BAD_INPUT",
      message: expect.stringContaining("only 0/1 data"),
    });
    const truth = await generate({ widths: [16, 64], degree: 8, active: 2, weights: "ones" });
    const options = { exact: true, weights: "ones", engine: createEngine({ maxMemory: 2 ** 30 }) };
    await expect(learn(await simulate(truth, { count: 1e8 }), options)).rejects.toMatchObject({
      code: "TOO_LARGE",
      message: expect.stringContaining("an exact cover"),
    });
  });
});
