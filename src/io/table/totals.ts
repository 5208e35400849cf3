/* The margins of a table. A heading is not enough to tell one, since a row or a column may stand for the word "all". */

import { quote } from "../checks.js";
import { decimalMarkOf, numberIn } from "./cells.js";
import { FEW, MANY, PLENTY } from "./head.js";
import { columnName, type Top } from "./header.js";
import { TOTAL_HEADING } from "./headings.js";
import type { Reading, Row } from "./reading.js";

/** Totals are printed with fewer digits than they were added up with. */
const TOLERANCE = 1e-3;

function isNear(total: number, expected: number): boolean {
  return Math.abs(total - expected) <= TOLERANCE * (1 + Math.abs(expected));
}

/** Under any other heading, it takes counts that add up exactly, and enough of them to rule out chance. */
function areCountedUp(totals: ArrayLike<number>, sums: Float64Array | readonly number[]): boolean {
  return (
    sums.every((sum, i) => totals[i] === sum && Number.isInteger(sum)) &&
    sums.filter((sum) => sum > 1).length >= FEW
  );
}

/** The field that holds the rows' totals, if one does. */
export function findTotalColumn(
  { warn }: Reading,
  { header, body }: Top,
  fields: readonly number[],
  separator?: string,
): number | undefined {
  if (header === undefined || fields.length < FEW) return undefined;
  const titled = fields.findLast((field) => TOTAL_HEADING.test(header.fields[field]));
  const total = titled ?? fields[fields.length - 1];
  const mark = decimalMarkOf(
    body.flatMap((row) => row.fields),
    separator,
  );
  const totals = body.map((row) => numberIn(row.fields[total] ?? "", mark));
  const addsUp = (terms: readonly number[]): boolean => {
    const rows = body.map((row) =>
      terms.map((field) => numberIn(row.fields[field] ?? "", mark)).filter(Boolean),
    );
    const sums = rows.map((values) => values.reduce((sum, value) => sum + value, 0));
    if (titled === undefined) return body.length >= MANY && terms.length >= FEW && areCountedUp(totals, sums);
    // The margins of a pandas pivot table are means, unless it was told otherwise.
    const isMean = (sum: number, i: number): boolean =>
      body[i].fields[0] === "All" || isNear(totals[i], sum / rows[i].length);
    const mayBeMeans = header.fields[total] === "All" && total === fields.at(-1) && body.length >= MANY;
    return (
      terms.length > 1 &&
      (sums.every((sum, i) => isNear(totals[i], sum)) || (mayBeMeans && sums.every(isMean)))
    );
  };
  const others = fields.filter((field) => field !== total);
  // A column that is nearly empty may add up by chance.
  const telling = totals.some((value) => value > 1) || totals.filter(Boolean).length >= FEW;
  // The first may be one of ids.
  if (telling && (addsUp(others) || addsUp(others.slice(1)))) {
    warn(`${columnName(header, total)} holds the rows' totals, and is left out`);
    return total;
  }
  if (titled === fields.at(-1))
    warn(`${columnName(header, total)} is read as data, since it is not the sum of the others`);
  return undefined;
}

/** Finds a row of totals. */
export class TotalRows {
  readonly #sums: Float64Array;
  #rows = 0;

  /** @param heading that of the column of totals, if there is one */
  constructor(
    private readonly reading: Reading,
    columns: number,
    private readonly heading?: string,
  ) {
    this.#sums = new Float64Array(columns);
  }

  skips({ number }: Row, sample: string, cells: Float32Array): boolean {
    const sums = this.#sums;
    const titled = TOTAL_HEADING.test(sample);
    const addsUp = titled
      ? this.#rows > 1 && sums.every((sum, i) => isNear(cells[i], sum))
      : this.#rows >= PLENTY && areCountedUp(cells, sums);
    if (addsUp || (sample !== "" && sample === this.heading)) {
      this.reading.warn(`line ${number} is skipped as a row of totals`);
      return true;
    }
    if (titled)
      this.reading.warn(
        `line ${number}, ${quote(sample)}, is read as data, since it is not the sum of the lines above`,
      );
    for (let column = 0; column < sums.length; column++) sums[column] += cells[column];
    this.#rows++;
    return false;
  }
}
