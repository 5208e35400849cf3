import { appendFileSync, truncateSync } from "node:fs";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readBatches } from "../../src/engine/batches.js";
import { Job } from "../../src/engine/job.js";
import { readSamples } from "../../src/index.js";
import { rowsOf } from "../support/matrices.js";
import {
  damaged,
  expectRefusal,
  matrices,
  npy,
  npz,
  read,
  readOrRefused,
  scratchFolder,
  transposeOf,
} from "./support.js";

const { folder, put } = scratchFolder();
const types = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"];

test.each(types)("reads %s in either byte order, either layout and every version", async (type) => {
  const cell = fc.integer({ min: type[0] === "u" ? 0 : -100, max: 100 });
  const form = fc.record({ fortran: fc.boolean(), version: fc.constantFrom(1, 2, 3) });
  await fc.assert(
    fc.asyncProperty(
      matrices(cell),
      fc.constantFrom("<", ">"),
      form,
      fc.boolean(),
      async (rows, order, form, transpose) => {
        const cells = (form.fortran ? transposeOf(rows) : rows).flat();
        const path = put("a.bin", npy(order + type, [rows.length, rows[0].length], cells, form));
        expect((await read(path, { transpose })).rows).toEqual(transpose ? transposeOf(rows) : rows);
      },
    ),
    { numRuns: 12 },
  );
});

test("reads half precision", async () => {
  const halves = Buffer.from(Uint16Array.of(0x3c00, 0xc100, 0x7bff, 0x0001).buffer);
  expect((await read(npy("<f2", [1, 4], halves))).rows).toEqual([[1, -2.5, 65504, 2 ** -24]]);
});

test("reads gzip, bytes, a stream of single bytes and an archive of one array alike", async () => {
  const bytes = npy("|b1", [2, 2], [1, 0, 1, 1]);
  const trickle = Readable.from([...gzipSync(bytes)].map((byte) => Buffer.of(byte)));
  for (const source of [
    put("a.gz", gzipSync(bytes)),
    bytes,
    trickle,
    await npz({ x: bytes }, { compress: true }),
  ]) {
    expect(await read(source)).toMatchObject({
      kind: "binary",
      rows: [
        [1, 0],
        [1, 1],
      ],
    });
  }
});

test("finds the one value that makes a large file real, in a file or in several pages of memory", async () => {
  const cells = Buffer.alloc(5000 * 1000, 1);
  expect((await readSamples(put("ones.npy", npy("|u1", [5000, 1000], cells)))).kind).toBe("binary");
  cells[cells.length - 1] = 2;
  expect((await readSamples(npy("|u1", [5000, 1000], cells), { asIs: true })).kind).toBe("real");
});

test("reads the end of a file over 4 GiB without the rest", async () => {
  const rows = 2 ** 23 + 1;
  const header = npy("|b1", [rows, 1024], []);
  const path = put("holes.npy", header);
  truncateSync(path, header.length + rows * 1024 - 1);
  appendFileSync(path, Buffer.of(1));
  const samples = await readSamples(path);
  const [last] = await new Job({}, 0).run(readBatches, { samples, start: 2 ** 16, end: 2 ** 16 + 1 });
  expect([...last.indices]).toEqual([1023]);
});

test("binarizes above the threshold, and hints at counts otherwise", async () => {
  const counts = npy("<i4", [1, 4], [0, 1, 2, 7]);
  expect(await read(counts, { binarize: 1 })).toMatchObject({
    rows: [[0, 0, 1, 1]],
    kind: "binary",
    warnings: [],
  });
  expect((await read(counts)).warnings).toEqual([expect.stringContaining("--binarize")]);
  expect((await read(npy("<i4", [1, 2], [-1, 2]))).warnings).toEqual([]);
  expect((await read(npy("<f8", [1, 2], [0.1, 0.2]), { binarize: 0.1 })).rows).toEqual([[0, 1]]);
});

test.each([
  [npy("<f4", [3], [1, 2, 3]), /1-D.*must be 2-D/],
  [npy("<f4", [], [1]), /single number/],
  [npy("<c8", [1, 1], Buffer.alloc(8)), /complex/],
  [npy("|O", [1, 1], Buffer.alloc(8)), /Python objects/],
  [npy("<f4", [0, 3], []), /no samples/],
  [npy("<f4", [2, 2], [1, 2, 3]), /cut off/],
  [npy("<f4", [10 ** 9, 10 ** 6], [1]), /cut off/],
  [npy("<f4", [10 ** 12, 10 ** 12], [1]), /impossible shape/],
  [npy("<f4", [2, 2], [1, 2, Number.NaN, 4]), /row 2, column 1 is NaN/],
  [npy("<f8", [1, 2], [1, 1e300]), /row 1, column 2 .* too large/],
  [gzipSync(npy("<f4", [1, 2], [1, 2])).subarray(0, 40), /cut off/],
  [Buffer.alloc(0), /is empty/],
])("refuses a bad array, %#", async (bytes, cause) => {
  await expectRefusal(read(put("bad.npy", bytes)), new RegExp(`bad\\.npy: .*${cause.source}`));
});

test("names a missing file, a folder, and a file that changed", async () => {
  await expectRefusal(read(`${folder}/none.npy`), /none\.npy: .*no such file/);
  await expectRefusal(read(folder), /is a folder/);
  const samples = await readSamples(put("moving.npy", npy("<f4", [1, 2], [1, 2])));
  put("moving.npy", npy("<f4", [1, 3], [1, 2, 3]));
  await expectRefusal(rowsOf(samples), /moving\.npy: changed/);
});

test("an abort ends the wait for a silent stream", async () => {
  const stop = new AbortController();
  const reading = readSamples(new Readable({ read: () => stop.abort("enough") }), { signal: stop.signal });
  await expect(reading).rejects.toBe("enough");
});

test("damage never causes a crash", async () => {
  const bytes = npy("<f4", [2, 3], [1, 2, 3, 4, 5, 6]);
  await fc.assert(
    fc.asyncProperty(damaged(bytes), (file) => readOrRefused(read(file)).then(() => {})),
    { numRuns: 150 },
  );
});
