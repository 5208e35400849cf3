import { printable } from "./terminal.js";

/** Each name as a cell of CSV that is safe to print. */
export async function csvCells(names: readonly string[]): Promise<string[]> {
  const { toCsv } = await import("../io/csv.js");
  // A printable name has no line break, so each line here is one cell.
  return (await toCsv(names.map((name) => [printable(name)]))).split("\n");
}
