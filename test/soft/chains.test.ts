import { describe, expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { countRows, listsFrom } from "../../src/matrix/lists.js";
import { Chains } from "../../src/net/logistic/chains.js";
import { levelsOf } from "../../src/net/logistic/levels.js";
import { coinFlips } from "../support/matrices.js";
import { exactChance, exactGivenRest, exactPosterior, layerOf, onesOf, randomNet } from "./support.js";

const context = new ThreadContext([]);
const chainsOf = (net) => new Chains(context, levelsOf(net.layers));

// A unit's edges are taken two at a time and rescaled every eight, so the degrees lie around both.
describe.each([
  ["one edge a unit", [1, 3], { density: 1 }],
  ["seven", [7, 4], { density: 1 }],
  ["eight", [8, 4], { density: 1 }],
  ["nine", [9, 4], { density: 1 }],
  ["about twenty", [33, 5], { scale: 0.6 }],
  ["few edges among many nodes", [60, 5], { density: 0.05 }],
  ["two layers", [10, 5, 3], {}],
  ["three layers", [10, 4, 3, 2], {}],
])("with %s", (_, widths, options) => {
  const net = randomNet(widths, options);
  const rows = coinFlips(4, widths[0], 0.3);
  const chains = chainsOf(net);

  test("annealing comes to the exact likelihood", () => {
    for (const row of rows) {
      expect(
        Math.abs(chains.anneal(onesOf(row), 20_000).mean - Math.log(exactChance(net, row))),
      ).toBeLessThan(0.06);
    }
  });

  test("the units' chances come to the exact posterior", () => {
    for (const row of rows) {
      chains.anneal(onesOf(row), 10);
      const chances = chains.unitChances(0, 20_000);
      for (const [unit, exact] of exactPosterior(net, row).entries()) {
        expect(Math.abs(chances[unit] - exact)).toBeLessThan(0.02);
      }
    }
  });

  test("the nodes' chances come to the exact ones given the rest", () => {
    const [row] = rows;
    const errors = [];
    chains.anneal(onesOf(row), 10);
    chains.nodeChances(onesOf(row), 20_000, (node, chance) =>
      errors.push(chance - exactGivenRest(net, row, node)),
    );
    expect(errors.length).toBeGreaterThan(0);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.02);
  });

  test("chains that go on from their codes come to the exact posterior", () => {
    const copies = 4001;
    const ones = listsFrom(new Array(copies).fill(onesOf(rows[0])));
    let codes = net.layers.map(() => listsFrom(new Array(copies).fill([])));
    for (let pass = 0; pass < 30; pass++) {
      const seeds = Int32Array.from({ length: Math.ceil(copies / 4) }, (_, i) => 7919 * (i + copies * pass));
      codes = chains.redraw(ones, codes, 2, seeds);
    }
    expect(countRows(codes[0])).toBe(copies);
    for (const [unit, exact] of exactPosterior(net, rows[0]).entries()) {
      expect(Math.abs(codes[0].indices.filter((on) => on === unit).length / copies - exact)).toBeLessThan(
        0.035,
      );
    }
  });
});

test.each([8, 9, 30, 200])("weights of %i neither overflow nor lose a unit", (weight) => {
  const matrix = [0, 1].map((unit) =>
    Array.from({ length: 24 }, (_, node) => (node >> 3 === 2 * unit ? 0 : weight)),
  );
  const net = {
    layers: [layerOf(matrix, new Array(24).fill(weight / 2), { rates: Float32Array.of(0.3, 0.2) })],
  };
  const row = matrix[0].map(Math.sign);
  const chains = chainsOf(net);
  expect(Math.abs(chains.anneal(onesOf(row), 50_000).mean - Math.log(exactChance(net, row)))).toBeLessThan(
    0.2,
  );
  expect([...chains.unitChances(0, 10)].map(Math.round)).toEqual([1, 0]);
});

test("a sample's answer does not depend on the samples before it", () => {
  const net = randomNet([60, 5, 2], { density: 0.1 });
  const [first, second] = coinFlips(2, 60, 0.3).map(onesOf);
  const used = chainsOf(net);
  used.anneal(first, 10);
  used.nodeChances(first, 10, () => {});
  expect(used.anneal(second, 10)).toEqual(chainsOf(net).anneal(second, 10));
});
