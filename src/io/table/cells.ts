import { quote } from "../checks.js";
import { isDistinct } from "./head.js";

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
export function decimalMarkOf(cells: readonly string[], separator?: string): DecimalMark {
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
  return !isMissing(cell) && !/^[+-]?inf$/i.test(cell);
}

/** Whether a cell is what some program writes for no value. */
export function isMissing(cell: string): boolean {
  return /^(?:[+-]?nan|#?n\/?a|<na>|null|none|\\n|[?.-])$/i.test(cell);
}

/** The same, without the signs and the plain words that are also items. */
export function isNoItem(cell: string): boolean {
  return /^(?:nan|NaN|NA|#?N\/A|n\/a|<NA>|null|NULL|None|\\N)$/.test(cell);
}

export function isWhole(cell: string): boolean {
  return /^\d+$/.test(cell);
}

/** Also 100.0, as a column of whole numbers is written once it has a gap. */
export function isInteger(cell: string): boolean {
  return /^\d+(?:\.0)?$/.test(cell);
}

export function isId(cell: string): boolean {
  return isWhole(cell) || isName(cell);
}

export function areIds(cells: readonly string[]): boolean {
  return isDistinct(cells) && cells.every(isId) && !cells.every(isBit);
}

/** Whether these run like 1, 2, 3 or T07, T08, T09. */
export function isSeries(cells: readonly string[]): boolean {
  const parts = cells.map((cell) => /^(\D*)(\d+)$/.exec(cell));
  const [first] = parts;
  return parts.every(
    (part, i) => first && part?.[1] === first[1] && Number(part[2]) === Number(first[2]) + i,
  );
}

/** Why a cell is no value. */
export function faultOf(cell: string, mark: DecimalMark): string {
  const shown = cell === "" ? "empty" : quote(cell);
  if (cell === "" || isMissing(cell)) return `${shown}; if that means 0, use --empty-as-zero`;
  if (isName(cell)) return `${shown}, which is not a number`;
  if (Number.isFinite(numberIn(cell, mark))) return `${shown}, which is too large for a 32-bit float`;
  if (/\d/.test(cell) && cell.includes(mark === "." ? "," : ".")) {
    return `${shown}, which is ambiguous; use one decimal mark throughout, and none for thousands`;
  }
  return `${shown}, which is not a finite number`;
}
