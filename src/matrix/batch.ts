import type { Lists } from "./lists.js";
import { copyInto } from "./typed.js";

/** Rows in every batch but a source's last. One SIMD vector holds a node's bit for each of them. */
export const BATCH_ROWS = 128;

/** CSR rows: `indptr` starts at 0, and each row's columns are ascending and distinct. */
export interface SparseBatch extends Lists {
  readonly layout: "sparse";
  readonly rows: number;
  readonly columns: number;
  /** Absent when every listed cell is 1. Never holds a 0. */
  readonly values?: Float32Array;
}

export interface DenseBatch {
  readonly layout: "dense";
  readonly rows: number;
  readonly columns: number;
  /** Row after row. */
  readonly values: Float32Array;
}

/** Consecutive samples, in whichever layout their source holds. All values are finite. */
export type Batch = SparseBatch | DenseBatch;

/** The 0/1 batch whose ones are these lists. */
export function binaryBatch(ones: Lists, columns: number): SparseBatch {
  return {
    layout: "sparse",
    rows: ones.indptr.length - 1,
    columns,
    indptr: ones.indptr,
    indices: ones.indices,
  };
}

export function isBinary({ values }: Batch): boolean {
  if (values === undefined) return true;
  for (let i = 0; i < values.length; i++) if (values[i] !== 0 && values[i] !== 1) return false;
  return true;
}

export function toSparse(batch: Batch): SparseBatch {
  if (batch.layout === "sparse") return batch;
  const { rows, columns, values: cells } = batch;
  let nonZeros = 0;
  for (let i = 0; i < cells.length; i++) if (cells[i] !== 0) nonZeros++;
  const indptr = new Int32Array(rows + 1);
  const indices = new Int32Array(nonZeros);
  const values = new Float32Array(nonZeros);
  for (let row = 0, cell = 0, length = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, cell++) {
      if (cells[cell] === 0) continue;
      indices[length] = column;
      values[length++] = cells[cell];
    }
    indptr[row + 1] = length;
  }
  const sparse: SparseBatch = { layout: "sparse", rows, columns, indptr, indices, values };
  return isBinary(sparse) ? binaryBatch(sparse, columns) : sparse;
}

export function toDense(batch: Batch): DenseBatch {
  if (batch.layout === "dense") return batch;
  const { rows, columns, indptr, indices } = batch;
  const values = new Float32Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    for (let i = indptr[row]; i < indptr[row + 1]; i++) {
      values[row * columns + indices[i]] = batch.values === undefined ? 1 : batch.values[i];
    }
  }
  return { layout: "dense", rows, columns, values };
}

/** Writes one row of `batch`, zeros included, to `target` from `start` on. */
export function copyRow(batch: Batch, row: number, target: Float32Array, start: number): void {
  const { columns } = batch;
  if (batch.layout === "dense") {
    copyInto(target, start, batch.values, row * columns, (row + 1) * columns);
    return;
  }
  const { indptr, indices, values } = batch;
  target.fill(0, start, start + columns);
  for (let i = indptr[row]; i < indptr[row + 1]; i++) target[start + indices[i]] = values?.[i] ?? 1;
}

/** Fills `target` with one row of `batch`. `places` gives each column's place there, or −1 to leave it out. */
export function copyPlaced(batch: Batch, row: number, places: Int32Array, target: Float32Array): void {
  if (batch.layout === "dense") {
    for (let node = 0; node < places.length; node++)
      if (places[node] >= 0) target[places[node]] = batch.values[row * places.length + node];
    return;
  }
  const { indptr, indices, values } = batch;
  target.fill(0);
  for (let i = indptr[row]; i < indptr[row + 1]; i++)
    if (places[indices[i]] >= 0) target[places[indices[i]]] = values?.[i] ?? 1;
}
