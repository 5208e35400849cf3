/* Signs that a table is not one of baskets, or that some field of a basket is no item. */

import { quote } from "../checks.js";
import { shown } from "./body.js";
import { isBit, isName, isSeries } from "./cells.js";
import { FEW, isDistinct, MANY, PLENTY } from "./head.js";
import { markIn } from "./marks.js";
import { looksLikePairs } from "./pair-doubts.js";
import type { Reading } from "./reading.js";
import type { Top } from "./top.js";

/** Per row of a table's body, its items. */
type Lists = readonly (readonly string[])[];

/** @param names those of the body's samples, if they have any */
export function doubtBaskets({ doubt }: Reading, top: Top, lists: Lists, names?: readonly string[]): void {
  const mark = repeatedMark(lists);
  if (mark !== undefined)
    doubt(
      `its lines repeat ${quote(mark)}; if it is a matrix, leave out --layout, and if that only pads or divides the lines, use --ignore-item ${quote(mark)}`,
    );
  if (names ? !isDistinct(names) && lists.every((items) => items.length <= 1) : looksLikePairs(top))
    doubt(`${shown(top.body[0])} looks like a sample and one item; if so, use --layout pairs`);
}

/** An item that lines list again and again, and that is a mark, a negative number or the padding of even lines. */
function repeatedMark(lists: Lists): string | undefined {
  const isEven = lists.length >= FEW && lists.every((items) => items.length === lists[0].length);
  const padded = lists.find((items) => isEven && items.at(-1) === items.at(-2) && Number(items.at(-1)) <= 0);
  const isMark = (item: string): boolean => isBit(item) || /^-\d+$/.test(item) || markIn(item) !== undefined;
  const repeated = lists.flatMap((items) => {
    const seen = new Set<string>();
    return (
      items.find(
        (item) => (isMark(item) || (isEven && lists.length >= MANY)) && seen.size === seen.add(item).size,
      ) ?? []
    );
  });
  return padded?.at(-1) ?? (2 * repeated.length >= lists.length ? repeated[0] : undefined);
}

/** @param fields those that would name the sample, with the first that holds an item */
export function doubtIds({ doubt }: Reading, { body }: Top, lists: Lists, fields: readonly number[]): void {
  const flag = `--sample-column ${fields.map((field) => field + 1).join()}`;
  if (beginsWithIds(lists))
    doubt(`${shown(body[0])} begins with no item like the others; if that names the sample, use ${flag}`);
  if (beginsWithIds(lists.map((items) => items.toReversed())))
    doubt(
      `${shown(body[0])} ends with no item like the others; if that names the sample, give it a column of its own, for --sample-column`,
    );
}

/** How many lists begin with what is also found further on in one. */
function movers(lists: Lists): number {
  const later = new Set(lists.flatMap((items) => items.slice(1)));
  return lists.filter(([first]) => later.has(first)).length;
}

function beginsWithIds(lists: Lists): boolean {
  const ids = lists.flatMap((items) => items.slice(0, 1));
  const rests = lists.map((items) => items.slice(1));
  const items = rests.flat();
  if (ids.length < FEW || items.length === 0) return false;
  const itemsRecur = ids.length >= MANY && 2 * new Set(items).size <= items.length;
  if (isDistinct(ids) && (isSeries(ids) || (itemsRecur && ids.length >= PLENTY))) return true;
  if (ids.length < MANY || movers(lists) > 0) return false;
  // Ids may repeat. They still stand out, as dates or counts among words, or by keeping their place as no item does.
  const amongWords = ids.slice(1).every((id) => /^[\d\s:./-]+$/.test(id)) && items.every(isName);
  const arePairs =
    rests.every((rest) => rest.length === 1) && new Set(lists.map(String)).size > new Set(ids).size;
  return (
    amongWords || (itemsRecur && new Set(ids).size > FEW && (arePairs || 4 * movers(rests) > ids.length))
  );
}
