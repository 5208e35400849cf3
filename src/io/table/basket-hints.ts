/* Signs that some field of a basket is no item. Like the other hints, they change no result. */

import { quote } from "../checks.js";
import { isName, isSeries, stemOf } from "./cells.js";
import { columnOf, FEW, filled, isDistinct, MANY, PLENTY, widest } from "./head.js";
import type { Row } from "./reading.js";

type Lists = readonly (readonly string[])[];

/** Whether "baskets" all have two or three fields, of which the first is never a later one. */
export function keepToColumns(body: readonly Row[]): boolean {
  const width = widest(body);
  const even = width > 1 && width <= FEW && body.every(({ fields }) => fields.length >= width);
  return even && body.length >= PLENTY && !isDistinct(columnOf(body, 0)) && movers(body.map(filled)) === 0;
}

/** How many lists begin with what is also found further on in one. */
function movers(lists: Lists): number {
  const later = new Set(lists.flatMap((items) => items.slice(1).map((item) => stemOf(item) ?? item)));
  return lists.filter(([first = ""]) => later.has(stemOf(first) ?? first)).length;
}

/** Whether each list begins with a field that is unlike the others. */
export function beginsWithIds(lists: Lists): boolean {
  const ids = lists.flatMap((items) => items.slice(0, 1));
  const rests = lists.map((items) => items.slice(1));
  const items = rests.flat();
  if (ids.length < FEW || items.length === 0) return false;
  const itemsRecur = ids.length >= MANY && 2 * new Set(items).size <= items.length;
  if (isDistinct(ids) && (isSeries(ids) || (itemsRecur && ids.length >= PLENTY))) return true;
  if (ids.length < MANY || movers(lists) > 0) return false;
  // Ids may repeat. They still stand out, as dates or counts among words, or by keeping their place as no item does.
  const amongWords = ids.slice(1).every((id) => /^[\d\s:./-]+$/.test(id)) && items.every(isName);
  return amongWords || (itemsRecur && new Set(ids).size > FEW && 4 * movers(rests) > ids.length);
}

/**
 * What to say of baskets that begin with ids.
 *
 * @param fields those that would name the sample
 */
export function firstFieldHint(
  { number }: Row,
  lists: Lists,
  fields: readonly number[],
  separator = ",",
): string {
  const start = `line ${number} begins with ${quote(lists[0][0] ?? "")}, which is read as an item`;
  // In `ann:jam,tea`, the first field holds an item too.
  const items = new Set(lists.flatMap((list) => list.slice(1)));
  const endsInItem = (id: string, mark: string): boolean =>
    id.includes(mark) && items.has(id.slice(id.lastIndexOf(mark) + 1).trim());
  const glue = [":", "=", "\t", " "].find(
    (mark) => 4 * lists.filter(([id = ""]) => endsInItem(id, mark)).length > lists.length,
  );
  return glue === undefined
    ? `${start}; if it names the sample, use --sample-column ${fields.map((field) => field + 1).join()}`
    : `${start}; if the sample's name ends at ${quote(glue)}, use --layout pairs --separator ${quote(glue)} --split ${quote(separator)}`;
}
