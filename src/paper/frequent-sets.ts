// The sets of any size that often fire together. Pairs and triples have faster kernels, in `countCofiring`.
import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range } from "../engine/task.js";
import { badInput } from "../errors.js";
import { rowOf } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import { type Index, indexRows } from "./examples.js";
import { maxEdges, type Order, requireRoomFor } from "./hypergraph.js";
import { lowerBound } from "./sets.js";

interface Search {
  readonly order: Order;
  readonly minCount: number;
}

/** The sets of `order` ascending nodes that fire together in at least `minCount` samples, end to end. */
export async function frequentSets(samples: Samples, search: Search, run: RunOptions): Promise<Int32Array> {
  if (samples.kind !== "binary") throw badInput(samples.name, "co-firing counts need values of 0 and 1 only");
  const { job, index } = await indexRows(samples, run);
  const room = maxEdges(job, search.order);
  const inputs = job
    .split(samples.columns, { max: 1 })
    .map((firsts) => ({ ...index, ...search, ...firsts, room }));
  const parts: Int32Array[] = [];
  let length = 0;
  for await (const part of job.stream(growSets, inputs, "count")) {
    parts.push(part);
    length += part.length;
    // A task stops once it alone is past the limit.
    requireRoomFor(job, search.order, length / search.order);
  }
  const edges = new Int32Array(length);
  for (const part of parts.toReversed()) {
    length -= part.length;
    edges.set(part, length);
  }
  return edges;
}

/** Every part of a frequent set is frequent, so sets grow a node at a time, within the samples where they fire. */
export const growSets = defineTask(
  "growSets",
  ({ codes, firing, order, minCount, start, end, room }: Index & Search & Range & { room: number }) => {
    const found: number[] = [];
    const grow = (set: readonly number[], samples: Iterable<number> & { length: number }): void => {
      if (samples.length < minCount || found.length > order * room) return;
      if (set.length === order) return void found.push(...set);
      const withNext = new Map<number, number[]>();
      for (const sample of samples) {
        const rowEnd = codes.indptr[sample + 1];
        const after = lowerBound(codes.indices, set[set.length - 1] + 1, codes.indptr[sample], rowEnd);
        for (let i = after; i < rowEnd; i++) {
          const list = withNext.get(codes.indices[i]);
          if (list === undefined) withNext.set(codes.indices[i], [sample]);
          else list.push(sample);
        }
      }
      for (const [node, list] of [...withNext].sort(([a], [b]) => a - b)) grow([...set, node], list);
    };
    for (let node = start; node < end; node++) grow([node], rowOf(firing, node));
    return Int32Array.from(found);
  },
);
