import { describe, expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { missCost } from "../../src/learn/threshold/cost.js";
import { listsFrom, transpose } from "../../src/matrix/lists.js";
import { ThresholdEncoder } from "../../src/net/encode/threshold.js";
import { Random } from "../../src/random.js";

const context = new ThreadContext([]);
const { arena, kernels } = context;
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Per sample and node: 0 for no miss, or 1 + the miss's class. */
function randomMisses(samples, nodes, density) {
  const random = new Random(samples, nodes);
  const cells = upTo(samples).map(() =>
    upTo(nodes).map(() => (random.uniform() < density ? [1, 1, 1, 2, 3][random.below(5)] : 0)),
  );
  const lists = listsFrom(
    cells.map((row) => row.flatMap((cell, node) => (cell ? [4 * node + cell - 1] : []))),
  );
  return { cells, misses: arena.copy(lists.indices), ends: arena.copy(lists.indptr.subarray(1)) };
}

function bitsOf(flags, words) {
  const bits = new Int32Array(2 * words);
  for (const [i, flag] of flags.entries()) bits[i >> 5] |= flag << i;
  return bits;
}

const pairsOf = (pairs, count) =>
  upTo(count)
    .map((i) => [pairs[2 * i], pairs[2 * i + 1]])
    .sort((a, b) => a[0] - b[0]);

describe.each([1, 63, 64, 65, 129, 512])("discovery kernels on %i samples", (samples) => {
  const words = Math.ceil(samples / 64);
  const chosen = upTo(samples).map((i) => +(i % 3 !== 1));

  test.each([
    [3, 0.5],
    [4, 0.5],
    [45, 0.3],
    [4000, 0.1 / samples],
  ])("list the partners and the frequent nodes among %i", (nodes, density) => {
    const { cells, misses, ends } = randomMisses(samples, nodes, density);
    const counts = arena.zeros(Uint16Array, nodes + 4);
    const pairs = arena.zeros(Int32Array, 2 * nodes);
    const rate = density / 2;
    const rates = arena.zeros(Float32Array, nodes + 4).fill(rate);
    const countsOver = (rows) =>
      upTo(nodes).map((node) => [node, rows.filter((row) => row[node] === 1).length]);

    const listed = kernels.listPartners(misses, misses.length, samples, rates, nodes, 1.01, counts, pairs);
    const high = (count) =>
      count >= 2 && (count - samples * rate) / Math.sqrt(samples * rate * (1 - rate)) > 1.01 ** 0.5;
    expect(pairsOf(pairs, listed)).toEqual(countsOver(cells).filter(([, count]) => high(count)));

    const frequent = kernels.listFrequent(
      ends,
      misses,
      arena.copy(bitsOf(chosen, words)),
      words,
      counts,
      2,
      pairs,
    );
    const expected = countsOver(cells.filter((_, i) => chosen[i])).filter(([, count]) => count >= 2);
    expect(pairsOf(pairs, frequent)).toEqual(expected);
    expect(counts.every((count) => count === 0)).toBe(true);
  });

  test("mask the mismatches, and score each partner", () => {
    const { cells, misses, ends } = randomMisses(samples, 9, 0.6);
    const partners = [7, 0, 4];
    const rowOf = arena.zeros(Uint16Array, 9);
    for (const [row, node] of partners.entries()) rowOf[node] = 1 + row;
    const tile = arena.zeros(Int32Array, 4 * words * partners.length);
    kernels.maskMismatches(ends, misses, samples, rowOf, words, tile);
    const flags = (node, test) => cells.map((row) => +test(row[node]));
    const none = new Int32Array(2 * words);
    expect([...tile]).toEqual(
      partners.flatMap((node) => [
        ...bitsOf(
          flags(node, (cell) => cell === 1),
          words,
        ),
        ...none,
      ]),
    );

    for (const [row, node] of partners.entries())
      tile.set(
        bitsOf(
          flags(node, (cell) => cell > 1),
          words,
        ),
        (4 * row + 2) * words,
      );
    const base = [0.1, 0.45, 0.9];
    const bases = arena.copy(Float32Array.from(base.flatMap((b) => [b, -Math.log(b), -Math.log(1 - b)])));
    const xLogX = arena.copy(Float32Array.from(upTo(513), (k) => k && k * Math.log(k)));
    const [hits, seen, scores] = [Int32Array, Int32Array, Float32Array].map((type) => arena.zeros(type, 3));
    kernels.scorePartners(
      tile,
      3,
      words,
      arena.copy(bitsOf(chosen, words)),
      bases,
      xLogX,
      hits,
      seen,
      scores,
    );
    for (const [row, node] of partners.entries()) {
      const idle = cells.filter((sample, i) => chosen[i] && sample[node] <= 1);
      const on = sum(idle.map((sample) => sample[node]));
      const term = (count, chance) => count && count * Math.log(count / idle.length / chance);
      const score =
        on > base[row] * idle.length ? term(on, base[row]) + term(idle.length - on, 1 - base[row]) : 0;
      expect([hits[row], seen[row]]).toEqual([on, idle.length]);
      expect(scores[row]).toBeCloseTo(score, 2);
    }
  });
});

describe("the encoder kernel", () => {
  // Around the width of a vector of votes, with more parents than are copied at once, and large enough to fetch ahead.
  test.each([
    [7, 40],
    [8, 40],
    [9, 40],
    [300, 40],
    [9000, 4000],
  ])("keeps every sample and its tallies, and leaves no needless unit, with %i units", (units, nodes) => {
    const random = new Random(units, "layer");
    const edges = upTo(units).map(() =>
      [...random.subset(12, nodes)].map((node, i) => 2 * node + +(i % 3 === 0)),
    );
    const children = listsFrom(edges);
    const encoder = new ThresholdEncoder(context, {
      nodes,
      children,
      parents: transpose(children, 2 * nodes),
      rates: new Float32Array(units).fill(0.05),
      noise: new Float32Array(3 * nodes).fill(0.02),
    });
    const classesUnder = (code) => {
      const [sums, positives] = [new Int32Array(nodes), new Int32Array(nodes)];
      for (const edge of code.flatMap((unit) => edges[unit])) {
        sums[edge >> 1] += edge & 1 ? -1 : 1;
        positives[edge >> 1] += 1 - (edge & 1);
      }
      return upTo(nodes).map((node) => +(positives[node] > 0) + +(sums[node] > 0));
    };
    const missesUnder = (code, bits) =>
      classesUnder(code).flatMap((cellClass, node) =>
        +(cellClass === 2) === bits[node] ? [] : [4 * node + cellClass],
      );
    const costOf = (code, bits) => missesUnder(code, bits).length * Math.log(49) + code.length * Math.log(19);
    for (let trial = 0; trial < 10; trial++) {
      const bits = classesUnder([...random.subset(3, units)]).map(
        (c) => +(c === 2) ^ +(random.uniform() < 1 / nodes),
      );
      const start = [...random.subset(trial % 3, units)];
      encoder.load(listsFrom([start]), listsFrom([missesUnder(start, bits)]), 0);
      encoder.repair();
      const code = [...encoder.code.subarray(0, encoder.codeLength)];
      expect([...encoder.misses.slice(0, encoder.missCount).sort()]).toEqual(missesUnder(code, bits));
      expect(costOf(code, bits)).toBeLessThanOrEqual(costOf(start, bits));
      for (const unit of code)
        expect(
          costOf(
            code.filter((other) => other !== unit),
            bits,
          ),
        ).toBeGreaterThan(costOf(code, bits));
      const [before, after] = [classesUnder(start), classesUnder(code)];
      for (const cellClass of [1, 2]) {
        const expected = upTo(nodes).map(
          (node) => +(after[node] === cellClass) - +(before[node] === cellClass),
        );
        expect(upTo(nodes).map((node) => encoder.takeTally(node, cellClass))).toEqual(expected);
      }
    }
  });
});

test("the cost of misses is that of predicting each cell from those before it", () => {
  const beta = 9.5;
  const prior = { beta, logNorm: -missCost(0, 1, { beta: beta - 1, logNorm: 0 }) };
  let [misses, cost] = [0, 0];
  for (let cell = 0; cell < 300; cell++) {
    const chance = (misses + 0.5) / (cell + 0.5 + beta);
    const miss = cell % 7 === 3;
    cost -= Math.log(miss ? chance : 1 - chance);
    misses += +miss;
    expect(missCost(misses, cell + 1, prior)).toBeCloseTo(cost, 5);
  }
});
