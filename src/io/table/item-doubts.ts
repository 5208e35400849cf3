/* Signs that what is read as an item is none, or is several. They are looked for in the distinct items of the whole file. */

import { badInput } from "../../errors.js";
import type { NameList } from "../../matrix/samples.js";
import { quote } from "../checks.js";
import { isNoItem } from "./cells.js";
import { FEW, isDistinct } from "./head.js";
import { PRINTED_LIST, splitCell } from "./lists.js";
import { NAMES_PER_STEP } from "./names.js";
import type { Reading } from "./reading.js";
import { NESTED } from "./records.js";

const SEPARATORS = [";#", ";", "|", ",", "\n"];
/** These are as common within a name. */
const WEAK_SEPARATORS = ["/", "+", "&", " "];
/** Such as `jam:2`, `jam=0.5` or `jam (2)`. */
const WITH_AMOUNT = /^(.+?) ?[:=*(] ?(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)\)?$/;
/** The tests of what most items are like see this many. */
const ITEMS_SEEN = 1000;

interface Circumstances {
  /** Whether the items come from lists that were taken apart already. */
  readonly split: boolean;
  /** Whether the samples have only an item each, which makes any mark within one suspect. */
  readonly alone: boolean;
}

/** The items, which are in order, as labels. */
export async function itemLabels(
  reading: Reading,
  items: NameList,
  { split, alone }: Circumstances,
): Promise<string[]> {
  const { job, name, doubt } = reading;
  const labels: string[] = [];
  const marked: string[] = [];
  for (let i = 0; i < items.length; i++) {
    if (i % NAMES_PER_STEP === 0) await job.pause();
    const item = items.at(i) as string;
    labels.push(item);
    if (item === NESTED)
      throw badInput(
        name,
        "has nested values among its items; choose another column with --item-column, or save a line per sample and item",
      );
    if (isNoItem(item)) doubt(`has the item ${quote(item)}; if it stands for none, use --empty-as-zero`);
    if (marked.length < ITEMS_SEEN && /[;|,\n]/.test(item)) marked.push(item);
  }
  const step = Math.ceil(labels.length / ITEMS_SEEN);
  const some = labels.filter((_, i) => i % step === 0);
  doubtAmounts(reading, some);
  if (split) return labels;
  const parts = new Set(marked.flatMap((item) => item.split(/;#|[;|,\n]/).map((part) => part.trim())));
  const known = new Set(parts.size > 0 ? labels.filter((label) => parts.has(label)) : []);
  for (const mark of [...SEPARATORS, ...(alone ? WEAK_SEPARATORS : [])]) {
    const isList = (item: string): boolean =>
      item.includes(mark) &&
      (alone || PRINTED_LIST.test(item) || splitCell(item, mark).every((part) => !part || known.has(part)));
    const example = (SEPARATORS.includes(mark) ? marked.find(isList) : undefined) ?? movingList(some, mark);
    if (example !== undefined)
      doubt(`has the item ${quote(example)}; if that lists several, use --split ${quote(mark)}`);
  }
  return labels;
}

/** A name such as "salt, fine" holds a mark too, but its parts keep their places. */
function movingList(items: readonly string[], mark: string): string | undefined {
  const lists = items
    .filter((item) => item.includes(mark))
    .map((item) => ({ item, parts: splitCell(item, mark).filter(Boolean) }));
  const later = new Set(lists.flatMap(({ parts }) => parts.slice(1)));
  const moving = lists.filter(({ parts }) => isDistinct(parts) && later.has(parts[0]));
  return moving.length >= FEW && 3 * moving.length > lists.length ? moving[0].item : undefined;
}

/** In codes such as `GO:0008150`, the numbers differ and the names before them hardly do. */
function doubtAmounts({ doubt }: Reading, items: readonly string[]): void {
  const parts = items.map((item) => WITH_AMOUNT.exec(item)).filter((match) => match !== null);
  const [names, amounts] = [1, 2].map((part) => new Set(parts.map((match) => match[part])));
  const areAmounts = amounts.size <= names.size || parts.some(([, , amount]) => amount.includes("."));
  if (
    2 * parts.length > items.length &&
    parts.length >= FEW &&
    areAmounts &&
    (names.size < parts.length || amounts.size === 1)
  )
    doubt(
      `has items such as ${quote(parts[0][0])}; if the number is an amount, save a line per sample, item and amount, for --layout pairs with --value-column`,
    );
}
