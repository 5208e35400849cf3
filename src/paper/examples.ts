// Pairs (h, y), arranged by node, for the algorithms that learn one node's parents at a time.
import { Job, type RunOptions } from "../engine/job.js";
import { type Context, defineTask, type Range } from "../engine/task.js";
import { badInput, CofireError } from "../errors.js";
import { toSparse } from "../matrix/batch.js";
import { concatLists, type Lists, ListsBuilder, transpose } from "../matrix/lists.js";
import { checkSamples, countBatches, type Samples } from "../matrix/samples.js";
import { sharedArray } from "../matrix/typed.js";
import { summarize } from "../stats/summary.js";
import { reverse, type WeightedLists } from "./edges.js";
import { lowerBound } from "./sets.js";

export interface Index {
  /** Per sample, its active units. */
  readonly codes: Lists;
  /** Per unit, the samples in which it fires. */
  readonly firing: Lists;
}

export interface Examples extends Index {
  readonly samples: Samples;
  readonly units: number;
}

/** The codes are held as one list, with 32-bit offsets. */
const MAX_ACTIVE = 2 ** 31 - 1;
/** Bounds the columns that a task holds. */
const NON_ZEROS_PER_TASK = 2 ** 22;

/** Indexes the codes, and cuts the nodes into a range per task. */
export async function prepareExamples(
  codes: Samples,
  samples: Samples,
  options: RunOptions,
): Promise<{ job: Job; inputs: (Examples & Range)[] }> {
  checkSamples(codes);
  checkSamples(samples);
  if (codes.kind !== "binary") throw badInput(codes.name, "codes must hold only 0 and 1");
  if (codes.rows !== samples.rows) {
    throw badInput(codes.name, `has ${codes.rows} rows, but ${samples.name} has ${samples.rows}`);
  }
  const { job, index } = await indexRows(codes, options);
  const examples = { samples, units: codes.columns, ...index };
  const { nonZeros } = await summarize(samples, options);
  const max = Math.ceil((samples.columns * NON_ZEROS_PER_TASK) / Math.max(1, nonZeros));
  return { job, inputs: job.split(samples.columns, { max }).map((range) => ({ ...examples, ...range })) };
}

/** All the 0/1 rows in shared memory, by row and by column. */
export async function indexRows(codes: Samples, options: RunOptions): Promise<{ job: Job; index: Index }> {
  const job = new Job(options);
  const { nonZeros: active } = await summarize(codes, options);
  if (Math.max(active, codes.rows) > MAX_ACTIVE) {
    throw new CofireError(
      "TOO_LARGE",
      `${codes.name}: at most ${MAX_ACTIVE} rows, and as many ones, can be indexed`,
    );
  }
  job.requireMemory(8 * active + 4 * codes.rows * (1 + job.threads), `an index of ${codes.name}`);
  return { job, index: await job.run(indexCodes, codes) };
}

export const indexCodes = defineTask("indexCodes", (samples: Samples, context) => {
  const read = context.open(samples);
  const shared = (length: number): Int32Array => sharedArray(Int32Array, length);
  const batches = Array.from({ length: countBatches(samples) }, (_, index) => toSparse(read(index)));
  const codes = concatLists(batches, shared);
  return { codes, firing: transpose(codes, samples.columns, shared) };
});

/** The non-zeros of some nodes, with a row per sample. Node `start` becomes 0. */
export function readRows(context: Context, samples: Samples, { start, end }: Range): WeightedLists {
  const read = context.open(samples);
  const nodes = new ListsBuilder();
  const values: number[] = [];
  for (let index = 0; index < countBatches(samples); index++) {
    const batch = toSparse(read(index));
    const { indptr, indices } = batch;
    for (let row = 0; row < batch.rows; row++) {
      const rowEnd = indptr[row + 1];
      for (let i = lowerBound(indices, start, indptr[row], rowEnd); i < rowEnd && indices[i] < end; i++) {
        nodes.push(indices[i] - start);
        if (samples.kind === "real") values.push(batch.values?.[i] ?? 1);
      }
      nodes.endRow();
    }
  }
  const weights =
    samples.kind === "real" ? Float32Array.from(values) : new Float32Array(nodes.length).fill(1);
  return { ...nodes.finish(), weights };
}

/** For each node of the range, the samples in which it is not 0, with its values. */
export function readColumns(context: Context, samples: Samples, nodes: Range): WeightedLists {
  return reverse(readRows(context, samples, nodes), nodes.end - nodes.start);
}
