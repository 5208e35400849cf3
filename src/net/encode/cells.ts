/*
 * Given a code, each cell (sample, node) of a threshold layer is in one of three classes, and each class has
 * its own error rate. A miss is a cell whose bit is not what its class predicts.
 */

import { countRows, type Lists } from "../../matrix/lists.js";

/** No positive parent is on. A 1 here is unexplained. */
export const IDLE = 0;
/** A positive parent is on, or the threshold is negative, but the sum is not above the threshold. */
export const CANCELLED = 1;
/** The sum is above the threshold, so the node should be on. */
export const DRIVEN = 2;
export const CLASSES = 3;

/** The class of a cell whose active parents, `positives` of them positive, add up to `sum`. */
export function classAt(sum: number, positives: number, threshold: number): number {
  if (sum > threshold) return DRIVEN;
  return positives > 0 || threshold < 0 ? CANCELLED : IDLE;
}

/*
 * Edges and misses are packed into one integer, so that plain lists hold them, and the transposed lists have a
 * row per node and sign, or per node and class.
 */

/** An edge seen from one end: the index at its other end, and its sign. */
export function edgeTo(index: number, negative: boolean): number {
  return 2 * index + Number(negative);
}

export function endOf(edge: number): number {
  return edge >> 1;
}

export function isNegative(edge: number): boolean {
  return (edge & 1) === 1;
}

/** Per row of edges, how many are positive. */
export function countPositive(edges: Lists): Int32Array {
  const { indptr, indices } = edges;
  const counts = new Int32Array(countRows(edges));
  for (let row = 0; row < counts.length; row++) {
    for (let i = indptr[row], end = indptr[row + 1]; i < end; i++) counts[row] += 1 - (indices[i] & 1);
  }
  return counts;
}

/** Rows per node in transposed misses. One is always empty, which turns a division into a shift. */
export const MISS_ROWS = 4;

export function missAt(node: number, cellClass: number): number {
  return MISS_ROWS * node + cellClass;
}

export function nodeOf(miss: number): number {
  return miss >> 2;
}

export function classOf(miss: number): number {
  return miss & 3;
}
