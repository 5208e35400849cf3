import { countRows, type Lists } from "./lists.js";
import { copyInto, sharedArray, sharedBuffer } from "./typed.js";

const GROWTH = 4;

/** `Lists` in shared memory that is written again and again, since fresh shared buffers are slow to be freed. */
export class ListsBuffer {
  #indptr: Int32Array = sharedArray(Int32Array, 1);
  #indices: Int32Array = sharedArray(Int32Array, 0);
  #rows = 0;
  #items = 0;

  /** A view, which holds until the next write. */
  get lists(): Lists {
    return {
      indptr: this.#indptr.subarray(0, this.#rows + 1),
      indices: this.#indices.subarray(0, this.#items),
    };
  }

  clear(): this {
    this.#rows = 0;
    this.#items = 0;
    return this;
  }

  /** Makes room for this many rows and items in all. */
  reserve(rows: number, items: number): void {
    this.#indptr = withRoom(this.#indptr, this.#rows + 1, rows + 1);
    this.#indices = withRoom(this.#indices, this.#items, items);
  }

  /** Drops the content, and returns lists of this size for the caller to fill in. */
  resize(rows: number, items: number): Lists {
    this.clear().reserve(rows, items);
    this.#rows = rows;
    this.#items = items;
    return this.lists;
  }

  /** The lists with room for so many more rows and items, for the caller to fill in and then `keep`. */
  grow(rows: number, items: number): Lists {
    this.reserve(this.#rows + rows, this.#items + items);
    return { indptr: this.#indptr, indices: this.#indices };
  }

  /** Ends the lists after so many rows. */
  keep(rows: number): void {
    this.#rows = rows;
    this.#items = this.#indptr[rows];
  }

  /** Adds the rows of `source` from `start` up to `end`. */
  append(source: Lists, start = 0, end = countRows(source)): void {
    const first = source.indptr[start];
    const items = source.indptr[end] - first;
    this.reserve(this.#rows + end - start, this.#items + items);
    copyInto(this.#indices, this.#items, source.indices, first, first + items);
    const shift = this.#items - first;
    for (let row = start + 1; row <= end; row++) this.#indptr[++this.#rows] = source.indptr[row] + shift;
    this.#items += items;
  }
}

function withRoom(array: Int32Array, used: number, needed: number): Int32Array {
  if (needed <= array.length) return array;
  const larger = new Int32Array(sharedBuffer(needed * array.BYTES_PER_ELEMENT, GROWTH));
  larger.set(array.subarray(0, used));
  return larger;
}
