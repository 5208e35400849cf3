import type { Arena } from "../engine/arena.js";
import type { Context } from "../engine/task.js";
import { type Batch, binaryBatch } from "../matrix/batch.js";
import { countRows, type Lists } from "../matrix/lists.js";
import type { Layer } from "./net.js";

/** From up to `BATCH_ROWS` codes, as ascending lists of active units, to the values of the nodes below. */
export type Decoder = (codes: Lists) => Batch;

/**
 * Runs one layer on this thread until the task ends. A threshold layer gives sparse batches. It allocates from
 * the arena when it is made and leaves nothing there per batch, so batches may be decoded inside `scoped`.
 */
export function layerDecoder({ arena, kernels }: Context, layer: Layer): Decoder {
  const { nodes } = layer;
  const sums = arena.zeros(Float32Array, nodes);
  const marks = arena.zeros(Int32Array, Math.ceil(nodes / 32));
  return (codes) =>
    arena.scoped((): Batch => {
      const rows = countRows(codes);
      const edges = gather(arena, layer, codes);
      const active = arena.uninitialized(Int32Array, codes.indptr[rows]);
      for (let i = 0; i < active.length; i++) active[i] = i;
      const head = [
        edges.indptr,
        edges.indices,
        edges.weights,
        nodes,
        arena.copy(codes.indptr),
        active,
        rows,
      ] as const;
      if (layer.activation === "linear") {
        const values = arena.zeros(Float32Array, rows * nodes);
        kernels.linearRows(...head, values);
        return { layout: "dense", rows, columns: nodes, values: values.slice() };
      }
      const indptr = arena.uninitialized(Int32Array, rows + 1);
      const on = arena.uninitialized(Int32Array, edges.indices.length + 1);
      kernels.thresholdRows(...head, sums, marks, indptr, on);
      return binaryBatch({ indptr: indptr.slice(), indices: on.slice(0, indptr[rows]) }, nodes);
    });
}

/** Runs codes of the last of `layers` down through all of them. */
export function stackDecoder(context: Context, layers: readonly Layer[]): Decoder {
  const [bottom, ...hidden] = layers.map((layer) => layerDecoder(context, layer));
  return (codes) => bottom(hidden.reduceRight((above, decode) => decode(above) as Lists, codes));
}

function gather(arena: Arena, layer: Layer, codes: Lists): Lists & { weights: Float32Array } {
  const count = codes.indptr[countRows(codes)];
  const indptr = arena.zeros(Int32Array, count + 1);
  for (let i = 0; i < count; i++) {
    indptr[i + 1] = indptr[i] + layer.indptr[codes.indices[i] + 1] - layer.indptr[codes.indices[i]];
  }
  const indices = arena.uninitialized(Int32Array, indptr[count]);
  const weights = arena.uninitialized(Float32Array, indptr[count]);
  for (let i = 0; i < count; i++) {
    for (let to = indptr[i], from = layer.indptr[codes.indices[i]]; to < indptr[i + 1]; to++, from++) {
      indices[to] = layer.indices[from];
      weights[to] = layer.weights[from];
    }
  }
  return { indptr, indices, weights };
}
