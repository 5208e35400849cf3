import type { ListsBuffer } from "../matrix/buffer.js";
import { countItems, countRows, type Lists } from "../matrix/lists.js";
import type { Job } from "./job.js";
import { defineTask, type Range, ranges } from "./task.js";

/** A part this large takes about a millisecond. Below that, a worker costs more than it saves. */
const ITEMS_PER_PART = 2 ** 17;

interface Part extends Range {
  readonly source: Lists;
  /** Per column: first how many items this part has there, then where its next one goes. */
  readonly cursors: Int32Array;
  readonly target: Int32Array;
}

function count({ source: { indptr, indices }, start, end, cursors }: Part): void {
  for (let i = indptr[start], last = indptr[end]; i < last; i++) cursors[indices[i]]++;
}

function scatter({ source: { indptr, indices }, start, end, cursors, target }: Part): void {
  for (let row = start; row < end; row++) {
    for (let i = indptr[row], last = indptr[row + 1]; i < last; i++) target[cursors[indices[i]]++] = row;
  }
}

/** Turns each part's counts into its first positions. */
function layOut({ cursors, indptr }: { cursors: Int32Array; indptr: Int32Array }): void {
  const columns = indptr.length - 1;
  let position = 0;
  for (let column = 0; column < columns; column++) {
    for (let at = column; at < cursors.length; at += columns) {
      const items = cursors[at];
      cursors[at] = position;
      position += items;
    }
    indptr[column + 1] = position;
  }
}

const countTask = defineTask("transpose.count", count);
const layOutTask = defineTask("transpose.layOut", layOut);
const scatterTask = defineTask("transpose.scatter", scatter);

export const transposeTasks = [countTask, layOutTask, scatterTask];

/** Fills `buffer` with, for each item below `columns`, the rows of the shared `source` that hold it. */
export async function transposeInto(
  job: Job,
  source: Lists,
  columns: number,
  buffer: ListsBuffer,
): Promise<void> {
  const rows = countRows(source);
  const items = countItems(source);
  const { indptr, indices: target } = buffer.resize(columns, items);
  // Each part keeps a cursor per column, so there are never more cursors than items.
  const wanted = Math.min(job.threads, Math.floor(items / Math.max(columns, ITEMS_PER_PART)));
  const cuts = ranges(rows, Math.max(1, Math.ceil(rows / Math.max(1, wanted))));
  const cursors = job.shared("transpose", Int32Array, cuts.length * columns);
  const parts = cuts.map((range, i) => ({
    ...range,
    source,
    target,
    cursors: cursors.subarray(i * columns, (i + 1) * columns),
  }));
  const here = items + rows + columns < 2 * ITEMS_PER_PART;
  if (here) parts.forEach(count);
  else await job.map(countTask, parts);
  if (cursors.length < 4 * ITEMS_PER_PART) layOut({ cursors, indptr });
  else await job.run(layOutTask, { cursors, indptr });
  if (here) parts.forEach(scatter);
  else await job.map(scatterTask, parts);
}
