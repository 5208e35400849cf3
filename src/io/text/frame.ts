import { badInput } from "../../errors.js";
import { checkLabels, quote } from "../checks.js";
import { unescapeFormula } from "../csv.js";
import { isName, isWhole, numberIn } from "./cells.js";
import type { Reading } from "./reading.js";
import type { Row, Rows } from "./rows.js";

/**
 * Where the numbers of a text matrix lie.
 *
 *   a title
 *   id     milk  tea     <- header
 *   ann    1     0       <- first
 *   bob    0     1
 *          ^ start    ^ end
 */
export interface Frame {
  readonly header?: Row;
  readonly labels?: readonly string[];
  readonly first: Row;
  readonly start: number;
  readonly end: number;
  /** Whether the field before `start` names the row. */
  readonly namedRows: boolean;
}

export const LAYOUT_HINT = "if the file lists items, use --layout baskets or --layout pairs";

const ID_HEADING = /^(?:(?:.*[ _.-])?id|index|row|sample|unnamed: 0|#)$/i;
/** Fewer numbers than this could count up, or differ from their 0/1 neighbours, by chance. */
const FEWEST_IDS = { amongBits: 3, counting: 8 };

export function findFrame(reading: Reading, { head, separator }: Rows): Frame {
  const { name, warn } = reading;
  const margin = Math.min(...head.slice(head.length >> 1).map(({ fields }) => fields.findIndex(Boolean)));
  const cellsOf = (row: Row): readonly string[] => row.fields.slice(margin, widthOf(row));
  const isBit = (cell: string): boolean => [0, 1].includes(numberIn(cell, separator));

  let top = findTop(name, head, cellsOf);
  if (isNumberedHeader(head.slice(top), cellsOf, isBit)) {
    if (!head[top].text.includes('"') && head[top].fields[margin] !== "") {
      warn(`line ${head[top].number} is read as a header of numbered columns`);
    }
    top++;
  }
  const body = head.slice(top);
  const width = cellsOf(body[0]).length;
  // A single cell above several columns is a title. Above two, it is one unless the rows have names.
  const above = top > 0 ? cellsOf(head[top - 1]) : [];
  const header = above.length > 1 || (above.length === 1 && width === 1) ? head[top - 1] : undefined;
  const titles = head.slice(0, header ? top - 1 : top);
  if (titles.length > 0) warn(`line ${titles[0].number}, ${quote(titles[0].text)}, is skipped as a title`);
  const headings = header && above;
  const columns = Math.max(width, Math.min(headings?.length ?? 0, body[0].fields.length - margin));
  if (headings && headings.length !== columns && headings.length !== columns - 1) {
    const place = `line ${header.number} has ${headings.length} names, but line ${body[0].number} has ${width} cells`;
    throw badInput(name, `${place}; ${LAYOUT_HINT}`);
  }

  const namedRows = columns > 1 && hasRowNames(reading, body.map(cellsOf), headings, columns, isBit);
  const start = margin + Number(namedRows);
  const end = margin + columns;
  const labels = headings?.slice(start - end).map((label, i) => unescapeFormula(label) || `column ${i + 1}`);
  return { header, labels: labels && checkLabels(name, labels), first: body[0], start, end, namedRows };
}

/** The fields up to the last that is not empty. */
export function widthOf({ fields }: Row): number {
  return fields.findLastIndex(Boolean) + 1;
}

/** The position of the first row of numbers. Above it may stand a few titles and a header. */
function findTop(name: string, head: readonly Row[], cellsOf: (row: Row) => readonly string[]): number {
  const holdsNumbers = (cells: readonly string[], i: number): boolean => {
    const values = cells.length > 1 ? cells.slice(1) : cells;
    // A title such as "Survey 2024" ends in a number, but is not as wide as what follows.
    const fits =
      !isName(cells[0] ?? "") || i + 1 === head.length || cellsOf(head[i + 1]).length <= cells.length;
    return fits && 2 * values.filter(isName).length < values.length;
  };
  const top = head.findIndex((row, i) => holdsNumbers(cellsOf(row), i));
  if (top >= 0 && top <= Math.max(2, head.length / 2)) return top;
  if (head.length === 1) throw badInput(name, `has one line, of names, and no numbers; ${LAYOUT_HINT}`);
  const row = head.slice(1).find(({ fields }) => fields.slice(1).some(isName)) ?? head[1];
  const cell = row.fields.findLast(isName) ?? row.text;
  throw badInput(name, `line ${row.number} holds ${quote(cell)}, which is not a number; ${LAYOUT_HINT}`);
}

/** Whether the first of these rows of numbers names the columns, as years, product codes or pandas' 0, 1, 2 do. */
function isNumberedHeader(
  [first, ...rest]: readonly Row[],
  cellsOf: (row: Row) => readonly string[],
  isBit: (cell: string) => boolean,
): boolean {
  if (rest.length === 0) return false;
  const cells = cellsOf(first);
  const [corner, ...names] = cells;
  if (new Set(cells).size < cells.length) return false;
  if (first.text.trimEnd().endsWith('"') && rest.every(({ text }) => !text.trimEnd().endsWith('"')))
    return true;
  const below = rest.map(cellsOf);
  if (below.some((row) => row.length !== cells.length)) return false;
  if (corner === "" && countsUp(names)) return true;
  if (names.every(isBit)) return false;
  if (corner === "" || ID_HEADING.test(corner) || (isName(corner) && !below.some((row) => isName(row[0])))) {
    return names.every((cell) => isWhole(cell) || isName(cell));
  }
  if (cells.length >= FEWEST_IDS.counting && countsUp(cells))
    return !below.every((row) => new Set(row).size === row.length && row.every(isWhole));
  const allNames = names.every((cell) => isWhole(cell) || isName(cell));
  return allNames && cells.length >= FEWEST_IDS.amongBits && below.every((row) => row.slice(1).every(isBit));
}

function hasRowNames(
  { warn }: Reading,
  body: readonly (readonly string[])[],
  headings: readonly string[] | undefined,
  columns: number,
  isBit: (cell: string) => boolean,
): boolean {
  const ids = body.map((cells) => cells[0] ?? "");
  if (2 * ids.filter(isName).length > ids.length || headings?.[0] === "") return true;
  const distinct = new Set(ids).size === ids.length;
  // R writes no heading above the names of the rows.
  if (headings?.length === columns - 1 && distinct) return true;
  if (!distinct || !ids.every((id) => isWhole(id) || isName(id))) return false;
  const numbered =
    (headings !== undefined && ID_HEADING.test(headings[0]) && !ids.every(isBit)) ||
    (columns > 2 && ids.length >= FEWEST_IDS.counting && countsUp(ids)) ||
    (columns > 2 && ids.length >= FEWEST_IDS.amongBits && body.every((cells) => cells.slice(1).every(isBit)));
  if (numbered) warn("the first column is read as the rows' ids, not as data");
  return numbered;
}

/** 0, 1, 2, … or 1, 2, 3, … */
function countsUp(cells: readonly string[]): boolean {
  return [0, 1].some((from) => cells.every((cell, i) => cell === String(from + i)));
}
