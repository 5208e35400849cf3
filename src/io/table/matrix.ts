import { badInput } from "../../errors.js";
import { unescapeFormula } from "../csv.js";
import { DenseRows } from "../dense-rows.js";
import { type DecimalMark, decimalMarkOf, faultOf, isMissing, isName, numberIn } from "./cells.js";
import { EmptyLines } from "./empty-lines.js";
import { type Frame, findFrame } from "./frame.js";
import { widthOf } from "./head.js";
import { nameIn } from "./header.js";
import {
  idsHint,
  LAYOUT_HINT,
  listsHint,
  looksLikePairs,
  numberedHeaderHint,
  PAIRS_HINT,
  wordsHint,
} from "./hints.js";
import { distinctLabels } from "./labels.js";
import { requireRoom } from "./memory.js";
import type { Reading, Row, Rows, Table } from "./reading.js";
import { Texts } from "./texts.js";
import { TotalRows } from "./totals.js";

/** A line per sample and a cell per column. */
export async function readMatrix(reading: Reading, rows: Rows): Promise<Table> {
  const { job, name } = reading;
  const frame = findFrame(reading, rows);
  const { header, body, nameFields, fields, spelling } = frame;
  if (fields.length === 0) throw badInput(name, `has no columns of numbers; ${LAYOUT_HINT}`);
  const values = body.map((row) => fields.map((field) => row.fields[field] ?? ""));
  const mark = decimalMarkOf(values.flat(), rows.separator);
  // Files that were joined end to end repeat their header. One of numbers could not be told from a row.
  const repeatedHeader = header?.fields.some(isName) ? header.text : undefined;
  const headings =
    header && fields.map((field) => unescapeFormula(header.fields[field]) || `column ${field + 1}`);
  // Transposed, they name the samples, which may share a name.
  const labels = headings && !reading.transpose ? await distinctLabels(reading, headings) : headings;

  const matrix = new DenseRows(job, { name, columns: fields.length, labels });
  const names = nameFields.length > 0 ? new Texts() : undefined;
  const empty = new EmptyLines(reading, frame, !names && fields.every((field) => spelling("", field) === 0));
  const cells = new Float32Array(fields.length);
  const totals = new TotalRows(reading, fields.length, frame.totalHeading);
  for await (const group of rows.all) {
    await job.pause();
    for (const row of group) {
      if (row.number < body[0].number || row.text === repeatedHeader) continue;
      for (let count = empty.above(row); count > 0; count--) matrix.next().fill(0);
      readCells(name, row, frame, mark, cells);
      const sample = nameIn(row, nameFields);
      if (totals.skips(row, sample, cells)) continue;
      names?.push(unescapeFormula(sample));
      matrix.next().set(cells);
    }
    requireRoom(reading, matrix.bytes + (names?.bytes ?? 0));
  }
  for (let count = empty.finish(rows.end); count > 0; count--) matrix.next().fill(0);
  const samples = matrix.finish();
  if (looksLikePairs(frame))
    return { samples, sampleNames: names, hint: `is read as a matrix, but ${PAIRS_HINT}` };
  if (samples.kind === "binary") return { samples, sampleNames: names };
  const ids = reading.sampleColumn?.length === 0 ? undefined : idsHint(frame, fields);
  const numbered = header || reading.header === false ? undefined : numberedHeaderHint(body, values);
  return { samples, sampleNames: names, hint: listsHint(values, names !== undefined) ?? numbered ?? ids };
}

function readCells(name: string, row: Row, frame: Frame, mark: DecimalMark, cells: Float32Array): void {
  const { header, body, width, fields, spelling } = frame;
  // Under a header, a line may end early where blanks are zeros.
  const short = row.fields.length < width && !(header && spelling("", width - 1) === 0);
  if (short || widthOf(row) > width) {
    const found = widthOf(row) === 1 ? "1 cell" : `${widthOf(row)} cells`;
    throw badInput(
      name,
      `line ${row.number} has ${found}, but line ${body[0].number} has ${width}; ${LAYOUT_HINT}`,
    );
  }
  for (let column = 0; column < fields.length; column++) {
    const field = fields[column];
    const cell = row.fields[field] ?? "";
    const value = numberIn(cell, mark);
    cells[column] = Number.isNaN(value) ? spelling(cell, field) : value;
    if (Number.isFinite(cells[column])) continue;
    const hint =
      isName(cell) || isMissing(cell) || !header?.fields.some(isName) ? `; ${wordsHint(body)}` : "";
    throw badInput(name, `line ${row.number}, column ${field + 1} is ${faultOf(cell, mark)}${hint}`);
  }
}
