import type { Arena } from "../engine/arena.js";
import { countRows, fetchRows, type Lists, rowLength } from "../matrix/lists.js";
import type { Layer } from "./net.js";

/** The edges of this many units fit the first-level cache. */
const FETCHED_UNITS = 64;

export type Edges = Pick<Layer, "indptr" | "indices" | "weights">;

/** Edges, and codes that name their rows, where kernels can reach them. */
export interface Staged {
  readonly edges: Edges;
  readonly codes: Lists;
}

/** How many edges leave the active units, over all the codes. */
export function countVisits(layer: Layer, codes: Lists): number {
  let visits = 0;
  for (let i = 0, end = codes.indptr[countRows(codes)]; i < end; i++)
    visits += rowLength(layer, codes.indices[i]);
  return visits;
}

export function copyEdges(arena: Arena, layer: Edges): Edges {
  return { ...arena.copyLists(layer), weights: arena.copy(layer.weights) };
}

/** Copies only the edges of the active units, a row for each time that one is active. */
export function gatherEdges(arena: Arena, layer: Layer, codes: Lists, visits: number): Staged {
  const { indptr: starts, indices: children, weights: allWeights } = layer;
  const active = arena.uninitialized(Int32Array, codes.indptr[countRows(codes)]);
  const indptr = arena.zeros(Int32Array, active.length + 1);
  const indices = arena.uninitialized(Int32Array, visits);
  const weights = arena.uninitialized(Float32Array, visits);
  const weightBits = new Int32Array(allWeights.buffer, allWeights.byteOffset, allWeights.length);
  for (let i = 0, length = 0; i < active.length; i++) {
    if (i % FETCHED_UNITS === 0) {
      const next = codes.indices.subarray(i, Math.min(active.length, i + FETCHED_UNITS));
      fetchRows(starts, children, next);
      fetchRows(starts, weightBits, next);
    }
    const unit = codes.indices[i];
    for (let edge = starts[unit], end = starts[unit + 1]; edge < end; edge++, length++) {
      indices[length] = children[edge];
      weights[length] = allWeights[edge];
    }
    active[i] = i;
    indptr[i + 1] = length;
  }
  return {
    edges: { indptr, indices, weights },
    codes: { indptr: arena.copy(codes.indptr), indices: active },
  };
}

/** A unit's edges: the positive ones first, and within a sign the heaviest first. */
export function edgesInOrder({ indptr, weights }: Layer, unit: number): number[] {
  return Array.from({ length: indptr[unit + 1] - indptr[unit] }, (_, i) => indptr[unit] + i).sort(
    (a, b) => Math.sign(weights[b]) - Math.sign(weights[a]) || Math.abs(weights[b]) - Math.abs(weights[a]),
  );
}
