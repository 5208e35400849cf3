/* Tables that say 1 and 0 in other ways: x and a blank, Y and N, or a number and a blank. */

import { isMissing, isName, numberIn } from "./cells.js";
import { columnOf, MAX_PREAMBLE_LINES, span, widest } from "./head.js";
import { TOTAL_HEADING } from "./headings.js";
import type { Reading, Row } from "./reading.js";

const ONES =
  "x × * ● • ✓ ✔ ✔️ ☑ ✅ √ y yes t true on allow allowed grant granted active enabled approved present checked j ja oui wahr vrai";
const ZEROS =
  "✗ ✘ ❌ ☐ n no f false off deny denied revoked inactive disabled expired rejected absent unchecked nein non falsch faux";
const MARKS: ReadonlyMap<string, number> = new Map(
  [ZEROS, ONES].flatMap((marks, value) => marks.split(" ").map((mark) => [mark, value] as const)),
);

export const MARKS_HINT = "if words stand for 1 and 0, name them all, as in --marks pass=1,fail=0";

/** @param marks those that the user named, if any */
export function markIn(cell: string, marks: Reading["marks"] = MARKS): number | undefined {
  return marks.get(cell.toLowerCase());
}

/** Gives the value of a cell that holds no number, or NaN. */
export type Spelling = (cell: string, field: number) => number;

/**
 * Finds the columns of marks, and gives the head with their cells as digits. A letter alone proves nothing, since
 * x and y also name rows and columns: it takes a column that holds nothing else.
 *
 * @param header the table's header, if that is settled. Otherwise `head` may begin with it.
 */
export function findSpelling(
  { emptyAsZero, marks }: Reading,
  head: readonly Row[],
  header?: Row,
): { spelling: Spelling; spelled: Row[] } {
  const preamble = header ? [] : head.slice(0, Math.min(MAX_PREAMBLE_LINES, head.length >> 1));
  const body = head
    .slice(preamble.length)
    .filter(({ text, fields }) => text !== preamble[0]?.text && !TOTAL_HEADING.test(fields[0] ?? ""));
  const rows = header ? [header, ...head] : head;
  const columns = span(0, widest(rows)).map((field) => columnOf(body, field));
  const { marked, ones, onlyOnes } = findMarks(columns, marks);
  const spelling: Spelling = (cell, field) => {
    if (cell === "") return emptyAsZero || (onlyOnes && marked[field]) ? 0 : Number.NaN;
    return (
      (marked[field] ? markIn(cell, marks) : undefined) ?? (emptyAsZero && isMissing(cell) ? 0 : Number.NaN)
    );
  };
  // Neither a margin, a column of text, nor the corner above a full column of ids has cells to fill in.
  const respelled = columns.map(
    (cells, field) =>
      (marked[field] || (emptyAsZero && !cells.some(isName) && (field > 0 || cells.includes("")))) &&
      rows.some(({ fields }) => fields[field]),
  );
  const isHeading = (cell: string, field: number): boolean =>
    respelled[field] &&
    (marked[field]
      ? !isMarkOrGap(cell, marks) || (markIn(cell, marks) === 1 && !ones.includes(cell.toLowerCase()))
      : isName(cell));
  const last = preamble.findLastIndex(({ fields }) => fields.some(isHeading));
  const spell = (row: Row): Row => {
    const fields = span(0, Math.max(row.fields.length, respelled.lastIndexOf(true) + 1)).map((field) => {
      const cell = row.fields[field] ?? "";
      const value = respelled[field] ? spelling(cell, field) : Number.NaN;
      return Number.isNaN(value) ? cell : String(value);
    });
    return { ...row, fields };
  };
  return { spelling, spelled: head.map((row, i) => (i > last ? spell(row) : row)) };
}

function isMarkOrGap(cell: string, marks: Reading["marks"]): boolean {
  return cell === "" || cell === "0" || isMissing(cell) || markIn(cell, marks) !== undefined;
}

interface Marks {
  /** Per column, whether it holds nothing but marks. */
  readonly marked: readonly boolean[];
  /** The marks that this table has for 1. */
  readonly ones: readonly string[];
  /** Whether it has none for 0, so that a blank must be it. */
  readonly onlyOnes: boolean;
}

function findMarks(columns: readonly (readonly string[])[], named: Reading["marks"]): Marks {
  if (named !== undefined) {
    const ones = [...named.keys()].filter((mark) => named.get(mark) === 1);
    // A word that was not named is then refused in its place, and does not make its column one of notes.
    const marked = columns.map(
      (cells) => 2 * cells.filter((cell) => isMarkOrGap(cell, named)).length > cells.length,
    );
    return { marked, ones, onlyOnes: ones.length === named.size };
  }
  const used = columns.map((cells) =>
    cells.every((cell) => isMarkOrGap(cell, MARKS))
      ? [...new Set(cells.filter((cell) => cell && !isMissing(cell)).map((cell) => cell.toLowerCase()))]
      : undefined,
  );
  // X beside Y is a chromosome, and F with no T is a sex.
  const hasTrue = used.some((marks) => marks?.includes("t"));
  const fits = (marks: readonly string[]): boolean =>
    !(marks.includes("x") && marks.includes("y")) && (hasTrue || !marks.includes("f"));
  const marked = used.map((marks) => marks !== undefined && fits(marks));
  if (marked[1] === false) marked[0] = false;
  const all = [...new Set(used.flatMap((marks, field) => (marked[field] && marks) || []))];
  const ones = all.filter((mark) => markIn(mark) === 1);
  // Beside columns of numbers, a single one of words is a note on the sample, such as its status.
  const worded = columns.filter((cells, field) => marked[field] && cells.some(isName)).length;
  const isNote =
    worded === 1 && columns.slice(1).filter((cells) => cells.some((cell) => numberIn(cell) > 0)).length > 1;
  return { marked: ones.length > 0 && !isNote ? marked : [], ones, onlyOnes: ones.length === all.length };
}
