/* Reads the source a window at a time, so that memory does not grow with its length. */

import type { Job } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { transposeInto } from "../../engine/transpose.js";
import { readTask } from "../../fit/read.js";
import { BATCH_ROWS } from "../../matrix/batch.js";
import { ListsBuffer } from "../../matrix/buffer.js";
import { concatLists, countItems, countRows, type Lists, ListsBuilder } from "../../matrix/lists.js";
import { descending } from "../../matrix/order.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { selectColumns } from "../../matrix/weighted.js";
import type { Level } from "../../net/logistic/levels.js";
import { Random } from "../../random.js";
import { countUses, shareLists, type Table } from "./state.js";

/** The most that a window holds. A pass over it takes about a second. */
export const WINDOW = { rows: 2 ** 17, ones: 2 ** 21 };
/** Batches that are read to estimate the ones in a sample. */
const PROBE_BATCHES = 16;
/** The table and its codes, held by rows and by columns, and a node's tables in the chains of each thread. */
const BYTES = { perEntry: 48, perNode: 100, perNodeAndThread: 100 };

/** How the source's columns stand to the learner's nodes. */
export interface Columns {
  readonly nodeOf: Int32Array;
  /** The nodes below this number are inverted. */
  readonly inverted: number;
}

async function read(job: Job, samples: Samples, batches: Int32Array): Promise<Lists> {
  const inputs = job
    .split(batches.length)
    .map(({ start, end }) => ({ samples, batches: batches.slice(start, end) }));
  return concatLists(await job.map(readTask, inputs, "read"));
}

/**
 * Each window is a fair draw of the source's batches, with its rows shuffled, since tables are often sorted. Its
 * columns are renumbered from the commonest down, so that the nodes that are refitted together take like work. A
 * column that is mostly on is inverted, which changes only its weights' signs: units start from what is unusual.
 */
export class Intake {
  readonly #byColumn = new ListsBuffer();

  private constructor(
    private readonly job: Job,
    private readonly samples: Samples,
    private readonly seed: number,
    /** Each window's batches. */
    readonly windows: readonly Int32Array[],
    readonly columns: Columns,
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
    for (const [node, column] of descending(columns, (own) => counts[own]).entries()) nodeOf[column] = node;
    const inverted = counts.filter((ones) => 2 * ones > countRows(first)).length;
    const intake = new Intake(job, samples, seed, windows, { nodeOf, inverted });
    return [intake, intake.#arrange(first)];
  }

  async window(index: number): Promise<Lists> {
    return this.#arrange(await read(this.job, this.samples, this.windows[index]));
  }

  /** The rows in shared memory, until the next call. */
  async table(lists: Lists): Promise<Table> {
    const rows = shareLists(this.job, "table", lists);
    await transposeInto(this.job, rows, this.samples.columns, this.#byColumn);
    return { rows, columns: this.#byColumn.lists };
  }

  #arrange({ indptr, indices }: Lists): Lists {
    const { nodeOf, inverted } = this.columns;
    const lastRow = new Int32Array(inverted).fill(-1);
    const rows = new ListsBuilder();
    for (const row of new Random(this.seed, "row order").permutation(indptr.length - 1)) {
      for (let i = indptr[row]; i < indptr[row + 1]; i++) {
        const node = nodeOf[indices[i]];
        if (node < inverted) lastRow[node] = row;
        else rows.push(node);
      }
      for (let node = 0; node < inverted; node++) if (lastRow[node] !== row) rows.push(node);
      rows.endRow();
    }
    return rows.finish();
  }
}

/** A bottom level in terms of the source's own columns. */
export function inSourceTerms(level: Level, { nodeOf, inverted }: Columns): Level {
  const signed = (value: number, node: number): number => (node < inverted ? -value : value);
  const weights = level.weights.map((weight, edge) => signed(weight, level.indices[edge]));
  return {
    ...level,
    ...selectColumns({ ...level, weights }, nodeOf, level.nodes),
    thresholds: Float32Array.from(nodeOf, (node) => signed(level.thresholds[node], node)),
  };
}
