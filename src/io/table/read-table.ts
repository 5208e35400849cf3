import { badInput } from "../../errors.js";
import { readBaskets } from "./baskets.js";
import { readMatrix } from "./matrix.js";
import { readPairs } from "./pairs.js";
import type { Reading, Rows, Table } from "./reading.js";

const READERS = { matrix: readMatrix, baskets: readBaskets, pairs: readPairs };

/** Applies the layout to the rows of any format. */
export function readTable(reading: Reading, rows: Rows): Promise<Table> {
  const { name, layout } = reading;
  if (layout === "libsvm") throw badInput(name, "is a table with fields of its own, and not libsvm text");
  if (rows.head.length === 0) throw badInput(name, "has no samples");
  return READERS[layout](reading, rows);
}
