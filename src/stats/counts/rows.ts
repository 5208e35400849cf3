/* Pair counts on rows that are too dense for walking their tails, and too sparse for bitsets of the nodes. */

import type { Context, Range } from "../../engine/task.js";
import { BitRows, MOST_SUMMED, suitsBits } from "./bit-rows.js";
import { countListPairs, type Rows } from "./lists.js";
import type { OnPairs } from "./sets.js";

/** Counts the pairs whose first node is in `firsts`, in the quicker way. */
export function countRowPairs(
  context: Context,
  rows: Rows,
  firsts: Range,
  minCount: number,
  onPairs: OnPairs,
): void {
  const { arena, kernels } = context;
  const { items, nodes } = rows;
  arena.scoped(() => {
    const ends = arena.uninitialized(Int32Array, items.length + 1);
    const count = kernels.listEnds(items, items.length, ends);
    if (!suitsBits(items.length - count, count * nodes))
      return countListPairs(context, rows, firsts, minCount, onPairs);
    const width = firsts.end - firsts.start;
    const [starts, uses] = [
      arena.zeros(Int32Array, width + 2),
      arena.uninitialized(Int32Array, items.length),
    ];
    kernels.indexTails(items, items.length, firsts.start, width, starts, uses, 1);
    const bits = new BitRows(context, { indptr: ends.subarray(0, count + 1), indices: items }, nodes);
    const sums = arena.uninitialized(Uint16Array, nodes + 16);
    const histogram = arena.zeros(Int32Array, nodes + 16);
    const [partners, counts] = [nodes, nodes].map((length) => arena.uninitialized(Int32Array, length));
    for (let i = 0, first = firsts.start; i < width; i++, first++) {
      if (starts[i + 1] - starts[i] < minCount) continue;
      for (let at = starts[i]; at < starts[i + 1]; at += MOST_SUMMED) {
        bits.count(uses.subarray(at), Math.min(MOST_SUMMED, starts[i + 1] - at), sums, first);
        for (let node = first + 1; node < nodes; node++) histogram[node] += sums[node];
      }
      const found = kernels.pickInRange(histogram, first + 1, nodes, minCount, partners, counts);
      if (found > 0) onPairs(first, partners.subarray(0, found), counts.subarray(0, found));
    }
  });
}
