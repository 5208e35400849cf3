import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { Entries } from "../entries.js";
import { isWhole } from "./cells.js";
import { findLookalikes, Names } from "./names.js";
import type { Reading, Table } from "./reading.js";
import type { Row, Rows } from "./rows.js";

/** Titles and a header take at most this many lines. */
const MAX_PREAMBLE_LINES = 5;
/** With fewer lines than this, a line of names that occur nowhere else is nothing strange. */
const FEWEST_LINES_TO_JUDGE = 20;
/** What exports call the two columns of a list of pairs. */
const SAMPLE_HEADING = heading(
  "sample user row doc document basket order transaction invoice customer member employee person account login role source from id name",
);
const ITEM_HEADING = heading(
  "item column col permission perm privilege right entitlement role group resource system product sku word term tag feature node target to",
);

function heading(words: string): RegExp {
  return new RegExp(`^(?:${words.replaceAll(" ", "|")})s?(?:[ _.-]?(?:id|name|no|number))?$`, "i");
}

/** A line per sample, which lists its items. */
export async function readBaskets(reading: Reading, { head, all }: Rows): Promise<Table> {
  const { name, warn } = reading;
  const first = skipPreamble(
    reading,
    head,
    countAbove(head, (fields) => fields.every(isWhole)),
  );
  const items = new Names(name);
  const cells = new Cells(reading);
  let rows = 0;
  for await (const group of all) {
    const found: number[] = [];
    for (const { number, fields } of group) {
      if (number < first.number) continue;
      for (const field of fields) if (field !== "") found.push(rows, items.add(field));
      rows++;
    }
    await cells.add(found);
  }
  if (items.size === 2 && items.uses("0") > rows && items.uses("1") > 0) {
    warn("lists only the items 0 and 1; if it is a matrix, leave out --layout");
  }
  const stray = filled(first).every((item) => items.uses(item) === 1);
  if (stray && rows >= FEWEST_LINES_TO_JUDGE && items.size < rows) warn(maybeHeader(first));
  return cells.finish(items, { rows });
}

/** A line per 1, which names its sample and its item. */
export async function readPairs(reading: Reading, { head, all }: Rows): Promise<Table> {
  const { name, warn } = reading;
  const { first, header, width } = framePairs(reading, head);
  const [samples, items] = [new Names(name), new Names(name)];
  const cells = new Cells(reading);
  let lines = 0;
  for await (const group of all) {
    const found: number[] = [];
    for (const row of group) {
      if (row.number < first.number || row.text === header?.text) continue;
      const pair = width === 2 ? filled(row) : row.fields.slice(0, 2).filter(Boolean);
      if (pair.length !== 2) {
        const fields = `${pair.length} ${pair.length === 1 ? "field" : "fields"}`;
        throw badInput(name, `line ${row.number} has ${fields}; a pair is a sample and an item`);
      }
      found.push(samples.add(pair[0]), items.add(pair[1]));
      lines++;
    }
    await cells.add(found);
  }
  const [sample, item] = filled(first);
  const stray = samples.uses(sample) === 1 && items.uses(item) === 1 && !isWhole(sample) && !isWhole(item);
  if (stray && header === undefined && lines >= FEWEST_LINES_TO_JUDGE) warn(maybeHeader(first));
  const { names, places } = await samples.sorted(reading.job);
  return { ...(await cells.finish(items, { rows: names.length, places })), rowNames: names };
}

function filled({ fields }: Row): readonly string[] {
  return fields.includes("") ? fields.filter(Boolean) : fields;
}

/** How many lines stand above the data, if a few first lines fail `isData` and the many that follow pass it. */
function countAbove(head: readonly Row[], isData: (fields: readonly string[]) => boolean): number {
  const count = head.findLastIndex((row) => !isData(filled(row))) + 1;
  const apart = head.slice(0, count).every((row) => !isData(filled(row)));
  return apart && count <= MAX_PREAMBLE_LINES && 2 * count < head.length ? count : 0;
}

/** Only a header that names the sample and the item says that further fields can be left out. */
function framePairs(reading: Reading, head: readonly Row[]): { first: Row; header?: Row; width: number } {
  const { name, warn } = reading;
  const isHeader = ([sample, item = ""]: readonly string[]): boolean =>
    SAMPLE_HEADING.test(sample) && ITEM_HEADING.test(item);
  // In data such as "user item" above "user2 item", the words come back.
  const recurs = (row: Row): boolean =>
    head.some(
      (other) => other.text !== row.text && filled(other).some((field) => filled(row).includes(field)),
    );
  const at = head
    .slice(0, MAX_PREAMBLE_LINES)
    .findIndex((row) => (isHeader(filled(row)) || isHeader(filled(row).toReversed())) && !recurs(row));
  if (at < 0) {
    const count = countAbovePairs(head);
    return { first: skipPreamble(reading, head, count), header: head[count - 1], width: 2 };
  }
  const header = skipPreamble(reading, head, at);
  const headings = filled(header);
  if (at + 1 === head.length) throw badInput(name, "has a header and no samples");
  if (!isHeader(headings)) {
    warn(
      `the samples are taken from the first column, ${quote(headings[0])}; --transpose takes them from the second`,
    );
    return { first: head[at + 1], header, width: 2 };
  }
  if (headings.length > 2)
    warn(`only the first two columns are read, and not ${quote(headings.slice(2).join(", "))}`);
  return { first: head[at + 1], header, width: headings.length };
}

function countAbovePairs(head: readonly Row[]): number {
  const count = Math.max(
    countAbove(head, (fields) => fields.length === 2),
    countAbove(head, (fields) => fields.length === 2 && isWhole(fields[0])),
    countAbove(head, (fields) => fields.length === 2 && isWhole(fields[1])),
  );
  // A line of numbers is data, however broken.
  return head.slice(0, count).some((row) => filled(row).every(isWhole)) ? 0 : count;
}

/** The first row of data. */
function skipPreamble({ warn }: Reading, head: readonly Row[], count: number): Row {
  for (const { number, text } of head.slice(0, count))
    warn(`line ${number}, ${quote(text)}, is skipped as a title or header`);
  return head[count];
}

function maybeHeader({ number, text }: Row): string {
  return `line ${number}, ${quote(text)}, is read as data, though its names occur nowhere else; if it is a header, put "# " before it`;
}

/** The ones of a matrix whose rows and columns get their final numbers only at the end. */
class Cells {
  readonly #groups: Uint32Array[] = [];
  #bytes = 0;

  constructor(private readonly reading: Reading) {}

  /** @param found a row, an item's id, a row, an item's id, … */
  async add(found: readonly number[]): Promise<void> {
    const { job, name } = this.reading;
    this.#groups.push(new Uint32Array(found));
    this.#bytes += 4 * found.length;
    job.requireMemory(this.#bytes, name);
    await job.pause();
  }

  async finish(items: Names, { rows, places }: { rows: number; places?: Int32Array }): Promise<Table> {
    const { job, name } = this.reading;
    const { names: labels, places: columnOf } = await items.sorted(job);
    const twins = await findLookalikes(job, labels);
    if (twins)
      this.reading.warn(`${twins.map(quote).join(" and ")} look alike, but are read as different items`);
    const entries = new Entries(job, name, "once");
    for (let group = this.#groups.pop(); group !== undefined; group = this.#groups.pop()) {
      await job.pause();
      for (let i = 0; i < group.length; i += 2)
        entries.add(places?.[group[i]] ?? group[i], columnOf[group[i + 1]], 1);
    }
    return { samples: await entries.finish({ rows, columns: labels.length, labels }) };
  }
}
