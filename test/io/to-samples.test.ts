import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toSamples } from "../../src/index.js";
import { rowsOf } from "../support/matrices.js";
import { expectRefusal, matrices } from "./support.js";

test("every form of the same matrix gives the same samples", async () => {
  await fc.assert(
    fc.asyncProperty(matrices(fc.constantFrom(0, 0, 0, 0, 0, 1, -2.5)), async (rows) => {
      const columns = rows[0].length;
      const csr = { indptr: [0], indices: [], values: [], columns };
      for (const row of rows) {
        csr.indices.push(...[...row.keys()].reverse());
        csr.values.push(...row.toReversed());
        csr.indptr.push(csr.indices.length);
      }
      const flat = { rows: rows.length, columns, values: Float64Array.from(rows.flat()) };
      for (const data of [rows, Readable.from(rows.map((row) => Float32Array.from(row))), flat, csr]) {
        expect(await rowsOf(await toSamples(data))).toEqual(rows);
      }
    }),
  );
});

test("takes booleans, labels, and lists without values", async () => {
  const samples = await toSamples([[true, false]], { labels: ["a", "b"] });
  expect(samples).toMatchObject({ rows: 1, columns: 2, kind: "binary", labels: ["a", "b"] });
  expect(await rowsOf(await toSamples({ indptr: [0, 3], indices: [2, 0, 2], columns: 3 }))).toEqual([
    [1, 0, 1],
  ]);
});

test.each([
  [[], /no rows/],
  [[1, 0], /row 1 is not an array/],
  [[[1, 0], [1]], /row 2 has 1 values/],
  [[[1, null]], /row 1, column 2 is null/],
  [[[1, "1"]], /row 1, column 2 is "1"/],
  [{ rows: 2, columns: 2, values: [1, 2, 3] }, /3 elements; expected 4/],
  [{ indptr: [0, 1], indices: [3], columns: 3 }, /column index 3/],
  [{ indptr: [0, 1], indices: [0.5], columns: 3 }, /column index 0.5/],
  [{ indptr: [0, 2, 1], indices: [0], columns: 3 }, /indptr\[1\] is 2/],
  [{ indptr: [0, 1], indices: [0], values: [Number.NaN], columns: 3 }, /NaN/],
])("refuses %j", async (data, cause) => {
  await expectRefusal(toSamples(data), cause);
});

test("refuses what is no data, and labels that do not fit", async () => {
  await expectRefusal(toSamples("a.csv"), /data must be/, "BAD_OPTION");
  await expectRefusal(toSamples([[1, 0]], { labels: ["a"] }), /1 labels/);
  await expectRefusal(toSamples([[1, 0]], { labels: ["a", "a"] }), /two columns named "a"/);
});
