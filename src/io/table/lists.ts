/* Cells that hold several items. */

import { quote } from "../checks.js";
import { isBit } from "./cells.js";
import { FEW, isDistinct } from "./head.js";
import type { Reading, Row } from "./reading.js";

/** Begins each item of a list from a format that has lists. No text holds it. */
export const ITEM_MARK = "\0";

const SEPARATORS = [";#", ";", "|", ",", "\n"];
/** These are as common within a name. */
const WEAK_SEPARATORS = ["/", "+", "&", " "];
/** A list as Python, JSON, R or PostgreSQL prints it: ['a', 'b'], ('a', 'b'), c("a", "b") or {a,b}. */
const PRINTED_LIST = /^(?:\[([^\]]*)\]|(?:frozenset\()?\{([^}]*)\}\)?|(?:c|set)?\((['"\d].*|)\))$/s;
const RECORD = /^[\0[]?\{\s*(["'])[^"']*\1\s*:/;

/** Calls `visit` for each item of a cell. */
export function forEachItem(cell: string, split: string | undefined, visit: (item: string) => void): void {
  if (cell.startsWith(ITEM_MARK)) for (const item of cell.split(ITEM_MARK)) forEachItem(item, split, visit);
  else if (split !== undefined)
    for (const item of splitCell(cell, split)) forEachItem(item, undefined, visit);
  else if (cell !== "") visit(cell);
}

export function itemsIn(cell: string, split: string | undefined): string[] {
  const items: string[] = [];
  forEachItem(cell, split, (item) => items.push(item));
  return items;
}

function splitCell(cell: string, split: string): string[] {
  const inner = PRINTED_LIST.exec(cell);
  if (inner === null) return cell.split(split).map((item) => item.trim());
  const items: string[] = [];
  let open: string | undefined;
  for (const part of (inner[1] ?? inner[2] ?? inner[3]).split(split)) {
    const item: string = open === undefined ? part.trimStart() : open + split + part;
    const quoted = /^(['"])(.*)\1\s*$/s.exec(item);
    open = quoted === null && /^['"]/.test(item) ? item : undefined;
    if (open === undefined) items.push((quoted?.[2] ?? item).trim());
  }
  return open === undefined ? items : [...items, open];
}

/** The columns in which some row has a list. */
export function listFields(body: readonly Row[]): number[] {
  return [
    ...new Set(
      body.flatMap(({ fields }) => [...fields.keys()].filter((i) => fields[i].startsWith(ITEM_MARK))),
    ),
  ];
}

/**
 * Warns if the items seem to be lists. A name such as "salt, fine" holds a mark too, but its parts keep their places.
 *
 * @param alone whether each sample has only one of these cells, which makes any mark suspect
 */
export function warnOfLists({ split, warn }: Reading, cells: readonly string[], alone: boolean): void {
  const record = cells
    .find((cell) => RECORD.test(cell))
    ?.split(ITEM_MARK)
    .find(Boolean);
  if (record !== undefined)
    warn(
      `${quote(record)} is a nested record, and is read as mere text; save a line per sample and item instead`,
    );
  const lists = cells.map((cell) => itemsIn(cell, split));
  if (lists.some((items) => items.length > 2) && lists.every((items) => items.every(isBit)))
    warn(
      "its lists hold only 0 and 1, which are read as two items; if they are the rows of a matrix, save a column per node",
    );
  if (split !== undefined || record !== undefined) return;
  const texts = cells.filter((cell) => cell !== "" && !cell.startsWith(ITEM_MARK));
  const mark = [...SEPARATORS, ...(alone ? WEAK_SEPARATORS : [])].find((separator) => {
    const marked = texts.filter((text) => text.includes(separator));
    if (marked.length === 0) return false;
    if (SEPARATORS.includes(separator) && (alone || marked.every((text) => PRINTED_LIST.test(text))))
      return true;
    const lists = [...new Set(texts)].map((text) => splitCell(text, separator).filter(Boolean));
    const later = new Set(lists.flatMap((items) => items.slice(1)));
    const moving = lists.filter((items) => isDistinct(items) && later.has(items[0]));
    const [long, longMoving] = [lists, moving].map((some) => some.filter((items) => items.length > 1).length);
    return 4 * moving.length > lists.length || (longMoving >= FEW && 2 * longMoving > long);
  });
  if (mark === undefined) return;
  const example = texts.find((text) => text.includes(mark)) as string;
  warn(`${quote(example)} is read as one item; if it lists several, use --split ${quote(mark)}`);
}
