const WORDS: ReadonlyMap<string, number> = new Map([
  ["true", 1],
  ["false", 0],
  ["yes", 1],
  ["no", 0],
]);
const ZERO = "0".charCodeAt(0);

/** The number in a cell, or NaN. Where semicolons separate the cells, a comma is a decimal mark. */
export function numberIn(cell: string, separator: string): number {
  if (cell.length <= 1) {
    const digit = cell.charCodeAt(0) - ZERO;
    return digit >= 0 && digit <= 9 ? digit : Number.NaN;
  }
  const value = Number(cell);
  if (!Number.isNaN(value)) return /^0[box]/i.test(cell) ? Number.NaN : value;
  const decimal = (separator === ";" ? cell.replace(",", ".") : cell).replace("−", "-");
  return WORDS.get(cell.toLowerCase()) ?? Number(decimal);
}

/** Whether a cell is text, rather than a number, a number spelled in some other way, or a gap. */
export function isName(cell: string): boolean {
  if (cell === "" || !Number.isNaN(numberIn(cell, ";"))) return false;
  return !/^(?:[+-]?(?:nan|inf|infinity)|#?n\/?a|null|none|[?.-])$/i.test(cell);
}

export function isWhole(cell: string): boolean {
  return /^\d+$/.test(cell);
}
