import { expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";
import { BitRows } from "../../src/stats/counts/bit-rows.js";

const context = new ThreadContext([]);
const { arena } = context;
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

test.each([
  [1, 1],
  [7, 127],
  [8, 128],
  [65, 129],
  [600, 300],
])("%i rows of %i bits give their sums, their frequent columns and those columns' bits", (count, width) => {
  const random = new Random(count, width);
  const cells = upTo(2 * count).map(() => upTo(width).map(() => +(random.uniform() < 0.6)));
  const bits = new BitRows(
    context,
    listsFrom(cells.map((row) => upTo(width).filter((at) => row[at]))),
    width,
  );
  const rows = arena.copy(random.subset(count, 2 * count));
  const sums = upTo(width).map((at) => rows.reduce((sum, row) => sum + cells[row][at], 0));

  const counts = arena.zeros(Uint16Array, width + 16);
  bits.count(rows, count, counts);
  expect([...counts.subarray(0, width)]).toEqual(sums);

  const [least, pairs] = [Math.ceil(0.6 * count), arena.zeros(Int32Array, 2 * width)];
  const found = upTo(bits.frequent(rows, count, least, pairs)).map((i) => [pairs[2 * i], pairs[2 * i + 1]]);
  expect(found).toEqual([...sums.entries()].filter(([, sum]) => sum >= least));

  const [columns, words] = [[width - 1, 0, width >> 1], 4 * Math.ceil(count / 128)];
  const masks = arena.zeros(Int32Array, words * columns.length);
  bits.pick(rows, arena.copy(Int32Array.from(columns)), masks, 4 * words);
  for (const [i, at] of columns.entries()) {
    const picked = upTo(count).map((row) => (masks[words * i + (row >> 5)] >>> row) & 1);
    expect(picked).toEqual([...rows].map((row) => cells[row][at]));
  }
});
