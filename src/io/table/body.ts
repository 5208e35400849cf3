/* The rows of a table that hold its data, whatever the layout. */

import { fold } from "../../matrix/fold.js";
import { quote } from "../checks.js";
import { isBit, isName } from "./cells.js";
import { filled, MANY, PLENTY } from "./head.js";
import { TOTAL_HEADING } from "./headings.js";
import type { Line, Reading, Row, Rows } from "./reading.js";
import type { Top } from "./top.js";

/** A line as a message shows it. A row of Parquet has no text. */
export function shown({ number, text, fields }: Line & Partial<Row>): string {
  return `line ${number}, ${quote(text || (fields?.join() ?? ""))},`;
}

/** How to leave a row out. */
export function ignoring(row: Row): string {
  const [first] = filled(row);
  return first && !first.includes(",") && !isBit(first) ? `use --ignore-row ${quote(first)}` : "take it out";
}

export function isIgnored({ ignoreRow }: Reading, { fields }: Pick<Row, "fields">): boolean {
  const first = fields.find(Boolean) ?? "";
  return ignoreRow.some((word) => first.startsWith(word) && /^(?:$|[\s:=])/.test(first.slice(word.length)));
}

/** The rows below the header. */
export async function* bodyOf(reading: Reading, rows: Rows, { body, repeats }: Top): AsyncGenerator<Row[]> {
  let last = body[0];
  for await (const group of rows.all) {
    await reading.job.pause();
    const data = group.filter(
      (row) => row.number >= body[0].number && !isIgnored(reading, row) && !repeats?.(row),
    );
    last = data.at(-1) ?? last;
    yield data;
  }
  for (const row of [body[0], last]) {
    const [name = ""] = row.fields;
    if (
      TOTAL_HEADING.test(name) &&
      !body.some(({ number, fields }) => number !== row.number && fields.includes(name))
    )
      reading.doubt(`${shown(row)} looks like a row of totals; if it is, ${ignoring(row)}`);
  }
}

/** Tells a repeated header, whatever its quotes or letter case, and doubts one in another order. */
export function headerTest({ doubt }: Reading, header: Row): ((row: Row) => boolean) | undefined {
  const names = filled(header);
  if (names.every(isBit)) return undefined;
  const folded = names.map(fold);
  const [same, sorted] = [folded.join("\n"), folded.toSorted().join("\n")];
  // A few numbers could be a row by chance.
  const isSure = names.some(isName) || header.fields[0] === "" || names.length >= MANY;
  const words = new Set(folded);
  const isHeading = (field = ""): boolean => field === "" || words.has(fold(field));
  return (row) => {
    if (!isHeading(row.fields[1]) || !isHeading(row.fields[0]) || !row.fields.every(isHeading)) return false;
    const fields = filled(row).map(fold);
    if (fields.toSorted().join("\n") !== sorted) return false;
    if (isSure && fields.join("\n") === same) return true;
    doubt(
      `${shown(row)} has the names of the header; if files were joined, give them one header and one order of columns`,
    );
    return false;
  };
}

/**
 * A title, or a header in words that are not known, shows in that its names occur nowhere else, as few rows' do.
 *
 * @param isOwn per row of the body, whether that is so
 */
export function doubtFirstRow(
  { doubt, header: said }: Reading,
  { header, body }: Top,
  isOwn: readonly boolean[],
): void {
  const others = body.filter((row, i) => isOwn[i] && row.text !== body[0].text).length;
  if (!isOwn[0] || said === false || PLENTY * others >= body.length) return;
  // A title or a heading of lists is short, and any other header spans every column.
  const { length } = filled(body[0]);
  if (length > 2 && body.some((row) => filled(row).length > length)) return;
  const stray = `${shown(body[0])} has names that occur nowhere else; if it is`;
  if (header) doubt(`${stray} no sample, ${ignoring(body[0])}`);
  else doubt(`${stray} a header, use --header`, "--no-header");
}
