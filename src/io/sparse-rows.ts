import { badInput } from "../errors.js";
import { binaryBatch, isBinary, type SparseBatch } from "../matrix/batch.js";
import { isAscending, type Lists, rowOf } from "../matrix/lists.js";
import type { TypedArray } from "../matrix/typed.js";
import { badIndex, badValue } from "./checks.js";

/** CSR rows as others give them: in any order, with repeats and with zeros. `indptr` starts at 0. */
export interface RawRows {
  readonly indptr: Int32Array;
  readonly indices: TypedArray;
  /** The values of a repeated cell add up. Without values, a listed cell is 1 however often it is listed. */
  readonly values?: TypedArray;
}

/** Where rows belong, for checks and their messages. */
export interface Place {
  readonly name: string;
  readonly firstRow: number;
  readonly columns: number;
}

/** Checks rows and puts them in a batch's form. Rows that have it already are not copied. */
export function tidyRows(raw: RawRows, place: Place): SparseBatch {
  const lists = { indptr: raw.indptr, indices: narrowIndices(raw, place) };
  const ascending = isAscending(lists, place.columns);
  if (!ascending) checkIndices(raw, place);
  if (raw.values === undefined) return binaryBatch(ascending ? lists : distinct(lists), place.columns);
  const batch = addUp(lists, raw.values, ascending, place);
  return isBinary(batch) ? binaryBatch(batch, place.columns) : batch;
}

/** Checks a stretch of `indptr` that begins at position `first`, and makes it start from 0. */
export function rebaseOffsets(
  name: string,
  offsets: ArrayLike<number>,
  first: number,
  total: number,
): Int32Array {
  const indptr = new Int32Array(offsets.length);
  for (let i = 0, previous = 0; i < offsets.length; previous = offsets[i++]) {
    indptr[i] = offsets[i] - offsets[0];
    if (offsets[i] >= previous && offsets[i] <= total && indptr[i] === offsets[i] - offsets[0]) continue;
    throw badInput(
      name,
      `indptr[${first + i}] is ${offsets[i]}; expected a whole number from ${previous} to ${total}`,
    );
  }
  return indptr;
}

function narrowIndices(raw: RawRows, place: Place): Int32Array {
  if (raw.indices instanceof Int32Array) return raw.indices;
  checkIndices(raw, place);
  return new Int32Array(raw.indices);
}

function checkIndices({ indptr, indices }: RawRows, { name, firstRow, columns }: Place): void {
  for (let row = 0; row + 1 < indptr.length; row++) {
    for (let i = indptr[row]; i < indptr[row + 1]; i++) {
      const index = indices[i];
      if (index >>> 0 !== index || index >= columns) throw badIndex(name, firstRow + row, index, columns);
    }
  }
}

function distinct(lists: Lists): Lists {
  const sorted = { indptr: lists.indptr, indices: lists.indices.slice() };
  const indptr = new Int32Array(lists.indptr.length);
  const { indices } = sorted;
  let length = 0;
  for (let row = 0; row + 1 < indptr.length; row++) {
    for (const index of rowOf(sorted, row).sort()) {
      if (length === indptr[row] || index !== indices[length - 1]) indices[length++] = index;
    }
    indptr[row + 1] = length;
  }
  return { indptr, indices: indices.subarray(0, length) };
}

function addUp(lists: Lists, terms: TypedArray, ascending: boolean, place: Place): SparseBatch {
  const { indptr: starts, indices: items } = lists;
  const rows = starts.length - 1;
  const order = new Int32Array(items.length);
  for (let i = 0; i < order.length; i++) order[i] = i;
  const indptr = new Int32Array(rows + 1);
  const indices = new Int32Array(items.length);
  const values = new Float32Array(items.length);
  let length = 0;
  for (let row = 0; row < rows; row++) {
    const end = starts[row + 1];
    if (!ascending) order.subarray(starts[row], end).sort((a, b) => items[a] - items[b]);
    for (let i = starts[row]; i < end; ) {
      const column = items[order[i]];
      let sum = 0;
      while (i < end && items[order[i]] === column) sum += terms[order[i++]];
      const value = Math.fround(sum);
      if (!Number.isFinite(value)) throw badValue(place.name, place.firstRow + row, column, sum);
      if (value === 0) continue;
      indices[length] = column;
      values[length++] = value;
    }
    indptr[row + 1] = length;
  }
  return {
    layout: "sparse",
    rows,
    columns: place.columns,
    indptr,
    indices: indices.subarray(0, length),
    values: values.subarray(0, length),
  };
}
