/* The header and the columns, as far as the user or the format has said what they are. */

import { badInput, CofireError } from "../../errors.js";
import { listed } from "../../format.js";
import { quote } from "../checks.js";
import type { Column } from "../read-options.js";
import { areIds, isName, numberIn } from "./cells.js";
import {
  columnOf,
  filled,
  isDistinct,
  laterHalf,
  MAX_PREAMBLE_LINES,
  recurs,
  widest,
  widthOf,
} from "./head.js";
import type { Reading, Row, Rows } from "./reading.js";

/** The head of a table, without its titles. */
export interface Top {
  readonly header?: Row;
  readonly body: readonly Row[];
}

/** The fields that the user chose. */
export interface Chosen {
  readonly sample?: readonly number[];
  readonly item?: number;
  readonly value?: number;
}

/** @param guess finds the header where nothing settles it */
export function findTop(reading: Reading, rows: Rows, guess: (head: readonly Row[]) => Top): Top {
  const head = reading.header === false || rows.header ? rows.head : withoutRemarks(reading, rows.head);
  const { header, body } = settledTop(reading, { ...rows, head }) ?? guess(head);
  if (body.length === 0) throw badInput(reading.name, "has a header and no samples");
  return { header: header && reading.layout !== "baskets" ? aligned(header, body) : header, body };
}

/** Lines such as `#version: 2` above a table, however many, where no name begins with their mark. */
function withoutRemarks({ warn }: Reading, head: readonly Row[]): readonly Row[] {
  const count = head.findIndex((row) => !isRemark(row) || !/[\s:=]/.test(row.text));
  const rest = head.slice(count);
  if (count <= 0 || rest.slice(1).some(({ text }) => text.includes("#"))) return head;
  const more = count > 1 ? `, and so are the lines up to ${head[count - 1].number}` : "";
  warn(
    `line ${head[0].number}, ${quote(head[0].text)}, is skipped as a title${more}; if it is data, use --no-header`,
  );
  return rest;
}

/** The top of a table that has `titles` lines above its header, or above its first row if it has no header. */
export function topBelow({ warn }: Reading, head: readonly Row[], titles: number, hasHeader: boolean): Top {
  for (const { number, text } of head.slice(0, titles))
    warn(`line ${number}, ${quote(text)}, is skipped as a title`);
  return { header: hasHeader ? head[titles] : undefined, body: head.slice(titles + Number(hasHeader)) };
}

function settledTop(reading: Reading, rows: Rows): Top | undefined {
  const { head, comment } = rows;
  if (rows.header !== undefined) return { header: rows.header, body: head };
  const { sampleColumn = [], itemColumn, valueColumn } = reading;
  const names = [...sampleColumn, itemColumn, valueColumn].filter((column) => typeof column === "string");
  if (names.length > 0) return topWith(reading, rows, names);
  if (reading.header === false) return topBelow(reading, head, 0, false);
  if (comment && isData(head[0], head) && (reading.header || couldBeHeader(reading, comment))) {
    reading.warn(
      `line ${comment.number}, ${quote(comment.text)}, is read as the header; if it is a comment, use --no-header`,
    );
    return { header: comment, body: head };
  }
  return reading.header ? topBelow(reading, head, countTitles(reading, head), true) : undefined;
}

/** The header is the line that has these names. Failing that, the likeliest one will show what is wrong. */
function topWith(reading: Reading, { head, comment }: Rows, names: readonly string[]): Top {
  const hasNames = (row: Row): boolean => names.every((name) => fieldsNamed(row, name).length > 0);
  const at = head.slice(0, MAX_PREAMBLE_LINES).findIndex(hasNames);
  if (at < 0 && comment && hasNames(comment)) return { header: comment, body: head };
  return topBelow(reading, head, at < 0 ? countTitles(reading, head) : at, true);
}

function isData(row: Row, head: readonly Row[]): boolean {
  return row.fields.some((field) => !Number.isNaN(numberIn(field))) || recurs(row, head);
}

function couldBeHeader({ layout }: Reading, { fields }: Row): boolean {
  return layout !== "baskets" && fields.length > 1 && isDistinct(fields) && fields.slice(1).every(isName);
}

/** The lines above a header, which are narrower than the table. */
function countTitles({ layout }: Reading, head: readonly Row[]): number {
  const preamble = head.slice(0, MAX_PREAMBLE_LINES);
  if (layout === "baskets") {
    const count = preamble.findIndex((row) => !isRemark(row));
    return count <= 0 ? 0 : count - Number(recurs(head[count], head));
  }
  const width = widest(laterHalf(head));
  const full = preamble.findIndex((row) => widthOf(row) >= width);
  if (full <= 0) return 0;
  return filled(head[full - 1]).length > 1 && isData(head[full], head) ? full - 1 : full;
}

function isRemark(row: Row): boolean {
  return widthOf(row) === 1 && row.text.startsWith("#");
}

/** R writes no heading above the names of the rows. */
function aligned(header: Row, body: readonly Row[]): Row {
  const ids = columnOf(body, header.fields.findIndex(Boolean));
  const short = widthOf(header) === widthOf(body[0]) - 1 && (areIds(ids) || ids.every(isName));
  return short ? { ...header, fields: ["", ...header.fields] } : header;
}

/** Letter case and a comment's mark count only where they tell two headings apart. */
function fieldsNamed({ fields }: Row, name: string): number[] {
  const plain = (text: string): string => text.replace(/^#\s*/, "").toLowerCase();
  const exact = [...fields.keys()].filter((field) => fields[field] === name);
  return exact.length > 0
    ? exact
    : [...fields.keys()].filter((field) => plain(fields[field]) === plain(name));
}

export function chosenFields(reading: Reading, { header, body }: Top): Chosen {
  const { name, sampleColumn, itemColumn, valueColumn } = reading;
  const width = Math.max(header?.fields.length ?? 0, ...body.map(({ fields }) => fields.length));
  const taken = new Set<number>();
  const find = (flag: string, column: Column): number => {
    const found = typeof column === "number" ? [column - 1] : fieldsNamed(header as Row, column);
    if (found.length > 1)
      throw badInput(name, `has two columns named ${quote(String(column))}; give ${flag} a number`);
    if (found.length === 0 || found[0] >= width) {
      const has = header ? `its columns are ${listed(header.fields)}` : `it has ${width}`;
      const hint = width === 1 ? "; if there are more, --separator says what stands between them" : "";
      throw badInput(name, `has no column ${JSON.stringify(column)} for ${flag}; ${has}${hint}`);
    }
    if (taken.has(found[0]))
      throw new CofireError("BAD_OPTION", `${flag} names column ${found[0] + 1}, which is already chosen`);
    taken.add(found[0]);
    return found[0];
  };
  return {
    sample: sampleColumn?.map((column) => find("--sample-column", column)),
    item: itemColumn === undefined ? undefined : find("--item-column", itemColumn),
    value: valueColumn === undefined ? undefined : find("--value-column", valueColumn),
  };
}

/** What a message calls a column. */
export function columnName(header: Row | undefined, field: number): string {
  return header?.fields[field] ? `the column ${quote(header.fields[field])}` : `column ${field + 1}`;
}

/** A sample's name, from one field or several. It is empty if they all are. */
export function nameIn({ fields }: Row, from: readonly number[]): string {
  if (from.length === 1) return fields[from[0]] ?? "";
  const parts = from.map((field) => fields[field] ?? "");
  if (!parts.some(Boolean)) return "";
  return parts.map((part) => (/["|]/.test(part) ? JSON.stringify(part) : part)).join("|");
}
