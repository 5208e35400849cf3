import { badInput } from "../../errors.js";
import { counted } from "../../format.js";
import { bodyOf, doubtFirstRow, shown } from "./body.js";
import { decimalMarkOf, faultOf, isMissing, isName, isNoItem, numberIn } from "./cells.js";
import { nameIn } from "./columns.js";
import { columnOf, MANY, PLENTY, widthOf } from "./head.js";
import { SAMPLE_HEADING } from "./headings.js";
import { ItemCells } from "./item-cells.js";
import { forEachItem, ITEM_MARK, itemsIn } from "./lists.js";
import { MARKS_HINT, markIn } from "./marks.js";
import { Names } from "./names.js";
import { denialWatch } from "./pair-doubts.js";
import { findPairFrame, type PairFrame } from "./pair-frame.js";
import type { Reading, Row, Rows, Table } from "./reading.js";

/** A line per cell, which names its sample and its item. */
export async function readPairs(reading: Reading, rows: Rows): Promise<Table> {
  const { name, split, doubt } = reading;
  const frame = findPairFrame(reading, rows);
  const valueIn = valueReader(reading, frame, rows.separator);
  const watch = denialWatch(reading, frame);
  const samples = new Names(reading);
  const cells = new ItemCells(reading, frame.value !== undefined);
  const pairs = frame.body.map((row) => pairIn(name, row, frame));
  let [lines, copies] = [0, 0];
  let hasLists = split !== undefined;
  for await (const group of bodyOf(reading, rows, frame)) {
    for (const row of group) {
      const [sample, cell] = pairIn(name, row, frame);
      if (sample === "" || isNoItem(sample)) {
        if (reading.emptyAsZero) continue;
        doubt(`${shown(row)} names no sample; fill it in, or skip such lines with --empty-as-zero`);
      }
      watch(row);
      lines++;
      if (sample === pairs[0][0] && cell === pairs[0][1]) copies++;
      hasLists ||= cell.startsWith(ITEM_MARK);
      const id = samples.add(sample);
      forEachItem(cell, split, (item) => cells.add(id, item, valueIn(row)));
    }
    await cells.pause(samples.bytes);
    await samples.pause();
  }
  const { items } = cells;
  if (
    frame.unread.length > 0 &&
    lines >= PLENTY &&
    Math.min(items.size, samples.size) > 1 &&
    lines === samples.size * items.size
  )
    doubt("lists every sample with every item; if a column says whether a pair holds, use --value-column");
  // pandas heads unnamed columns 0 and 1. Where files were joined, a header comes again.
  const couldHead = pairs[0].some(isName) || pairs[0].join() === "0,1";
  const isOwn = ([sample, cell]: readonly string[]): boolean =>
    samples.uses(sample) <= copies &&
    cell !== "" &&
    itemsIn(cell, split).every((item) => items.uses(item) <= copies);
  if (!frame.header && ((couldHead && lines >= MANY + copies) || SAMPLE_HEADING.test(pairs[0][0])))
    doubtFirstRow(reading, frame, pairs.map(isOwn));
  const sorted = await samples.sorted();
  return { samples: await cells.finish(sorted.names.length, hasLists, sorted), sampleNames: sorted.names };
}

/** A line's sample and its cell of items. Either may be empty. */
function pairIn(name: string, row: Row, { sample, item, width }: PairFrame): readonly string[] {
  if (widthOf(row) <= width && item < row.fields.length) return [nameIn(row, sample), row.fields[item]];
  throw badInput(
    name,
    `${shown(row)} has ${counted(row.fields.length, "field")}, but the table has ${width}; if it is split in the wrong places, use --separator, and if it lists a sample's items, --layout baskets`,
  );
}

function valueReader(
  { name, emptyAsZero, marks }: Reading,
  { body, value: field }: PairFrame,
  separator?: string,
): (row: Row) => number {
  if (field === undefined) return () => 1;
  const cells = columnOf(body, field);
  const mark = decimalMarkOf(cells, separator);
  const worded = 2 * cells.filter((cell) => isName(cell) && !/\p{N}/u.test(cell)).length > cells.length;
  return ({ number, fields }) => {
    const cell = fields[field] ?? "";
    const value = markIn(cell, marks) ?? Math.fround(numberIn(cell, mark));
    if (Number.isFinite(value)) return value;
    if (emptyAsZero && (cell === "" || isMissing(cell))) return 0;
    const hint = worded && cell !== "" ? `; ${MARKS_HINT}` : "";
    throw badInput(name, `line ${number}, column ${field + 1} is ${faultOf(cell, mark)}${hint}`);
  };
}
