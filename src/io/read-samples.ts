import { Job } from "../engine/job.js";
import { badInput } from "../errors.js";
import { type Samples, withSampleNames } from "../matrix/samples.js";
import { checkNumber } from "../options.js";
import { quote } from "./checks.js";
import { isModel } from "./model/format.js";
import { readDense } from "./numpy/dense.js";
import { type NpyArray, parseNpy } from "./numpy/npy.js";
import { isSparseMatrix, readSparseMatrix } from "./numpy/scipy.js";
import { checkTableOptions, type ReadOptions, refuseTableOptions } from "./read-options.js";
import { type Input, openSource, type Source } from "./source.js";
import type { Reading, Table } from "./table/reading.js";
import { binarized, transposed } from "./transforms.js";
import { doubtValues } from "./values.js";

/**
 * Opens samples in `.npy`, SciPy's `.npz`, Matrix Market, Parquet, JSON Lines or plain text, gzipped or not. The
 * content tells the format. A `.npy` or an uncompressed CSR file is read as its rows are needed, so it must stay in
 * place.
 *
 * @example
 * const samples = await readSamples("samples.npz");
 * const orders = await readSamples("orders.csv", {
 *   layout: "pairs",
 *   sampleColumn: "InvoiceNo",
 *   itemColumn: "StockCode",
 *   onWarning: console.warn,
 * });
 */
export async function readSamples(source: Source, options: ReadOptions = {}): Promise<Samples> {
  const { binarize, labels, onWarning, signal } = options;
  const settings = checkTableOptions(options);
  if (binarize !== undefined) checkNumber("binarize", binarize, 0);
  const job = new Job(options);
  const input = await openSource(job, source, "samples", signal);
  const { name, format } = input;
  const reading: Reading = {
    ...settings,
    job,
    name,
    warn: (message) => onWarning?.(`${name}: ${message}`),
    doubt(message, otherwise = "--as-is"): void {
      if (!settings.asIs) throw badInput(name, `${message}; otherwise use ${otherwise}`);
    },
  };

  const table: Table =
    format === "text" || format === "parquet"
      ? await fromTable(reading, input, options)
      : { samples: await fromNumpy(reading, input, options) };
  let { samples } = table;
  if (labels !== undefined) {
    const { relabelled } = await import("./relabel.js");
    samples = await relabelled(reading, samples, labels, signal);
  }
  if (binarize === undefined) await doubtValues(reading, { ...table, samples });
  else samples = binarized(samples, binarize);
  if (settings.asIs) samples = { ...samples, asIs: true };
  if (settings.foldNames) samples = { ...samples, folded: true };
  return withSampleNames(samples, table.sampleNames);
}

async function fromTable(reading: Reading, input: Input, options: ReadOptions): Promise<Table> {
  const table =
    input.format === "parquet"
      ? await (await import("./parquet/read-parquet.js")).readParquet(reading, await input.bytes())
      : await (await import("./text/read-text.js")).readText(reading, input);
  if (!reading.transpose) return table;
  const { samples, sampleNames } = table;
  const { distinctLabels } = await import("./table/labels.js");
  const labels = sampleNames && (await distinctLabels(reading, sampleNames));
  const turned = await transposed(samples, labels, options);
  return {
    ...table,
    samples: samples.listed ? { ...turned, listed: true } : turned,
    sampleNames: samples.labels,
  };
}

async function fromNumpy(reading: Reading, input: Input, options: ReadOptions): Promise<Samples> {
  const { job, name, transpose } = reading;
  const dense = (array: NpyArray): Promise<Samples> => {
    refuseTableOptions(name, reading);
    return readDense(job, name, transpose ? flipped(array) : array, options);
  };
  if (input.format === "npy") return dense(parseNpy(await input.bytes()));

  const { openNpz } = await import("./numpy/npz.js");
  const npz = await openNpz(job, await input.bytes());
  const { keys, files } = npz;
  if (isSparseMatrix(npz)) {
    refuseTableOptions(name, reading);
    const samples = await readSparseMatrix(job, npz);
    return transpose ? transposed(samples, undefined, options) : samples;
  }
  if (keys.length === 1) return dense(await npz.array(keys[0]));
  if (isModel(keys)) throw badInput(name, "holds a model, not samples");
  if (files.some((file) => file.startsWith("xl/")))
    throw badInput(name, "is an Excel workbook, which is not read; save the sheet as CSV");
  if (keys.length === 0)
    throw badInput(
      name,
      "is a zip archive with no NumPy array; save a spreadsheet as CSV, and unpack other files",
    );
  throw badInput(name, `is an archive of several arrays (${quote(keys.join(", "))}); save the samples alone`);
}

/** The same bytes, seen as the transposed array. */
function flipped(array: NpyArray): NpyArray {
  return { ...array, shape: array.shape.toReversed(), fortranOrder: !array.fortranOrder };
}
