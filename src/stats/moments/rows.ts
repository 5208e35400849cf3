import type { Batch } from "../../matrix/batch.js";

/** Writes one row of `batch`, zeros included, to `target` from `start` on. */
export function copyRow(batch: Batch, row: number, target: Float32Array, start: number): void {
  const { columns } = batch;
  if (batch.layout === "dense") {
    target.set(batch.values.subarray(row * columns, (row + 1) * columns), start);
    return;
  }
  const { indptr, indices, values } = batch;
  target.fill(0, start, start + columns);
  for (let i = indptr[row]; i < indptr[row + 1]; i++) target[start + indices[i]] = values?.[i] ?? 1;
}
