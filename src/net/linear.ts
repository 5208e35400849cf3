import type { Context } from "../engine/task.js";
import type { DenseBatch, SparseBatch } from "../matrix/batch.js";
import { countRows, type Lists, rowOf } from "../matrix/lists.js";
import type { Staged } from "./edges.js";
import type { Layer } from "./net.js";

/** Every node's sum. */
export function denseSums({ arena, kernels }: Context, { edges, codes }: Staged, nodes: number): DenseBatch {
  const rows = countRows(codes);
  const sums = arena.zeros(Float32Array, rows * nodes);
  kernels.linearRows(
    edges.indptr,
    edges.indices,
    edges.weights,
    nodes,
    codes.indptr,
    codes.indices,
    rows,
    sums,
  );
  return { layout: "dense", rows, columns: nodes, values: sums.slice() };
}

/** The same sums, for codes whose `visits` edges reach few of the nodes. */
export function sparseSums({ arena }: Context, layer: Layer, codes: Lists, visits: number): SparseBatch {
  const rows = countRows(codes);
  const sums = arena.zeros(Float32Array, layer.nodes);
  const indptr = new Int32Array(rows + 1);
  const indices = new Int32Array(visits);
  const values = new Float32Array(visits);
  let length = 0;
  for (let row = 0; row < rows; row++) {
    let reached = length;
    for (const unit of rowOf(codes, row)) {
      for (let edge = layer.indptr[unit]; edge < layer.indptr[unit + 1]; edge++) {
        indices[reached++] = layer.indices[edge];
        sums[layer.indices[edge]] += layer.weights[edge];
      }
    }
    // Zeroing a sum once it is listed also drops the node's repeats.
    for (const node of indices.subarray(length, reached).sort()) {
      if (sums[node] === 0) continue;
      indices[length] = node;
      values[length++] = sums[node];
      sums[node] = 0;
    }
    indptr[row + 1] = length;
  }
  return {
    layout: "sparse",
    rows,
    columns: layer.nodes,
    indptr,
    indices: indices.subarray(0, length),
    values: values.subarray(0, length),
  };
}
