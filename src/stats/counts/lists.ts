import type { Context, Range } from "../../engine/task.js";
import { toSparse } from "../../matrix/batch.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import type { OnPairs } from "./sets.js";

/** `joinTails` moves this many items at a time, and so runs that far past an array's end. */
export const TAIL_SLACK = 16;
/** Scanning a count costs about this many times less than visiting and sorting a listed node. */
const SCAN_ADVANTAGE = 16;

/** Rows in the arena, end to end: each ascending and closed by a negative number, with `TAIL_SLACK` to spare after the last. */
export interface Rows {
  readonly items: Int32Array;
  readonly nodes: number;
  /** Set if the rows all follow some other order of the nodes. */
  readonly shuffled?: boolean;
}

/**
 * The rows that hold one of `firsts`, from that node on, which is all that its sets depend on.
 *
 * @param room at least their total length, with the closing marks
 */
export function gatherRows(context: Context, samples: Samples, firsts: Range, room: number): Rows {
  const read = context.open(samples);
  const items = context.arena.uninitialized(Int32Array, room + TAIL_SLACK);
  let length = 0;
  for (let batch = 0; batch < countBatches(samples); batch++) {
    const { rows, indptr, indices } = toSparse(read(batch));
    for (let row = 0; row < rows; row++) {
      const end = indptr[row + 1];
      let at = firstAtLeast(indices, indptr[row], end, firsts.start);
      if (at >= end - 1 || indices[at] >= firsts.end) continue;
      while (at < end) items[length++] = indices[at++];
      items[length++] = -1;
    }
  }
  return { items: items.subarray(0, length), nodes: samples.columns };
}

function firstAtLeast(sorted: Int32Array, start: number, end: number, value: number): number {
  let [low, high] = [start, end];
  if (sorted[low] >= value) return low;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Counts the pairs whose first node is in `firsts`. `onPairs` also gets the positions of that node's tails. */
export function countListPairs(
  { arena, kernels }: Context,
  { items, nodes, shuffled }: Rows,
  firsts: Range,
  minCount: number,
  onPairs: (...pairs: [...Parameters<OnPairs>, tails: Int32Array]) => void,
): void {
  arena.scoped(() => {
    const width = firsts.end - firsts.start;
    const indptr = arena.zeros(Int32Array, width + 2);
    const allTails = arena.uninitialized(Int32Array, items.length);
    kernels.indexTails(items, items.length, firsts.start, width, indptr, allTails, 0);
    const partners = arena.uninitialized(Int32Array, Math.max(items.length + TAIL_SLACK, nodes));
    const counts = arena.uninitialized(Int32Array, nodes);
    const histogram = arena.zeros(Int32Array, nodes);

    // Both ways leave the frequent partners and their counts, and the histogram zeroed.
    const pickByScan = (from: number): number =>
      kernels.pickInRange(histogram, from, nodes, minCount, partners, counts);
    const pickByVisit = (seen: number): number => {
      const found = kernels.pickAmong(histogram, partners, seen, minCount);
      partners.subarray(0, found).sort();
      for (let i = 0; i < found; i++) {
        counts[i] = histogram[partners[i]];
        histogram[partners[i]] = 0;
      }
      return found;
    };

    for (let i = 0, first = firsts.start; i < width; i++, first++) {
      if (indptr[i + 1] - indptr[i] < minCount) continue;
      const tails = allTails.subarray(indptr[i], indptr[i + 1]);
      const seen = kernels.joinTails(items, tails, tails.length, partners);
      kernels.addHistogram(partners, seen, histogram);
      const from = shuffled ? 0 : first + 1;
      const found = SCAN_ADVANTAGE * seen >= nodes - from ? pickByScan(from) : pickByVisit(seen);
      if (found > 0) onPairs(first, partners.subarray(0, found), counts.subarray(0, found), tails);
    }
  });
}
