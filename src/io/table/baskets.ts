import { quote } from "../checks.js";
import { isInteger, isMissing, isName, isSeries } from "./cells.js";
import { EmptyLines } from "./empty-lines.js";
import {
  columnOf,
  countAbove,
  filled,
  isDistinct,
  MAX_PREAMBLE_LINES,
  PLENTY,
  recurs,
  widest,
  widthOf,
} from "./head.js";
import { chosenFields, columnName, findTop, nameIn, type Top, topBelow } from "./header.js";
import { INDEX_HEADING, namesIds, namesPair } from "./headings.js";
import {
  beginsWithIds,
  headerHint,
  keepToColumns,
  looksLikeMatrix,
  looksLikePairs,
  PAIRS_HINT,
} from "./hints.js";
import { ItemCells } from "./item-cells.js";
import { forEachItem, listFields, warnOfLists } from "./lists.js";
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
  warnOfForm(reading, top, baskets, padding);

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
  const first = filled(baskets[0]);
  const stray = first.length > 0 && first.every((item) => items.uses(item) === 1);
  const rare = count >= PLENTY && (items.size < count || namesIds(body[0].fields[0] ?? ""));
  if (stray && rare && reading.header === undefined && !rows.header) warn(headerHint(body[0]));
  return { samples: await cells.finish(count), sampleNames: names };
}

function guessTop(reading: Reading, head: readonly Row[]): Top {
  const at = head.slice(0, MAX_PREAMBLE_LINES).findIndex((row, i) => isHeader(row, head.slice(i + 1)));
  const certain = at >= 0 && !head.slice(0, at).some((row) => recurs(row, head));
  const isNumbered = (row: Row): boolean => filled(row).length > 0 && filled(row).every(isInteger);
  const count = certain ? at + 1 : countAbove(head, isNumbered, (row) => filled(row).length === 0);
  if (count === 0) return { body: head };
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
  const otherLayout = looksLikePairs(top) || looksLikeMatrix(top.body);
  if (itemFields === undefined && !otherLayout && (titled || beginsWithIds(top.body))) {
    const { number, fields } = top.body[0];
    reading.warn(
      `line ${number} begins with ${quote(fields[0] ?? "")}, which is read as an item; if it names the sample, use --sample-column 1`,
    );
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

function warnOfForm(reading: Reading, top: Top, baskets: readonly Row[], padding?: string): void {
  const { warn } = reading;
  if (padding === undefined && looksLikeMatrix(baskets))
    warn("lists the same few marks again and again; if it is a matrix, leave out --layout");
  else if (looksLikePairs(top) || keepToColumns(baskets)) warn(`is read as baskets, but ${PAIRS_HINT}`);
  const lists = baskets.map(filled);
  const alone = lists.length > 1 && lists.every((items) => items.length <= 1);
  warnOfLists(reading, lists.flat(), alone);
}
