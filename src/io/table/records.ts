/* The values of JSON and Parquet as the fields of a table. */

import { ITEM_MARK } from "./lists.js";
import type { Row } from "./reading.js";

/** Stands for a record, or for a list within a list. It may be in a column that is not read. */
export const NESTED = "\u2063a nested value";

export function fieldOf(value: unknown): string {
  return Array.isArray(value) ? ITEM_MARK + value.map(plainField).join(ITEM_MARK) : plainField(value);
}

function plainField(value: unknown): string {
  if (typeof value === "string") return value.replaceAll(ITEM_MARK, "␀").normalize().trim();
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (value instanceof Date) return value.toJSON() ?? "";
  return typeof value === "object" ? NESTED : String(value);
}

/** A header that stands on no line. */
export function headerOf(names: readonly string[]): Row {
  const fields = names.map(fieldOf);
  return { number: 1, text: ITEM_MARK, gap: 0, fields };
}
