/* How often each column of a 0/1 matrix is on in each of two sets of rows. A column's counts share one integer, with the first set's in the low half. */

import { Ints, Shorts } from "../arrays";

/** Adds `step` for each item of these rows, and appends to `met` the columns that were at 0. Returns its new length. */
export function tallyLists(
  starts: Ints,
  items: Ints,
  rows: Ints,
  count: i32,
  step: i32,
  counts: Ints,
  met: Ints,
  metBefore: i32,
): i32 {
  let length = metBefore;
  for (let r = 0; r < count; r++) {
    for (let i = starts[rows[r]], end = starts[rows[r] + 1]; i < end; i++) {
      const column = items[i];
      const before = counts[column];
      counts[column] = before + step;
      met[length] = column;
      length += i32(before === 0);
    }
  }
  return length;
}

/** The same from each set's own counts, for whole groups of 8 columns. */
export function joinCounts(first: Shorts, second: Shorts, columns: i32, counts: Ints): void {
  for (let column = 0; column < columns; column += 8) {
    const low = v128.load(first.at(column));
    const high = v128.load(second.at(column));
    v128.store(counts.at(column), i16x8.shuffle(low, high, 0, 8, 1, 9, 2, 10, 3, 11));
    v128.store(counts.at(column), i16x8.shuffle(low, high, 4, 12, 5, 13, 6, 14, 7, 15), 16);
  }
}
