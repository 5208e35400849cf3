/* The working set is dense, so of sparse samples it holds only the columns and rows in which a unit could show. */

import type { Job } from "../../engine/job.js";
import { type Context, defineTask } from "../../engine/task.js";
import { BATCH_ROWS, toSparse } from "../../matrix/batch.js";
import { countRows, type Lists, ListsBuilder, rowLength, rowOf, transpose } from "../../matrix/lists.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import type { Finished } from "./finish.js";
import { MIN_USES } from "./model.js";
import { ROWS } from "./settings.js";

/** The sums and counts that every column takes, whether it has values or not. */
const BYTES_PER_COLUMN = 64;

/** The part of sparse samples that is worth holding. */
export interface Focus {
  /** The columns, ascending, that are non-zero along with some other as often as two children of a unit must be. */
  readonly columns: Int32Array;
  /** The rows, ascending, that have a value in those columns, and some that are blank there. */
  readonly rows: Uint32Array;
  /** The most values that one row has in those columns. */
  readonly longest: number;
  /** Per column of the samples, its variance over all rows. */
  readonly variances: Float64Array;
}

interface NonZeros {
  /** The columns of each row that has any, and the numbers of those rows. */
  readonly cells: Lists;
  readonly rows: readonly number[];
  readonly variances: Float64Array;
}

/** Gives nothing if the samples are not sparse, or if all of them is worth holding. */
export function focusOn(job: Job, samples: Samples): Promise<Focus | undefined> {
  const { name, columns } = samples;
  job.requireMemory(BYTES_PER_COLUMN * columns, `${name}: learning a linear layer of ${columns} columns`);
  return job.run(findFocus, samples);
}

export const findFocus = defineTask("findLinearFocus", (samples: Samples, context): Focus | undefined => {
  const nonZeros = readNonZeros(context, samples);
  if (nonZeros === undefined) return undefined;
  const { cells, variances } = nonZeros;
  const byColumn = transpose(cells, samples.columns);
  const columns = pairedColumns(cells, byColumn);
  const lengths = new Int32Array(countRows(cells));
  let [busiest, longest] = [0, 0];
  for (const column of columns) {
    busiest = Math.max(busiest, rowLength(byColumn, column));
    for (const row of rowOf(byColumn, column)) longest = Math.max(longest, ++lengths[row]);
  }
  const filled = nonZeros.rows.filter((_, row) => lengths[row] > 0);
  const rows = withBlankRows(filled, Math.min(busiest / ROWS.seldom, samples.rows), samples.rows);
  return columns.length < samples.columns || rows.length < samples.rows
    ? { columns, rows, longest, variances }
    : undefined;
});

function readNonZeros(context: Context, samples: Samples): NonZeros | undefined {
  const read = context.open(samples);
  const batches = countBatches(samples);
  const most = Math.min(ROWS.sparse * samples.rows * samples.columns, ROWS.mostNonZeros);
  const cells = new ListsBuilder();
  const rows: number[] = [];
  const sums = new Float64Array(samples.columns);
  const squares = new Float64Array(samples.columns);
  for (let index = 0; index < batches; index++) {
    const { indptr, indices, values } = toSparse(read(index));
    if (cells.length + indices.length > most * Math.min(1, ROWS.headStart + (index + 1) / batches))
      return undefined;
    for (let row = 0; row + 1 < indptr.length; row++) {
      if (indptr[row] === indptr[row + 1]) continue;
      cells.addSlice(indices, indptr[row], indptr[row + 1]);
      rows.push(index * BATCH_ROWS + row);
    }
    for (let i = 0; i < indices.length; i++) {
      const value = values?.[i] ?? 1;
      sums[indices[i]] += value;
      squares[indices[i]] += value * value;
    }
  }
  const variances = squares.map((total, column) =>
    Math.max(0, total / samples.rows - (sums[column] / samples.rows) ** 2),
  );
  return { cells: cells.finish(), rows, variances };
}

function pairedColumns({ indptr, indices }: Lists, byColumn: Lists): Int32Array {
  const columns = countRows(byColumn);
  // Per other column, the last one that met it and how often, side by side for the cache.
  const meetings = new Int32Array(2 * columns).fill(-1);
  const isPaired = new Uint8Array(columns);
  for (let column = 0; column < columns; column++) {
    // The row that pairs a column often pairs its siblings too, which then need no search.
    for (let use = byColumn.indptr[column]; use < byColumn.indptr[column + 1] && !isPaired[column]; use++) {
      const row = byColumn.indices[use];
      for (let i = indptr[row]; i < indptr[row + 1]; i++) {
        const other = indices[i];
        meetings[2 * other + 1] = meetings[2 * other] === column ? meetings[2 * other + 1] + 1 : 1;
        meetings[2 * other] = column;
        if (meetings[2 * other + 1] >= MIN_USES && other !== column) isPaired[column] = isPaired[other] = 1;
      }
    }
  }
  return new Int32Array(columns).map((_, column) => column).filter((column) => isPaired[column]);
}

/** The `filled` rows, and others of `all` at even steps if it takes them to reach `least`. */
function withBlankRows(filled: readonly number[], least: number, all: number): Uint32Array {
  const rows = new Uint32Array(Math.max(filled.length, least));
  rows.set(filled);
  const wanted = rows.length - filled.length;
  for (let i = 0, before = 0; i < wanted; i++) {
    const blank = Math.floor((i * (all - filled.length)) / wanted);
    while (before < filled.length && filled[before] <= blank + before) before++;
    rows[filled.length + i] = blank + before;
  }
  return rows.sort();
}

/** Whether a row has values in most of the columns, as it would if a dense unit fired in it. */
export function allowsDenseUnits(focus: Focus | undefined): boolean {
  return focus === undefined || 2 * focus.longest > focus.columns.length;
}

/** A layer that was fitted to the focus, over all the columns and with its variances over `all` the rows. */
export function widen(finished: Finished, { columns, rows, variances }: Focus, all: number): Finished {
  const { layer } = finished;
  const share = rows.length / all;
  const noise = Float32Array.from(variances, Math.sqrt);
  const others = variances.slice();
  for (const [node, column] of columns.entries()) {
    noise[column] = layer.noise[node] * Math.sqrt(share);
    others[column] = 0;
  }
  return {
    ...finished,
    layer: { ...layer, nodes: variances.length, indices: layer.indices.map((node) => columns[node]), noise },
    totalVariances: variances,
    unexplainedMeans: finished.unexplainedMeans.map((node) => columns[node]),
    othersSilent: finished.othersSilent && others.every((variance) => variance === 0),
  };
}
