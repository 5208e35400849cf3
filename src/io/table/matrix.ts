import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { unescapeFormula } from "../csv.js";
import { DenseRows } from "../dense-rows.js";
import { type DecimalMark, decimalMarkOf, faultOf, isMissing, isName, numberIn } from "./cells.js";
import { EmptyLines } from "./empty-lines.js";
import { type Frame, findFrame, isSum } from "./frame.js";
import { widthOf } from "./head.js";
import { nameIn } from "./header.js";
import { TOTAL_HEADING } from "./headings.js";
import { idsHint, LAYOUT_HINT, listsHint, looksLikePairs, PAIRS_HINT } from "./hints.js";
import { distinctLabels } from "./labels.js";
import { requireRoom } from "./memory.js";
import type { Reading, Row, Rows, Table } from "./reading.js";
import { Texts } from "./texts.js";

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
  const totals = new Totals(reading, fields.length);
  for await (const group of rows.all) {
    await job.pause();
    for (const row of group) {
      if (row.number < body[0].number || row.text === repeatedHeader) continue;
      for (let count = empty.above(row); count > 0; count--) matrix.next().fill(0);
      readCells(name, row, frame, mark, cells);
      if (names !== undefined) {
        const sample = nameIn(row, nameFields);
        if (totals.skips(row, sample, cells)) continue;
        names.push(unescapeFormula(sample));
      }
      matrix.next().set(cells);
    }
    requireRoom(reading, matrix.bytes + (names?.bytes ?? 0));
  }
  empty.finish();
  const samples = matrix.finish();
  if (looksLikePairs(frame))
    return { samples, sampleNames: names, hint: `is read as a matrix, but ${PAIRS_HINT}` };
  if (samples.kind === "binary") return { samples, sampleNames: names };
  const ids = reading.sampleColumn?.length === 0 ? undefined : idsHint(frame, fields);
  return { samples, sampleNames: names, hint: listsHint(values, names !== undefined) ?? ids };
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
    const hint = isName(cell) || isMissing(cell) || !header?.fields.some(isName) ? `; ${LAYOUT_HINT}` : "";
    throw badInput(name, `line ${row.number}, column ${field + 1} is ${faultOf(cell, mark)}${hint}`);
  }
}

/** Finds a row of totals. Its name is not enough, since a row may stand for the word "total". */
class Totals {
  readonly #sums: Float64Array;
  #rows = 0;

  constructor(
    private readonly reading: Reading,
    columns: number,
  ) {
    this.#sums = new Float64Array(columns);
  }

  skips({ number }: Row, sample: string, cells: Float32Array): boolean {
    const sums = this.#sums;
    if (TOTAL_HEADING.test(sample)) {
      if (this.#rows > 1 && sums.every((sum, i) => isSum(cells[i], sum))) {
        this.reading.warn(`line ${number} is skipped as a row of totals`);
        return true;
      }
      this.reading.warn(
        `line ${number}, ${quote(sample)}, is read as data, since it is not the sum of the lines above`,
      );
    }
    for (let column = 0; column < sums.length; column++) sums[column] += cells[column];
    this.#rows++;
    return false;
  }
}
