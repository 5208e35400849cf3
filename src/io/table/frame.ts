import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { areIds, isBit, isId, isInteger, isName, isWhole } from "./cells.js";
import { columnOf, FEW, filled, isDistinct, laterHalf, MANY, span, widest, widthOf } from "./head.js";
import { chosenFields, columnName, findTop, type Top, topBelow } from "./header.js";
import { ID_HEADING, namesIds, TOTAL_HEADING } from "./headings.js";
import { LAYOUT_HINT, wordsHint } from "./hints.js";
import { findSpelling, type Spelling } from "./marks.js";
import type { Reading, Row, Rows } from "./reading.js";
import { findTotalColumn } from "./totals.js";

/**
 * Where the numbers of a matrix lie.
 *
 *   a title
 *   id    milk  tea   note     <- header
 *   ann   1     0     new      <- body
 *   bob   0     1     late
 *   ^     ^-----^          ^
 *   nameFields  fields     width
 */
export interface Frame extends Top {
  readonly width: number;
  /** The fields that name each row, if any do. */
  readonly nameFields: readonly number[];
  /** The fields that hold data. */
  readonly fields: readonly number[];
  readonly spelling: Spelling;
  /** The heading of the column of totals that is left out. */
  readonly totalHeading?: string;
}

/** A row's fields, without the empty ones around the table. */
type Cells = readonly string[];

/** Judges a matrix by its first rows. */
export function findFrame(reading: Reading, rows: Rows): Frame {
  const top = findTop(reading, { ...rows, head: withOneHeader(reading, rows.head) }, (head) =>
    guessTop(reading, head),
  );
  const { header } = top;
  const { spelling, spelled: body } = findSpelling(
    reading,
    top.body,
    header ?? { ...top.body[0], fields: [] },
  );
  const [first] = body;
  const margin = marginOf(header ? [header, ...body] : body);
  const width = Math.max(widthOf(first), Math.min(header ? widthOf(header) : 0, first.fields.length));
  if (header && widthOf(header) !== width) {
    const names = `line ${header.number} has ${widthOf(header) - margin} names`;
    const cells = `line ${first.number} has ${widthOf(first) - margin} cells`;
    throw badInput(reading.name, `${names}, but ${cells}; ${LAYOUT_HINT}`);
  }
  const table = { header, body };
  const total = findTotalColumn(reading, table, span(margin, width), rows.separator);
  const all = span(margin, width).filter((field) => field !== total);
  const nameFields = chosenFields(reading, top).sample ?? rows.index ?? guessNames(reading, table, all);
  const fields = all.filter(
    (field) => !nameFields.includes(field) && holdsData(reading, table, field, margin),
  );
  return {
    header,
    body,
    width,
    nameFields,
    fields,
    spelling,
    totalHeading: total === undefined ? undefined : header?.fields[total],
  };
}

/**
 * pandas may spread the header of a pivot table over three lines.
 *
 *         qty   qty
 *   item  milk  tea
 *   user
 */
function withOneHeader({ header, warn }: Reading, head: readonly Row[]): readonly Row[] {
  const [values, names, index, ...body] = head;
  if (header === false || body.length === 0 || widthOf(index) > 1 || values.fields[0] !== "") return head;
  const repeated = filled(values);
  if (repeated.length < 2 || new Set(repeated).size > 1 || !isName(repeated[0])) return head;
  warn(`lines ${values.number} to ${index.number} are read as the header of a pivot table`);
  return [{ ...names, fields: names.fields.with(0, index.fields[0]) }, ...body];
}

/** How many empty columns stand to the left of a table. Its title may stand in them. */
function marginOf(head: readonly Row[]): number {
  const later = laterHalf(head);
  const width = widest(later);
  const rows = [...head.filter((row) => widthOf(row) >= width), ...later];
  return Math.max(0, Math.min(...rows.map(({ fields }) => fields.findIndex(Boolean))));
}

function guessTop(reading: Reading, head: readonly Row[]): Top {
  const { spelled } = findSpelling(reading, head);
  const margin = marginOf(spelled);
  // The samples' names are judged as a first column, wherever they stand.
  const named = (reading.sampleColumn ?? []).map((column) => Number(column) - 1);
  const table = spelled.map((row) => [
    ...named.slice(0, 1).map((field) => row.fields[field] ?? ""),
    ...row.fields.slice(margin, widthOf(row)).filter((_, column) => !named.includes(margin + column)),
  ]);
  let top = firstNumbers(reading.name, head, table);
  if (hasQuotedHeader(head.slice(top))) top++;
  else if (hasNumberedHeader(table.slice(top))) {
    if (table[top][0] !== "")
      reading.warn(
        `line ${head[top].number} is read as a header of numbered columns; if it is data, use --no-header`,
      );
    top++;
  }
  // A single cell above several columns is a title.
  const hasHeader = top > 0 && (table[top - 1].length > 1 || table[top].length === 1);
  return topBelow(reading, head, top - Number(hasHeader), hasHeader);
}

/** The position of the first row of numbers. Above it may stand a few titles and a header. */
function firstNumbers(name: string, head: readonly Row[], table: readonly Cells[]): number {
  const top = table.findIndex((cells, i) => {
    const values = cells.length > 1 ? cells.slice(1) : cells;
    // A title such as "Survey 2024" ends in a number, but is not as wide as what follows.
    const width = table[i + 1]?.length ?? 0;
    const isTitle = isName(cells[0] ?? "") && cells.length < width && (table[i - 1]?.length ?? 0) < width;
    return !isTitle && 2 * values.filter(isName).length < values.length;
  });
  if (top >= 0 && top <= Math.max(FEW, head.length / 2)) return top;
  if (head.length === 1) throw badInput(name, `has one line of names, and no numbers; ${LAYOUT_HINT}`);
  const row = head.slice(1).find(({ fields }) => fields.slice(1).some(isName)) ?? head[1];
  const cell = row.fields.findLast(isName) ?? row.text;
  throw badInput(name, `line ${row.number} holds ${quote(cell)}, which is not a number; ${wordsHint(head)}`);
}

/** Whether the first of these rows of numbers has them in quotes, as names, and the others do not. */
function hasQuotedHeader([first, ...rest]: readonly Row[]): boolean {
  const isQuoted = ({ text }: Row): boolean => text.trimEnd().endsWith('"');
  const allQuoted = first.text.split('"').length > 2 * first.fields.filter(Boolean).length;
  return allQuoted && rest.length > 0 && !rest.some(isQuoted) && isDistinct(first.fields);
}

/** Whether the first of these rows of numbers names the columns, as years, product codes or 0, 1, 2 do. */
function hasNumberedHeader([cells, ...below]: readonly Cells[]): boolean {
  const [corner, ...names] = cells;
  if (below.length === 0 || below.some((row) => row.length > cells.length)) return false;
  if (!isDistinct(cells) || !names.every(isId)) return false;
  if (corner === "") return (countsUp(names) || !names.some(isBit)) && isDistinct(below.map(([id]) => id));
  if (names.every(isBit)) return false;
  if (ID_HEADING.test(corner) || (isName(corner) && areYears(names))) return true;
  if (isName(corner) && below.every(([id]) => isInteger(id) || TOTAL_HEADING.test(id))) return true;
  const aboveBits = below.every((row) => row.slice(Number(isName(corner))).every(isBit));
  if (aboveBits) return below.length >= (countsUp(cells) || !cells.some(isBit) ? FEW : MANY);
  // Baskets, too, may begin with 0, 1, 2.
  return (
    cells.length >= MANY && countsUp(cells) && !below.every((row) => isDistinct(row) && row.every(isWhole))
  );
}

function guessNames(reading: Reading, top: Top, fields: readonly number[]): number[] {
  if (fields.length < 2) return [];
  const [field, ...others] = fields;
  const heading = top.header?.fields[field];
  const body = top.body.filter((row, i) => i === 0 || !TOTAL_HEADING.test(row.fields[field] ?? ""));
  const ids = columnOf(body, field);
  if (2 * ids.filter(isName).length > ids.length || heading === "") return [field];
  const quoted = body.every(({ text }) => text.startsWith('"') && !text.trimEnd().endsWith('"'));
  if (heading !== undefined && ID_HEADING.test(heading) && (quoted || areIds(ids))) return [field];
  if (!areIds(ids)) return [];
  const besideBits = body.every((row) => others.every((other) => isBit(row.fields[other] ?? "")));
  const signs = [countsUp(ids), besideBits, namesIds(heading ?? "")].filter(Boolean).length;
  if (others.length < 2 || signs === 0 || ids.length < (signs > 1 ? FEW : MANY)) return [];
  reading.warn("the first column is read as the rows' ids; if it is data, use --no-sample-column");
  return [field];
}

/** Whether a column that does not name the rows is one of numbers, rather than of notes or of other ids. */
function holdsData(reading: Reading, { header, body }: Top, field: number, margin: number): boolean {
  if (header === undefined) return true;
  const cells = columnOf(body, field);
  const heading = header.fields[field];
  const guessing = reading.sampleColumn?.length !== 0;
  if (guessing && field === margin && heading === "" && cells.every(isWhole)) return false;
  // A column of numbers with a mistake in it is neither.
  const isText = cells.length >= FEW && cells.some(Boolean) && cells.every((cell) => !cell || isName(cell));
  const isIds = guessing && cells.length >= MANY && ID_HEADING.test(heading) && areIds(cells);
  if (isText) reading.warn(`${columnName(header, field)} holds text, and is left out`);
  else if (isIds)
    reading.warn(`${columnName(header, field)} is left out as ids; if it is data, use --no-sample-column`);
  return !isText && !isIds;
}

function areYears(cells: Cells): boolean {
  return (
    cells.length > 1 &&
    cells.every((cell, i) => /^(?:19|20)\d\d$/.test(cell) && Number(cell) === Number(cells[0]) + i)
  );
}

/** 0, 1, 2, … or 1, 2, 3, … */
function countsUp(cells: Cells): boolean {
  return [0, 1].some((from) => cells.every((cell, i) => cell === String(from + i)));
}
