import { badInput } from "../../errors.js";
import { readBaskets } from "./baskets.js";
import { isIgnored } from "./body.js";
import { ITEM_MARK } from "./lists.js";
import { readMatrix } from "./matrix.js";
import { readPairs } from "./pairs.js";
import type { Reading, Rows, Table } from "./reading.js";
import { NESTED } from "./records.js";

const READERS = { matrix: readMatrix, baskets: readBaskets, pairs: readPairs };

/** Applies the layout to the rows of any format. */
export async function readTable(reading: Reading, rows: Rows): Promise<Table> {
  const { name, layout } = reading;
  if (layout === "libsvm") throw badInput(name, "is a table with fields of its own, and not libsvm text");
  const head = rows.head.filter((row) => !isIgnored(reading, row));
  if (head.length === 0) throw badInput(name, "has no samples");
  const table = await READERS[layout](reading, { ...rows, head });
  const first = table.sampleNames?.at(0) ?? "";
  if (first.includes(NESTED) || first.includes(ITEM_MARK))
    throw badInput(
      name,
      "has nested values for its samples' names; choose another column with --sample-column",
    );
  return { ...table, fielded: true };
}
