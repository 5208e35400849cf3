import fc from "fast-check";
import { expect, test } from "vitest";
import {
  damaged,
  expectRefusal,
  npy,
  npz,
  read,
  readOrRefused,
  scan,
  scratchFolder,
  transposeOf,
  vector,
} from "./support.js";

const { put } = scratchFolder();

/** The arrays that SciPy saves for these [row, column, value] cells, in the order given. */
function sparse(format, shape, cells, { index = "<i4", value = "<f8" } = {}) {
  const common = { format: npy("|S3", [], Buffer.from(format)), shape: vector("<i8", shape) };
  const part = (list, at, descr) =>
    vector(
      descr,
      list.map((cell) => cell[at]),
    );
  if (format === "coo")
    return { ...common, row: part(cells, 0, index), col: part(cells, 1, index), data: part(cells, 2, value) };
  const major = format === "csr" ? 0 : 1;
  const sorted = cells.toSorted((a, b) => a[major] - b[major]);
  const indptr = Array.from(
    { length: shape[major] + 1 },
    (_, i) => cells.filter((cell) => cell[major] < i).length,
  );
  return {
    ...common,
    indptr: vector(index, indptr),
    indices: part(sorted, 1 - major, index),
    data: part(sorted, 2, value),
  };
}

test.each(["csr", "csc", "coo"])("reads %s with unsorted, repeated and zero cells", async (format) => {
  const cells = fc.array(fc.tuple(fc.nat(139), fc.nat(3), fc.integer({ min: -1, max: 2 })), {
    maxLength: 300,
    size: "max",
  });
  const types = fc.record({
    index: fc.constantFrom("<i4", "<i8"),
    value: fc.constantFrom("|b1", "|i1", "<f4", ">f8"),
  });
  const zip = fc.record({ compress: fc.boolean(), zip64: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(cells, types, zip, fc.boolean(), async (listed, types, zip, transpose) => {
      const boolean = types.value === "|b1";
      const cells = listed.map(([row, column, value]) => [row, column, boolean ? Number(value > 0) : value]);
      const rows = Array.from({ length: 140 }, () => [0, 0, 0, 0]);
      for (const [row, column, value] of cells)
        rows[row][column] = boolean ? rows[row][column] | value : rows[row][column] + value;
      const found = await read(put("a.npz", await npz(sparse(format, [140, 4], cells, types), zip)), {
        transpose,
      });
      expect(found.rows).toEqual(transpose ? transposeOf(rows) : rows);
      expect(found.kind).toBe(rows.flat().every((cell) => cell === 0 || cell === 1) ? "binary" : "real");
    }),
    { numRuns: 30 },
  );
});

const good = sparse(
  "csr",
  [2, 3],
  [
    [0, 0, 1],
    [1, 2, 1],
  ],
);

test.each([
  [{ ...good, indices: vector("<i4", [0, 3]) }, /row 2 has the column index 3/],
  [{ ...good, indices: vector("<i4", [-1, 0]) }, /row 1 has the column index -1/],
  [{ ...good, indices: vector("<i8", [0, 2 ** 32]) }, /column index 4294967296/],
  [{ ...good, indptr: vector("<i4", [0, 9, 2]) }, /indptr\[1\] is 9/],
  [{ ...good, shape: vector("<i8", [10 ** 12, 3]) }, /indptr has 3 elements/],
  [{ ...good, data: vector("<f4", [1, Number.POSITIVE_INFINITY]) }, /row 2, column 3 is Infinity/],
  [{ ...good, indices: undefined }, /no array named indices/],
  [{ ...good, format: npy("|S3", [], Buffer.from("dia")) }, /"dia"/],
  [sparse("coo", [2, 3], [[2, 0, 1]]), /index \(2, 0\)/],
  [sparse("csc", [2, 3], [[5, 0, 1]]), /index \(5, 0\)/],
  [sparse("coo", [10 ** 12, 3], [[0, 0, 1]]), /claims 1000000000000 rows/],
  [{ a: vector("<i4", [1]), b: vector("<i4", [1]) }, /several arrays/],
])("refuses a bad archive, %#", async (arrays, cause) => {
  await expectRefusal(read(put("bad.npz", await npz(arrays))), new RegExp(`bad\\.npz: .*${cause.source}`));
});

test("refuses an absurd width and a cut-off archive", async () => {
  await expectRefusal(read(await npz({ ...good, shape: vector("<i8", [2, 2 ** 31]) })), /limit/, "TOO_LARGE");
  await expectRefusal(read((await npz(good)).subarray(0, 300)), /cut off/);
});

test.each([false, true])("damage never causes a crash, compressed: %s", async (compress) => {
  const files = damaged(await npz(good, { compress }));
  await fc.assert(
    fc.asyncProperty(files, (file) => readOrRefused(scan(file))),
    { numRuns: 150 },
  );
});
