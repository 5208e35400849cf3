import { defineTask, type Range, ranges, type Task } from "../../engine/task.js";
import { type Batch, toDense } from "../../matrix/batch.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { Accumulator, type Factors } from "./accumulator.js";

/** Middle nodes per pass when listing triples: enough to repay packing the samples, and few wasted sums. */
const MIDDLE_NODES = 128;

/** Each node's sum over a range of batches. */
export const sumNodes = defineTask(
  "sumNodes",
  ({ samples, start, end }: { samples: Samples } & Range, context) => {
    const read = context.open(samples);
    const sums = new Float64Array(samples.columns);
    for (let index = start; index < end; index++) {
      const { values, columns } = toDense(read(index));
      for (let cell = 0; cell < values.length; cell += columns) {
        for (let node = 0; node < columns; node++) sums[node] += values[cell + node];
      }
    }
    return sums;
  },
);

interface ProductsInput extends Range {
  readonly samples: Samples;
  readonly factors: Factors;
  readonly means?: Float64Array;
}

/** Each factor times each node, summed over a range of batches. */
export const sumProducts = defineTask(
  "sumProducts",
  ({ samples, factors, means, start, end }: ProductsInput, context) => {
    const { columns } = samples;
    const read = context.open(samples);
    const accumulator = new Accumulator(context, columns, factors);
    for (let index = start; index < end; index++) {
      const batch = read(index);
      for (let row = 0; row < batch.rows; row++) accumulator.add(batch, row, means);
    }
    const padded = accumulator.finish();
    const sums = new Float64Array(factors.first.length * columns);
    for (let row = 0; row < factors.first.length; row++) {
      sums.set(padded.subarray(row * accumulator.stride, row * accumulator.stride + columns), row * columns);
    }
    return sums;
  },
);

function rowsWith(batch: Batch, node: number): number[] {
  const rows: number[] = [];
  for (let row = 0; row < batch.rows; row++) {
    const isSet =
      batch.layout === "dense"
        ? batch.values[row * batch.columns + node] !== 0
        : batch.indices.subarray(batch.indptr[row], batch.indptr[row + 1]).includes(node);
    if (isSet) rows.push(row);
  }
  return rows;
}

interface TriplesInput {
  readonly samples: Samples;
  readonly anchor: number;
  readonly minMoment: number;
}

/** The triples that start with `anchor` and reach the cut. Samples in which it is 0 add nothing, and are skipped. */
export const triplesFrom = defineTask(
  "triplesFrom",
  ({ samples, anchor, minMoment }: TriplesInput, context) => {
    const { rows, columns } = samples;
    const read = context.open(samples);
    const parts = Array.from({ length: countBatches(samples) }, (_, index) => {
      const batch = read(index);
      return { batch, used: rowsWith(batch, anchor) };
    });
    const nodes: number[] = [];
    const moments: number[] = [];
    for (const { start, end } of ranges(columns - anchor - 2, MIDDLE_NODES)) {
      const second = Int32Array.from({ length: end - start }, (_, i) => anchor + 1 + start + i);
      const first = second.map(() => anchor);
      context.arena.scoped(() => {
        const accumulator = new Accumulator(context, columns, { first, second }, second[0]);
        for (const { batch, used } of parts) for (const row of used) accumulator.add(batch, row);
        const sums = accumulator.finish();
        second.forEach((middle, i) => {
          const base = i * accumulator.stride - second[0];
          for (let last = middle + 1; last < columns; last++) {
            const moment = sums[base + last] / rows;
            if (Math.abs(moment) < minMoment) continue;
            nodes.push(anchor, middle, last);
            moments.push(moment);
          }
        });
      });
    }
    return { nodes: Int32Array.from(nodes), moments: Float64Array.from(moments) };
  },
);

export const momentTasks: readonly Task<never, unknown>[] = [sumNodes, sumProducts, triplesFrom];
