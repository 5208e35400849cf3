/* A single value other than 0 and 1 makes samples real, and gets them another kind of net. */

import { counted } from "../format.js";
import { BATCH_ROWS, toSparse } from "../matrix/batch.js";
import { memoryReader } from "../matrix/memory.js";
import { countBatches, type Reader, type Samples } from "../matrix/samples.js";
import { type Scope, withScope } from "./bytes.js";
import { quote } from "./checks.js";
import { shortFloat } from "./csv.js";
import { csrReader, npyReader } from "./numpy/readers.js";
import { FEW, MANY } from "./table/head.js";
import type { Reading, Table } from "./table/reading.js";

const READERS: readonly Reader<never, Scope>[] = [memoryReader, npyReader, csrReader];
/** A batch of wider arrays would hold up the caller's thread. */
const MAX_COLUMNS = 2 ** 15;
/** The share of the non-zero cells, or of the columns, that counts as a few. */
const STRAY_SHARE = 1 / 20;

interface Survey {
  /** The first few distinct values. */
  readonly values: Set<number>;
  ones: number;
  /** The rest is about the cells that are neither 0 nor 1. */
  others: number;
  readonly columns: Set<number>;
  first?: { row: number; column: number; value: number };
  areCounts: boolean;
  hasTwo: boolean;
}

function areFew({ ones, others, columns }: Survey, width: number): boolean {
  const inFewColumns = columns.size <= Math.max(Number(width > FEW), STRAY_SHARE * width);
  return others <= STRAY_SHARE * ones || (inFewColumns && others < 2 * ones);
}

/** Refuses real values that seem to stand for 0 and 1, and tells of counts. */
export async function doubtValues(reading: Reading, { samples, sampleNames, fielded }: Table): Promise<void> {
  const seen = reading.asIs ? undefined : await survey(reading, samples);
  if (seen?.first === undefined) return;
  const values = [...seen.values].sort((a, b) => a - b).map(shortFloat);
  // The zeros of listed cells are only those that were not listed.
  const [off, on, more] = samples.listed && values.join() === "-1,0,1" ? [-1, 1] : values;
  if (samples.rows >= MANY && on > 0 && Number.isInteger(off) && more === undefined)
    reading.doubt(
      `holds only ${off} and ${on}; if those mean off and on, use --binarize ${Math.max(0, off)}`,
    );
  // In a program's array, a rare 2 is where two causes add up.
  if (samples.rows >= MANY && areFew(seen, samples.columns) && (fielded || !seen.hasTwo)) {
    const { row, column, value } = seen.first;
    const [sample, label] = [sampleNames?.at(row), samples.labels?.[column]];
    const place = `sample ${sample ? quote(sample) : row + 1}, column ${label ? quote(label) : column + 1}`;
    const leave = fielded && !samples.listed ? ", and if the column is no data, --ignore-column" : "";
    reading.doubt(
      `holds 0 and 1 but for ${counted(seen.others, "cell")}, such as ${shortFloat(value)} at ${place}; if values above 0 mean 1 and the rest 0, use --binarize 0${leave}`,
    );
  }
  if (seen.areCounts)
    reading.warn("holds counts, which are read as real values; --binarize 0 turns them into 0/1");
}

/** Reads on until the samples are plainly real, which the first batch nearly always shows. */
async function survey({ job }: Reading, samples: Samples): Promise<Survey | undefined> {
  const reader = READERS.find(({ name }) => name === samples.origin.reader);
  if (samples.kind === "binary" || reader === undefined) return undefined;
  if (reader === npyReader && samples.columns > MAX_COLUMNS) return undefined;
  const seen: Survey = {
    values: new Set(),
    ones: 0,
    others: 0,
    columns: new Set(),
    areCounts: true,
    hasTwo: false,
  };
  for (let index = 0; index < countBatches(samples); index++) {
    await job.pause();
    const { rows, indptr, indices, values } = withScope((scope) =>
      toSparse(reader.open(samples.origin.input as never, samples, scope)(index)),
    );
    if (indptr[rows] < rows * samples.columns) seen.values.add(0);
    for (let row = 0; row < rows; row++)
      for (let i = indptr[row]; i < indptr[row + 1]; i++) {
        const value = values?.[i] ?? 1;
        if (seen.values.size <= FEW) seen.values.add(value);
        seen[value === 1 ? "ones" : "others"]++;
        if (value === 1) continue;
        seen.first ??= { row: index * BATCH_ROWS + row, column: indices[i], value };
        seen.columns.add(indices[i]);
        seen.areCounts &&= value >>> 0 === value;
        seen.hasTwo ||= value === 2;
      }
    if (seen.values.size > (samples.listed ? FEW : 2) && !areFew(seen, samples.columns)) break;
  }
  return seen;
}
