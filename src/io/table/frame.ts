import { badInput } from "../../errors.js";
import { areIds, isMissing, isName, isWhole, numberIn } from "./cells.js";
import { chosenFields } from "./columns.js";
import { columnOf, isDistinct, MANY, span, widest, widthOf } from "./head.js";
import { namesIds, TOTAL_HEADING } from "./headings.js";
import { markIn } from "./marks.js";
import type { Reading, Rows } from "./reading.js";
import { findTop, type Top } from "./top.js";

export const LAYOUT_HINT =
  "if each line lists a sample's items, use --layout baskets, and if it has a sample and one item, --layout pairs";

/** Where the values of a matrix lie. */
export interface Frame extends Top {
  readonly width: number;
  /** The fields that name each row, if any do. */
  readonly nameFields: readonly number[];
  /** The fields that hold data. */
  readonly fields: readonly number[];
  /** The value of an empty cell, or NaN. */
  readonly blank: number;
  /** Gives the value of a cell that holds no number, or NaN. */
  readonly spelled: (cell: string, field: number) => number;
}

/** Judges a matrix by its first rows. */
export function findFrame(reading: Reading, rows: Rows): Frame {
  const top = findTop(reading, rows);
  const { header, body } = top;
  const { sample, ignored } = chosenFields(reading, top);
  const table = header ? [header, ...body] : body;
  const margin = Math.min(...table.map(({ fields }) => Math.max(0, fields.findIndex(Boolean))));
  const { blank, spelled } = findSpelling(reading, top, [...ignored, ...(sample ?? rows.index ?? [])]);
  const [first] = body;
  const width =
    blank === 0
      ? widest(header ? [header, first] : body)
      : Math.max(widthOf(first), Math.min(header ? widthOf(header) : 0, first.fields.length));
  if (header && widthOf(header) !== width) {
    const names = `line ${header.number} has ${widthOf(header) - margin} names`;
    const cells = `line ${first.number} has ${widthOf(first) - margin} cells`;
    throw badInput(reading.name, `${names}, but ${cells}; ${LAYOUT_HINT}`);
  }
  const all = span(margin, width).filter((field) => !ignored.includes(field));
  const nameFields =
    sample ?? rows.index?.filter((field) => all.includes(field)) ?? guessNames(reading, top, all);
  // Beside the column that names the samples, pandas still writes the numbers of the rows, under no heading.
  const hasIndex =
    sample?.length !== 0 && header?.fields[margin] === "" && columnOf(body, margin).every(isWhole);
  const fields = all.filter((field) => !nameFields.includes(field) && !(hasIndex && field === margin));
  return { ...top, width, nameFields, fields, blank, spelled };
}

/** The first column if it holds words or is headed as ids, or else one that has a word of its own for each row. */
function guessNames({ marks }: Reading, { header, body }: Top, fields: readonly number[]): number[] {
  if (fields.length < 2) return [];
  const isWord = (cell: string): boolean => isName(cell) && markIn(cell, marks) === undefined;
  const [heading, ids] = [header?.fields[fields[0]], columnOf(body, fields[0])];
  const quoted = body.every(({ text }) => text.startsWith('"') && !text.trimEnd().endsWith('"'));
  const isHeaded =
    heading === "" ||
    (namesIds(heading ?? "") &&
      (quoted || (areIds(ids) && ids.every((id) => isWhole(id) || TOTAL_HEADING.test(id)))));
  if (isHeaded || (2 * ids.filter(isName).length > ids.length && ids.some(isWord))) return [fields[0]];
  const isOwn = (cells: readonly string[]): boolean =>
    isDistinct(cells) && cells.every((cell) => isWord(cell) && !/^[-+]?\d/.test(cell));
  return body.length < MANY ? [] : fields.filter((field) => isOwn(columnOf(body, field))).slice(0, 1);
}

/** @param apart the fields that are known to hold no values */
function findSpelling(
  { emptyAsZero, marks }: Reading,
  { header, body }: Top,
  apart: readonly number[],
): Pick<Frame, "blank" | "spelled"> {
  const rows = body.filter(({ fields }) => !TOTAL_HEADING.test(fields[0]));
  const columns = span(0, widest(header ? [header, ...body] : body)).map((field) =>
    apart.includes(field) ? [] : [...new Set(columnOf(rows, field).map((cell) => cell.toLowerCase()))],
  );
  // Among numbers, an x may be a gap. X beside Y is a chromosome, and F with no T is a sex.
  const hasTrue = columns.some((cells) => cells.includes("t"));
  const areMarks = (cells: readonly string[]): boolean =>
    !cells.some((cell) => /\d/.test(cell) && numberIn(cell) !== 0) &&
    !(cells.includes("x") && cells.includes("y")) &&
    (hasTrue || !cells.includes("f"));
  // Beside columns of numbers, a single one of words may be a note on the sample, such as its status.
  const isNote =
    columns.slice(1).filter((cells) => cells.some(isName)).length === 1 &&
    columns.filter((cells) => cells.includes("1")).length > 1;
  const marked = columns.map((cells) => marks !== undefined || (!isNote && areMarks(cells)));
  // Where the only marks are for 1, a blank is the mark for 0.
  const used = marks
    ? [...marks.values()]
    : columns
        .filter((_, field) => marked[field])
        .flatMap((cells) =>
          cells.every((cell) => !isName(cell) || markIn(cell) !== undefined)
            ? cells.map((cell) => markIn(cell))
            : [],
        );
  const ticked = used.includes(1) && !used.includes(0) && 2 * marked.filter(Boolean).length > marked.length;
  const blank = emptyAsZero || ticked ? 0 : Number.NaN;
  const spelled = (cell: string, field: number): number =>
    cell === ""
      ? blank
      : ((marked[field] ? markIn(cell, marks) : undefined) ??
        (emptyAsZero && isMissing(cell) ? 0 : Number.NaN));
  return { blank, spelled };
}
