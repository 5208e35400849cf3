import { describe, expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { learn, saveNet } from "../../src/index.js";
import { draw, surprisesOf } from "../../src/learn/warm/draw.js";
import { bareModel } from "../../src/learn/warm/model.js";
import { refit } from "../../src/learn/warm/refit.js";
import { findSeeds } from "../../src/learn/warm/seeds.js";
import { tidyUnits } from "../../src/learn/warm/units.js";
import { listsFrom, rowOf, transpose } from "../../src/matrix/lists.js";
import { countOnes, planesOf, rowsOf } from "../../src/net/gibbs/planes.js";
import { Random } from "../../src/random.js";
import { engineOf } from "../support/engines.js";
import { relearn } from "./support.js";

const job = new Job({}, 1);
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const planes = (rows, columns) => planesOf(listsFrom(rows), columns, (column) => column);
const rowsIn = (own) =>
  upTo(own.blocks).flatMap((block) => {
    const rows = rowsOf(own, block);
    return upTo(64).map((row) => [...rowOf(rows, row)]);
  });
const sumAt = (units, code, node) =>
  code.reduce((sum, unit) => sum + units[unit].includes(2 * node) - units[unit].includes(2 * node + 1), 0);

/** A model with these units, each a list of edges, and codes. Its samples are what a threshold layer would give. */
function modelOf(nodes, units, codes, changes = {}) {
  const rows = codes.map((code) => upTo(nodes).filter((node) => sumAt(units, code, node) > 0));
  const parents = upTo(nodes).map((node) =>
    units.flatMap((edges, unit) =>
      edges.filter((edge) => edge >> 1 === node).map((edge) => 2 * unit + (edge & 1)),
    ),
  );
  return {
    ...bareModel(planes(rows, nodes)),
    codes: planes(codes, units.length),
    parents: listsFrom(parents),
    biases: new Float32Array(nodes).fill(-3),
    slope: 6,
    returns: new Float32Array(units.length).fill(5),
    shares: new Float32Array(units.length).fill(0.45),
    ...changes,
  };
}

function unitsIn({ parents, codes }) {
  const bySign = transpose(parents, 2 * codes.columns);
  return upTo(codes.columns).map((unit) =>
    [0, 1]
      .flatMap((sign) => [...rowOf(bySign, 2 * unit + sign)].map((node) => 2 * node + sign))
      .sort((a, b) => a - b),
  );
}

describe.each([63, 64, 130])("on %i nodes", (nodes) => {
  const random = new Random(nodes);
  // Unit u drives nodes 6u to 6u + 5, and cancels two of the next unit's.
  const units = upTo(10).map((unit) =>
    [...upTo(6).map((i) => 12 * unit + 2 * i), ...[1, 3].map((edge) => (12 * unit + 12 + edge) % 120)]
      .map((edge) => edge + 2 * (nodes - 60))
      .sort((a, b) => a - b),
  );
  const codes = upTo(2112).map(() => upTo(10).filter(() => random.uniform() < 0.15));
  const truth = modelOf(nodes, units, codes);
  const bare = { parents: bareModel(truth.bits).parents };

  test("cold sweeps find the true codes", async () => {
    const drawn = await draw(
      job,
      {
        ...truth,
        codes: planes(
          codes.map(() => []),
          10,
        ),
      },
      [0, 0],
      1,
    );
    expect(rowsIn(drawn.codes)).toEqual(codes);
  });

  test("refits find the true edges, and count the cells by sum and bit", async () => {
    let model = { ...truth, ...bare };
    for (const _ of upTo(3)) model = await refit(job, model, { negative: true, raising: true });
    expect(unitsIn(model)).toEqual(units);
    const counts = new Int32Array(16 * nodes);
    for (const code of codes) {
      for (const node of upTo(nodes)) {
        const sum = sumAt(units, code, node);
        counts[16 * node + 2 * (sum + 3) + (sum > 0)]++;
      }
    }
    expect(model.counts).toEqual(counts);
  });

  test("only the ones that no unit drives surprise, and each seed lies within one unit", async () => {
    const ones = (own) => countOnes(own).reduce((sum, count) => sum + count);
    expect(ones(await surprisesOf(job, truth, 1))).toBeLessThan(0.07 * ones(truth.bits));
    const seeds = await findSeeds(job, bareModel(truth.bits), 1);
    const hosts = seeds.map((seed) =>
      units.findIndex((edges) => seed.every((node) => edges.includes(2 * node))),
    );
    expect(new Set(hosts)).toEqual(new Set(upTo(10)));
  });
});

test("a warm sweep turns a unit on as often as Bayes' rule says", async () => {
  const codes = upTo(16_384).map((sample) => (sample % 10 === 0 ? [0] : []));
  const [bias, slope] = [-2, 3];
  const bits = planes(
    codes.map(() => [0]),
    1,
  );
  const model = modelOf(1, [[0]], codes, { bits, slope, biases: Float32Array.of(bias) });
  const [on, off] = [0.1 / (1 + Math.exp(-bias - slope)), 0.9 / (1 + Math.exp(-bias))];
  const [uses] = countOnes((await draw(job, model, [1], 1)).codes);
  expect(Math.abs(uses / codes.length - on / (on + off))).toBeLessThan(0.04);
});

test("tidying takes a part out of a composite, and merges twins, with their uses", () => {
  const edges = (first, count) => upTo(count).map((i) => 2 * (first + i));
  const units = [edges(0, 16), edges(0, 8), edges(20, 8), edges(20, 7)];
  const model = tidyUnits(
    modelOf(
      32,
      units,
      upTo(64).map((sample) => [sample % 4]),
    ),
    true,
  );
  expect(unitsIn(model)).toEqual([edges(8, 8), edges(0, 8), edges(20, 8)]);
  expect(rowsIn(model.codes).slice(0, 4)).toEqual([[0, 1], [1], [2], [2]]);
});

test.each([
  ["too many units on for any to stand clear", { widths: [192, 192], degree: 28, active: 14 }],
  ["no node that one unit can turn on", { widths: [96, 192], degree: 36, active: 6, thresholds: [1] }],
])("a layer with %s is recovered", async (_, shape) => {
  const { report, result } = await relearn(shape, { count: 8000 });
  expect(result.layers[0].exactPositive).toBeGreaterThan(0.95);
  expect(result.layers[0]).toMatchObject({ missingUnits: 0, spuriousUnits: 0 });
  expect(report.verdict).toBe("recovered");
});

test("units that fire in groups are found one by one, the same on any number of threads", async () => {
  const shape = { widths: [192, 256, 512], degree: [16, 16], active: 3 };
  const { net, result, samples } = await relearn(shape, { count: 4096 });
  expect(result.layers.map(({ missingUnits, spuriousUnits }) => missingUnits + spuriousUnits < 8)).toEqual([
    true,
    true,
  ]);
  const engine = engineOf(3);
  const again = await learn(samples, { engine }).finally(() => engine.close());
  expect(Buffer.compare(await saveNet(again.net), await saveNet(net))).toBe(0);
});

test("a refit tells lost ones from a low slope", async () => {
  const random = new Random(1);
  const units = upTo(10).map((unit) =>
    upTo(12)
      .map((i) => 2 * ((6 * unit + i) % 60))
      .sort((a, b) => a - b),
  );
  const codes = upTo(4096).map(() => upTo(10).filter(() => random.uniform() < 0.25));
  let model = modelOf(60, units, codes);
  const rows = rowsIn(model.bits).map((row) => row.filter(() => random.uniform() >= 0.2));
  model = { ...model, bits: planes(rows, 60) };
  for (const _ of upTo(6)) model = await refit(job, model, { negative: true, raising: false });
  expect(model.drop).toBeCloseTo(0.2, 1);
  expect(model.slope).toBeGreaterThan(6);
});
