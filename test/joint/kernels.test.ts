/* The joint learner's kernels against the definitions. */

import { describe, expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { LogisticNode, SUM } from "../../src/learn/joint/node.js";
import { Tally } from "../../src/learn/joint/tally.js";
import { listsFrom, rowOf } from "../../src/matrix/lists.js";
import { Gibbs } from "../../src/net/gibbs.js";
import { Random } from "../../src/random.js";
import { logistic, upTo } from "./support.js";

const context = new ThreadContext([]);

describe.each([0.005, 0.4])("a tally of rows with %f of their columns on", (density) => {
  test.each([
    [1, 1],
    [7, 127],
    [9, 128],
    [65, 129],
    [1200, 300],
  ])("counts %i × %i", (count, columns) => {
    const random = new Random(count, columns);
    const rows = upTo(count).map(() => upTo(columns).filter(() => random.uniform() < density));
    const sets = [0.9, 0.3].map((share) => upTo(count).filter(() => random.uniform() < share));
    const tally = new Tally(context, listsFrom(rows), columns);
    const { counts } = tally.count(...sets.map((set) => context.arena.copy(Int32Array.from(set))));
    const wanted = upTo(columns).map((column) =>
      sets.map((set) => set.filter((row) => rows[row].includes(column)).length),
    );
    expect(upTo(columns).map((column) => [counts[column] & 0xffff, counts[column] >> 16])).toEqual(wanted);
  });
});

test.each([1, 7, 8, 9, 300])("the uneven ones of %i columns are those over the bar", (columns) => {
  const { arena, kernels } = context;
  const random = new Random(columns);
  const [surplus, bar] = [12, 2.1];
  const pairs = upTo(columns).map((column) =>
    column % 24 > 11 ? [0, 0] : [9, 4].map((most) => random.below(most)),
  );
  const [counts, found] = [0, 1].map(() => arena.zeros(Int32Array, columns + 8));
  const [rates, scores] = [0, 1].map(() => arena.zeros(Float32Array, columns + 8));
  counts.set(pairs.map(([first, second]) => first + (second << 16)));
  rates.set(pairs.map(() => random.uniform() / 3));
  const wanted = pairs.flatMap(([first, second], column) => {
    const excess = first - second - surplus * rates[column];
    const score = (excess * Math.abs(excess)) / (first + second);
    return first + second > 0 && Math.abs(score) > bar ? [[column, expect.closeTo(score, 3)]] : [];
  });
  const length = kernels.listUneven(counts, rates, columns, surplus, bar, found, scores);
  expect(upTo(length).map((i) => [found[i], scores[i]])).toEqual(wanted);
});

describe.each([1, 63, 64, 65, 5000])("a logistic node over %i samples", (samples) => {
  const random = new Random(samples);
  const [bias, stray, lost, weights] = [-2.3, 0.01, 0.1, [3, -1.5, 25]];
  const uses = weights.map(() => upTo(samples).filter(() => random.uniform() < 0.3));
  const ones = upTo(samples).filter(() => random.uniform() < 0.4);
  const chances = (own) =>
    upTo(samples).map((sample) => {
      const sum = own.reduce((total, weight, unit) => total + weight * uses[unit].includes(sample), bias);
      return stray + (1 - stray - lost) * logistic(sum);
    });
  const costOver = (some, own) => {
    const each = chances(own);
    return some.reduce(
      (sum, sample) => sum - Math.log(ones.includes(sample) ? each[sample] : 1 - each[sample]),
      0,
    );
  };
  const opened = () => {
    const node = new LogisticNode(context, listsFrom(uses), samples);
    node.open(Int32Array.from(ones), bias, stray, lost);
    for (const [unit, weight] of weights.entries()) node.move(unit, 0, weight);
    return node;
  };

  test("sums its cost, as it is and under other weights", () => {
    const node = opened();
    const sums = node.sums(0, 3, 1, 0);
    expect(sums[SUM.cost]).toBeCloseTo(costOver(uses[0], weights.with(0, 1)), 1);
    expect(sums[SUM.second + SUM.cost]).toBeCloseTo(costOver(uses[0], weights.with(0, 0)), 1);
    const slope =
      (costOver(uses[0], weights.with(0, 0.999)) - costOver(uses[0], weights.with(0, 1.001))) / 0.002;
    expect(sums[SUM.slope]).toBeCloseTo(slope, 1);
    expect(node.close().cost).toBeCloseTo(costOver(upTo(samples), weights), 1);
  });

  test("misses as often as its chances say, and only in real samples", () => {
    const node = opened();
    const each = chances(weights);
    const counts = upTo(200).map((seed) => {
      const { over, under } = node.drawMisses(seed * 7919);
      expect(over.every((sample) => sample < samples) && under.every((sample) => sample < samples)).toBe(
        true,
      );
      return over.length - under.length;
    });
    const expected = ones.length - each.reduce((sum, chance) => sum + chance);
    expect(Math.abs(counts.reduce((sum, count) => sum + count) / 200 - expected)).toBeLessThan(
      0.3 + 0.01 * samples,
    );
  });
});

describe("the joint draw", () => {
  const level = (biases, parents) => ({
    biases: Float32Array.from(biases),
    strays: Float32Array.from(biases, () => 1e-4),
    losses: Float32Array.from(biases, () => 1e-4),
    parents: {
      ...listsFrom(parents.map((own) => own.map(([unit]) => unit))),
      weights: Float32Array.from(parents.flat(), ([, weight]) => weight),
    },
  });

  test("turns the units of two layers on as often as Bayes' rule says", () => {
    const levels = [
      level(
        [-2, -2, -1],
        [
          [[0, 2]],
          [
            [0, 2],
            [1, 1.5],
          ],
          [[1, -1]],
        ],
      ),
      level([-1.5, -2], [[[0, 1.5]], [[0, 2]]]),
      level([-1], [[]]),
    ];
    const bit = (on, odds) => logistic(on ? odds : -odds);
    const states = upTo(8).map((state) => {
      const [a, b, top] = [state & 1, (state >> 1) & 1, state >> 2];
      const prior = bit(top, -1) * bit(a, -1.5 + 1.5 * top) * bit(b, -2 + 2 * top);
      return {
        on: [a, b, top],
        weight: prior * bit(1, -2 + 2 * a) * bit(1, -2 + 2 * a + 1.5 * b) * bit(1, -1 - b),
      };
    });
    const total = (some) => some.reduce((sum, { weight }) => sum + weight, 0);
    const count = 20_001;
    const rows = [[0, 1, 2], [], []].map((row) => listsFrom(new Array(count).fill(row)));
    const [middle, top] = new Gibbs(context, levels, new Array(12).fill(1)).draw(
      rows,
      (block) => 977 * block,
    );
    const found = [
      middle.indices.filter((unit) => unit === 0),
      middle.indices.filter((unit) => unit === 1),
      top.indices,
    ];
    for (const [i, { length }] of found.entries())
      expect(Math.abs(length / count - total(states.filter(({ on }) => on[i])) / total(states))).toBeLessThan(
        0.03,
      );
  });

  test.each([15, 16, 17])("finds, when cold, the codes of %i units that each have two children", (units) => {
    const levels = [
      level(
        new Array(2 * units).fill(-5),
        upTo(2 * units).map((node) => [[node >> 1, 10]]),
      ),
      level(new Array(units).fill(-2), new Array(units).fill([])),
    ];
    const random = new Random(units);
    const codes = upTo(21).map(() => [...random.subset(3, units)]);
    const rows = [
      codes.map((code) => code.flatMap((unit) => [2 * unit, 2 * unit + 1])),
      codes.map(() => [units - 1]),
    ];
    const [drawn] = new Gibbs(context, levels, [0]).draw(rows.map(listsFrom), () => 0);
    expect(codes.map((_, row) => [...rowOf(drawn, row)])).toEqual(codes);
  });
});
