/* Batches of 0/1 samples, as one set of rows. */

import { type Context, defineTask } from "../engine/task.js";
import { toSparse } from "../matrix/batch.js";
import { concatLists, countRows, type Lists, ListsBuilder } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";

interface Reading {
  readonly samples: Samples;
  readonly batches: Int32Array;
  /** The columns whose bits are turned over, ascending. */
  readonly inverted?: readonly number[];
}

/** The rows with the bits of some `columns`, which ascend, turned over. */
export function withInverted(rows: Lists, columns: readonly number[]): Lists {
  if (columns.length === 0) return rows;
  const { indptr, indices } = rows;
  const ones = new ListsBuilder();
  for (let row = 0; row < countRows(rows); row++) {
    const end = indptr[row + 1];
    let i = indptr[row];
    for (const column of columns) {
      while (i < end && indices[i] < column) ones.push(indices[i++]);
      if (i < end && indices[i] === column) i++;
      else ones.push(column);
    }
    ones.addSlice(indices, i, end);
  }
  return ones.finish();
}

export function readRows({ samples, batches, inverted = [] }: Reading, context: Context): Lists {
  const read = context.open(samples);
  return concatLists(Array.from(batches, (index) => withInverted(toSparse(read(index)), inverted)));
}

export const readTask = defineTask("read", readRows);
