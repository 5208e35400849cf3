import { beforeAll, expect, test } from "vitest";
import { fitExactly, fitMargin, loadSolver } from "../../src/fit/margin.js";
import { listsFrom } from "../../src/matrix/lists.js";

beforeAll(loadSolver);

const patterns = (active, balance) => ({ negative: [false, true, true], active: listsFrom(active), balance });

test("the smallest weights that hold the margin, with and without weights of 0", () => {
  const cancelled = patterns([[0], [0, 1]], [1, -1]);
  expect([...fitMargin(cancelled)]).toEqual([1, -2, -1]);
  expect([...fitExactly(cancelled)]).toEqual([1, -2, -0]);
});

test("where no weights hold every pattern, the rarer gives way, or there is no exact fit", () => {
  const contrary = patterns(
    [
      [0, 1],
      [0, 1, 2],
    ],
    [-1, 5],
  );
  expect([...fitMargin(contrary)]).toEqual([3, -1, -1]);
  expect(fitExactly(contrary)).toBeUndefined();
});

test("a program that the solver gives up on is an error, and not a set of weights", () => {
  // HiGHS takes a cost this large for infinite.
  expect(() => fitMargin(patterns([[1]], [1e30]))).toThrow(/HiGHS/);
});
