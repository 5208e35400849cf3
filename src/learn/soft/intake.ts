/* Reads the source a window at a time, so that memory does not grow with its length. */

import type { Job } from "../../engine/job.js";
import { type Context, defineTask, ranges } from "../../engine/task.js";
import { transposeInto } from "../../engine/transpose.js";
import { BATCH_ROWS, toSparse } from "../../matrix/batch.js";
import { ListsBuffer } from "../../matrix/buffer.js";
import { concatLists, countItems, countRows, type Lists, ListsBuilder } from "../../matrix/lists.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { Random } from "../../random.js";
import { countUses, shareLists, type Table } from "./state.js";

/** The most that a window holds. A pass over it takes about a second. */
export const WINDOW = { rows: 2 ** 17, ones: 2 ** 21 };
/** Batches that are read to estimate the ones in a sample. */
const PROBE_BATCHES = 16;
/** The table and its codes, held by rows and by columns, and a node's tables in the chains of each thread. */
const BYTES = { perEntry: 48, perNode: 100, perNodeAndThread: 100 };

export const readTask = defineTask(
  "soft.read",
  ({ samples, batches }: { samples: Samples; batches: Int32Array }, context: Context): Lists => {
    const read = context.open(samples);
    return concatLists(Array.from(batches, (index) => toSparse(read(index))));
  },
);

async function read(job: Job, samples: Samples, batches: Int32Array): Promise<Lists> {
  const inputs = job
    .split(batches.length)
    .map(({ start, end }) => ({ samples, batches: batches.slice(start, end) }));
  return concatLists(await job.map(readTask, inputs, "read"));
}

/**
 * Each window is a fair draw of the source's batches, with its rows shuffled, since tables are often sorted. Its
 * columns are renumbered from the commonest down, so that the nodes that are refitted together take like work.
 */
export class Intake {
  readonly #columns = new ListsBuffer();

  private constructor(
    private readonly job: Job,
    private readonly samples: Samples,
    private readonly seed: number,
    /** Each window's batches. */
    readonly windows: readonly Int32Array[],
    /** Per column of the source, its node here. */
    readonly nodeOf: Int32Array,
  ) {}

  /** The intake, and its first window. */
  static async open(job: Job, samples: Samples, seed: number, limits = WINDOW): Promise<[Intake, Lists]> {
    const { rows, columns, name } = samples;
    const order = new Random(seed, "batch order").permutation(countBatches(samples));
    const probe = await read(job, samples, order.subarray(0, PROBE_BATCHES));
    const onesPerRow = countItems(probe) / countRows(probe);
    const count = Math.ceil(rows / Math.max(BATCH_ROWS, Math.min(limits.rows, limits.ones / onesPerRow)));
    job.requireMemory(
      (BYTES.perEntry * (1 + onesPerRow) * rows) / count +
        columns * (BYTES.perNode + job.threads * BYTES.perNodeAndThread),
      `learning ${columns} nodes from ${name}`,
    );
    const cut = (window: number): number => Math.floor((window * order.length) / count);
    const windows = ranges(count, 1).map(({ start, end }) => order.subarray(cut(start), cut(end)));
    const first = await read(job, samples, windows[0]);
    const counts = countUses(first, columns);
    const nodeOf = new Int32Array(columns);
    for (const [node, column] of Int32Array.from(counts.keys())
      .sort((a, b) => counts[b] - counts[a] || a - b)
      .entries()) {
      nodeOf[column] = node;
    }
    const intake = new Intake(job, samples, seed, windows, nodeOf);
    return [intake, intake.#arrange(first)];
  }

  async window(index: number): Promise<Lists> {
    return this.#arrange(await read(this.job, this.samples, this.windows[index]));
  }

  /** The rows in shared memory, until the next call. */
  async table(lists: Lists): Promise<Table> {
    const rows = shareLists(this.job, "table", lists);
    await transposeInto(this.job, rows, this.samples.columns, this.#columns);
    return { rows, columns: this.#columns.lists };
  }

  #arrange({ indptr, indices }: Lists): Lists {
    const renumbered = { indptr, indices: indices.map((column) => this.nodeOf[column]) };
    const rows = new ListsBuilder();
    for (const row of new Random(this.seed, "row order").permutation(indptr.length - 1))
      rows.copyRow(renumbered, row);
    return rows.finish();
  }
}
