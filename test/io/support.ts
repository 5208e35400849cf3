import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, expect } from "vitest";
import yazl from "yazl";
import { batches, readSamples } from "../../src/index.js";
import { rowsOf } from "../support/matrices.js";

/** A folder that lasts for one test file, and a way to put files in it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "cofire-test-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const put = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, put };
}

/** What `readSamples` makes of a path, or of bytes. */
export async function read(source, options = {}) {
  const warnings = [];
  const samples = await readSamples(source, { ...options, onWarning: (message) => warnings.push(message) });
  return { rows: await rowsOf(samples), labels: samples.labels, kind: samples.kind, warnings };
}

/** A table as its users think of it: per sample's name or number, its items and their values. */
export async function cellsOf(source, options = {}) {
  const warnings = [];
  const bytes = typeof source === "string" ? Buffer.from(source) : source;
  const samples = await readSamples(bytes, { ...options, onWarning: (message) => warnings.push(message) });
  const { labels, sampleNames } = samples;
  const lines = (await rowsOf(samples)).map((row, i) => {
    const items = row.flatMap((value, column) =>
      value === 0 ? [] : `${labels?.[column] ?? column}${value === 1 ? "" : `=${value}`}`,
    );
    return `${sampleNames?.[i] ?? i}:${items.join()}`;
  });
  return { cells: lines.join(" "), warnings };
}

/** Asserts what `cellsOf` gives, and that there is a warning for each pattern and no other. */
export async function expectCells(source, options, cells, ...warnings) {
  expect(await cellsOf(source, options)).toEqual({
    cells,
    warnings: warnings.map((warning) => expect.stringMatching(warning)),
  });
}

export const readText = (text, options = {}) => read(Buffer.from(text), options);

export async function expectRefusal(promise, message, code = "BAD_INPUT") {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  expect(error).toMatchObject({ name: "CofireError", code });
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("\n");
}

/** Reads every batch, and keeps none. */
export async function scan(source) {
  for await (const _ of batches(await readSamples(source)));
}

/** Damaged input may be read or refused, but nothing else. */
export const readOrRefused = (promise) =>
  promise.catch((error) => {
    expect(String(error.code), error.stack).toMatch(/^(BAD_INPUT|TOO_LARGE)$/);
  });

/** `bytes` with a few of them changed, and perhaps cut off. */
export const damaged = (bytes) =>
  fc
    .tuple(
      fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 }),
      fc.option(fc.nat(bytes.length), { freq: 2 }),
    )
    .map(([changes, length]) => {
      const copy = Buffer.from(bytes);
      for (const [at, value] of changes) copy[at] = value;
      return copy.subarray(0, length ?? copy.length);
    });

/** Matrices of up to a few batches. */
export const matrices = (cell, minColumns = 1) =>
  fc.integer({ min: minColumns, max: 6 }).chain((columns) =>
    fc.array(fc.array(cell, { minLength: columns, maxLength: columns }), {
      minLength: 1,
      maxLength: 300,
      size: "max",
    }),
  );

export const transposeOf = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

const SETTERS = {
  b1: "Uint8",
  i1: "Int8",
  u1: "Uint8",
  i2: "Int16",
  u2: "Uint16",
  i4: "Int32",
  u4: "Uint32",
  i8: "BigInt64",
  u8: "BigUint64",
  f4: "Float32",
  f8: "Float64",
};

/** A `.npy` file, written from the format's description. `values` are numbers or ready bytes. */
export function npy(descr, shape, values, { fortran = false, version = 1 } = {}) {
  const dict = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape.map((size) => `${size},`).join(" ")}), }\n`;
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  length.writeUInt16LE(dict.length);
  const header = [Buffer.from("\x93NUMPY", "latin1"), Buffer.of(version, 0), length, Buffer.from(dict)];
  if (Buffer.isBuffer(values)) return Buffer.concat([...header, values]);
  const setter = SETTERS[descr.slice(1)];
  const size = Number(descr[2]);
  const view = new DataView(new ArrayBuffer(size * values.length));
  for (const [i, value] of values.entries()) {
    view[`set${setter}`](i * size, setter.startsWith("Big") ? BigInt(value) : value, descr[0] !== ">");
  }
  return Buffer.concat([...header, Buffer.from(view.buffer)]);
}

export const vector = (descr, values) => npy(descr, [values.length], values);

export function npz(arrays, { compress = false, zip64 = false } = {}) {
  const zip = new yazl.ZipFile();
  for (const [key, bytes] of Object.entries(arrays)) {
    if (bytes)
      zip.addBuffer(bytes, `${key}.npy`, { compress, forceZip64Format: zip64, mtime: new Date(2000, 0) });
  }
  zip.end({ forceZip64Format: zip64 });
  return buffer(zip.outputStream);
}
