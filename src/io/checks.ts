import { badInput, CofireError } from "../errors.js";

/** Later steps keep a few numbers per column, so a header alone must not be able to claim gigabytes. */
export const MAX_COLUMNS: number = 2 ** 26;

export function checkShape(name: string, rows: number, columns: number): void {
  if (rows === 0) throw badInput(name, "has no samples");
  if (columns === 0) throw badInput(name, "has no columns");
  checkColumns(name, columns);
}

export function checkColumns(name: string, columns: number): void {
  if (columns <= MAX_COLUMNS) return;
  throw new CofireError("TOO_LARGE", `${name}: has ${columns} columns, and the limit is ${MAX_COLUMNS}`);
}

/** An error about a cell that is no finite 32-bit float. Messages count rows and columns from 1. */
export function badValue(name: string, row: number, column: number, value: unknown): CofireError {
  const shown = typeof value === "string" ? quote(value) : String(value);
  const cause = Number.isFinite(value) ? "too large for a 32-bit float" : "not a finite number";
  return badInput(name, `row ${row + 1}, column ${column + 1} is ${shown}, which is ${cause}`);
}

export function badIndex(name: string, row: number, index: number, columns: number): CofireError {
  return badInput(name, `row ${row + 1} has the column index ${index}, outside 0 to ${columns - 1}`);
}

const QUOTED_LENGTH = 40;

/** A user's text for a message: short, and on one line. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}

/** Columns are matched by name, so no two may share one. */
export function checkLabels(name: string, labels: readonly string[]): readonly string[] {
  const seen = new Set<string>();
  for (const label of labels) {
    if (seen.has(label)) throw badInput(name, `has two columns named ${quote(label)}`);
    seen.add(label);
  }
  return labels;
}
