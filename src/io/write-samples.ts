import { createReadStream } from "node:fs";
import { appendFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { jobOver, streamBatches } from "../engine/batches.js";
import type { Job } from "../engine/job.js";
import { badInput } from "../errors.js";
import { type Batch, toDense, toSparse } from "../matrix/batch.js";
import { type NameList, type Samples, sampleNamesOf } from "../matrix/samples.js";
import { badOption, checkFlag } from "../options.js";
import { writeAtomically } from "./atomic.js";
import { type CsvRow, shortFloat, toCsv } from "./csv.js";
import { bytesOf, npyHeader } from "./numpy/npy.js";
import type { NamedArray } from "./numpy/write-npz.js";
import { checkReplaceable, type SaveOptions } from "./replace.js";

type Writer = (job: Job, samples: Samples, scratch: string) => AsyncIterable<Uint8Array | string>;

export interface WriteOptions extends SaveOptions {
  /** In CSV, begins each line with its sample's name, or with its number from 0 if it has none. */
  sampleNames?: boolean;
}

const WRITERS: Readonly<Record<string, Writer>> = {
  ".npz": csrFile,
  ".npy": npyFile,
  ".csv": (job, samples) => csvFile(job, samples),
};
const SPOOL_BYTES = 2 ** 20;
const MAX_INT32 = 2 ** 31 - 1;

/**
 * Writes samples or codes to a file, whole or not at all. They stream through, so they need not fit in memory.
 * The extension picks the format: `.npz` (SciPy's CSR), `.npy`, or `.csv`, which alone keeps the labels.
 *
 * @example
 * await writeSamples(await encode(net, samples), "codes.npz");
 */
export async function writeSamples(
  samples: Samples,
  path: string,
  options: WriteOptions = {},
): Promise<void> {
  if (samples?.origin === undefined) throw badOption("samples", "from readSamples or toSamples", samples);
  if (typeof path !== "string") throw badOption("path", "a file's path", path);
  const writer = WRITERS[extname(path).toLowerCase()];
  if (writer === undefined)
    throw badInput(path, "the name must end in .npz, .npy or .csv, which picks the format");
  await checkReplaceable(path, "samples or codes", options);
  const job = jobOver(samples, options);
  if (checkFlag("sampleNames", options.sampleNames)) {
    if (writer !== WRITERS[".csv"]) throw badInput(path, "only a .csv file can hold the samples' names");
    const names = sampleNamesOf(samples) ?? { length: samples.rows, at: String };
    return writeAtomically(path, csvFile(job, samples, names), options.signal);
  }
  await writeAtomically(path, (scratch) => writer(job, samples, scratch), options.signal);
}

async function* npyFile(job: Job, samples: Samples): AsyncGenerator<Uint8Array> {
  const binary = samples.kind === "binary";
  yield npyHeader(binary ? "|u1" : "<f4", [samples.rows, samples.columns]);
  for await (const row of denseRows(job, samples)) yield bytesOf(binary ? new Uint8Array(row) : row);
}

async function* csvFile(job: Job, samples: Samples, names?: NameList): AsyncGenerator<string> {
  const { labels, columns } = samples;
  // The quotes tell a header of numbers from a row, and a numbered sample from a value.
  const headings = labels ?? (names && Array.from({ length: columns }, (_, column) => String(column)));
  if (headings !== undefined) yield await toCsv([names ? ["sample", ...headings] : headings], true);
  let row = 0;
  for await (const cells of denseRows(job, samples)) {
    const rows: CsvRow[] = [];
    let text = "";
    for (let start = 0; start < cells.length; start += columns) {
      const values = Array.from(cells.subarray(start, start + columns), shortFloat);
      if (names) rows.push([names.at(row++) as string, ...values]);
      else text += `${values.join()}\n`;
    }
    yield names ? await toCsv(rows, true) : text;
  }
}

/** Formatting this many cells takes a few milliseconds. */
const CELLS_PER_STEP = 2 ** 14;

/** All the cells, a few whole rows at a time. */
async function* denseRows(job: Job, samples: Samples): AsyncGenerator<Float32Array> {
  const step = Math.ceil(CELLS_PER_STEP / samples.columns);
  for await (const batch of streamBatches(job, samples, "write")) {
    for (let row = 0; row < batch.rows; row += step) {
      await job.pause();
      yield toDense(sliceRows(batch, row, Math.min(batch.rows, row + step))).values;
    }
  }
}

function sliceRows(batch: Batch, start: number, end: number): Batch {
  const rows = end - start;
  if (batch.layout === "sparse") return { ...batch, rows, indptr: batch.indptr.subarray(start, end + 1) };
  return { ...batch, rows, values: batch.values.subarray(start * batch.columns, end * batch.columns) };
}

/** An array's header states its length, which is known only at the end. So the arrays wait in temporary files. */
async function* csrFile(job: Job, samples: Samples, scratch: string): AsyncGenerator<Uint8Array> {
  const { rows, columns, kind } = samples;
  const [offsets, indices, values] = ["offsets", "indices", "values"].map(
    (name) => new Spool(join(scratch, name)),
  );
  let nonZeros = 0;
  await offsets.add(Float64Array.of(0));
  for await (const batch of streamBatches(job, samples, "write")) {
    await job.pause();
    const sparse = toSparse(batch);
    const count = sparse.indptr[sparse.rows];
    await offsets.add(Float64Array.from(sparse.indptr.subarray(1), (end) => nonZeros + end));
    await indices.add(sparse.indices.subarray(0, count));
    if (kind === "real")
      await values.add(sparse.values?.subarray(0, count) ?? new Float32Array(count).fill(1));
    nonZeros += count;
  }
  const { npzChunks, vector } = await import("./numpy/write-npz.js");
  const data =
    kind === "real" ? { descr: "<f4", chunks: values.chunks() } : { descr: "|b1", chunks: ones(nonZeros) };
  const arrays: NamedArray[] = [
    { key: "indices", descr: "<i4", shape: [nonZeros], chunks: indices.chunks() },
    { key: "indptr", shape: [rows + 1], ...indptrOf(offsets.chunks(), nonZeros) },
    { key: "format", descr: "|S3", shape: [], chunks: [Buffer.from("csr")] },
    vector("shape", "<i8", BigInt64Array.of(BigInt(rows), BigInt(columns))),
    { key: "data", shape: [nonZeros], ...data },
    { key: "_is_array", descr: "|b1", shape: [], chunks: ones(1) },
  ];
  yield* npzChunks(arrays, () => job.pause());
}

/** Offsets, given as 64-bit floats, in the narrowest integers that hold `last`. */
export function indptrOf(
  offsets: AsyncIterable<Uint8Array>,
  last: number,
): Pick<NamedArray, "descr" | "chunks"> {
  const wide = last > MAX_INT32;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of offsets) {
      const numbers = new Float64Array(new Uint8Array(chunk).buffer);
      yield bytesOf(wide ? BigInt64Array.from(numbers, (offset) => BigInt(offset)) : new Int32Array(numbers));
    }
  }
  return { descr: wide ? "<i8" : "<i4", chunks: chunks() };
}

function* ones(count: number): Generator<Uint8Array> {
  const chunk = new Uint8Array(Math.min(count, SPOOL_BYTES)).fill(1);
  for (let left = count; left > 0; left -= chunk.length) yield chunk.subarray(0, left);
}

/** Bytes that are written once and read once. All but the latest wait in a file. */
class Spool {
  #waiting: Buffer[] = [];
  #waitingBytes = 0;
  #hasFile = false;

  constructor(private readonly path: string) {}

  async add(elements: ArrayBufferView): Promise<void> {
    this.#waiting.push(bytesOf(elements));
    this.#waitingBytes += elements.byteLength;
    if (this.#waitingBytes < SPOOL_BYTES) return;
    await appendFile(this.path, Buffer.concat(this.#waiting));
    this.#hasFile = true;
    this.#waiting = [];
    this.#waitingBytes = 0;
  }

  async *chunks(): AsyncGenerator<Uint8Array> {
    if (this.#hasFile) yield* createReadStream(this.path, { highWaterMark: SPOOL_BYTES });
    yield Buffer.concat(this.#waiting);
  }
}
