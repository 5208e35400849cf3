/* Cells that hold several items. */

import type { Row } from "./reading.js";

/** Begins each item of a list from a format that has lists. No text holds it. */
export const ITEM_MARK = "\0";

/** A list as Python, JSON, R or PostgreSQL prints it: ['a', 'b'], ('a', 'b'), c("a", "b") or {a,b}. */
export const PRINTED_LIST: RegExp =
  /^(?:\[([^\]]*)\]|(?:frozenset\()?\{([^}]*)\}\)?|(?:c|set)?\((['"\d].*|)\))$/s;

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

export function splitCell(cell: string, split: string): string[] {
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
