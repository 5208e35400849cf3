import { collect } from "../../engine/batches.js";
import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { type Batch, binaryBatch, type SparseBatch, toSparse } from "../../matrix/batch.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { sharedArray, toShared } from "../../matrix/typed.js";
import { type Bitsets, BLOCK_WORDS, blockOf } from "./bitsets.js";

/** Bounds the batches that one task returns. */
const ONES_PER_TASK = 2 ** 21;

/** The columns that fire often enough to be in a frequent set. They are counted as nodes 0, 1, 2 and so on. */
export interface Frequent {
  readonly samples: Samples;
  /** Each node's column. */
  readonly columns: Int32Array;
  /** Each column's node, or -1. */
  readonly nodeOf: Int32Array;
  /** The ones in these columns. */
  readonly ones: number;
}

export const countOnes = defineTask(
  "countOnes",
  ({ samples, start, end }: { samples: Samples } & Range, context) => {
    const read = context.open(samples);
    const ones = new Int32Array(samples.columns);
    for (let batch = start; batch < end; batch++) {
      const { rows, indptr, indices } = toSparse(read(batch));
      for (let i = 0; i < indptr[rows]; i++) ones[indices[i]]++;
    }
    return ones;
  },
);

/** How often each column is not zero. */
export async function countFiring(job: Job, samples: Samples): Promise<Int32Array> {
  const totals = new Int32Array(samples.columns);
  const inputs = job.split(countBatches(samples)).map((range) => ({ samples, ...range }));
  for await (const ones of job.stream(countOnes, inputs, "scan")) {
    for (let column = 0; column < ones.length; column++) totals[column] += ones[column];
  }
  return totals;
}

export async function findFrequent(job: Job, samples: Samples, minCount: number): Promise<Frequent> {
  const firing = await countFiring(job, samples);
  const nodeOf = sharedArray(Int32Array, samples.columns).fill(-1);
  const columns = new Int32Array(samples.columns);
  let nodes = 0;
  let ones = 0;
  for (let column = 0; column < samples.columns; column++) {
    if (firing[column] < minCount) continue;
    ones += firing[column];
    nodeOf[column] = nodes;
    columns[nodes++] = column;
  }
  return { samples, columns: toShared(columns.subarray(0, nodes)), nodeOf, ones };
}

function keepFrequent(batch: Batch, { columns, nodeOf }: Frequent): SparseBatch {
  const { rows, indptr: starts, indices: items } = toSparse(batch);
  const indptr = new Int32Array(rows + 1);
  const indices = new Int32Array(starts[rows]);
  let length = 0;
  for (let row = 0; row < rows; row++) {
    for (let i = starts[row], end = starts[row + 1]; i < end; i++) {
      const node = nodeOf[items[i]];
      if (node >= 0) indices[length++] = node;
    }
    indptr[row + 1] = length;
  }
  return binaryBatch({ indptr, indices: indices.slice(0, length) }, columns.length);
}

export const listFrequent = defineTask("listFrequent", (input: Frequent & Range, context) => {
  const read = context.open(input.samples);
  return Array.from({ length: input.end - input.start }, (_, i) =>
    keepFrequent(read(input.start + i), input),
  );
});

/** The frequent columns as lists in shared memory. */
export function toLists(job: Job, frequent: Frequent): Promise<Samples> {
  const { samples, columns, ones } = frequent;
  job.requireMemory(4 * (ones + samples.rows), `counting in ${samples.name}`);
  const batches = countBatches(samples);
  const parts = job.split(batches, { max: Math.ceil((batches * ONES_PER_TASK) / ones) });
  async function* read(): AsyncGenerator<Batch> {
    const inputs = parts.map((range) => ({ ...frequent, ...range }));
    for await (const group of job.stream(listFrequent, inputs, "read")) yield* group;
  }
  return collect(read(), { columns: columns.length, name: samples.name });
}

export const packFrequent = defineTask(
  "packFrequent",
  ({ samples, nodeOf, bitsets, start, end }: Frequent & { bitsets: Bitsets } & Range, context) => {
    const read = context.open(samples);
    for (let batch = start; batch < end; batch++) {
      const { rows, indptr, indices } = toSparse(read(batch));
      const block = blockOf(bitsets, batch);
      for (let row = 0; row < rows; row++) {
        for (let i = indptr[row], rowEnd = indptr[row + 1]; i < rowEnd; i++) {
          const node = nodeOf[indices[i]];
          if (node >= 0) block[BLOCK_WORDS * node + (row >> 5)] |= 1 << (row & 31);
        }
      }
    }
  },
);

/** The frequent columns as bitsets in shared memory. */
export async function toBitsets(job: Job, frequent: Frequent): Promise<Bitsets> {
  const blocks = countBatches(frequent.samples);
  const nodes = frequent.columns.length;
  const bytes = 4 * BLOCK_WORDS * blocks * nodes;
  job.requireMemory(bytes, `counting in ${frequent.samples.name}`);
  const bitsets = { buffer: new SharedArrayBuffer(bytes), byteOffset: 0, blocks, nodes };
  const inputs = job.split(blocks).map((range) => ({ ...frequent, bitsets, ...range }));
  await job.map(packFrequent, inputs, "read");
  return bitsets;
}
