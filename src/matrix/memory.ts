import { type Batch, isBinary, toSparse } from "./batch.js";
import { originOf, type Reader, rowsInBatch, type Samples } from "./samples.js";

/*
 * Batches lie end to end in pages of shared memory, so no single array limits their total size.
 *
 *   binary  | indptr | indices |
 *   sparse  | indptr | indices | values |
 *   dense   | values |
 */
const BINARY = 0;
const SPARSE = 1;
const DENSE = 2;

/** Pages double from the first size to the last, so small data stays small and large data has few pages. */
const FIRST_PAGE_BYTES = 2 ** 14;
const LAST_PAGE_BYTES = 2 ** 26;

interface Stored {
  readonly pages: readonly SharedArrayBuffer[];
  /** Three numbers per batch: its page, its byte offset there, and its form. */
  readonly directory: Int32Array;
}

export const memoryReader: Reader<Stored> = {
  name: "memory",
  open:
    ({ pages, directory }, samples) =>
    (index) => {
      const page = pages[directory[3 * index]];
      const offset = directory[3 * index + 1];
      const form = directory[3 * index + 2];
      const rows = rowsInBatch(samples, index);
      const { columns } = samples;
      if (form === DENSE) {
        return { layout: "dense", rows, columns, values: new Float32Array(page, offset, rows * columns) };
      }
      const indptr = new Int32Array(page, offset, rows + 1);
      const indices = new Int32Array(page, offset + indptr.byteLength, indptr[rows]);
      if (form === BINARY) return { layout: "sparse", rows, columns, indptr, indices };
      const values = new Float32Array(page, indices.byteOffset + indices.byteLength, indices.length);
      return { layout: "sparse", rows, columns, indptr, indices, values };
    },
};

/** Copies batches into shared memory. Every batch but the last must have `BATCH_ROWS` rows. */
export class SamplesBuilder {
  readonly #pages: SharedArrayBuffer[] = [];
  readonly #directory: number[] = [];
  #used = 0;
  #rows = 0;
  #binary = true;

  constructor(private readonly about: Pick<Samples, "columns" | "name" | "labels">) {}

  append(batch: Batch): void {
    if (isBinary(batch)) {
      const { indptr, indices } = toSparse(batch);
      this.#store(BINARY, [indptr, indices]);
    } else {
      this.#binary = false;
      if (batch.layout === "dense") this.#store(DENSE, [batch.values]);
      else this.#store(SPARSE, [batch.indptr, batch.indices, batch.values as Float32Array]);
    }
    this.#rows += batch.rows;
  }

  finish(): Samples {
    const directory = new Int32Array(new SharedArrayBuffer(4 * this.#directory.length));
    directory.set(this.#directory);
    const { columns, name, labels } = this.about;
    return {
      rows: this.#rows,
      columns,
      kind: this.#binary ? "binary" : "real",
      name,
      ...(labels && { labels }),
      origin: originOf(memoryReader, { pages: this.#pages, directory }),
    };
  }

  #store(form: number, arrays: readonly (Int32Array | Float32Array)[]): void {
    const page = this.#pageWithRoom(arrays.reduce((bytes, array) => bytes + array.byteLength, 0));
    this.#directory.push(this.#pages.length - 1, this.#used, form);
    for (const array of arrays) {
      new Uint8Array(page, this.#used).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
      this.#used += array.byteLength;
    }
  }

  #pageWithRoom(bytes: number): SharedArrayBuffer {
    const last = this.#pages.at(-1);
    if (last !== undefined && this.#used + bytes <= last.byteLength) return last;
    const size = last === undefined ? FIRST_PAGE_BYTES : Math.min(2 * last.byteLength, LAST_PAGE_BYTES);
    const page = new SharedArrayBuffer(Math.max(size, bytes));
    this.#pages.push(page);
    this.#used = 0;
    return page;
  }
}
