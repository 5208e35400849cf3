import { badInput } from "../../errors.js";
import { counted } from "../../format.js";
import { unescapeFormula } from "../csv.js";
import { DenseRows } from "../dense-rows.js";
import { bodyOf } from "./body.js";
import { type DecimalMark, decimalMarkOf, faultOf, isName, numberIn } from "./cells.js";
import { columnName, nameIn } from "./columns.js";
import { EmptyLines } from "./empty-lines.js";
import { type Frame, findFrame, LAYOUT_HINT } from "./frame.js";
import { columnOf, FEW, widthOf } from "./head.js";
import { distinctLabels } from "./labels.js";
import { MARKS_HINT } from "./marks.js";
import { doubtMatrix, totalsWatch } from "./matrix-doubts.js";
import { requireRoom } from "./memory.js";
import type { Reading, Row, Rows, Table } from "./reading.js";
import { Texts } from "./texts.js";

/** A line per sample and a cell per column. */
export async function readMatrix(reading: Reading, rows: Rows): Promise<Table> {
  const { job, name } = reading;
  const frame = findFrame(reading, rows);
  const { header, body, nameFields, fields, blank } = frame;
  if (fields.length === 0) throw badInput(name, `has no columns of numbers; ${LAYOUT_HINT}`);
  const mark = decimalMarkOf(
    fields.flatMap((field) => columnOf(body, field)),
    rows.separator,
  );
  const headings =
    header && fields.map((field) => unescapeFormula(header.fields[field]) || `column ${field + 1}`);
  // Transposed, they name the samples, which may share a name.
  const labels = headings && !reading.transpose ? await distinctLabels(reading, headings) : headings;
  const cells = new Float32Array(fields.length);
  const first = body.map((row) => [...readCells(reading, row, frame, mark, cells)]);
  doubtMatrix(reading, frame, first);

  const matrix = new DenseRows(job, { name, columns: fields.length, labels });
  const names = nameFields.length > 0 ? new Texts() : undefined;
  const empty = new EmptyLines(reading, frame, !names && blank === 0);
  const watch = totalsWatch(reading, fields.length);
  for await (const group of bodyOf(reading, rows, frame)) {
    for (const row of group) {
      for (let count = empty.above(row); count > 0; count--) matrix.next().fill(0);
      watch(row, readCells(reading, row, frame, mark, matrix.next()));
      names?.push(unescapeFormula(nameIn(row, nameFields)));
    }
    requireRoom(reading, matrix.bytes + (names?.bytes ?? 0));
  }
  for (let count = empty.finish(rows.end); count > 0; count--) matrix.next().fill(0);
  return { samples: matrix.finish(), sampleNames: names };
}

function readCells(
  { name }: Reading,
  row: Row,
  { header, body, width, fields, blank, spelled }: Frame,
  mark: DecimalMark,
  cells: Float32Array,
): Float32Array {
  // Under a header, a line may end early where blanks are zeros.
  const short = row.fields.length < width && !(header && blank === 0);
  if (short || widthOf(row) > width) {
    const found = `line ${row.number} has ${counted(widthOf(row), "cell")}`;
    throw badInput(name, `${found}, but line ${body[0].number} has ${width}; ${LAYOUT_HINT}`);
  }
  for (let column = 0; column < fields.length; column++) {
    const field = fields[column];
    const cell = row.fields[field] ?? "";
    const value = numberIn(cell, mark);
    cells[column] = Number.isNaN(value) ? spelled(cell, field) : value;
    if (Number.isFinite(cells[column])) continue;
    const words = new Set(columnOf(body, field).filter(isName));
    const advice = `if the column is no data, use --ignore-column ${columnName(header, field)}; ${words.size <= FEW && body.length > FEW ? MARKS_HINT : LAYOUT_HINT}`;
    const fault = `line ${row.number}, column ${field + 1} is ${faultOf(cell, mark)}`;
    if (isName(cell) && row.number === body[0].number && !header && words.size === 1)
      throw badInput(name, `${fault}; if the line is a header, use --header`);
    throw badInput(name, isName(cell) ? `${fault}; ${advice}` : header ? fault : `${fault}; ${LAYOUT_HINT}`);
  }
  return cells;
}
