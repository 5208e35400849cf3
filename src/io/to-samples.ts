import { Job, type RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import { areBaskets, type Baskets, fromBaskets } from "../matrix/baskets.js";
import { BATCH_ROWS } from "../matrix/batch.js";
import { SamplesBuilder } from "../matrix/memory.js";
import { type Samples, withSampleNames } from "../matrix/samples.js";
import { badOption, checkFlag, checkInteger } from "../options.js";
import { abortable } from "./abortable.js";
import { badValue, checkLabels, checkShape } from "./checks.js";
import { DenseRows } from "./dense-rows.js";
import { rebaseOffsets, tidyRows } from "./sparse-rows.js";

type Cells = ArrayLike<number | boolean>;

/** A matrix in one array, row after row. */
interface FlatMatrix {
  readonly rows: number;
  readonly columns: number;
  readonly values: Cells;
}

/** Row r lists the columns `indices[indptr[r]]` up to `indices[indptr[r + 1]]`. Without `values`, those are 1. */
interface CsrMatrix {
  readonly indptr: ArrayLike<number>;
  readonly indices: ArrayLike<number>;
  readonly values?: Cells;
  readonly columns: number;
}

/** What `toSamples` takes: rows in an array, an iterable or a stream; one flat array; CSR arrays; or baskets. */
export type SampleData = Iterable<Cells> | AsyncIterable<Cells> | FlatMatrix | CsrMatrix | Baskets;

export interface ToSamplesOptions extends RunOptions {
  /** A distinct name for each column. */
  labels?: readonly string[];
  /** A name for each row. */
  sampleNames?: readonly string[];
  /** A node of a model that has no column here is 0 in every sample. Otherwise that is refused. */
  asIs?: boolean;
}

const NAME = "samples";

/**
 * Checks and copies data that a program already holds.
 *
 * @example
 * await toSamples([[1, 0, 1], [0, 1, 1]], { labels: ["milk", "tea", "bread"] });
 * await toSamples([["milk", "bread"], ["tea", "bread"]]);
 * await toSamples({ rows: 2, columns: 3, values: Uint8Array.of(1, 0, 1, 0, 1, 1) });
 * await toSamples({ indptr: [0, 2, 4], indices: [0, 2, 1, 2], columns: 3 });
 */
export async function toSamples(data: SampleData, options: ToSamplesOptions = {}): Promise<Samples> {
  const samples = await fromData(new Job(options), data, options);
  const { sampleNames } = options;
  return withSampleNames(
    checkFlag("asIs", options.asIs) ? { ...samples, asIs: true } : samples,
    sampleNames === undefined ? undefined : [...checkSampleNames(samples, sampleNames)],
  );
}

async function fromData(job: Job, data: SampleData, options: ToSamplesOptions): Promise<Samples> {
  const { labels } = options;
  if (areBaskets(data) && data.some((row) => row.length > 0)) {
    if (labels !== undefined) throw badInput(NAME, "baskets name their own columns, so leave out labels");
    return fromBaskets(data, () => job.pause());
  }
  if (typeof data === "object" && data !== null) {
    if (Symbol.iterator in data) return fromRows(job, data as Iterable<Cells>, labels);
    if (Symbol.asyncIterator in data) return fromRows(job, abortable(data, options.signal), labels);
    if ("indptr" in data) return fromCsr(job, data, labels);
    if ("values" in data) return fromFlat(job, data, labels);
  }
  throw badOption("data", "rows, { rows, columns, values } or { indptr, indices, columns }", data);
}

type Labels = ToSamplesOptions["labels"];

async function fromRows(
  job: Job,
  data: Iterable<Cells> | AsyncIterable<Cells>,
  labels: Labels,
): Promise<Samples> {
  let rows: DenseRows | undefined;
  for await (const cells of data) {
    const row = rows?.rows ?? 0;
    if (!isList(cells))
      throw badInput(NAME, `row ${row + 1} is not an array; one sample is written [[1, 0, 1]]`);
    rows ??= new DenseRows(job, about(cells.length, labels));
    const target = rows.next();
    if (cells.length !== target.length) {
      throw badInput(NAME, `row ${row + 1} has ${cells.length} values, and row 1 has ${target.length}`);
    }
    copyRow(cells, 0, target, row);
    await job.pause();
  }
  if (rows === undefined) throw badInput(NAME, "has no rows");
  return rows.finish();
}

async function fromFlat(job: Job, { rows, columns, values }: FlatMatrix, labels: Labels): Promise<Samples> {
  checkList("values", values, checkInteger("rows", rows, 1) * checkInteger("columns", columns, 1));
  const built = new DenseRows(job, about(columns, labels));
  for (let row = 0; row < rows; row++) {
    copyRow(values, row * columns, built.next(), row);
    await job.pause();
  }
  return built.finish();
}

async function fromCsr(job: Job, matrix: CsrMatrix, labels: Labels): Promise<Samples> {
  const { indptr, indices, values, columns } = matrix;
  checkList("indptr", indptr);
  checkList("indices", indices);
  if (values !== undefined) checkList("values", values, indices.length);
  const rows = Math.max(0, indptr.length - 1);
  checkShape(NAME, rows, checkInteger("columns", columns, 1));
  if (indptr[0] !== 0 || indptr[rows] !== indices.length) {
    throw badInput(NAME, `indptr runs from ${indptr[0]} to ${indptr[rows]}; expected 0 to ${indices.length}`);
  }
  const builder = new SamplesBuilder(about(columns, labels));
  for (let firstRow = 0; firstRow < rows; firstRow += BATCH_ROWS) {
    await job.pause();
    const offsets = numbersIn(indptr, firstRow, Math.min(rows, firstRow + BATCH_ROWS) + 1);
    const [start, end] = [offsets[0], offsets[offsets.length - 1]];
    const raw = {
      indptr: rebaseOffsets(NAME, offsets, firstRow, indices.length),
      indices: numbersIn(indices, start, end),
      values: values && numbersIn(values, start, end),
    };
    builder.append(tidyRows(raw, { name: NAME, firstRow, columns }));
  }
  return builder.finish();
}

function about(columns: number, labels: Labels): Pick<Samples, "name" | "columns" | "labels"> {
  if (labels === undefined) return { name: NAME, columns };
  if (!Array.isArray(labels) || labels.some((label) => typeof label !== "string")) {
    throw badOption("labels", "an array of strings", labels);
  }
  if (labels.length !== columns) throw badInput(NAME, `has ${columns} columns, but ${labels.length} labels`);
  return { name: NAME, columns, labels: checkLabels(NAME, [...labels]) };
}

function checkSampleNames({ name, rows }: Samples, names: readonly string[]): readonly string[] {
  if (!Array.isArray(names) || names.some((sample) => typeof sample !== "string"))
    throw badOption("sampleNames", "an array of strings", names);
  if (names.length !== rows) throw badInput(name, `has ${rows} rows, but ${names.length} sample names`);
  return names;
}

function isList(value: unknown): boolean {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function checkList(name: string, list: Cells, length?: number): void {
  if (!isList(list)) throw badOption(name, "an array or a typed array", list);
  if (length !== undefined && list.length !== length) {
    throw badInput(NAME, `${name} has ${list.length} elements; expected ${length}`);
  }
}

/** NaN for what `Number` would quietly convert, such as null and strings. */
function numberOf(cell: unknown): number {
  if (typeof cell === "number") return cell;
  return typeof cell === "boolean" || typeof cell === "bigint" ? Number(cell) : Number.NaN;
}

function numbersIn(list: Cells, start: number, end: number): Float64Array {
  const numbers = new Float64Array(end - start);
  for (let i = start; i < end; i++) numbers[i - start] = numberOf(list[i]);
  return numbers;
}

function copyRow(cells: Cells, start: number, target: Float32Array, row: number): void {
  for (let column = 0; column < target.length; column++) {
    target[column] = numberOf(cells[start + column]);
    if (!Number.isFinite(target[column])) throw badValue(NAME, row, column, cells[start + column]);
  }
}
