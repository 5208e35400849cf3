import fc from "fast-check";
import { expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { Repeats } from "../../src/stats/counts/repeats.js";

test("the items that several rows share come with their counts, whatever the rows' lengths", () => {
  const repeats = new Repeats(new ThreadContext([]), 300);
  const row = fc.uniqueArray(fc.nat(299), { maxLength: 150, size: "max" });
  fc.assert(
    fc.property(fc.array(row, { maxLength: 9 }), fc.integer({ min: 1, max: 4 }), (rows, often) => {
      const counts = Array.from(
        { length: 300 },
        (_, item) => rows.filter((own) => own.includes(item)).length,
      );
      const shared = [...counts.keys()].filter((item) => counts[item] >= often);
      expect(repeats.among(listsFrom(rows), [...rows.keys()], often)).toEqual(shared);
      expect(repeats.counts).toEqual(shared.map((item) => counts[item]));
    }),
    { seed: 1, numRuns: 60 },
  );
});
