import type { Context, Range } from "../../engine/task.js";
import { BATCH_ROWS } from "../../matrix/batch.js";
import { type Bitsets, BLOCK_WORDS, blockOf, countBitsetPairs, suitsBitsets } from "./bitsets.js";
import { countListPairs, type Rows, TAIL_SLACK } from "./lists.js";
import { countRowPairs } from "./rows.js";
import type { OnPairs } from "./sets.js";

export type OnTriples = (first: number, ...rest: Parameters<OnPairs>) => void;

/**
 * Counts the triples whose first node is in `firsts`. They are the pairs in the samples where that node fires,
 * and only its frequent partners can be in them. So each node leaves a smaller problem, with its own density.
 */
export function countTriples(
  context: Context,
  rows: Rows,
  firsts: Range,
  minCount: number,
  onTriples: OnTriples,
): void {
  const { arena, kernels } = context;
  arena.scoped(() => {
    const ranks = arena.zeros(Int32Array, rows.nodes);
    const items = arena.uninitialized(Int32Array, rows.items.length + TAIL_SLACK);
    const rowCount = arena.uninitialized(Int32Array, 1);
    countListPairs(context, rows, firsts, minCount, (first, partners, _counts, tails) => {
      for (let i = 0; i < partners.length; i++) ranks[partners[i]] = i + 1;
      const length = kernels.projectTails(rows.items, tails, tails.length, ranks, items, rowCount);
      for (let i = 0; i < partners.length; i++) ranks[partners[i]] = 0;
      const projected = { items: items.subarray(0, length), nodes: partners.length };
      countAllPairs(context, projected, rowCount[0], minCount, (second, thirds, counts) => {
        for (let i = 0; i < thirds.length; i++) thirds[i] = partners[thirds[i]];
        onTriples(first, partners[second], thirds, counts);
      });
    });
  });
}

function countAllPairs(
  context: Context,
  rows: Rows,
  count: number,
  minCount: number,
  onPairs: OnPairs,
): void {
  if (count < minCount) return;
  const all = { start: 0, end: rows.nodes };
  // Less than a block of rows would not repay the building of its tables.
  if (suitsBitsets(rows.items.length - count, Math.max(count, BATCH_ROWS), rows.nodes)) {
    context.arena.scoped(() => countBitsetPairs(context, pack(context, rows, count), all, minCount, onPairs));
  } else {
    countRowPairs(context, rows, all, minCount, onPairs);
  }
}

function pack({ arena, kernels }: Context, { items, nodes }: Rows, count: number): Bitsets {
  const blocks = Math.ceil(count / BATCH_ROWS);
  const { buffer, byteOffset } = arena.zeros(Int32Array, blocks * nodes * BLOCK_WORDS);
  const bitsets = { buffer, byteOffset, blocks, nodes };
  for (let block = 0, at = 0; block < blocks; block++) {
    at = kernels.packRows(items, at, items.length, blockOf(bitsets, block));
  }
  return bitsets;
}
