import { badInput } from "../../errors.js";
import type { Samples } from "../../matrix/samples.js";
import { checkShape, quote } from "../checks.js";
import { Entries } from "../entries.js";
import { isWhole } from "../table/cells.js";
import type { Line, Reading } from "../table/reading.js";
import type { Lines } from "./lines.js";

/*
 *   %%MatrixMarket matrix coordinate|array real|integer|pattern general|symmetric|skew-symmetric
 *   rows columns [entries]
 *   row column [value]        coordinate: counted from 1, in any order
 *   value                     array: column after column
 *
 * A symmetric matrix lists one half.
 */
interface Banner {
  readonly coordinate: boolean;
  readonly pattern: boolean;
  /** What a value is multiplied by across the diagonal, or 0 if both halves are listed. */
  readonly mirror: number;
}

interface Size {
  readonly rows: number;
  readonly columns: number;
  readonly count: number;
}

type Cell = readonly [row: number, column: number, value: number];

const MIRRORS: ReadonlyMap<string, number> = new Map([
  ["general", 0],
  ["symmetric", 1],
  ["hermitian", 1],
  ["skew-symmetric", -1],
]);

export function isBanner({ text }: Line): boolean {
  return /^\s*%+\s*MatrixMarket\b/i.test(text);
}

export async function readMatrixMarket({ job, name }: Reading, first: Line, lines: Lines): Promise<Samples> {
  const banner = parseBanner(name, first);
  const entries = new Entries(job, name, "add");
  let body: { size: Size; cellIn: (line: Line) => Cell } | undefined;
  let count = 0;
  for await (const group of lines) {
    for (const line of group) {
      if (/^\s*%/.test(line.text)) continue;
      if (body === undefined) {
        const size = parseSize(name, line, banner);
        body = { size, cellIn: (banner.coordinate ? coordinateCells : arrayCells)(name, banner, size) };
        continue;
      }
      if (++count > body.size.count) {
        throw badInput(
          name,
          `line ${line.number} is past the ${body.size.count} entries that the header announces`,
        );
      }
      const [row, column, value] = body.cellIn(line);
      entries.add(row, column, value);
      if (row !== column) entries.add(column, row, banner.mirror * value);
    }
  }
  if (body === undefined) throw badInput(name, "is cut off: it has no line with the matrix's size");
  if (count < body.size.count)
    throw badInput(name, `is cut off: expected ${body.size.count} entries, found ${count}`);
  return entries.finish(body.size);
}

function wordsOf({ text }: Line): string[] {
  return text.trim().split(/\s+/);
}

function parseBanner(name: string, line: Line): Banner {
  const [object, format, field, symmetry = "general"] = line.text
    .toLowerCase()
    .replace(/^.*matrixmarket/, "")
    .trim()
    .split(/\s+/);
  if (field === "complex") throw badInput(name, "holds complex numbers; expected real ones");
  if (object === "vector") throw badInput(name, "holds a vector; samples must be 2-D");
  const coordinate = format === "coordinate";
  const fields = ["real", "double", "integer", "unsigned-integer", ...(coordinate ? ["pattern"] : [])];
  const mirror = MIRRORS.get(symmetry);
  if (
    object !== "matrix" ||
    !(coordinate || format === "array") ||
    !fields.includes(field) ||
    mirror === undefined
  ) {
    throw badInput(
      name,
      `line ${line.number} names an unknown kind of Matrix Market file: ${quote([object, format, field, symmetry].join(" "))}`,
    );
  }
  return { coordinate, pattern: field === "pattern", mirror };
}

function parseSize(name: string, line: Line, { coordinate, mirror }: Banner): Size {
  const words = wordsOf(line);
  if (words.length !== (coordinate ? 3 : 2) || !words.every(isWhole)) {
    const expected = coordinate ? "rows, columns and entries" : "rows and columns";
    throw badInput(name, `line ${line.number} is ${quote(line.text)}; expected the numbers of ${expected}`);
  }
  const [rows, columns, listed] = words.map(Number);
  checkShape(name, rows, columns);
  if (mirror !== 0 && rows !== columns)
    throw badInput(name, `is called symmetric, but is ${rows} × ${columns}`);
  return { rows, columns, count: listed ?? (mirror === 0 ? rows * columns : (rows * (rows + mirror)) / 2) };
}

function numbersIn(name: string, line: Line, count: number): number[] {
  const numbers = wordsOf(line).map(Number);
  if (numbers.length === count && numbers.every((value) => Number.isFinite(Math.fround(value))))
    return numbers;
  const expected = count === 1 ? "a finite number" : `${count} finite numbers`;
  throw badInput(name, `line ${line.number} is ${quote(line.text)}; expected ${expected}`);
}

function coordinateCells(name: string, { pattern }: Banner, { rows, columns }: Size): (line: Line) => Cell {
  const within = (index: number, size: number): boolean =>
    Number.isInteger(index) && index >= 1 && index <= size;
  return (line) => {
    const [row, column, value = 1] = numbersIn(name, line, pattern ? 2 : 3);
    if (within(row, rows) && within(column, columns)) return [row - 1, column - 1, value];
    throw badInput(
      name,
      `line ${line.number} lists (${row}, ${column}), outside (1, 1) to (${rows}, ${columns})`,
    );
  };
}

function arrayCells(name: string, { mirror }: Banner, { rows }: Size): (line: Line) => Cell {
  // A symmetric column starts on the diagonal, and a skew-symmetric one below it.
  const topOf = (column: number): number => (mirror === 0 ? 0 : column + Number(mirror < 0));
  let column = 0;
  let row = topOf(0);
  return (line) => {
    if (row === rows) row = topOf(++column);
    return [row++, column, numbersIn(name, line, 1)[0]];
  };
}
