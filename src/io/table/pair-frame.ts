import { badInput } from "../../errors.js";
import { counted, listed } from "../../format.js";
import { quote } from "../checks.js";
import { isBit, isWhole } from "./cells.js";
import { chosenFields } from "./columns.js";
import { columnOf, span } from "./head.js";
import { INDEX_HEADING, ITEM_HEADING, SAMPLE_HEADING } from "./headings.js";
import { listFields } from "./lists.js";
import type { Reading, Rows } from "./reading.js";
import { findTop, type Top } from "./top.js";

/** Which fields of a line hold the sample, the item and its value. */
export interface PairFrame extends Top {
  readonly sample: readonly number[];
  readonly item: number;
  readonly value?: number;
  /** The other fields, unless the user has said which holds the value. */
  readonly unread: readonly number[];
  /** The most fields that a line may have. */
  readonly width: number;
}

export function findPairFrame(reading: Reading, rows: Rows): PairFrame {
  const top = findTop(reading, rows);
  const { header, body } = top;
  const { value, ...chosen } = chosenFields(reading, top);
  const table = header ? [header, ...body] : body;
  const widths = (chosen.item === undefined || header ? table.slice(0, 1) : body).map(
    ({ fields }) => fields.length,
  );
  const width = Math.max(...widths);
  const used = span(0, width).filter((field) => table.some(({ fields }) => fields[field]));
  const taken = [...(chosen.sample ?? []), chosen.item, value, ...chosen.ignored].filter(
    (field) => field !== undefined,
  );
  const free = used.slice(Number(hasIndex(top, used))).filter((field) => !taken.includes(field));

  // What the user left open must follow from the fields that are left.
  const lists = listFields(body).filter((field) => free.includes(field));
  const known = chosen.item ?? (lists.length === 1 ? lists[0] : undefined);
  const open = free.filter((field) => field !== known);
  const missing = [
    chosen.sample?.length ? [] : "--sample-column",
    known === undefined ? "--item-column" : [],
  ].flat();
  if (missing.length > 0 && missing.length !== open.length) {
    const { number, fields } = table[0];
    throw badInput(
      reading.name,
      `line ${number} has ${counted(fields.length, "field")}, ${listed(fields)}; if a line has one item, choose with ${missing.join(" and ")}, and with --value-column if a column says whether or how much; otherwise use another --layout`,
    );
  }
  const sample = chosen.sample?.length ? chosen.sample : [open[0]];
  const item = known ?? open[open.length - 1];
  const [left = "", right = ""] = [sample[0], item].map((field) => header?.fields[field]);
  if (
    missing.length === 2 &&
    !reading.transpose &&
    ITEM_HEADING.test(left) &&
    SAMPLE_HEADING.test(right) &&
    !SAMPLE_HEADING.test(left)
  )
    reading.doubt(
      `has ${quote(left)} before ${quote(right)}; if that names the samples, use --sample-column ${item + 1}`,
      `--sample-column ${sample[0] + 1}`,
    );
  const unread = value === undefined ? free.filter((field) => field !== item && !sample.includes(field)) : [];
  return { ...top, sample, item, value, unread, width };
}

/** Whether pandas has numbered the lines. In a matrix that it has stacked or melted, its index names the samples. */
function hasIndex({ header, body }: Top, [index, item, value, ...more]: readonly number[]): boolean {
  if (header === undefined || value === undefined) return false;
  const isUnnamed = header.fields[item] === "" || /^(?:value|count|n)$/i.test(header.fields[value]);
  const isMelted = more.length === 0 && (isUnnamed || columnOf(body, value).every(isBit));
  return !isMelted && INDEX_HEADING.test(header.fields[index] ?? "") && columnOf(body, index).every(isWhole);
}
