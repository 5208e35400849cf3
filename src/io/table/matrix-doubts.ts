/* Signs that a valid matrix of numbers is some other table, or that some of it is no data. */

import { ignoring, shown } from "./body.js";
import { isSeries } from "./cells.js";
import { columnName } from "./columns.js";
import { type Frame, LAYOUT_HINT } from "./frame.js";
import { FEW, isDistinct, MANY } from "./head.js";
import { namesIds } from "./headings.js";
import { looksLikePairs } from "./pair-doubts.js";
import type { Reading, Row } from "./reading.js";

type Numbers = readonly number[];

/** Totals are printed with fewer digits than they were added up with. */
const TOLERANCE = 1e-4;

const isBit = (value: number): boolean => value === 0 || value === 1;
const isWhole = (value: number): boolean => Number.isInteger(value) && value >= 0;
const isNear = (total: number, sum: number): boolean => Math.abs(total - sum) <= TOLERANCE * Math.abs(sum);
const couldBeIds = (cells: Numbers): boolean =>
  cells.every(isWhole) && 2 * cells.filter(isBit).length < cells.length;
/** Zeros may pad it. */
const couldBeList = (row: Numbers): boolean =>
  row.every(isWhole) && isDistinct(row.slice(0, row.findLastIndex(Boolean) + 1));

/** @param rows the values of the frame's body */
export function doubtMatrix(reading: Reading, frame: Frame, rows: readonly Numbers[]): void {
  const { header, body, fields } = frame;
  const { doubt } = reading;
  const areBits = rows.every((row) => row.every(isBit));
  const columns = areBits ? [] : fields.map((_, column) => rows.map((row) => row[column]));
  const listsItems =
    fields.length > 2 ? rows.every(couldBeList) : fields.length === 2 && columns.every(couldBeIds);
  if (!reading.chosenLayout && (looksLikePairs(frame) || (!areBits && rows.length >= MANY && listsItems)))
    doubt(`${shown(body[0])} looks like ids; ${LAYOUT_HINT}`, "--layout matrix");
  if (areBits || rows.length < FEW) return;

  const [first] = rows;
  const rest = rows.filter((row) => row.some((value, column) => value !== first[column]));
  const standsOut =
    (rest.length >= MANY && !rest.some(isDistinct)) ||
    (isSeries(first.map(String)) && !rest.some(couldBeList));
  if (
    !header &&
    reading.header === undefined &&
    first.length >= FEW &&
    first.every(isWhole) &&
    isDistinct(first) &&
    standsOut
  )
    doubt(
      `${shown(body[0])} looks like the columns' numbers; if it is a header, use --header`,
      "--no-header",
    );

  // A column that is the sum of the others is half the sum of all.
  const sums = rows.map((row) => row.reduce((sum, value) => sum + value, 0));
  const total = columns.findIndex((cells) => cells.every((cell, row) => isNear(2 * cell, sums[row])));
  if (total >= 0 && rows.filter((row) => row.filter((value) => value > 0).length >= FEW).length >= FEW) {
    const name = columnName(header, fields[total]);
    doubt(`column ${name} is the sum of the others; if it is no data, use --ignore-column ${name}`);
  }

  const besideBits = 4 * columns.filter((cells) => cells.every(isBit)).length >= 3 * columns.length;
  const distinct = columns.filter(isDistinct).length;
  const ids = columns.findIndex((cells, column) => {
    const isNamed = namesIds(header?.fields[fields[column]] ?? "");
    const isAlone = distinct === 1 && rows.length >= MANY && (column === 0 || column === columns.length - 1);
    return (
      couldBeIds(cells) &&
      (isDistinct(cells)
        ? isNamed || besideBits || isAlone
        : (isNamed || besideBits) && !cells.includes(0) && rows.length >= MANY)
    );
  });
  if (ids < 0 || columns.length < 2 || reading.sampleColumn?.length === 0) return;
  const name = columnName(header, fields[ids]);
  doubt(
    `column ${name} looks like ids; if it names the samples, use --sample-column ${name}, and if it is no data, --ignore-column ${name}`,
  );
}

/** Gives a function that is shown each row, and doubts one that is the sum of those above it. */
export function totalsWatch({ doubt }: Reading, columns: number): (row: Row, cells: Float32Array) => void {
  const sums = new Float64Array(columns);
  let rows = 0;
  return (row, cells) => {
    if (
      rows++ >= MANY &&
      sums.every((sum, i) => isNear(cells[i], sum)) &&
      sums.filter((sum) => sum > 1).length > 1
    )
      doubt(`${shown(row)} is the sum of the lines above; if it is no data, ${ignoring(row)}`);
    for (let column = 0; column < columns; column++) sums[column] += cells[column];
  };
}
