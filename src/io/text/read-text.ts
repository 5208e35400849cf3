import { badInput } from "../../errors.js";
import type { Input } from "../source.js";
import { readBaskets, readPairs } from "./items.js";
import { linesOf, peek } from "./lines.js";
import { readMatrix } from "./matrix.js";
import { isBanner, readMatrixMarket } from "./matrix-market.js";
import type { Reading, Table } from "./reading.js";
import { rowsOf } from "./rows.js";

const READERS = { matrix: readMatrix, baskets: readBaskets, pairs: readPairs };

export async function readText(reading: Reading, input: Input, layout: keyof typeof READERS): Promise<Table> {
  const { name } = reading;
  const lines = linesOf(input);
  try {
    const { head, all } = await peek(lines);
    if (head.length === 0) throw badInput(name, "is empty");
    if (isBanner(head[0])) return { samples: await readMatrixMarket(reading, head[0], all) };
    const rows = await rowsOf(name, all, layout === "baskets");
    if (rows.head.length === 0) throw badInput(name, "has no samples");
    return await READERS[layout](reading, rows);
  } finally {
    // Lets go of a stream that a refusal left half read.
    await lines.return(undefined);
  }
}
