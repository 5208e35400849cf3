import { describe, expect, test } from "vitest";
import { createEngine, pairMoments, strongTriples, tripleMoments } from "../../src/index.js";
import { Random } from "../../src/random.js";
import { engineOf } from "../support/engines.js";
import { coinFlips, samplesOf } from "../support/matrices.js";

function matrix(rows, columns, draw) {
  const random = new Random(rows, columns);
  return Array.from({ length: rows }, () => Array.from({ length: columns }, () => Math.fround(draw(random))));
}

const whole = (random) => random.below(9) - 4;
const real = (random) => random.normal();

function naive(rows, ...nodes) {
  return (
    rows.reduce((sum, row) => sum + nodes.reduce((product, node) => product * row[node], 1), 0) / rows.length
  );
}

function naiveTable(rows, factors) {
  return factors.flatMap((factor) => rows[0].map((_, node) => naive(rows, ...factor, node)));
}

function largestError(values, expected) {
  expect(values.length).toBe(expected.length);
  return Math.max(...expected.map((value, i) => Math.abs(value - values[i])));
}

function somePairs(count, columns) {
  return Array.from({ length: count }, (_, i) => [i % columns, (3 * i + 1) % columns]);
}

async function listed(samples, options) {
  const triples = [];
  for await (const { nodes, moments } of strongTriples(samples, options)) {
    for (const [i, moment] of moments.entries()) triples.push([...nodes.subarray(3 * i, 3 * i + 3), moment]);
  }
  return triples;
}

// Just under, at and over the vector, the tile, the panel and the block.
const shapes = [
  [1, 1, 1],
  [7, 3, 2],
  [8, 4, 3],
  [9, 5, 15],
  [511, 15, 16],
  [512, 16, 17],
  [513, 17, 33],
];

describe.each([
  ["whole numbers", whole, 0],
  ["real numbers", real, 1e-6],
])("moments of %s", (_, draw, tolerance) => {
  test.each(shapes)("match float64 sums on %i × %i samples and %i pairs", async (count, columns, factors) => {
    const rows = matrix(count, columns, draw);
    const pairs = somePairs(factors, columns);
    const triple = await tripleMoments(samplesOf(rows), { pairs });
    expect(largestError(triple.values, naiveTable(rows, pairs))).toBeLessThanOrEqual(tolerance);
    const pair = await pairMoments(samplesOf(rows));
    const nodes = rows[0].map((_, node) => [node]);
    expect(largestError(pair.values, naiveTable(rows, nodes))).toBeLessThanOrEqual(tolerance);
  });
});

describe("moments", () => {
  test("of sparse 0/1 samples are shares of co-firing", async () => {
    const rows = coinFlips(700, 9, 0.3);
    const { values } = await tripleMoments(samplesOf(rows), { pairs: [[2, 7]] });
    expect([...values]).toEqual(naiveTable(rows, [[2, 7]]));
  });

  test("are covariances when centered, however large the mean", async () => {
    const rows = matrix(900, 6, (random) => 1e4 + random.normal());
    const means = rows[0].map((_, node) => naive(rows, node));
    const centered = rows.map((row) => row.map((value, node) => value - means[node]));
    const { values } = await pairMoments(samplesOf(rows), { nodes: [4, 1], centered: true });
    expect(largestError(values, naiveTable(centered, [[4], [1]]))).toBeLessThan(1e-6);
  });

  test.each([160, -160, 161, 182, 40_000, 0.1])(
    "keep their accuracy over a long run of %d",
    async (value) => {
      const samples = samplesOf(Array.from({ length: 100_000 }, () => [value]));
      const { values } = await tripleMoments(samples, { pairs: [[0, 0]] });
      expect(values[0] / Math.fround(value) ** 3).toBeCloseTo(1, 5);
    },
  );

  test("are the same bytes at any thread count", async () => {
    const samples = samplesOf(matrix(17_000, 12, real));
    const tables = [];
    for (const threads of [1, 3]) {
      const engine = engineOf(threads);
      tables.push(await tripleMoments(samples, { pairs: somePairs(1500, 12), centered: true, engine }));
      await engine.close();
    }
    expect(tables[1]).toEqual(tables[0]);
  });

  test("refuse a bad node, an overflow, and a table that would not fit", async () => {
    const samples = samplesOf([[1e20, 2]]);
    await expect(tripleMoments(samples, { pairs: [[0, 2]] })).rejects.toThrow("from 0 to 1, got 2");
    await expect(tripleMoments(samples, { pairs: [[0, 0]] })).rejects.toThrow("overflow float32");
    const engine = createEngine({ maxMemory: 2 ** 24 });
    await expect(pairMoments(samplesOf(matrix(1, 2000, real)), { engine })).rejects.toThrow(
      "a table of 2000 × 2000 moments needs about",
    );
  });
});

describe("strong triples", () => {
  test.each([
    ["dense", matrix(600, 11, whole), 0.5],
    ["sparse and wide", coinFlips(20, 135, 0.2), 0.15],
  ])("of %s samples are those that brute force finds", async (_, rows, minMoment) => {
    const expected = [];
    const columns = rows[0].length;
    for (let u = 0; u < columns; u++) {
      for (let v = u + 1; v < columns; v++) {
        for (let s = v + 1; s < columns; s++) {
          const moment = naive(rows, u, v, s);
          if (Math.abs(moment) >= minMoment) expected.push([u, v, s, moment]);
        }
      }
    }
    expect(expected.length).toBeGreaterThan(10);
    expect(await listed(samplesOf(rows), { minMoment })).toEqual(expected);
  });

  test("need a cut above 0", async () => {
    await expect(listed(samplesOf([[1, 2, 3]]), { minMoment: 0 })).rejects.toThrow(
      "minMoment must be above 0",
    );
  });
});
