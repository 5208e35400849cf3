import fc from "fast-check";
import { expect, test } from "vitest";
import { leastPassing } from "../../src/profile/trial/search.js";

async function search(answer, start, max) {
  const tried = [];
  const found = await leastPassing(async (count) => tried.push(count) && count >= answer, start, max);
  return { found, tried };
}

test("the search ends within 5% above the answer, from any start, and tries no count twice", async () => {
  const count = fc.integer({ min: 1, max: 1e6 });
  await fc.assert(
    fc.asyncProperty(count, count, count, async (answer, start, max) => {
      const { found, tried } = await search(answer, start, max);
      expect(new Set(tried).size).toBe(tried.length);
      expect(tried.every((each) => Number.isInteger(each) && each >= 1 && each <= max)).toBe(true);
      expect(answer > max ? found === null : found >= answer && found <= 1.05 * answer).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test("an answer at the start, or just above it, takes two runs", async () => {
  expect(await search(1000, 1000, 1e6)).toEqual({ found: 1000, tried: [1000, 953] });
  expect(await search(1020, 1000, 1e6)).toEqual({ found: 1050, tried: [1000, 1050] });
});
