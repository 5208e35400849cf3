import { badInput } from "../../errors.js";
import { checkLabels, quote } from "../checks.js";
import { unescapeFormula } from "../csv.js";
import { isBit, isName, isWhole } from "./cells.js";
import type { Reading } from "./reading.js";
import type { Row } from "./rows.js";

/**
 * Where the numbers of a text matrix lie.
 *
 *   a title
 *   id    milk  tea   note     <- header
 *   ann   1     0     new      <- first
 *   bob   0     1     late
 *   ^     ^-----^          ^
 *   nameField   fields     width
 */
export interface Frame {
  readonly header?: Row;
  readonly first: Row;
  readonly width: number;
  /** The field that names each row, if one does. */
  readonly nameField?: number;
  /** The fields that hold data. */
  readonly fields: readonly number[];
  readonly labels?: readonly string[];
}

/** A row's fields, without the empty ones around the table. */
type Cells = readonly string[];

export const LAYOUT_HINT = "if the file lists items, use --layout baskets or --layout pairs";

const ID_HEADING = /^(?:(?:.*[ _.-])?id|index|row|sample|unnamed: 0|#)$/i;
/** With one sign that numbers are ids it takes many to rule out chance, and with two signs a few. */
const MANY = 8;
const FEW = 3;

/** Judges a matrix by its first rows. */
export function findFrame(reading: Reading, head: readonly Row[]): Frame {
  const { name, warn } = reading;
  const margin = Math.min(...head.slice(head.length >> 1).map(({ fields }) => fields.findIndex(Boolean)));
  const table = head.map((row) => row.fields.slice(margin, widthOf(row)));

  let top = findTop(name, head, table);
  if (hasQuotedHeader(head.slice(top))) top++;
  else if (hasNumberedHeader(table.slice(top))) {
    if (table[top][0] !== "") warn(`line ${head[top].number} is read as a header of numbered columns`);
    top++;
  }
  const first = head[top];
  const body = table.slice(top);
  // A single cell above several columns is a title.
  const headings =
    top > 0 && (table[top - 1].length > 1 || body[0].length === 1) ? table[top - 1] : undefined;
  const header = headings && head[top - 1];
  if (head[0] !== (header ?? first))
    warn(`line ${head[0].number}, ${quote(head[0].text)}, is skipped as a title`);

  const columns = Math.max(body[0].length, Math.min(headings?.length ?? 0, first.fields.length - margin));
  // R writes no heading above the names of the rows.
  const shortHeader = headings?.length === columns - 1 && areIds(body.map(([id = ""]) => id));
  if (header && headings.length !== columns && !shortHeader) {
    const names = `line ${header.number} has ${headings.length} names`;
    throw badInput(name, `${names}, but line ${first.number} has ${body[0].length} cells; ${LAYOUT_HINT}`);
  }
  const headingOf = (column: number): string =>
    unescapeFormula(headings?.[column - Number(shortHeader)] ?? "") || `column ${margin + column + 1}`;

  const named = columns > 1 && (shortHeader || hasRowNames(reading, body, headings?.[0]));
  const data = Array.from({ length: columns }, (_, column) => column).filter((column) => {
    if (named && column === 0) return false;
    if (headings === undefined || !holdsText(body, column)) return true;
    warn(`the column ${quote(headingOf(column))} holds text, and is left out`);
    return false;
  });
  return {
    header,
    first,
    width: margin + columns,
    nameField: named ? margin : undefined,
    fields: data.map((column) => margin + column),
    labels: headings && checkLabels(name, data.map(headingOf)),
  };
}

/** The fields up to the last that is not empty. */
export function widthOf({ fields }: Row): number {
  return fields.findLastIndex(Boolean) + 1;
}

/** The position of the first row of numbers. Above it may stand a few titles and a header. */
function findTop(name: string, head: readonly Row[], table: readonly Cells[]): number {
  const top = table.findIndex((cells, i) => {
    const values = cells.length > 1 ? cells.slice(1) : cells;
    // A title such as "Survey 2024" ends in a number, but is not as wide as what follows.
    const isTitle = isName(cells[0] ?? "") && cells.length < (table[i + 1]?.length ?? 0);
    return !isTitle && 2 * values.filter(isName).length < values.length;
  });
  if (top >= 0 && top <= Math.max(FEW, head.length / 2)) return top;
  if (head.length === 1) throw badInput(name, `has one line of names, and no numbers; ${LAYOUT_HINT}`);
  const row = head.slice(1).find(({ fields }) => fields.slice(1).some(isName)) ?? head[1];
  const cell = row.fields.findLast(isName) ?? row.text;
  throw badInput(name, `line ${row.number} holds ${quote(cell)}, which is not a number; ${LAYOUT_HINT}`);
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
  if (below.length === 0 || below.some((row) => row.length !== cells.length)) return false;
  if (!isDistinct(cells) || !names.every(isId)) return false;
  if (corner === "") return (countsUp(names) || !names.some(isBit)) && isDistinct(below.map(([id]) => id));
  if (names.every(isBit)) return false;
  if (ID_HEADING.test(corner) || (isName(corner) && areYears(names))) return true;
  const aboveBits = below.every((row) => row.slice(Number(isName(corner))).every(isBit));
  if (aboveBits) return below.length >= (countsUp(cells) || !cells.some(isBit) ? FEW : MANY);
  // Baskets, too, may begin with 0, 1, 2.
  return (
    cells.length >= MANY && countsUp(cells) && !below.every((row) => isDistinct(row) && row.every(isWhole))
  );
}

function hasRowNames({ warn }: Reading, body: readonly Cells[], heading: string | undefined): boolean {
  const ids = body.map(([id = ""]) => id);
  if (2 * ids.filter(isName).length > ids.length || heading === "") return true;
  if (!areIds(ids)) return false;
  if (heading !== undefined && ID_HEADING.test(heading)) return true;
  const signs = Number(countsUp(ids)) + Number(body.every((cells) => cells.slice(1).every(isBit)));
  const numbered = body[0].length > 2 && signs > 0 && ids.length >= (signs === 2 ? FEW : MANY);
  if (numbered) warn("the first column is read as the rows' ids, not as data");
  return numbered;
}

/** A column of notes or categories, as opposed to one of numbers with a mistake in it. */
function holdsText(body: readonly Cells[], column: number): boolean {
  const isBlank = (cells: Cells): boolean => !cells[column];
  return (
    body.length >= FEW &&
    body.every((cells) => isBlank(cells) || isName(cells[column])) &&
    !body.every(isBlank)
  );
}

function areIds(cells: Cells): boolean {
  return isDistinct(cells) && cells.every(isId) && !cells.every(isBit);
}

function isId(cell: string): boolean {
  return isWhole(cell) || isName(cell);
}

export function isDistinct(cells: Cells): boolean {
  return new Set(cells).size === cells.length;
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
