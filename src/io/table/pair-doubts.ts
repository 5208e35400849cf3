/* Signs that a table is one of pairs, and that a line of one is no pair that holds. */

import { shown } from "./body.js";
import { isBit, isInteger, isName, numberIn } from "./cells.js";
import { columnName } from "./columns.js";
import { columnOf, FEW, isDistinct, MANY, PLENTY, widthOf } from "./head.js";
import { ITEM_HEADING, SAMPLE_HEADING } from "./headings.js";
import { markIn } from "./marks.js";
import type { PairFrame } from "./pair-frame.js";
import type { Reading, Row } from "./reading.js";
import type { Top } from "./top.js";

/** Beside the sample and the item, a list of ratings has a value and a time. */
const MAX_PAIR_FIELDS = 4;

export function looksLikePairs({ header, body }: Top): boolean {
  const width = widthOf(body[0]);
  if (body.some((row) => widthOf(row) !== width)) return false;
  const sample = header?.fields.findIndex((heading) => SAMPLE_HEADING.test(heading)) ?? -1;
  const item =
    header?.fields.findIndex((heading, field) => field > sample && ITEM_HEADING.test(heading)) ?? -1;
  const isHeaded = sample >= 0 && item >= 0;
  const [samples, items] = (isHeaded ? [sample, item] : [0, 1]).map((field) => columnOf(body, field));
  // Columns of counts, which may have any heading, are full of zeros.
  const areIds =
    items.every((cell) => isInteger(cell) || isName(cell)) && 2 * items.filter(isBit).length < items.length;
  if (isHeaded) return areIds && !isDistinct(samples);
  const runs = samples.filter((name, i) => name === samples[i - 1] && items[i] !== items[i - 1]).length;
  return areIds && width <= MAX_PAIR_FIELDS && body.length >= PLENTY && 2 * runs > body.length;
}

/** Gives a function that is shown each row, and doubts one in which a column that is not read says no. */
export function denialWatch({ doubt }: Reading, { header, body, unread }: PairFrame): (row: Row) => void {
  const valueIn = (cell: string): number =>
    /^not?[ _]\w+$/i.test(cell) ? 0 : (markIn(cell) ?? numberIn(cell.replace(",", ".")));
  const fields = unread.filter((field) => {
    const cells = [...new Set(columnOf(body, field).filter(Boolean))];
    // Among a few other words, one such as "revoked" is sign enough. NO is also a country, and F a sex.
    const denies =
      cells.length <= MANY && cells.some((cell) => cell.length > FEW && isName(cell) && valueIn(cell) === 0);
    const isAmount = /^(?:value|count|freq|n|qty|quantity|weight)$/i.test(header?.fields[field] ?? "");
    return (
      denies || (cells.length > 0 && (isAmount || cells.every((cell) => [-1, 0, 1].includes(valueIn(cell)))))
    );
  });
  return (row) => {
    const field = fields.find((field) => !row.fields[field] || valueIn(row.fields[field]) <= 0);
    if (field === undefined) return;
    const flag = columnName(header, field);
    doubt(
      `${shown(row)} counts as 1, though column ${flag} seems to say no; if that says whether a pair holds, use --value-column ${flag}`,
      `--ignore-column ${flag}`,
    );
  };
}
