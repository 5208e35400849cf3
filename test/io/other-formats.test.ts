import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import yazl from "yazl";
import { readSamples } from "../../src/index.js";
import { cellsOf, damaged, expectCells, expectRefusal, npy, npz, readOrRefused, vector } from "./support.js";

/** Written by PyArrow: with Snappy and a pandas index, with Zstandard and two row groups, and with gzip. */
const parquet = (name) => readFileSync(new URL(`../fixtures/parquet/${name}.parquet`, import.meta.url));

test("Parquet takes every layout, and the column flags", async () => {
  await expectCells(parquet("matrix"), { emptyAsZero: true }, "17:jam,tea=2.5 4:oat 9:jam,oat");
  await expectCells(parquet("baskets"), { layout: "baskets" }, "ann:jam,tea bob: cy:oat");
  await expectCells(parquet("baskets"), { layout: "pairs" }, "ann:jam,tea bob: cy:oat");
  await expectCells(
    parquet("pairs"),
    { layout: "pairs", sampleColumn: "order", itemColumn: "item", valueColumn: "qty", binarize: 0 },
    "7: 9007199254740992:oat 9007199254740993:jam,tea",
  );
  await expectRefusal(cellsOf(parquet("matrix")), /line 2, column 4 is empty.*--empty-as-zero/);
  await expectRefusal(cellsOf(parquet("pairs").subarray(0, 200)), /Parquet file that is cut off/);
  await expectCells("PAR1,PAR2\n1,0", {}, "0:PAR1");
});

test.each([
  ["big", [`1${"0".repeat(29)}1`, `1${"0".repeat(29)}2`, "-5"]],
  ["price", ["20", "-0.05", "1.5"]],
  ["bytes", ["0xfe01", "0xff01", "ann"]],
  ["micros", ["1970-01-01T00:00:00.000001Z", "1970-01-01T00:00:00.000002Z", "1970-01-01T00:00:00.001Z"]],
  [
    "nanos",
    ["1969-12-31T23:59:59.999999999Z", "1970-01-01T00:00:00.000000002Z", "1970-01-01T00:00:00.000000003Z"],
  ],
])("Parquet's ids are exact: %s", async (sampleColumn, names) => {
  const samples = await readSamples(parquet("ids"), { layout: "pairs", sampleColumn, itemColumn: "item" });
  expect(samples.sampleNames).toEqual(names);
});

test("Parquet keeps an index that is a range, and both columns of one name", async () => {
  for (const layout of ["pairs", "baskets"])
    await expectCells(parquet("range"), { layout }, "10:jam,tea 15:tea 20:oat");
  await expectCells(parquet("twins"), {}, "0:jam 1:jam-1", /share a name/);
});

test("a Parquet page that does not match its checksum is refused", async () => {
  const bytes = parquet("ids");
  bytes.write("sea", bytes.indexOf("tea"));
  await expectRefusal(
    cellsOf(bytes, { layout: "pairs", sampleColumn: 1, itemColumn: 6 }),
    /"item".*checksum/,
  );
});

test("a key of JSON Lines that comes late is read or left out, as the user says", async () => {
  const text = `${'{"u": "ann", "i": "jam"}\n'.repeat(200)}{"u": "bob", "i": "tea", "held": 0}`;
  const layout = "pairs";
  await expectRefusal(cellsOf(text, { layout }), /line 201 has the key "held".*--ignore-column/);
  await expectCells(text, { layout, ignoreColumn: "held" }, "ann:jam bob:tea");
  await expectRefusal(cellsOf(text, { layout, ignoreColumn: ["held", "hold"] }), /no key "hold"/);
});

test("damage to a Parquet file never causes a crash", async () => {
  await fc.assert(
    fc.asyncProperty(damaged(parquet("pairs")), async (bytes) => {
      await readOrRefused(cellsOf(bytes, { layout: "baskets" }));
    }),
  );
});

test.each([
  ['["jam", "a,b"]\n[]\n\n[7]', { layout: "baskets" }, "0:a,b,jam 1: 2:7"],
  ['{"id": 5, "items": ["jam", "tea"]}\n{"items": [], "id": 6}', { layout: "baskets" }, "5:jam,tea 6:"],
  [
    '{"item": "jam", "at": {"x": 1}, "u": "ann"}\n{"u": "ann", "item": "tea"}',
    { layout: "pairs", sampleColumn: "u", itemColumn: "item" },
    "ann:jam,tea",
  ],
  [
    '[9007199254740993, "jam"]\n[9007199254740992, "tea"]',
    { layout: "pairs" },
    "9007199254740992:tea 9007199254740993:jam",
  ],
  ['{"who": "ann", "jam": true, "tea": 0}\n{"who": "bob", "tea": 1, "jam": false}', {}, "ann:jam bob:tea"],
  ['{"jam": 1}\n{"tea": 1}\n{}', { emptyAsZero: true }, "0:jam 1:tea 2:"],
  ['["jam", NaN]\n["NaN tea", NaN]', { layout: "baskets" }, "0:jam 1:NaN tea"],
  ['{"id": 51, "30": 1, "4": 0}\n{"4": 1, "id": 7, "30": 1}', {}, "51:30 7:30,4"],
  ["[1, 0]\n[0, 1]", {}, "0:0 1:1"],
  [
    "# a note\n+1 qid:3 2:0.5 10:1 # more\n-1\n1,2 2:1\n7:-2",
    { layout: "libsvm" },
    "0:2=0.5,10 1: 2:2 3:7=-2",
  ],
])("reads %j", async (text, options, cells) => {
  await expectCells(text, options, cells);
});

test.each([
  ['["a"]\n["b"]\n["c"', { layout: "baskets" }, /line 3.*not a JSON array/],
  [`${'{"a": 1}\n'.repeat(200)}{"a": 1, "b": 1}`, {}, /line 201 has the key "b"/],
  ['[["a", "b"], ["c"]]', { layout: "baskets" }, /one JSON value/],
  ['[\n  {"a": 1},\n  {"a": 0}\n]', { layout: "baskets" }, /one JSON value/],
  [`${"[".repeat(20_000)}${"]".repeat(20_000)}\n[]`, { layout: "baskets" }, /nested values/],
  ['{"who": "ann", "has": {"jam": 1}}\n{"who": "bob", "has": {}}', { layout: "pairs" }, /nested values/],
  ['{"who": {"n": 1}, "has": ["jam"]}\n{"who": {"n": 2}, "has": []}', { layout: "pairs" }, /nested values/],
  ["1 2:1 3:x", { layout: "libsvm" }, /line 1 has "3:x"/],
  ["1 2:1 3:1", {}, /--layout libsvm/],
  ["% a note\n@RELATION shop\n@data\n1,0", { layout: "baskets" }, /ARFF/],
  [Buffer.from("\x89HDF\r\n\x1a\n", "latin1"), {}, /HDF5/],
  [Buffer.from("28b52ffd0458", "hex"), {}, /Zstandard/],
  [Buffer.from("d0cf11e0a1b11ae1", "hex"), {}, /Excel/],
])("refuses, %#", async (text, options, cause) => {
  await expectRefusal(cellsOf(text, options), cause);
});

test("libsvm with several labels may begin with its size, and have empty samples", async () => {
  const text = "3 4 2\n0,1 3:1\n \n1 2:1";
  await expectCells(text, { layout: "libsvm", skipEmptyLines: false }, "0:3 1: 2:2", /line 1.*size/);
});

test("an .xlsx file is named", async () => {
  const zip = new yazl.ZipFile();
  zip.addBuffer(Buffer.from("<workbook/>"), "xl/workbook.xml");
  zip.end();
  await expectRefusal(cellsOf(await buffer(zip.outputStream)), /Excel workbook/);
});

const sparse = (format, arrays) =>
  npz({ format: npy("|S3", [], Buffer.from(format)), shape: vector("<i8", [2, 3]), ...arrays });

test.each([
  [false, [0, 1, 1, 1, 0, 2]],
  [true, [0, 1, 1, 0, 1, 2]],
])("reads COO with coords, in Fortran order: %s", async (fortran, places) => {
  const coords = npy("<i4", [2, 3], places, { fortran });
  await expectCells(await sparse("coo", { coords, data: vector("|u1", [1, 1, 1]) }), {}, "0:1 1:0,2");
});

test("a value too small for 32 bits is 0 in every format", async () => {
  const data = vector("<f8", [1e-60, 1]);
  const csr = await sparse("csr", { indptr: vector("<i4", [0, 1, 2]), indices: vector("<i4", [0, 1]), data });
  for (const source of [npy("<f8", [2, 3], [1e-60, 0, 0, 0, 1, 0]), csr, "1e-60,0,0\n0,1,0"])
    await expectCells(source, {}, "0: 1:1");
});
