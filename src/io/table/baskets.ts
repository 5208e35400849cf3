import { listed } from "../../format.js";
import { quote } from "../checks.js";
import { beginsWithIds, firstFieldHint, keepToColumns } from "./basket-hints.js";
import { isInteger, isMissing, isName, isSeries } from "./cells.js";
import { EmptyLines } from "./empty-lines.js";
import {
  columnOf,
  countAbove,
  filled,
  isDistinct,
  MANY,
  MAX_PREAMBLE_LINES,
  PLENTY,
  recurs,
  span,
  widest,
  widthOf,
} from "./head.js";
import { chosenFields, columnName, findTop, nameIn, type Top, topBelow } from "./header.js";
import { INDEX_HEADING, namesIds, namesPair } from "./headings.js";
import { headerHint, looksLikeMatrix, looksLikePairs, PAIRS_HINT } from "./hints.js";
import { ItemCells } from "./item-cells.js";
import { forEachItem, itemsIn, listFields, warnOfLists } from "./lists.js";
import type { Reading, Row, Rows, Table } from "./reading.js";
import { Texts } from "./texts.js";

/** A line per sample, which lists its items. */
export async function readBaskets(reading: Reading, rows: Rows): Promise<Table> {
  const { split, warn } = reading;
  const top = findTop(reading, rows, (head) => guessTop(reading, head));
  const { header, body } = top;
  const { nameFields, itemFields } = findFields(reading, rows, top);
  const itemsOf = ({ fields }: Row): readonly string[] =>
    itemFields?.map((field) => fields[field] ?? "") ??
    (nameFields.length === 0 ? fields : fields.filter((_, field) => !nameFields.includes(field)));
  const baskets = body.map((row) => ({ ...row, fields: itemsOf(row) }));
  const padding = findPadding(reading, baskets);
  const otherLayout = layoutHint(top, baskets, nameFields, padding);
  if (otherLayout !== undefined) warn(otherLayout);
  const lists = baskets.map((row) => filled(row).filter((cell) => cell !== padding));
  const alone = lists.length > 1 && lists.every((items) => items.length <= 1);
  warnOfLists(reading, lists.flat(), alone);
  if (otherLayout === undefined && itemFields === undefined && reading.sampleColumn?.length !== 0)
    warnOfIds(reading, top, lists, nameFields, rows.separator);

  const cells = new ItemCells(reading);
  const names = nameFields.length > 0 ? new Texts() : undefined;
  const empty = new EmptyLines(reading, top, names === undefined && rows.separator !== undefined);
  let count = 0;
  const add = (item: string): void => cells.add(count, item);
  for await (const group of rows.all) {
    for (const row of group) {
      if (row.number < body[0].number || (row.text === header?.text && header.fields.some(isName))) continue;
      count += empty.above(row);
      for (const cell of itemsOf(row)) if (cell !== padding) forEachItem(cell, split, add);
      names?.push(nameIn(row, nameFields));
      count++;
    }
    await cells.pause(names?.bytes);
  }
  count += empty.finish(rows.end);
  const { items } = cells;
  const isOwn = (line: readonly string[]): boolean =>
    line.length > 1 && line.every((item) => items.uses(item) === 1);
  if (otherLayout === undefined && count >= MANY && 2 * lists.filter(isOwn).length > lists.length)
    warn(
      "most lines share no item with any other; if a cell lists several items, use --item-column with --split",
    );
  const first = filled(baskets[0]);
  const stray = first.length > 0 && first.every((item) => items.uses(item) === 1);
  const rare = items.size < count ? count >= MANY : count >= PLENTY && namesIds(body[0].fields[0] ?? "");
  if (stray && rare && reading.header !== false && !rows.header) warn(headerHint(body[0], header));
  return { samples: await cells.finish(count), sampleNames: names };
}

function guessTop(reading: Reading, head: readonly Row[]): Top {
  const at = head.slice(0, MAX_PREAMBLE_LINES).findIndex((row, i) => isHeader(row, head.slice(i + 1)));
  if (headsItsItems(head)) return skipHeader(reading, head, 1);
  const certain = at >= 0 && !head.slice(0, at).some((row) => recurs(row, head));
  const isNumbered = (row: Row): boolean => filled(row).length > 0 && filled(row).every(isInteger);
  const count = certain ? at + 1 : countAbove(head, isNumbered, (row) => filled(row).length === 0);
  return count === 0 ? { body: head } : skipHeader(reading, head, count);
}

/** A survey's export has a column per item, whose cells are empty or repeat the heading. */
function headsItsItems([first, ...below]: readonly Row[]): boolean {
  return (
    below.length >= MANY &&
    first.fields.every(Boolean) &&
    below.every(({ fields }) => fields.every((cell, field) => cell === "" || cell === first.fields[field])) &&
    below.some((row) => filled(row).length < widthOf(row))
  );
}

/** @param count the lines of the header and its titles */
function skipHeader(reading: Reading, head: readonly Row[], count: number): Top {
  const top = topBelow(reading, head, count - 1, true);
  const { number, text } = head[count - 1];
  reading.warn(
    `line ${number}, ${quote(text)}, is skipped as a title or header; if it is data, use --no-header`,
  );
  return top;
}

/** Whether a row reads like `order,items`, like `Item 1,Item 2` or, above named items, like `0,1,2`. */
function isHeader(row: Row, below: readonly Row[]): boolean {
  if (below.length === 0) return false;
  const [corner = "", ...rest] = row.fields;
  if (namesPair(row.fields) || (INDEX_HEADING.test(corner) && namesPair(rest))) return !recurs(row, below);
  const hasCorner = INDEX_HEADING.test(corner) || namesIds(corner);
  const slots = row.fields.slice(Number(hasCorner), widthOf(row));
  if (slots.length < 2 || widthOf(row) < widest(below) || !/^\D*[01]$/.test(slots[0]) || !isSeries(slots))
    return false;
  // pandas numbers the columns of padded baskets from 0, and writes the items of a column with gaps as floats.
  const isPadded = slots[0] === "0" && below.some(({ fields }) => fields.at(-1)?.endsWith(".0"));
  const stem = slots[0].slice(0, -1);
  const isLikeSlot = (cell: string): boolean => cell.startsWith(stem) && isInteger(cell.slice(stem.length));
  return (
    ((hasCorner || isPadded) && stem === "") ||
    !below.some(({ fields }) => fields.slice(Number(hasCorner)).some(isLikeSlot))
  );
}

/** Without `itemFields`, every field that does not name the sample holds items. */
function findFields(
  reading: Reading,
  rows: Rows,
  top: Top,
): { nameFields: readonly number[]; itemFields?: readonly number[] } {
  const { sample = rows.index, item } = chosenFields(reading, top);
  const lists = item !== undefined ? [item] : rows.header ? listFields(top.body) : [];
  const itemFields = lists.length > 0 ? lists : undefined;
  if (lists.length > 1)
    reading.warn(
      `the items are taken from ${listed(lists.map((field) => top.header?.fields[field] ?? ""))} together; --item-column chooses one column`,
    );
  if (sample !== undefined) return { nameFields: sample, itemFields };
  const heading = top.header?.fields[0];
  const besideList = rows.header?.fields.length === 2 && itemFields?.length === 1;
  if (besideList) return { nameFields: [1 - itemFields[0]], itemFields };
  const ids = columnOf(top.body, 0);
  const titled = heading !== undefined && (INDEX_HEADING.test(heading) || namesIds(heading));
  if (titled && !itemFields?.includes(0) && widest(top.body) > 1 && ids.every(Boolean) && isDistinct(ids)) {
    if (itemFields === undefined)
      reading.warn(
        `${columnName(top.header, 0)} names the samples; if it holds items, use --no-sample-column`,
      );
    return { nameFields: [0], itemFields };
  }
  return { nameFields: [], itemFields };
}

/** What fills lines up to one length, such as `nan`. It never stands before an item. */
function findPadding({ warn }: Reading, baskets: readonly Row[]): string | undefined {
  const width = baskets[0].fields.length;
  if (width < 2 || baskets.some(({ fields }) => fields.length !== width)) return undefined;
  const padding = columnOf(baskets, width - 1).find(
    (cell) => isMissing(cell) || cell === "0" || cell === "-1",
  );
  if (padding === undefined) return undefined;
  const tails = baskets
    .filter(({ fields }) => fields.includes(padding))
    .map(({ fields }) => fields.slice(fields.indexOf(padding)));
  if (!tails.every((tail) => tail.every((cell) => cell === padding))) return undefined;
  // No basket lists a real item twice.
  if (!/^nan$/i.test(padding) && tails.every((tail) => tail.length === 1)) return undefined;
  if (baskets.every((row) => filled(row).every((cell) => cell === "0" || cell === "1"))) return undefined;
  warn(`${quote(padding)} fills up the shorter lines, and is not read as an item`);
  return padding;
}

function layoutHint(
  top: Top,
  baskets: readonly Row[],
  nameFields: readonly number[],
  padding?: string,
): string | undefined {
  if (padding === undefined && looksLikeMatrix(baskets))
    return "lists the same few marks again and again; if it is a matrix, leave out --layout";
  const names = top.body.map((row) => nameIn(row, nameFields));
  const namesRepeat =
    nameFields.length > 0 && 2 * new Set(names).size < names.length && widest(baskets) === 1;
  return namesRepeat || looksLikePairs(top) || keepToColumns(baskets)
    ? `is read as baskets, but ${PAIRS_HINT}`
    : undefined;
}

/** @param cells per line of the head, those that are read as items */
function warnOfIds(
  { split, warn }: Reading,
  { header, body }: Top,
  cells: readonly (readonly string[])[],
  nameFields: readonly number[],
  separator?: string,
): void {
  const lists = cells.map((line) => line.flatMap((cell) => itemsIn(cell, split)));
  const field = span(0, nameFields.length + 1).find((field) => !nameFields.includes(field)) as number;
  const heading = header?.fields[field];
  const titled =
    nameFields.length === 0 && heading !== undefined && (INDEX_HEADING.test(heading) || namesIds(heading));
  if (titled || (widest(body) > field + 1 && beginsWithIds(lists)))
    warn(firstFieldHint(body[0], lists, [...nameFields, field], separator));
  else if (beginsWithIds(lists.map((items) => items.toReversed())))
    warn(
      `line ${body[0].number} ends with ${quote(lists[0].at(-1) ?? "")}, which is read as an item; if it names the sample, give it a column of its own and choose that with --sample-column`,
    );
}
