import type { Job } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { badInput } from "../../errors.js";
import type { Samples } from "../../matrix/samples.js";
import type { TypedArray } from "../../matrix/typed.js";
import { readOnce } from "../bytes.js";
import { checkShape, quote } from "../checks.js";
import { Entries } from "../entries.js";
import { lazySamples } from "./kind.js";
import type { NpyArray } from "./npy.js";
import type { Npz } from "./npz.js";
import { checkNumeric, readNumbers } from "./numbers.js";
import { type CsrArrays, csrReader } from "./readers.js";

type Matrix = Pick<Samples, "name" | "rows" | "columns">;

/** Cells handled between two pauses. */
const CELLS_PER_STEP = 2 ** 15;

/** Whether `scipy.sparse.save_npz` wrote this archive. */
export function isSparseMatrix({ keys }: Npz): boolean {
  return ["format", "shape", "data"].every((key) => keys.includes(key));
}

/** CSR is read on demand. CSC and COO are converted once. */
export async function readSparseMatrix(job: Job, npz: Npz): Promise<Samples> {
  const { name } = npz;
  const { data: word } = await npz.array("format");
  // Bytes or UTF-32, by SciPy's version, and three letters either way.
  const format = readOnce(word, 0, Math.min(word.size, 64)).toString("latin1").replaceAll("\0", "");
  if (!["csr", "csc", "coo"].includes(format)) {
    throw badInput(name, `holds a sparse matrix in the format ${quote(format)}; save it as CSR, CSC or COO`);
  }
  const shape = await integers(npz, "shape");
  if (shape.length !== 2) throw badInput(name, `holds a ${shape.length}-D array; samples must be 2-D`);
  const [rows, columns] = readNumbers(shape);
  if (rows < 0 || columns < 0) throw badInput(name, `claims an impossible shape, ${rows} × ${columns}`);
  // The codes of a net without units are a CSR matrix without columns.
  checkShape(name, rows, format === "csr" ? columns || 1 : columns);
  const matrix = { name, rows, columns };
  const data = await npz.array("data");
  checkNumeric(data);
  if (format === "coo") return readCoo(job, npz, matrix, data);
  if (format === "csc") return readCsc(job, matrix, await compressedArrays(npz, columns, data));
  const arrays = await compressedArrays(npz, rows, data);
  return lazySamples(job, csrReader, arrays, matrix, data.type === "b1" ? 0 : data.length);
}

async function integers(npz: Npz, key: string, length?: number): Promise<NpyArray> {
  const array = await npz.array(key);
  if (!/^[iu]/.test(array.type)) throw badInput(npz.name, `${key} must hold integers`);
  if (length !== undefined && array.length !== length) {
    throw badInput(npz.name, `${key} has ${array.length} elements; expected ${length}`);
  }
  return array;
}

async function compressedArrays(npz: Npz, lines: number, data: NpyArray): Promise<CsrArrays> {
  const indptr = await integers(npz, "indptr", lines + 1);
  const [first] = readNumbers(indptr, 0, 1);
  const [last] = readNumbers(indptr, lines, 1);
  if (first !== 0 || last > data.length) {
    throw badInput(npz.name, `indptr runs from ${first} to ${last}; expected 0 to ${data.length}`);
  }
  return { indptr, indices: await integers(npz, "indices", data.length), data };
}

async function readCsc(job: Job, matrix: Matrix, { indptr, indices, data }: CsrArrays): Promise<Samples> {
  const cells = cellsOf(job, matrix, data);
  for (const group of ranges(matrix.columns, CELLS_PER_STEP)) {
    const offsets = readNumbers(indptr, group.start, group.end - group.start + 1);
    for (let i = 1; i < offsets.length; i++) {
      if (offsets[i] > data.length || offsets[i] < offsets[i - 1]) {
        throw badInput(
          matrix.name,
          `indptr[${group.start + i}] is ${offsets[i]}; expected ${offsets[i - 1]} to ${data.length}`,
        );
      }
    }
    let column = 0;
    for (const { start, end } of ranges(offsets[offsets.length - 1] - offsets[0], CELLS_PER_STEP)) {
      await job.pause();
      const first = offsets[0] + start;
      const [rows, values] = [indices, data].map((array) => readNumbers(array, first, end - start));
      for (let i = 0; i < rows.length; i++) {
        while (first + i >= offsets[column + 1]) column++;
        cells.add(rows[i], group.start + column, values[i]);
      }
    }
  }
  return cells.finish();
}

async function readCoo(job: Job, npz: Npz, matrix: Matrix, data: NpyArray): Promise<Samples> {
  const readPlaces = await openPlaces(npz, data.length);
  const cells = cellsOf(job, matrix, data);
  for (const { start, end } of ranges(data.length, CELLS_PER_STEP)) {
    await job.pause();
    const [rows, columns] = readPlaces(start, end - start);
    const values = readNumbers(data, start, end - start);
    for (let i = 0; i < rows.length; i++) cells.add(rows[i], columns[i], values[i]);
  }
  return cells.finish();
}

/** Reads the rows and the columns of COO cells. Newer versions of SciPy may keep both in `coords`, of 2 × `length`. */
async function openPlaces(npz: Npz, length: number): Promise<(start: number, count: number) => TypedArray[]> {
  if (!npz.keys.includes("coords")) {
    const arrays = [await integers(npz, "row", length), await integers(npz, "col", length)];
    return (start, count) => arrays.map((array) => readNumbers(array, start, count));
  }
  const coords = await integers(npz, "coords", 2 * length);
  if (coords.shape[0] !== 2)
    throw badInput(npz.name, `coords has the shape ${coords.shape.join(" × ")}; expected 2 × ${length}`);
  return (start, count) => {
    if (!coords.fortranOrder) return [0, length].map((offset) => readNumbers(coords, offset + start, count));
    const both = readNumbers(coords, 2 * start, 2 * count);
    return [0, 1].map((axis) => both.filter((_, i) => i % 2 === axis));
  };
}

/** `Entries` that refuse a cell outside the matrix. */
function cellsOf(
  job: Job,
  matrix: Matrix,
  data: NpyArray,
): { add: Entries["add"]; finish(): Promise<Samples> } {
  const { name, rows, columns } = matrix;
  const entries = new Entries(job, name, data.type === "b1" ? "once" : "add");
  return {
    add(row, column, value): void {
      if (row < 0 || row >= rows || column < 0 || column >= columns) {
        throw badInput(
          name,
          `lists the index (${row}, ${column}), outside its shape of ${rows} × ${columns}`,
        );
      }
      entries.add(row, column, value);
    },
    finish: () => entries.finish(matrix),
  };
}
