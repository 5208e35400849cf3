/* Which rows are held out. A net that learns rows by heart must not be praised by their copies. */

import { countItems, countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import type { Random } from "../../random.js";
import { median } from "../../stats/quantile.js";

/** A tenth of the rows are held out, but a quarter up to this many, and never more ones than this. */
const HELD_OUT = { share: 0.1, smallShare: 0.25, smallRows: 300, ones: 30_000 };
/** A row is a pattern of the table if it has over this many `times` the median row's copies, or this `share` of all. */
const PATTERN = { times: 4, share: 1 / 32 };
/** Short rows repeat by chance, in unseen samples too. Copies are kept together only past this share of the rows. */
const CHANCE_COPIES = 1 / 5;

export interface Split {
  readonly rows: Lists;
  /** The first row that is held out. */
  readonly split: number;
}

function countHeldOut(rows: Lists): number {
  const count = countRows(rows);
  const wanted = Math.max(HELD_OUT.share * count, Math.min(HELD_OUT.smallShare * count, HELD_OUT.smallRows));
  return Math.floor(
    Math.min(wanted, Math.max(HELD_OUT.smallRows, (HELD_OUT.ones * count) / countItems(rows))),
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
  const most = Math.min(PATTERN.times * median(groups.map(({ length }) => length)), PATTERN.share * count);
  const bound = groups.filter(({ length }) => length > 1 && length <= most);
  let split = count - countHeldOut(rows);
  if (bound.reduce((copies, { length }) => copies + length - 1, 0) <= CHANCE_COPIES * count)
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
