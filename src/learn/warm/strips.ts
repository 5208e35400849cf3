/* The nodes over all the samples, 64 nodes at a time. */

import type { Job } from "../../engine/job.js";
import { SUMS, WIDTH } from "../../engine/kernels/warm.js";
import { type Context, type Range, ranges } from "../../engine/task.js";
import { type Lists, sliceLists } from "../../matrix/lists.js";
import { type Planes, sharePlanes } from "../../net/gibbs/planes.js";
import { logistic } from "../../net/logistic/levels.js";
import { CELLS, type Model } from "./model.js";

const CHANCES = SUMS.count + 2;
/** Stands for the logarithm of 0. */
const NO_DROP = -30;
const SCRATCH_BYTES = 2 ** 12;

export interface StripInput extends Range {
  readonly key: string;
  readonly biases: Float32Array;
  readonly slope: number;
  readonly drop: number;
  /** The edges of the strip's nodes. */
  readonly parents: Lists;
  readonly bits: Planes;
  readonly codes: Planes;
  /** The sets of samples over which residuals are summed. By default, the units' uses. */
  readonly sets?: Planes;
}

/** One input for each strip. They hold until the next call. */
export function stripsOf(
  job: Job,
  { bits, codes, parents, biases, slope, drop }: Model,
  sets?: Planes,
): StripInput[] {
  const shared = {
    key: job.key(),
    biases: job.share("biases", biases),
    slope,
    drop,
    bits: sharePlanes(job, "bits", bits),
    codes: sharePlanes(job, "codes", codes),
    sets: sets && sharePlanes(job, "sets", sets),
  };
  return ranges(bits.columns, WIDTH).map((range) => {
    const { indptr, indices } = sliceLists(parents, range.start, range.end);
    return { ...shared, ...range, parents: { indptr, indices: indices.slice() } };
  });
}

function usesOf({ arena, kernels }: Context, { blocks, columns, words }: Planes): Lists {
  const bits = arena.copy(words);
  const indptr = arena.zeros(Int32Array, columns + 1);
  kernels.listUses(bits, blocks, columns, indptr, 0);
  const indices = arena.uninitialized(Int32Array, indptr[columns]);
  kernels.listUses(bits, blocks, columns, indptr, indices);
  return { indptr, indices };
}

export interface Strip {
  /** Laid out as in assembly/warm/strip.ts. */
  readonly record: Int32Array;
  readonly sets: Lists;
  readonly sums: Int16Array;
  readonly counts: Int32Array;
  readonly moments: Float32Array;
  readonly biases: Float32Array;
}

export function loadStrip(context: Context, input: StripInput): Strip {
  const { arena } = context;
  const { key, slope, drop, bits, codes, start, end } = input;
  const samples = WIDTH * bits.blocks;
  const { uses, sets } = context.keep(key, () => {
    const own = usesOf(context, codes);
    return { uses: own, sets: input.sets ? usesOf(context, input.sets) : own };
  });
  const words = arena.uninitialized(Int32Array, 2 * samples);
  for (let block = 0; block < bits.blocks; block++) {
    const first = 2 * block * bits.columns;
    words.set(bits.words.subarray(first + 2 * start, first + 2 * end), 2 * WIDTH * block);
  }
  const chances = arena.uninitialized(Float32Array, CHANCES * (end - start));
  for (let i = 0; i < chances.length; i++) {
    const sum = SUMS.lowest - 1 + (i % CHANCES);
    chances[i] = (1 - drop) * logistic(input.biases[start + Math.floor(i / CHANCES)] + slope * sum);
  }
  const biases = arena.copy(input.biases.subarray(start, end));
  const edges = arena.copyLists(input.parents);
  const setCount = sets.indptr.length - 1;
  const sums = arena.uninitialized(Int16Array, WIDTH * setCount);
  const counts = arena.uninitialized(Int32Array, CELLS * (end - start));
  const moments = arena.uninitialized(Float32Array, 2 * WIDTH);
  const record = arena.record(
    ...[samples, codes.columns, uses.indptr, uses.indices],
    ...[setCount, sets.indptr, sets.indices, sums],
    ...[
      words,
      edges.indptr,
      edges.indices,
      chances,
      biases,
      arena.copy(Float32Array.of(slope, Math.max(NO_DROP, Math.log(drop)))),
    ],
    arena.uninitialized(Uint8Array, WIDTH * samples),
    arena.uninitialized(Uint8Array, WIDTH * samples),
    ...[
      counts,
      moments,
      arena.uninitialized(Uint8Array, SCRATCH_BYTES),
      arena.uninitialized(Uint8Array, 2 * SCRATCH_BYTES),
    ],
  );
  return { record, sets, sums, counts, moments, biases };
}
