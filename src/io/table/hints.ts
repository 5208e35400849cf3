/*
 * Signs that a table is not what it is read as. They change no result. Since a sign can mislead, each hint says
 * what must be true for its flag to be the right one.
 */

import { quote } from "../checks.js";
import { isBit, isInteger, isName, isSeries, isWhole } from "./cells.js";
import { columnOf, FEW, filled, isDistinct, MANY, PLENTY, widthOf } from "./head.js";
import { columnName, type Top } from "./header.js";
import { ITEM_HEADING, namesIds, SAMPLE_HEADING } from "./headings.js";
import { markIn } from "./marks.js";
import type { Row } from "./reading.js";

export const LAYOUT_HINT =
  "if each line lists a sample's items, use --layout baskets, and if it has a sample and one item, --layout pairs";

export const PAIRS_HINT =
  "looks like a line per sample and item; if so, use --layout pairs, with --sample-column and --item-column where there are more columns";

/** Beside the sample and the item, a list of ratings has a value and a time. */
const MAX_PAIR_FIELDS = 4;

export function headerHint({ number, text }: Row): string {
  return `line ${number}, ${quote(text)}, is read as data, though its names occur nowhere else; if it is a header, use --header`;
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

/** Lists of numbered items also make a valid matrix, if they happen to be equally long. */
export function listsHint(values: readonly (readonly string[])[], namedRows: boolean): string | undefined {
  if (!values.every((cells) => cells.every(isWhole))) return undefined;
  const columns = values[0].length;
  if (columns + Number(namedRows) === 2) return `is read as a matrix, but ${PAIRS_HINT}`;
  if (columns < FEW || !values.every(isDistinct)) return undefined;
  const names = namedRows ? " with --sample-column" : "";
  return `is read as a matrix, but looks like item numbers; if every one is an item, use --layout baskets${names}, and if a line has a sample and one item, --layout pairs`;
}

/** Tells of a column of a matrix whose whole numbers are unlike those of the columns beside it. */
export function idsHint({ header, body }: Top, fields: readonly number[]): string | undefined {
  if (body.length < FEW || fields.length < 2) return undefined;
  const suspect = fields.find((field, i) => {
    const cells = columnOf(body, field);
    if (!cells.every(isInteger) || 2 * cells.filter(isBit).length > cells.length) return false;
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
  const repeating = rows.filter((cells) => !isDistinct(cells.filter(isMark))).length;
  const onlyMarks = rows.every((cells) => cells.slice(1).every(isMark));
  return onlyMarks ? repeating > 0 : 2 * repeating > rows.length;
}

/** Whether each basket begins with a field that is its own, while the other fields come back. */
export function beginsWithIds(body: readonly Row[]): boolean {
  const ids = columnOf(body, 0);
  if (ids.length < FEW || !isDistinct(ids)) return false;
  const items = body.flatMap((row) => filled(row).slice(1));
  if (items.length === 0) return false;
  return isSeries(ids) || (ids.length >= PLENTY && 2 * new Set(items).size <= items.length);
}
