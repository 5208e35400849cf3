/*
 * Signs that a table is not what it is read as. They change no result. Since a sign can mislead, each hint says
 * what must be true for its flag to be the right one.
 */

import { quote } from "../checks.js";
import { isBit, isInteger, isMissing, isName, isNoItem, isSeries, isWhole } from "./cells.js";
import { columnOf, FEW, filled, isDistinct, laterHalf, MANY, PLENTY, widthOf } from "./head.js";
import { columnName, type Top } from "./header.js";
import { ITEM_HEADING, namesIds, SAMPLE_HEADING } from "./headings.js";
import { MARKS_HINT, markIn } from "./marks.js";
import type { Row } from "./reading.js";

export const LAYOUT_HINT =
  "if each line lists a sample's items, use --layout baskets, and if it has a sample and one item, --layout pairs";

export const PAIRS_HINT =
  "looks like a line per sample and item; if so, use --layout pairs, with --sample-column and --item-column where there are more columns";

/** Beside the sample and the item, a list of ratings has a value and a time. */
const MAX_PAIR_FIELDS = 4;

/** What to try when a matrix holds words. */
export function wordsHint(body: readonly Row[]): string {
  const cells = laterHalf(body).flatMap((row) => filled(row).slice(1));
  const few = new Set(cells).size <= FEW && !cells.some((cell) => isWhole(cell)) && looksLikeMatrix(body);
  return few ? MARKS_HINT : LAYOUT_HINT;
}

/** @param header the line above, if that was taken for the header */
export function headerHint({ number, text }: Row, header?: Row): string {
  const remedy = header ? 'if it is no sample, put "# " before it' : "if it is a header, use --header";
  return `line ${number}, ${quote(text)}, is read as data, though its names occur nowhere else; ${remedy}`;
}

export function looksLikePairs({ header, body }: Top): boolean {
  const width = widthOf(body[0]);
  if (body.some((row) => widthOf(row) !== width)) return false;
  // Columns of counts, which may have any heading, are full of zeros.
  const holdsIds = (field: number): boolean => {
    const cells = columnOf(body, field);
    return (
      cells.every((cell) => isInteger(cell) || isName(cell)) && 2 * cells.filter(isBit).length < cells.length
    );
  };
  const sample = header?.fields.findIndex((heading) => SAMPLE_HEADING.test(heading)) ?? -1;
  const item =
    header?.fields.findIndex((heading, field) => field > sample && ITEM_HEADING.test(heading)) ?? -1;
  if (sample >= 0 && item >= 0 && holdsIds(item) && !isDistinct(columnOf(body, sample))) return true;
  if (width < 2 || width > MAX_PAIR_FIELDS || body.length < PLENTY) return false;
  const repeats = body.filter(({ fields }, i) => fields[0] === body[i - 1]?.fields[0]).length;
  return 2 * repeats > body.length && holdsIds(1);
}

/** Lists of numbered items also make a valid matrix, if they are equally long or padded. */
export function listsHint(padded: readonly (readonly string[])[], namedRows: boolean): string | undefined {
  const isItem = (cell: string): boolean => cell !== "0" && cell !== "" && !isMissing(cell);
  // In a few rows of counts, the zeros may come last by chance.
  const values =
    padded.length < MANY ? padded : padded.map((cells) => cells.slice(0, cells.findLastIndex(isItem) + 1));
  const hasGaps = values.some((cells, i) => cells.length < padded[i].length);
  if (!values.every((cells) => cells.every(hasGaps ? isInteger : isWhole))) return undefined;
  const columns = padded[0].length;
  if (columns + Number(namedRows) === 2) return `is read as a matrix, but ${PAIRS_HINT}`;
  if (columns < FEW || !values.every(isDistinct)) return undefined;
  const names = namedRows ? " with --sample-column" : "";
  return `is read as a matrix, but looks like item numbers; if every one is an item, use --layout baskets${names}, and if a line has a sample and one item, --layout pairs`;
}

/** Product codes above counts would pass for a sample that has a great deal of everything. */
export function numberedHeaderHint(
  [first]: readonly Row[],
  [cells, ...below]: readonly (readonly string[])[],
): string | undefined {
  if (
    cells.length < FEW ||
    below.length < FEW ||
    !isDistinct(cells) ||
    !cells.every(isWhole) ||
    below.some(isDistinct)
  )
    return undefined;
  return `line ${first.number}, ${quote(first.text)}, is read as data, but looks like the columns' numbers; if it is a header, use --header`;
}

/** Tells of a column of a matrix whose whole numbers are unlike those of the columns beside it. */
export function idsHint({ header, body }: Top, fields: readonly number[]): string | undefined {
  if (body.length < FEW || fields.length < 2) return undefined;
  // Ids may repeat and stand anywhere, but they are never 0, and most are above any count.
  const counts = fields
    .map((field) => columnOf(body, field).map(Number))
    .filter((values) => values.includes(0));
  const most = counts.reduce((most, values) => Math.max(most, ...values), 0);
  const towers = (cells: readonly string[]): boolean =>
    body.length >= MANY &&
    2 * counts.length > fields.length &&
    2 * cells.filter((cell) => Number(cell) > most).length > cells.length;
  const suspect = fields.find((field, i) => {
    const cells = columnOf(body, field);
    if (!cells.every(isInteger) || 2 * cells.filter(isBit).length > cells.length) return false;
    if (towers(cells)) return true;
    if (namesIds(header?.fields[field] ?? "")) return isDistinct(cells) || !cells.includes("0");
    const outer = i === 0 || i === fields.length - 1;
    const alone = (): boolean =>
      fields.every((other) => other === field || !isDistinct(columnOf(body, other)));
    return outer && isDistinct(cells) && (body.length >= MANY || isSeries(cells)) && alone();
  });
  if (suspect === undefined) return undefined;
  return `${columnName(header, suspect)} is read as data, but looks like ids; if it names the samples, use --sample-column`;
}

/** Whether "baskets" are rows of marks or counts. */
export function looksLikeMatrix(body: readonly Row[]): boolean {
  const rows = body.slice(body.length > FEW ? 1 : 0).map((row) => filled(row));
  const isMark = (cell: string): boolean => isBit(cell) || markIn(cell) !== undefined;
  // In lines of one length, any word that is repeated may be a mark.
  const even = body.length >= MANY && body.every(({ fields }) => fields.length === body[0].fields.length);
  const repeating = rows.filter(
    (cells) => !isDistinct(cells.filter((cell) => (even ? !isNoItem(cell) : isMark(cell)))),
  ).length;
  const onlyMarks = rows.every((cells) => cells.slice(1).every(isMark));
  return onlyMarks ? repeating > 0 : 2 * repeating > rows.length;
}
