import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { DenseRows } from "../dense-rows.js";
import { isName, isWhole, numberIn } from "./cells.js";
import { type Frame, findFrame, LAYOUT_HINT, widthOf } from "./frame.js";
import type { Reading, Table } from "./reading.js";
import type { Row, Rows } from "./rows.js";

/** A line per sample and a cell per column. */
export async function readMatrix(reading: Reading, rows: Rows): Promise<Table> {
  const { job, name, keepRowNames } = reading;
  const frame = findFrame(reading, rows);
  const { header, labels, first, start, end, namedRows } = frame;
  const matrix = new DenseRows(job, { name, columns: end - start, labels });
  const rowNames: string[] | undefined = namedRows && keepRowNames ? [] : undefined;
  // Files that were joined end to end repeat their header, which a header of 0 and 1 could not be told from.
  const repeated = header?.fields.some(isName) ? header.text : undefined;
  for await (const group of rows.all) {
    await job.pause();
    for (const row of group) {
      if (row.number < first.number || row.text === repeated) continue;
      if (row.fields.length < end || widthOf(row) > end) throw ragged(name, row, frame);
      const cells = matrix.next();
      for (let field = start; field < end; field++) {
        cells[field - start] = numberIn(row.fields[field], rows.separator);
        if (!Number.isFinite(cells[field - start])) throw badCell(name, row, field, rows.separator);
      }
      rowNames?.push(row.fields[start - 1]);
    }
  }
  const samples = matrix.finish();
  const body = rows.head.filter(({ number }) => number >= first.number);
  return { samples, rowNames, hint: samples.kind === "real" ? layoutHint(body, frame) : undefined };
}

function ragged(name: string, row: Row, { first, end }: Frame): Error {
  const width = Math.min(widthOf(row), row.fields.length);
  const cells = `${width} ${width === 1 ? "cell" : "cells"}`;
  return badInput(
    name,
    `line ${row.number} has ${cells}, but line ${first.number} has ${end}; ${LAYOUT_HINT}`,
  );
}

function badCell(name: string, row: Row, field: number, separator: string): Error {
  const cell = row.fields[field];
  const place = `line ${row.number}, column ${field + 1}`;
  if (cell === "") return badInput(name, `${place} is empty; write 0 for an absent item, or ${LAYOUT_HINT}`);
  let cause = isName(cell) ? `not a number; ${LAYOUT_HINT}` : "not a finite number";
  if (Number.isFinite(numberIn(cell, separator))) cause = "too large for a 32-bit float";
  else if (/^[+-]?[\d.]*,[\d.,]+$/.test(cell))
    cause = "ambiguous; write numbers with a decimal point and no commas";
  return badInput(name, `${place} is ${quote(cell)}, which is ${cause}`);
}

/** Lists of numbered items also make a valid matrix, if they happen to be equally long. */
function layoutHint(body: readonly Row[], { start, end, namedRows }: Frame): string | undefined {
  const rows = body.map(({ fields }) => fields.slice(start, end));
  if (!rows.every((cells) => cells.every(isWhole))) return undefined;
  if (end - start + Number(namedRows) === 2) {
    return "is read as a matrix, but looks like `sample item` lines; for those, use --layout pairs";
  }
  if (end - start > 2 && rows.every((cells) => new Set(cells).size === cells.length)) {
    return "is read as a matrix, but looks like lists of item numbers; for those, use --layout baskets";
  }
  return undefined;
}
