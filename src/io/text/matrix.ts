import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { DenseRows } from "../dense-rows.js";
import { type DecimalMark, decimalMarkOf, isName, isWhole, numberIn } from "./cells.js";
import { type Frame, findFrame, isDistinct, LAYOUT_HINT, widthOf } from "./frame.js";
import type { Reading, Table } from "./reading.js";
import type { Row, Rows } from "./rows.js";

/** A line per sample and a cell per column. */
export async function readMatrix(reading: Reading, { head, all, separator }: Rows): Promise<Table> {
  const { job, name, keepRowNames, warn } = reading;
  const frame = findFrame(reading, head);
  const { header, first, nameField, fields, labels } = frame;
  const body = head.slice(head.indexOf(first)).map((row) => fields.map((field) => row.fields[field] ?? ""));
  const mark = decimalMarkOf(body.flat(), separator);
  // Files that were joined end to end repeat their header. One of numbers could not be told from a row.
  const repeatedHeader = header?.fields.some(isName) ? header.text : undefined;

  const matrix = new DenseRows(job, { name, columns: fields.length, labels });
  const rowNames: string[] = [];
  const cells = new Float32Array(fields.length);
  const sums = new Float64Array(fields.length);
  for await (const group of all) {
    await job.pause();
    for (const row of group) {
      if (row.number < first.number || row.text === repeatedHeader) continue;
      readCells(name, row, frame, mark, cells);
      if (nameField !== undefined) {
        if (matrix.rows > 1 && isTotal(row.fields[nameField], cells, sums)) {
          warn(`line ${row.number} is skipped as a row of totals`);
          continue;
        }
        for (let column = 0; column < sums.length; column++) sums[column] += cells[column];
        if (keepRowNames) rowNames.push(row.fields[nameField]);
      }
      matrix.next().set(cells);
    }
  }
  const samples = matrix.finish();
  return {
    samples,
    rowNames: rowNames.length > 0 ? rowNames : undefined,
    hint: samples.kind === "real" ? layoutHint(body, nameField !== undefined) : undefined,
  };
}

function readCells(name: string, row: Row, frame: Frame, mark: DecimalMark, cells: Float32Array): void {
  const { first, width, fields } = frame;
  if (row.fields.length < width || widthOf(row) > width) {
    const found = widthOf(row) === 1 ? "1 cell" : `${widthOf(row)} cells`;
    throw badInput(
      name,
      `line ${row.number} has ${found}, but line ${first.number} has ${width}; ${LAYOUT_HINT}`,
    );
  }
  for (let column = 0; column < fields.length; column++) {
    const cell = row.fields[fields[column]];
    cells[column] = numberIn(cell, mark);
    if (Number.isFinite(cells[column])) continue;
    throw badInput(name, `line ${row.number}, column ${fields[column] + 1} is ${faultOf(cell, mark)}`);
  }
}

function faultOf(cell: string, mark: DecimalMark): string {
  if (cell === "") return `empty, and an absent item is written 0; ${LAYOUT_HINT}`;
  if (isName(cell)) return `${quote(cell)}, which is not a number; ${LAYOUT_HINT}`;
  if (Number.isFinite(numberIn(cell, mark))) return `${quote(cell)}, which is too large for a 32-bit float`;
  if (/\d/.test(cell) && cell.includes(mark === "." ? "," : ".")) {
    return `${quote(cell)}, which is ambiguous; use one decimal mark throughout, and none for thousands`;
  }
  return `${quote(cell)}, which is not a finite number`;
}

/** Totals are printed with fewer digits than they were added up with. */
const TOTAL_TOLERANCE = 1e-3;

/** The name alone is not enough, since a row may stand for the word "total". */
function isTotal(rowName: string, cells: Float32Array, sums: Float64Array): boolean {
  if (!/^(?:(?:grand )?totals?|sum|all):?$/i.test(rowName)) return false;
  return sums.every((sum, i) => Math.abs(cells[i] - sum) <= TOTAL_TOLERANCE * (1 + Math.abs(sum)));
}

/** Lists of numbered items also make a valid matrix, if they happen to be equally long. */
function layoutHint(body: readonly (readonly string[])[], namedRows: boolean): string | undefined {
  if (!body.every((cells) => cells.every(isWhole))) return undefined;
  const columns = body[0].length;
  if (columns + Number(namedRows) === 2) {
    return "is read as a matrix, but looks like `sample item` lines; for those, use --layout pairs";
  }
  if (columns > 2 && body.every(isDistinct)) {
    return "is read as a matrix, but looks like lists of item numbers; for those, use --layout baskets";
  }
  return undefined;
}
