import { expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { Random } from "../../src/random.js";

const { arena, kernels } = new ThreadContext([]);

function rowSum(cells, width, rows, weights) {
  const sum = arena.uninitialized(Float32Array, width).fill(Number.NaN);
  kernels.weightedRowSum(
    arena.copy(cells),
    width,
    arena.copy(rows),
    arena.copy(weights),
    rows.length,
    0.5,
    sum,
  );
  return [...sum];
}

test.each([0, 1, 3, 4, 5, 9])("a weighted sum of %i rows matches float64", (count) => {
  const random = new Random(count);
  const cells = Int16Array.from({ length: 10 * 24 }, () => random.below(201) - 100);
  const rows = random.subset(count, 10);
  const weights = Float32Array.from(rows, () => 2 * random.uniform() - 1);
  const expected = Array.from({ length: 24 }, (_, column) =>
    rows.reduce((sum, row, i) => sum + 0.5 * weights[i] * cells[24 * row + column], 0),
  );
  expect(rowSum(cells, 24, rows, weights)).toEqual(expected.map((value) => expect.closeTo(value, 1)));
});

test("a long sum of the largest cells does not overflow", () => {
  const sums = rowSum(
    new Int16Array(8).fill(-32768),
    8,
    new Int32Array(100_000),
    new Float32Array(100_000).fill(-3),
  );
  expect(sums).toEqual(Array(8).fill(0.5 * 3 * 32768 * 100_000));
});
