import { expect, test } from "vitest";
import { Plan } from "../../src/fit/plan.js";

test("a plan refuses a change that touches, or relies on, what an earlier one did", () => {
  const plan = new Plan();
  expect(plan.accept([1, 2], [3])).toBe(true);
  expect([plan.accept([4, 2]), plan.accept([3]), plan.accept([5], [1])]).toEqual([false, false, false]);
  expect([plan.accept([4], [3]), plan.accept([5])]).toEqual([true, true]);
  expect(plan.size).toBe(4);
});
