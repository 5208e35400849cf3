import type { Context, Range } from "../../engine/task.js";
import type { OnPairs } from "./sets.js";

/** The nodes whose pairs one pass over the bitsets counts. */
export const STRIP_NODES = 64;
/** A node's bits for one batch of 128 samples. */
export const BLOCK_WORDS = 4;
const TABLES_BYTES = 16 * 256 * STRIP_NODES;
/** A block adds at most 128 to a 16-bit sum. */
const BLOCKS_PER_FLUSH = 511;
/** Lanes a power of two apart would evict each other from the cache. */
const LANE_PADDING = 16;

/** Rows cost a sum for each of their ones, and bitsets a step per pair of nodes. They take equal time near this share of ones. */
const BITSET_DENSITY = 0.1;

export function suitsBitsets(ones: number, rows: number, nodes: number): boolean {
  return ones > BITSET_DENSITY * rows * nodes;
}

/** Samples as bits: [block of 128 samples][node][4 words]. */
export interface Bitsets {
  readonly buffer: ArrayBufferLike;
  readonly byteOffset: number;
  readonly blocks: number;
  readonly nodes: number;
}

/** One block, from node `start` on. A view of them all could pass the longest typed array. */
export function blockOf({ buffer, byteOffset, nodes }: Bitsets, block: number, start = 0): Int32Array {
  const first = BLOCK_WORDS * (block * nodes + start);
  return new Int32Array(buffer, byteOffset + 4 * first, BLOCK_WORDS * (nodes - start));
}

/** Counts the pairs whose first node is in `firsts`, a strip at a time. */
export function countBitsetPairs(
  context: Context,
  bitsets: Bitsets,
  firsts: Range,
  minCount: number,
  onPairs: OnPairs,
): void {
  const { arena, kernels } = context;
  for (let start = firsts.start; start < firsts.end; start += STRIP_NODES) {
    arena.scoped(() => {
      const nodes = bitsets.nodes - start;
      const totals = countStrip(context, bitsets, start);
      const partners = arena.uninitialized(Int32Array, nodes);
      const counts = arena.uninitialized(Int32Array, nodes);
      for (let lane = 0; lane < Math.min(STRIP_NODES, firsts.end - start); lane++) {
        const histogram = totals.subarray(lane * (nodes + LANE_PADDING));
        const found = kernels.pickInRange(histogram, lane + 1, nodes, minCount, partners, counts);
        for (let i = 0; i < found; i++) partners[i] += start;
        if (found > 0) onPairs(start + lane, partners.subarray(0, found), counts.subarray(0, found));
      }
    });
  }
}

/** For each node of the strip at `start`, a padded row of its counts with the nodes from `start` on. */
function countStrip({ arena, kernels }: Context, bitsets: Bitsets, start: number): Int32Array {
  const nodes = bitsets.nodes - start;
  const stride = nodes + LANE_PADDING;
  const tile = arena.uninitialized(Int32Array, BLOCK_WORDS * nodes);
  const tables = arena.uninitialized(Uint8Array, TABLES_BYTES);
  const sums = arena.zeros(Uint16Array, nodes * STRIP_NODES);
  const totals = arena.zeros(Int32Array, STRIP_NODES * stride);
  for (let done = 1; done <= bitsets.blocks; done++) {
    tile.set(blockOf(bitsets, done - 1, start));
    kernels.addStripCounts(tile, nodes, tables, sums);
    if (done % BLOCKS_PER_FLUSH === 0 || done === bitsets.blocks) {
      kernels.flushStripCounts(sums, nodes, totals, stride);
    }
  }
  return totals;
}
