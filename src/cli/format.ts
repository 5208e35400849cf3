export { counted, percent, rough, whole } from "../format.js";

/** Rows of cells as lines, with each column aligned on the right under its heading. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => row.map((cell, column) => cell.padStart(widths[column])).join("  "));
}
