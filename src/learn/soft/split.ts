/* Which rows are held out. A net that learns rows by heart must not be praised by their copies. */

import { countItems, countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import type { Random } from "../../random.js";
import { median } from "../../stats/quantile.js";
import { SEARCH } from "./settings.js";

export interface Split {
  readonly rows: Lists;
  /** The first row that is held out. */
  readonly split: number;
}

function countHeldOut(rows: Lists): number {
  const count = countRows(rows);
  const wanted = Math.max(
    SEARCH.heldOut.share * count,
    Math.min(SEARCH.heldOut.smallShare * count, SEARCH.heldOut.smallRows),
  );
  return Math.floor(
    Math.min(wanted, Math.max(SEARCH.heldOut.smallRows, (SEARCH.heldOut.ones * count) / countItems(rows))),
  );
}

function copiesOf(rows: Lists): number[][] {
  const groups = new Map<string, number[]>();
  for (let row = 0; row < countRows(rows); row++) {
    const key = rowOf(rows, row).join();
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return [...groups.values()];
}

/** Reorders shuffled rows so that a row and its copies are on one side. Only a pattern's may be on both. */
export function splitRows(rows: Lists, random: Random): Split {
  const count = countRows(rows);
  const groups = copiesOf(rows);
  const most = Math.min(
    SEARCH.pattern.times * median(groups.map(({ length }) => length)),
    SEARCH.pattern.share * count,
  );
  const bound = groups.filter(({ length }) => length > 1 && length <= most);
  let split = count - countHeldOut(rows);
  if (bound.reduce((copies, { length }) => copies + length - 1, 0) <= SEARCH.chanceCopies * count)
    return { rows, split };
  const places = new Int32Array(count).map((_, row) => row);
  for (const group of bound) {
    const place = group[random.below(group.length)];
    for (const row of group) places[row] = place;
  }
  const order = Array.from(places.keys()).sort((a, b) => places[a] - places[b]);
  while (split < count && places[order[split - 1]] === places[order[split]]) split--;
  return { rows: listsFrom(order.map((row) => rowOf(rows, row))), split };
}
