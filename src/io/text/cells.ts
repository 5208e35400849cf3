const WORDS: ReadonlyMap<string, number> = new Map([
  ["true", 1],
  ["false", 0],
  ["yes", 1],
  ["no", 0],
]);
const ZERO = "0".charCodeAt(0);

export type DecimalMark = "." | ",";

/** The number in a cell, or NaN. */
export function numberIn(cell: string, mark: DecimalMark = "."): number {
  if (cell.length <= 1) {
    const digit = cell.charCodeAt(0) - ZERO;
    return digit >= 0 && digit <= 9 ? digit : Number.NaN;
  }
  // Beside decimal commas, a point would group thousands.
  if (mark === ",") return cell.includes(".") ? Number.NaN : numberIn(cell.replace(",", "."));
  const value = Number(cell);
  if (Number.isNaN(value)) return WORDS.get(cell.toLowerCase()) ?? Number(cell.replace("−", "-"));
  // `Number` also takes 0x1f, 0b11 and 0o17.
  return cell[0] === "0" && /^0[box]/i.test(cell) ? Number.NaN : value;
}

/** A comma is the mark if these cells show it. 1,234 does so only where semicolons separate the cells. */
export function decimalMarkOf(cells: readonly string[], separator: string): DecimalMark {
  const isDecimal = (cell: string): boolean =>
    /^[+−-]?\d*,\d+(?:e[+-]?\d+)?$/i.test(cell) &&
    (separator === ";" || !/^[+−-]?[1-9]\d{0,2},\d{3}$/.test(cell));
  return cells.some(isDecimal) ? "," : ".";
}

export function isBit(cell: string): boolean {
  const value = numberIn(cell.replace(",", "."));
  return value === 0 || value === 1;
}

/** Whether a cell is text, rather than a number, a number spelled in some other way, or a gap. */
export function isName(cell: string): boolean {
  if (cell === "" || !Number.isNaN(numberIn(cell)) || /^[+−-]?[\d.]*,[\d.,]+(?:e[+-]?\d+)?$/i.test(cell))
    return false;
  return !/^(?:[+-]?(?:nan|inf|infinity)|#?n\/?a|null|none|[?.-])$/i.test(cell);
}

export function isWhole(cell: string): boolean {
  return /^\d+$/.test(cell);
}
