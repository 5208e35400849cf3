/* A node that is on at rest is the opposite of one that is off at rest, and is learned as that one. */

import { countRows, type Lists, ListsBuilder } from "../../matrix/lists.js";
import { CANCELLED, CLASSES, DRIVEN, IDLE } from "../../net/encode/cells.js";
import type { Layer } from "../../net/net.js";
import { withoutZeroThresholds } from "../../net/rules.js";

/** Under real weights, a sum is at least 0 where it is above minus this. */
export const SLIVER: number = 2 ** -20;

/** The rows with the bits of some `columns`, which ascend, turned over. */
export function withInverted(rows: Lists, columns: readonly number[]): Lists {
  if (columns.length === 0) return rows;
  const { indptr, indices } = rows;
  const ones = new ListsBuilder();
  for (let row = 0; row < countRows(rows); row++) {
    const end = indptr[row + 1];
    let i = indptr[row];
    for (const column of columns) {
      while (i < end && indices[i] < column) ones.push(indices[i++]);
      if (i < end && indices[i] === column) i++;
      else ones.push(column);
    }
    ones.addSlice(indices, i, end);
  }
  return ones.finish();
}

/** The layer in which each marked node is on just where it was off. Doing that twice changes nothing. */
export function invertNodes(layer: Layer, marks: Uint8Array): Layer {
  if (!marks.includes(1)) return layer;
  const { nodes, indices, weights, thresholds = new Float32Array(nodes), noise } = layer;
  const gap = weights.every((weight) => Math.abs(weight) === 1) ? 1 : SLIVER;
  // A node with a negative threshold is never idle.
  const sources = { [IDLE]: DRIVEN, [CANCELLED]: DRIVEN, [DRIVEN]: IDLE };
  const sourceOf = (i: number): number => i - (i % CLASSES) + sources[(i % CLASSES) as typeof IDLE];
  return withoutZeroThresholds({
    ...layer,
    weights: weights.map((weight, edge) => (marks[indices[edge]] ? -weight : weight)),
    thresholds: thresholds.map((threshold, node) => (marks[node] ? -gap - threshold : threshold)),
    ...(noise && {
      noise: noise.map((rate, i) => (marks[Math.floor(i / CLASSES)] ? noise[sourceOf(i)] : rate)),
    }),
  });
}
