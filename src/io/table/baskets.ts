import { doubtBaskets, doubtIds } from "./basket-doubts.js";
import { bodyOf, doubtFirstRow, shown } from "./body.js";
import { isName, isNoItem } from "./cells.js";
import { chosenFields, nameIn } from "./columns.js";
import { EmptyLines } from "./empty-lines.js";
import { columnOf, MANY, PLENTY, span, widest } from "./head.js";
import { INDEX_HEADING, namesIds } from "./headings.js";
import { ItemCells } from "./item-cells.js";
import { forEachItem, itemsIn, listFields } from "./lists.js";
import type { Reading, Row, Rows, Table } from "./reading.js";
import { Texts } from "./texts.js";
import { findTop, type Top } from "./top.js";

/** A line per sample, which lists its items. */
export async function readBaskets(reading: Reading, rows: Rows): Promise<Table> {
  const { split, ignoreItem } = reading;
  const top = findTop(reading, rows);
  const { body } = top;
  const { sample, item, ignored } = chosenFields(reading, top);
  const listing = listFields(body).filter((field) => !ignored.includes(field));
  const itemField = item ?? (rows.header && listing.length === 1 ? listing[0] : undefined);
  const nameFields =
    sample ?? (rows.index ?? guessNames(rows, top, itemField)).filter((field) => !ignored.includes(field));
  const apart = [...nameFields, ...ignored];
  const cellsOf = ({ fields }: Row): readonly string[] => {
    if (itemField !== undefined) return [fields[itemField] ?? ""];
    return apart.length === 0 ? fields : fields.filter((_, field) => !apart.includes(field));
  };
  const mixed = body.find((row) => listing.length > 0 && cellsOf(row).length > 1);
  if (mixed)
    reading.doubt(`${shown(mixed)} has a list among other fields; if one holds the items, use --item-column`);
  const lists = body.map((row) =>
    cellsOf(row)
      .flatMap((cell) => itemsIn(cell, split))
      .filter((item) => !ignoreItem.includes(item) && !isNoItem(item)),
  );
  const names = nameFields.length > 0 ? new Texts() : undefined;
  doubtBaskets(reading, top, lists, names && body.map((row) => nameIn(row, nameFields)));
  const next = span(0, apart.length + 1).filter((field) => !apart.includes(field))[0];
  if (itemField === undefined && sample?.length !== 0 && widest(body) > next + 1)
    doubtIds(reading, top, lists, [...nameFields, next]);

  const cells = new ItemCells(reading);
  const empty = new EmptyLines(reading, top, names === undefined && rows.separator !== undefined);
  let count = 0;
  const add = (item: string): void => cells.add(count, item);
  for await (const group of bodyOf(reading, rows, top)) {
    for (const row of group) {
      count += empty.above(row);
      for (const cell of cellsOf(row)) forEachItem(cell, split, add);
      names?.push(nameIn(row, nameFields));
      count++;
    }
    await cells.pause(names?.bytes);
  }
  count += empty.finish(rows.end);
  // Numbered items are often numbered as they first occur.
  const couldHead = lists[0].some(isName) && count >= (cells.items.size < count ? MANY : PLENTY);
  if (couldHead && rows.separator !== undefined)
    doubtFirstRow(
      reading,
      top,
      lists.map((list) => list.length > 0 && list.every((item) => cells.items.uses(item) === 1)),
    );
  const isSplit = split !== undefined || listing.length > 0 || (rows.separator === undefined && !rows.header);
  return { samples: await cells.finish(count, isSplit), sampleNames: names };
}

/** The field beside a lone list, or a first one whose heading says so. */
function guessNames(rows: Rows, { header, body }: Top, itemField?: number): number[] {
  if (rows.header?.fields.length === 2 && itemField !== undefined) return [1 - itemField];
  const heading = header?.fields[0];
  const isTitled = heading !== undefined && (INDEX_HEADING.test(heading) || namesIds(heading));
  return isTitled && itemField !== 0 && widest(body) > 1 && columnOf(body, 0).every(Boolean) ? [0] : [];
}
