import { badInput } from "../../errors.js";
import { counted } from "../../format.js";
import { quote } from "../checks.js";
import { decimalMarkOf, faultOf, isMissing, isName, isWhole, numberIn } from "./cells.js";
import { Denials } from "./denials.js";
import { columnOf, filled, isDistinct, MANY, PLENTY, widthOf } from "./head.js";
import { nameIn } from "./header.js";
import { ITEM_HEADING, SAMPLE_HEADING, TOTAL_HEADING } from "./headings.js";
import { headerHint } from "./hints.js";
import { ItemCells } from "./item-cells.js";
import { forEachItem, warnOfLists } from "./lists.js";
import { MARKS_HINT, markIn } from "./marks.js";
import { Names } from "./names.js";
import { findPairFrame, type PairFrame } from "./pair-frame.js";
import type { Reading, Row, Rows, Table } from "./reading.js";

/** A line per cell, which names its sample and its item. */
export async function readPairs(reading: Reading, rows: Rows): Promise<Table> {
  const { name, split, warn } = reading;
  const frame = findPairFrame(reading, rows);
  const { header, body } = frame;
  const pairs = body.map((row) => pairIn(name, row, frame));
  const alone = pairs.length > 1 && isDistinct(pairs.map(([sample]) => sample));
  warnOfLists(
    reading,
    pairs.map(([, item]) => item),
    alone,
  );

  const valueIn = valueReader(reading, frame, rows.separator);
  const samples = new Names(reading);
  const cells = new ItemCells(reading, frame.value !== undefined);
  const [nameless, itemless] = [
    new Lapses("no sample, and is skipped"),
    new Lapses("no item, and adds none to its sample"),
  ];
  const denials = new Denials(frame, frame.unread);
  let lines = 0;
  for await (const group of rows.all) {
    for (const row of group) {
      if (row.number < body[0].number || row.text === header?.text) continue;
      const [sample, cell] = pairIn(name, row, frame);
      lines++;
      if (cell === "" && header !== undefined && TOTAL_HEADING.test(sample)) {
        warn(`line ${row.number} is skipped as a row of totals`);
        continue;
      }
      if (sample === "") {
        nameless.add(row);
        continue;
      }
      denials.see(row);
      const id = samples.add(sample);
      if (cell === "") itemless.add(row);
      else forEachItem(cell, split, (item) => cells.add(id, item, valueIn(row)));
    }
    await cells.pause(samples.bytes);
    await samples.pause();
  }
  denials.tell(reading, lines >= PLENTY && cells.items.size > 1 && lines === samples.size * cells.items.size);
  nameless.tell(reading);
  itemless.tell(reading);
  const [sample, item] = pairs[0];
  const stray = samples.uses(sample) === 1 && (split !== undefined || cells.items.uses(item) === 1);
  const unsettled = header === undefined && reading.header === undefined;
  const enough = lines >= (cells.items.size < lines ? MANY : PLENTY);
  if (stray && unsettled && couldBeHeadings(sample, item, enough && cells.items.uses(item) === 1))
    warn(headerHint(body[0]));
  const { names, places } = await samples.sorted();
  return { samples: await cells.finish(names.length, places), sampleNames: names };
}

function couldBeHeadings(sample: string, item: string, rare: boolean): boolean {
  if (SAMPLE_HEADING.test(sample) || ITEM_HEADING.test(item)) return true;
  // pandas heads unnamed columns 0 and 1.
  return rare && ((!isWhole(sample) && !isWhole(item)) || (sample === "0" && item === "1"));
}

/** A line's sample and its cell of items. Either may be empty. */
function pairIn(name: string, row: Row, { sample, item, width }: PairFrame): readonly string[] {
  const { number, fields } = row;
  const pair = width === undefined ? filled(row) : undefined;
  if (pair?.length === 2) return pair;
  const tooMany = pair ? pair.length > 2 : widthOf(row) > (width as number);
  if (!tooMany && item < fields.length) return [nameIn(row, sample), fields[item]];
  const found = pair?.length ?? fields.length;
  const hint =
    found === 1 || width !== undefined
      ? "if it is split in the wrong places, use --separator"
      : "if each line lists a sample's items, use --layout baskets with --sample-column 1, and if it has other columns, --sample-column with --item-column";
  const expected = width === undefined ? "a pair is a sample and an item" : `the table has ${width}`;
  throw badInput(
    name,
    `line ${number} has ${counted(found, "field")}, ${quote(row.text)}, but ${expected}; ${hint}`,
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

/** Lines that lack something, of which the user hears once. */
class Lapses {
  #first = 0;
  #count = 0;

  constructor(private readonly lack: string) {}

  add({ number }: Row): void {
    this.#first ||= number;
    this.#count++;
  }

  tell({ warn }: Reading): void {
    if (this.#count > 0) warn(`line ${this.#first} has ${this.lack} (${counted(this.#count, "such line")})`);
  }
}
