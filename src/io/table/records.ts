/* The values of JSON and Parquet as the fields of a table. */

import { ITEM_MARK } from "./lists.js";
import type { Row } from "./reading.js";

export function fieldOf(value: unknown): string {
  if (typeof value === "string") return value.replaceAll(ITEM_MARK, "").normalize().trim();
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) return value.toJSON() ?? "";
  if (value instanceof Uint8Array) return Buffer.from(value).toString("hex");
  if (Array.isArray(value)) return ITEM_MARK + value.map(fieldOf).join(ITEM_MARK);
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
}

/** A header that stands on no line. */
export function headerOf(names: readonly string[]): Row {
  const fields = names.map(fieldOf);
  return { number: 1, text: ITEM_MARK, gap: 0, fields };
}
