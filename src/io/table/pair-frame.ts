import { badInput } from "../../errors.js";
import { listed } from "../../format.js";
import { quote } from "../checks.js";
import { isBit, isInteger, isWhole } from "./cells.js";
import {
  columnOf,
  commonest,
  countAbove,
  filled,
  laterHalf,
  MAX_PREAMBLE_LINES,
  recurs,
  span,
  widest,
} from "./head.js";
import { type Chosen, chosenFields, findTop, type Top, topBelow } from "./header.js";
import { INDEX_HEADING, ITEM_HEADING, namesPair, SAMPLE_HEADING, VALUE_HEADING } from "./headings.js";
import { looksLikeMatrix } from "./hints.js";
import { listFields } from "./lists.js";
import type { Reading, Row, Rows } from "./reading.js";

/** Which fields of a line hold the sample, the item and its value. */
export interface PairFrame extends Top {
  readonly sample: readonly number[];
  readonly item: number;
  readonly value?: number;
  /** The other fields, unless the user has said which holds the value. */
  readonly unread: readonly number[];
  /** The most fields that a line may have. Absent if it has just the two, with any empty ones around them. */
  readonly width?: number;
}

export function findPairFrame(reading: Reading, rows: Rows): PairFrame {
  const top = findTop(reading, rows, (head) => guessTop(reading, head));
  const { header, body } = top;
  const chosen = chosenFields(reading, top);
  const table = header ? [header, ...body] : body;
  const used = span(0, widest(table)).filter((field) => table.some(({ fields }) => fields[field]));
  const indexed = used.length > 2 && isIndex(top, used[0]) && !isMelted(top, used);
  const taken = [...(chosen.sample ?? []), chosen.item, chosen.value].filter((field) => field !== undefined);
  const free = used.slice(Number(indexed)).filter((field) => !taken.includes(field));
  const narrow = filled(table[0]).length <= 2 && (header === undefined || usualFields(body) <= 2);
  if (narrow && taken.length === 0 && !indexed && !rows.header) {
    warnIfSwapped(reading, header ? filled(header) : [], used[1]);
    return { ...top, sample: [used[0]], item: used[1], unread: [] };
  }
  const { sample, item } = complete(reading, top, chosen, free);
  const { value } = chosen;
  const unread = value === undefined ? free.filter((field) => field !== item && !sample.includes(field)) : [];
  if (chosen.item === undefined && unread.length > 0) {
    const names = unread.map((field) => header?.fields[field] || field + 1);
    reading.warn(
      `only the sample and the item are read, and not ${listed(names)}; --sample-column, --item-column and --value-column choose the columns`,
    );
  }
  const width = header ? header.fields.length : Math.max(...body.map(({ fields }) => fields.length));
  return { ...top, sample, item, value, unread, width };
}

function usualFields(head: readonly Row[]): number {
  return commonest(laterHalf(head).map((row) => filled(row).length));
}

function isIndex({ header, body }: Top, field: number): boolean {
  return (
    header !== undefined &&
    INDEX_HEADING.test(header.fields[field] ?? "") &&
    columnOf(body, field).every(isWhole)
  );
}

/** A matrix that pandas has stacked or melted has the sample in its index, beside the item and the value. */
function isMelted({ header, body }: Top, [, item, value, ...more]: readonly number[]): boolean {
  const [itemHeading, valueHeading] = [header?.fields[item], header?.fields[value] ?? ""];
  return (
    more.length === 0 &&
    (itemHeading === "" || VALUE_HEADING.test(valueHeading) || columnOf(body, value).every(isBit))
  );
}

function guessTop(reading: Reading, head: readonly Row[]): Top {
  const fields = usualFields(head);
  const at = head.slice(0, MAX_PREAMBLE_LINES).findIndex((row) => {
    const headings = filled(row);
    const named =
      headings.length > 2 ? namesBoth(headings) : namesPair(headings) || namesPair(headings.toReversed());
    return named && !recurs(row, head);
  });
  if (at >= 0) return topBelow(reading, head, at, true);
  const isShaped = (row: Row): boolean => (fields > 2 ? filled(row).length >= 2 : filled(row).length === 2);
  const hasGap = (row: Row): boolean => row.fields.includes("");
  const hasNumber = (field: number) => (row: Row) => {
    const cell = (fields > 2 ? row.fields : filled(row))[field] ?? "";
    return isShaped(row) && (cell === "" || isInteger(cell));
  };
  const tests = [isShaped, ...span(0, widest(laterHalf(head))).map(hasNumber)];
  const count = Math.max(...tests.map((isData) => countAbove(head, isData, hasGap)));
  // A line of numbers is data, however broken.
  if (count === 0 || head.slice(0, count).some((row) => filled(row).every(isWhole))) return { body: head };
  const last = head[count - 1];
  if (filled(last).length < 2) return topBelow(reading, head, count, false);
  const top = topBelow(reading, head, count - 1, true);
  reading.warn(
    `line ${last.number}, ${quote(last.text)}, is skipped as a title or header; if it is data, use --no-header`,
  );
  // Only a header as wide as the table says anything of its columns.
  return fields > 2 || filled(last).length === 2 ? top : { body: top.body };
}

function namesBoth(headings: readonly string[]): boolean {
  const sample = headings.findIndex((heading) => SAMPLE_HEADING.test(heading));
  return sample >= 0 && headings.some((heading, field) => field !== sample && ITEM_HEADING.test(heading));
}

/** Finds what the user left open among the `free` fields, where they leave no doubt. */
function complete(
  reading: Reading,
  { header, body }: Top,
  chosen: Chosen,
  free: readonly number[],
): { sample: readonly number[]; item: number } {
  const lists = listFields(body).filter((field) => free.includes(field));
  const { sample, item = lists.length === 1 ? lists[0] : undefined } = chosen;
  const open = free.filter((field) => field !== item);
  const headings = open.map((field) => header?.fields[field] ?? "");
  if (sample?.length && item !== undefined) return { sample, item };
  if (sample?.length && open.length === 1) return { sample, item: open[0] };
  if (item !== undefined && open.length === 1) return { sample: open, item };
  // In `id,role,permission`, the first two only look like the pair.
  const plain = namesPair(headings) && !namesPair(headings.slice(1));
  if (!sample?.length && item === undefined && (open.length === 2 || plain)) {
    warnIfSwapped(reading, headings, open[1]);
    return { sample: [open[0]], item: open[1] };
  }
  const { number, fields } = header ?? body[0];
  const flags = [sample?.length ? [] : "--sample-column", item === undefined ? "--item-column" : []].flat();
  const ragged = body.some((row) => row.fields.length !== body[0].fields.length);
  const hint = looksLikeMatrix(body)
    ? "if it is a matrix, leave out --layout, and otherwise"
    : ragged
      ? "if each line lists a sample's items, use --layout baskets, and otherwise"
      : "if a line has one item,";
  throw badInput(
    reading.name,
    `line ${number} has ${fields.length} fields, ${listed(fields)}; ${hint} choose with ${flags.join(" and ")}, and with --value-column if a column says whether or how much`,
  );
}

function warnIfSwapped({ warn, transpose }: Reading, headings: readonly string[], second: number): void {
  if (transpose || namesPair(headings) || !namesPair(headings.toReversed())) return;
  warn(
    `the samples are taken from the first column, ${quote(headings[0])}; if ${quote(headings[1])} names them, use --sample-column ${second + 1}`,
  );
}
