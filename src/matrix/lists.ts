import { copyInto } from "./typed.js";

/** Rows of whole numbers, end to end: row r is `indices[indptr[r]]` up to `indices[indptr[r + 1]]`. */
export interface Lists {
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
}

/** Supplies a zeroed array, so that a caller can have a result built in shared or wasm memory. */
export type Allocate = (length: number) => Int32Array;

const onHeap: Allocate = (length) => new Int32Array(length);

export function countRows(lists: Lists): number {
  return lists.indptr.length - 1;
}

export function countItems(lists: Lists): number {
  return lists.indptr[countRows(lists)];
}

export function rowLength(lists: Lists, row: number): number {
  return lists.indptr[row + 1] - lists.indptr[row];
}

/** A view of one row. Hot loops index the arrays instead, since a view is an allocation. */
export function rowOf(lists: Lists, row: number): Int32Array {
  return lists.indices.subarray(lists.indptr[row], lists.indptr[row + 1]);
}

/** Takes what `fetchRows` reads, so that the compiler keeps the loads. */
const junk = new Int32Array(1);

/**
 * Brings the first 32 items of some rows into the cache. A loop over each row ends in a mispredicted branch, and so
 * waits for the memory once per row. This loop has no such branch, and waits for many rows at once.
 */
export function fetchRows(indptr: Int32Array, items: Int32Array, rows: ArrayLike<number>): void {
  const last = items.length - 1;
  if (last < 0) return;
  let bits = 0;
  for (let i = 0; i < rows.length; i++) {
    const start = indptr[rows[i]];
    bits ^=
      items[Math.min(start, last)] ^ items[Math.min(start + 16, last)] ^ items[Math.min(start + 31, last)];
  }
  junk[0] = bits;
}

/** From this length on, a row is copied faster in one piece than by a loop. */
const LONG_ROW = 128;

/** The items of some rows, end to end. `ends` gets where each row's end. */
export function joinRows(
  { indptr, indices }: Lists,
  rows: ArrayLike<number>,
  allocate: Allocate,
  ends?: Int32Array,
): Int32Array {
  let length = 0;
  for (let r = 0; r < rows.length; r++) length += indptr[rows[r] + 1] - indptr[rows[r]];
  const items = allocate(length);
  fetchRows(indptr, indices, rows);
  for (let r = 0, at = 0; r < rows.length; r++) {
    const start = indptr[rows[r]];
    const end = indptr[rows[r] + 1];
    if (end - start >= LONG_ROW) copyInto(items, at, indices, start, end);
    else for (let i = start; i < end; i++) items[at + i - start] = indices[i];
    at += end - start;
    if (ends) ends[r] = at;
  }
  return items;
}

/** Whether each row's indices are ascending, distinct and in range. Every pass over a file runs this loop. */
export function isAscending({ indptr, indices }: Lists, columns: number): boolean {
  for (let row = 0; row + 1 < indptr.length; row++) {
    let previous = -1;
    for (let i = indptr[row], end = indptr[row + 1]; i < end; i++) {
      const index = indices[i];
      if (index <= previous) return false;
      previous = index;
    }
    if (previous >= columns) return false;
  }
  return true;
}

/** The rows from `start` up to `end`, with a view of their items. */
export function sliceLists({ indptr, indices }: Lists, start: number, end: number): Lists {
  const first = indptr[start];
  return {
    indptr: indptr.subarray(start, end + 1).map((offset) => offset - first),
    indices: indices.subarray(first, indptr[end]),
  };
}

/** At most `count` of the items, at even steps. */
export function evenPicks(items: Int32Array, count: number): Int32Array {
  if (items.length <= count) return items;
  const picks = new Int32Array(count);
  for (let i = 0; i < count; i++) picks[i] = items[Math.floor((i * items.length) / count)];
  return picks;
}

/** The items that any of the sets has, ascending. */
export function unite(sets: readonly ArrayLike<number>[]): Int32Array {
  const all = new Int32Array(sets.reduce((length, set) => length + set.length, 0));
  let end = 0;
  for (const set of sets) {
    all.set(set, end);
    end += set.length;
  }
  all.sort();
  let length = 0;
  for (let i = 0; i < all.length; i++) if (i === 0 || all[i] !== all[i - 1]) all[length++] = all[i];
  return all.slice(0, length);
}

/** The same for two ascending sets, without sorting. */
export function merged(first: Int32Array, second: Int32Array): Int32Array {
  const all = new Int32Array(first.length + second.length);
  let [i, j, length] = [0, 0, 0];
  while (i < first.length && j < second.length) {
    const step = first[i] - second[j];
    all[length++] = Math.min(first[i], second[j]);
    i += Number(step <= 0);
    j += Number(step >= 0);
  }
  while (i < first.length) all[length++] = first[i++];
  while (j < second.length) all[length++] = second[j++];
  return all.subarray(0, length);
}

/** How many items two ascending sets share. */
export function countCommon(first: Int32Array, second: Int32Array): number {
  let count = 0;
  for (let i = 0, j = 0; i < first.length && j < second.length; ) {
    const step = first[i] - second[j];
    count += Number(step === 0);
    i += Number(step <= 0);
    j += Number(step >= 0);
  }
  return count;
}

export function emptyRows(count: number): Lists {
  return { indptr: new Int32Array(count + 1), indices: new Int32Array(0) };
}

export function listsFrom(rows: Iterable<ArrayLike<number>>): Lists {
  const builder = new ListsBuilder();
  for (const row of rows) builder.addRow(row);
  return builder.finish();
}

/** The rows of all the parts, in order. */
export function concatLists(parts: readonly Lists[], allocate: Allocate = onHeap): Lists {
  const indptr = allocate(parts.reduce((rows, part) => rows + countRows(part), 1));
  const indices = allocate(parts.reduce((items, part) => items + part.indptr[countRows(part)], 0));
  let row = 0;
  for (const part of parts) {
    const base = indptr[row];
    const rows = countRows(part);
    copyInto(indices, base, part.indices, 0, part.indptr[rows]);
    for (let r = 1; r <= rows; r++) indptr[++row] = base + part.indptr[r];
  }
  return { indptr, indices };
}

/** For each item below `columns`, the rows that hold it, ascending. */
export function transpose(lists: Lists, columns: number, allocate: Allocate = onHeap): Lists {
  const rows = countRows(lists);
  const { indptr: starts, indices: items } = lists;
  const total = starts[rows];
  const indptr = allocate(columns + 1);
  const indices = allocate(total);
  for (let i = 0; i < total; i++) indptr[items[i] + 1]++;
  for (let column = 0; column < columns; column++) indptr[column + 1] += indptr[column];
  const next = indptr.slice(0, columns);
  for (let row = 0; row < rows; row++) {
    for (let i = starts[row], end = starts[row + 1]; i < end; i++) indices[next[items[i]]++] = row;
  }
  return { indptr, indices };
}

/** Grows `Lists` a row at a time. */
export class ListsBuilder {
  readonly #starts: number[] = [0];
  #items = new Int32Array(256);
  #length = 0;

  /** The items pushed so far, over all rows. */
  get length(): number {
    return this.#length;
  }

  push(item: number): void {
    if (this.#length === this.#items.length) this.#reserve(1);
    this.#items[this.#length++] = item;
  }

  endRow(): void {
    this.#starts.push(this.#length);
  }

  addRow(items: ArrayLike<number>): void {
    this.#reserve(items.length);
    this.#items.set(items, this.#length);
    this.#length += items.length;
    this.endRow();
  }

  /** Adds `items[start]` up to `items[end]` as a row, without the cost of a view. */
  addSlice(items: Int32Array, start: number, end: number): void {
    this.#reserve(end - start);
    const own = this.#items;
    let length = this.#length;
    for (let i = start; i < end; i++) own[length++] = items[i];
    this.#length = length;
    this.endRow();
  }

  copyRow({ indptr, indices }: Lists, row: number): void {
    this.addSlice(indices, indptr[row], indptr[row + 1]);
  }

  copyRows(lists: Lists, start: number, end: number): void {
    for (let row = start; row < end; row++) this.copyRow(lists, row);
  }

  finish(): Lists {
    return { indptr: new Int32Array(this.#starts), indices: this.#items.slice(0, this.#length) };
  }

  /** The items of all rows so far. The builder starts again, in the same memory. */
  take(): Int32Array {
    const items = this.#items.slice(0, this.#length);
    this.#starts.length = 1;
    this.#length = 0;
    return items;
  }

  #reserve(more: number): void {
    if (this.#length + more <= this.#items.length) return;
    const larger = new Int32Array(2 * (this.#length + more));
    larger.set(this.#items);
    this.#items = larger;
  }
}
