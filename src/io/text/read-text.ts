import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { refuseTableOptions } from "../read-options.js";
import type { Input } from "../source.js";
import { peek } from "../table/head.js";
import { readTable } from "../table/read-table.js";
import type { Line, Reading, Table } from "../table/reading.js";
import { isJsonDocument, isJsonLines, jsonRows } from "./json-lines.js";
import { looksLikeLibsvm, readLibsvm } from "./libsvm.js";
import { linesOf } from "./lines.js";
import { isBanner, readMatrixMarket } from "./matrix-market.js";
import { rowsOf } from "./rows.js";

export async function readText(reading: Reading, input: Input): Promise<Table> {
  const { name, layout } = reading;
  const end = { gap: 0 };
  const lines = linesOf(input, reading.encoding, end);
  try {
    const { head, all } = await peek(lines);
    if (head.length === 0) throw badInput(name, "is empty");
    if (isBanner(head[0])) {
      refuseTableOptions(name, reading);
      return { samples: await readMatrixMarket(reading, head[0], all) };
    }
    if (isJsonLines(head)) return await readTable(reading, await jsonRows(reading, head, all));
    checkFormat(reading, head);
    if (layout === "libsvm") return await readLibsvm(reading, head, all, end);
    return await readTable(reading, await rowsOf(reading, all, end));
  } finally {
    // Lets go of a stream that a refusal left half read.
    await lines.return(undefined);
  }
}

/** Other formats would pass for lists of strangely named items. */
function checkFormat({ name, layout, split, doubt }: Reading, head: readonly Line[]): void {
  const { number, text } = head.find((line) => !/^\s*[#%]/.test(line.text)) ?? head[0];
  const line = `line ${number}, ${quote(text)},`;
  if (/^\s*@relation\s/i.test(text))
    throw badInput(name, "is an ARFF file, which is not read; save it as CSV");
  if (isJsonDocument(head))
    throw badInput(name, "is one JSON value; save it as JSON Lines, with a record on each line");
  if (layout !== "libsvm" && looksLikeLibsvm(head))
    doubt(`${line} looks like libsvm; if it is, use --layout libsvm`);
  if (split === undefined && head.every((other) => /^\[(?:'.*')?\]$/.test(other.text)))
    doubt(`${line} looks like a Python list; if it is, use --separator "\\t" with --split ","`);
}
