import { describe, expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { memoryReader } from "../../src/matrix/memory.js";
import { blockOf, countBitsetPairs } from "../../src/stats/counts/bitsets.js";
import { countListPairs, gatherRows } from "../../src/stats/counts/lists.js";
import { countRowPairs } from "../../src/stats/counts/rows.js";
import { countTriples } from "../../src/stats/counts/triples.js";
import { coinFlips, samplesOf } from "../support/matrices.js";
import { naiveSets, onesOf } from "./naive.js";

const context = new ThreadContext([memoryReader]);
const all = (rows) => ({ start: 0, end: rows[0].length });

function bitsetsOf(rows) {
  const [blocks, nodes] = [Math.ceil(rows.length / 128), rows[0].length];
  const bitsets = { buffer: new ArrayBuffer(16 * blocks * nodes), byteOffset: 0, blocks, nodes };
  rows.forEach((row, i) => {
    for (const node of onesOf(row)) blockOf(bitsets, i >> 7)[4 * node + ((i >> 5) & 3)] |= 1 << (i & 31);
  });
  return bitsets;
}

function listsOf(rows, firsts = all(rows)) {
  return gatherRows(context, samplesOf(rows), firsts, rows.length * (rows[0].length + 1));
}

function found(count, input, firsts, minCount) {
  const order = count === countTriples ? 3 : 2;
  const table = [];
  count(context, input, firsts, minCount, (...given) => {
    const [lasts, counts] = given.slice(order - 1);
    for (let i = 0; i < lasts.length; i++) table.push([...given.slice(0, order - 1), lasts[i], counts[i]]);
  });
  return table;
}

describe("pairs in bitsets", () => {
  const shapes = [2, 63, 64, 65, 129].flatMap((nodes) => [1, 127, 128, 129].map((rows) => [rows, nodes]));

  test.each(shapes)("%i rows of %i nodes", (count, nodes) => {
    const rows = coinFlips(count, nodes, 0.5);
    expect(found(countBitsetPairs, bitsetsOf(rows), all(rows), 1)).toEqual(naiveSets(rows, 2));
  });

  test.each([511 * 128, 511 * 128 + 1, 2 ** 16, 2 ** 17 + 5])("%i ones in a row overflow no sum", (count) => {
    const rows = Array(count).fill([1, 1]);
    expect(found(countBitsetPairs, bitsetsOf(rows), all(rows), 1)).toEqual([[0, 1, count]]);
  });
});

describe("pairs in lists", () => {
  test.each([2, 15, 16, 17, 18, 33, 34])("rows of %i ones", (nodes) => {
    const rows = [...coinFlips(3, nodes, 1), ...coinFlips(6, nodes, 0.5)];
    expect(found(countListPairs, listsOf(rows), all(rows), 1)).toEqual(naiveSets(rows, 2));
  });

  test.each([1, 2, 3])("few ones among many nodes, at least %i times", (minCount) => {
    const distinct = coinFlips(60, 2000, 0.004);
    const rows = [...distinct, ...distinct.slice(20), ...distinct.slice(40)];
    expect(found(countListPairs, listsOf(rows), all(rows), minCount)).toEqual(naiveSets(rows, 2, minCount));
  });

  test("a range of first nodes", () => {
    const rows = coinFlips(300, 40, 0.2);
    const firsts = { start: 7, end: 19 };
    expect(found(countListPairs, listsOf(rows, firsts), firsts, 10)).toEqual(
      naiveSets(rows, 2, 10).filter(([first]) => first >= 7 && first < 19),
    );
  });
});

describe("pairs in rows of bits", () => {
  test.each([2, 17, 128, 129, 300])("%i nodes, from the first and from a later one", (nodes) => {
    const rows = coinFlips(70, nodes, 0.3);
    for (const start of [0, nodes >> 1]) {
      const firsts = { start, end: nodes };
      expect(found(countRowPairs, listsOf(rows, firsts), firsts, 2)).toEqual(
        naiveSets(rows, 2, 2).filter(([first]) => first >= start),
      );
    }
  });

  test.each([2 ** 15 - 1, 2 ** 15, 2 ** 16 + 5])("%i ones in a row overflow no sum", (count) => {
    const rows = Array(count).fill([1, 1]);
    expect(found(countRowPairs, listsOf(rows), all(rows), 1)).toEqual([[0, 1, count]]);
  });
});

describe("triples", () => {
  test.each([
    [127, 20, 1, 1],
    [128, 20, 1, 128],
    [129, 20, 1, 1],
    [260, 67, 0.5, 40],
    [400, 150, 0.05, 1],
    [900, 60, 0.1, 3],
  ])("%i rows of %i nodes at density %f, at least %i times", (count, nodes, density, minCount) => {
    const rows = coinFlips(count, nodes, density);
    expect(found(countTriples, listsOf(rows), all(rows), minCount)).toEqual(naiveSets(rows, 3, minCount));
  });
});
