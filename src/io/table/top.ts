/* Where a table's data begins, in any layout: below its titles and its header. */

import { badInput } from "../../errors.js";
import { headerTest, ignoring, shown } from "./body.js";
import { areIds, isBit, isId, isInteger, isName, isSeries } from "./cells.js";
import { fieldsNamed, namedColumns } from "./columns.js";
import { columnOf, FEW, filled, isDistinct, laterHalf, MANY, recurs, span, widest, widthOf } from "./head.js";
import { INDEX_HEADING, namesIds, namesPair } from "./headings.js";
import { markIn } from "./marks.js";
import type { Reading, Row, Rows } from "./reading.js";

/** The head of a table, without its titles. */
export interface Top {
  readonly header?: Row;
  readonly body: readonly Row[];
  /** Whether a row is the header again, as in files that were joined end to end. */
  readonly repeats?: (row: Row) => boolean;
}

/** Titles and a header take at most this many lines. */
const MAX_LINES = 5;

export function findTop(reading: Reading, { head, header: given, comment }: Rows): Top {
  if (given !== undefined || reading.header === false) return { header: given, body: head };
  const names = namedColumns(reading);
  const hasNames = (row: Row): boolean =>
    names.length > 0 && names.every((name) => fieldsNamed(row, name).length > 0);
  const named = head.slice(0, MAX_LINES).findIndex(hasNames);
  const { titles, found } = named < 0 ? guessTop(reading, head) : { titles: named, found: true };
  for (const row of head.slice(0, titles)) reading.warn(`${shown(row)} is skipped as a title`);
  const rows = head.slice(titles);
  // NumPy writes its header as a comment.
  const isData = !rows[0].fields.every(isName) || recurs(rows[0], rows);
  if (
    comment &&
    !found &&
    (hasNames(comment) || (isData && titles === 0 && (reading.header || couldHead(reading, comment))))
  ) {
    if (names.length === 0)
      reading.warn(`${shown(comment)} is read as the header; if it is a comment, use --no-header`);
    rows.unshift(comment);
  } else if (!found && !reading.header && names.length === 0) return { body: rows };

  const [header, ...below] = rows;
  const repeats = isSurvey(header, below) ? undefined : headerTest(reading, header);
  const body = below.filter((row) => !repeats?.(row));
  if (body.length === 0) throw badInput(reading.name, "has a header and no samples");
  // R writes no heading above the names of the rows.
  const ids = columnOf(body, header.fields.findIndex(Boolean));
  const isShort =
    reading.layout !== "baskets" &&
    widthOf(header) === widthOf(body[0]) - 1 &&
    (areIds(ids) || ids.every(isName));
  return { header: isShort ? { ...header, fields: ["", ...header.fields] } : header, body, repeats };
}

function couldHead({ layout }: Reading, { fields }: Row): boolean {
  return layout !== "baskets" && fields.length > 1 && isDistinct(fields) && fields.slice(1).every(isName);
}

/** How many titles there are, and whether the line below them is a header. */
function guessTop(reading: Reading, head: readonly Row[]): { titles: number; found: boolean } {
  const { layout } = reading;
  const width = widest(laterHalf(head));
  const isHeader = layout === "matrix" ? matrixHeaderTest(reading, head) : itemsHeaderTest(reading, head);
  const isWords = (row: Row): boolean =>
    row.fields.some(isName) &&
    (layout === "matrix"
      ? widthOf(row) !== width && !row.fields.some((cell) => markIn(cell, reading.marks) === 1)
      : !recurs(row, head));
  const lead = head.slice(0, Math.min(MAX_LINES, Math.max(1, head.length - 1)));
  let at = lead.findIndex(isHeader);
  if (at >= 0 && lead.slice(0, at).every(isWords)) {
    for (; at + 1 < lead.length && isHeader(lead[at + 1]); at++)
      if (widthOf(lead[at]) === width && width >= FEW && layout === "matrix")
        reading.doubt(
          `${shown(lead[at])} is a second header; ${ignoring(lead[at])}, and so for any line of headings below it`,
        );
    return { titles: at, found: true };
  }
  const isShaped = (row: Row): boolean =>
    filled(row).length > 1 && row.fields.length === head.at(-1)?.fields.length;
  const isTitle = (row: Row): boolean =>
    layout !== "baskets" && isWords(row) && widthOf(row) !== width && !isShaped(row);
  const titles = Math.max(
    0,
    head.slice(0, MAX_LINES + 1).findIndex((row) => !isTitle(row)),
  );
  return { titles, found: layout === "matrix" && isNumberedHeader(head.slice(titles)) };
}

/** A header has words where the rows below have values. */
function matrixHeaderTest({ marks }: Reading, head: readonly Row[]): (row: Row) => boolean {
  const later = laterHalf(head);
  const isMark = (cell: string): boolean => markIn(cell, marks) !== undefined;
  const width = widest(later);
  const valued = span(0, widest(head)).filter((field) => {
    const cells = columnOf(later, field);
    return 2 * cells.filter((cell) => isName(cell) && !isMark(cell)).length <= cells.length;
  });
  // A letter alone proves nothing, since x and y also name columns.
  const used = new Set(later.flatMap(({ fields }) => fields.filter(isMark)));
  return (row) => {
    if (valued.length === 0) return row === head[0];
    const cells = valued.map((field) => row.fields[field]).filter(Boolean);
    const words = cells.filter((cell) => isName(cell) && !used.has(cell));
    const isWide = widthOf(row) >= Math.max(width - 1, Math.min(2, width));
    return (
      isWide &&
      2 * words.length > cells.length &&
      !(words.every(isMark) && (row !== head[0] || words.length < cells.length))
    );
  };
}

/** Whether the first of these rows of numbers names the columns, as years, product codes or 0, 1, 2 do. */
function isNumberedHeader([row, ...below]: readonly Row[]): boolean {
  const [corner, ...names] = row.fields.slice(0, widthOf(row));
  if (below.length === 0 || !isDistinct([corner, ...names]) || !names.every(isId)) return false;
  const isQuoted = ({ text }: Row): boolean => text.trimEnd().endsWith('"');
  if (isQuoted(row) && row.text.split('"').length > 2 * filled(row).length && !below.some(isQuoted))
    return true;
  if (names.some(isBit) && !(names.length > 1 && isSeries(names))) return false;
  if (corner === "") return isDistinct(["", ...columnOf(below.slice(0, FEW), 0)]);
  if (names.every(isBit)) return false;
  return (
    (namesIds(corner) && names.length > 1) ||
    (below.length >= FEW && below.every(({ fields }) => fields.slice(Number(isName(corner))).every(isBit)))
  );
}

/** A header has the usual words, or words where the rows below have numbers, and its words do not come back. */
function itemsHeaderTest({ layout }: Reading, head: readonly Row[]): (row: Row) => boolean {
  const later = laterHalf(head);
  const width = widest(later);
  const areNumbers = (cells: readonly string[]): boolean =>
    cells.some(Boolean) && cells.every((cell) => !cell || isInteger(cell));
  const numbered =
    layout === "pairs" ? span(0, width).filter((field) => areNumbers(columnOf(later, field))) : [];
  return (row) => {
    const below = head.slice(head.indexOf(row) + 1);
    if (layout === "baskets" && (isSlots(row, below) || (below.length >= MANY && isSurvey(row, below))))
      return true;
    if (recurs(row, head) || !filled(row).every(isName)) return false;
    if (layout === "pairs")
      return (
        namesPair(filled(row)) ||
        (below.length > 1 &&
          filled(row).length > 1 &&
          numbered.some((field) => row.fields[field]) &&
          Math.abs(widthOf(row) - width) <= Number(width > 2))
      );
    return (
      (filled(row).length === 2 && namesPair(filled(row))) ||
      (below.length >= FEW && areNumbers(later.flatMap(filled)))
    );
  };
}

/** Whether a row reads like `Item 1,Item 2` or, above padded or named items, like `0,1,2`. */
function isSlots(row: Row, below: readonly Row[]): boolean {
  const hasCorner = INDEX_HEADING.test(row.fields[0]) || namesIds(row.fields[0]);
  const slots = row.fields.slice(Number(hasCorner), widthOf(row));
  if (
    below.length === 0 ||
    slots.length < 2 ||
    widthOf(row) < widest(below) ||
    !/^\D*[01]$/.test(slots[0]) ||
    !isSeries(slots)
  )
    return false;
  const stem = slots[0].slice(0, -1);
  if (stem === "" && (hasCorner || below.some(({ fields }) => fields.at(-1)?.endsWith(".0")))) return true;
  const isLikeSlot = (cell: string): boolean => cell.startsWith(stem) && isInteger(cell.slice(stem.length));
  return !below.some(({ fields }) => fields.slice(Number(hasCorner)).some(isLikeSlot));
}

/** A survey's export has a column per item, whose cells are empty or repeat the heading. */
function isSurvey({ fields: headings }: Row, below: readonly Row[]): boolean {
  return (
    headings.every(Boolean) &&
    below.every(({ fields }) => fields.every((cell, field) => cell === "" || cell === headings[field])) &&
    below.some((row) => filled(row).length < widthOf(row))
  );
}
