import { BATCH_ROWS, binaryBatch, type SparseBatch } from "../../matrix/batch.js";
import { ListsBuilder } from "../../matrix/lists.js";
import { type ReadBatch, type Reader, rowsInBatch } from "../../matrix/samples.js";
import type { TypedArray } from "../../matrix/typed.js";
import { firstNonFinite } from "../../matrix/typed.js";
import type { Scope } from "../bytes.js";
import { badValue } from "../checks.js";
import { type RawRows, rebaseOffsets, tidyRows } from "../sparse-rows.js";
import { bytesOf, type NpyArray } from "./npy.js";
import { openNumbers, type ReadNumbers } from "./numbers.js";

/** Batches straight from a 2-D array. */
export const npyReader: Reader<NpyArray, Scope> = {
  name: "npy",
  open(array, samples, scope): ReadBatch {
    const read = openNumbers(array, scope);
    const { name, columns } = samples;
    return (index) => {
      const first = index * BATCH_ROWS;
      const rows = rowsInBatch(samples, index);
      const cells = array.fortranOrder
        ? readByColumn(read, samples, first, rows)
        : read(first * columns, rows * columns);
      if (samples.kind === "binary") return onesOf(cells, rows, columns);
      const values = cells instanceof Float32Array ? cells : new Float32Array(cells);
      const bad = array.type.startsWith("f") ? firstNonFinite(values) : -1;
      if (bad >= 0) throw badValue(name, first + Math.floor(bad / columns), bad % columns, cells[bad]);
      return { layout: "dense", rows, columns, values };
    };
  },
};

function readByColumn(
  read: ReadNumbers,
  shape: { rows: number; columns: number },
  first: number,
  rows: number,
): Float64Array {
  const { columns } = shape;
  const cells = new Float64Array(rows * columns);
  for (let column = 0; column < columns; column++) {
    const part = read(column * shape.rows + first, rows);
    for (let row = 0; row < rows; row++) cells[row * columns + column] = part[row];
  }
  return cells;
}

function onesOf(cells: TypedArray, rows: number, columns: number): SparseBatch {
  const ones = new ListsBuilder();
  for (let row = 0, cell = 0; row < rows; row++) {
    // A 64-bit float that is too small for 32 bits is 0, as it was when the kind was found.
    for (let column = 0; column < columns; column++) if (Math.fround(cells[cell++]) !== 0) ones.push(column);
    ones.endRow();
  }
  return binaryBatch(ones.finish(), columns);
}

/** The arrays of a SciPy CSR matrix. */
export interface CsrArrays {
  readonly indptr: NpyArray;
  readonly indices: NpyArray;
  readonly data: NpyArray;
}

/** Batches straight from CSR arrays. */
export const csrReader: Reader<CsrArrays, Scope> = {
  name: "csr",
  open(arrays, samples, scope): ReadBatch {
    const [readIndptr, readIndices, readData] = [arrays.indptr, arrays.indices, arrays.data].map((array) =>
      openNumbers(array, scope),
    );
    const { name, columns } = samples;
    return (index) => {
      const firstRow = index * BATCH_ROWS;
      const offsets = readIndptr(firstRow, rowsInBatch(samples, index) + 1);
      const indptr = rebaseOffsets(name, offsets, firstRow, arrays.indices.length);
      const count = indptr[indptr.length - 1];
      const raw = { indptr, indices: readIndices(offsets[0], count), values: readData(offsets[0], count) };
      return tidyRows(arrays.data.type === "b1" ? trueCells(raw) : raw, { name, firstRow, columns });
    };
  },
};

/** Booleans do not add up, so all that their values can say is that a listed cell is false. */
function trueCells({ indptr, indices, values }: Required<RawRows>): RawRows {
  if (!bytesOf(values).includes(0)) return { indptr, indices };
  const kept = new Int32Array(indptr.length);
  for (let row = 1, length = 0; row < indptr.length; row++) {
    for (let i = indptr[row - 1]; i < indptr[row]; i++) if (values[i] !== 0) length++;
    kept[row] = length;
  }
  return { indptr: kept, indices: indices.filter((_, i) => values[i] !== 0) };
}
