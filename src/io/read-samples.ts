import { Job, type RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import type { Samples } from "../matrix/samples.js";
import { badOption, checkChoice, checkNumber } from "../options.js";
import { quote } from "./checks.js";
import { looksLikeCounts } from "./counts.js";
import { isModel } from "./model/format.js";
import { readDense } from "./numpy/dense.js";
import { type NpyArray, parseNpy } from "./numpy/npy.js";
import { isSparseMatrix, readSparseMatrix } from "./numpy/scipy.js";
import { type Input, openSource, type Source } from "./source.js";
import { binarized, transposed } from "./transforms.js";

export interface ReadOptions extends RunOptions {
  /**
   * What a line of text is: a row of a `matrix` (the default), one of the `baskets` with its items, or one of
   * the `pairs` of a sample and an item. Other formats ignore it.
   */
  layout?: "matrix" | "baskets" | "pairs";
  /** Set it if the file has a column per sample. */
  transpose?: boolean;
  /** Turns values above this into 1, and the others into 0. For counts, 0 keeps what occurs at all. */
  binarize?: number;
  /** Hears of each guess, such as a skipped title, and of data that seems to need another option. */
  onWarning?: (message: string) => void;
}

const COUNTS_HINT = "looks like counts, and is read as real values; --binarize 0 turns counts into 0/1";

/**
 * Opens samples in `.npy`, SciPy's `.npz`, Matrix Market or plain text, gzipped or not. The content tells the
 * format. A `.npy` or an uncompressed CSR file is read as its rows are needed, so it must stay in place.
 *
 * @example
 * const samples = await readSamples("samples.npz");
 * const baskets = await readSamples("orders.csv", { layout: "baskets", onWarning: console.warn });
 */
export async function readSamples(source: Source, options: ReadOptions = {}): Promise<Samples> {
  const { layout = "matrix", transpose = false, binarize, onWarning } = options;
  checkChoice("layout", layout, ["matrix", "baskets", "pairs"]);
  if (typeof transpose !== "boolean") throw badOption("transpose", "true or false", transpose);
  if (binarize !== undefined) checkNumber("binarize", binarize, 0);
  const job = new Job(options);
  const input = await openSource(job, source, "samples", options.signal);
  const warn = (message: string): void => onWarning?.(`${input.name}: ${message}`);

  const { samples, hint } =
    input.format === "text"
      ? await fromText(job, input, warn, options)
      : { samples: await fromNumpy(job, input, options) };
  if (hint !== undefined) warn(hint);
  if (binarize !== undefined) return binarized(samples, binarize);
  if (onWarning && hint === undefined && looksLikeCounts(samples)) warn(COUNTS_HINT);
  return samples;
}

async function fromText(
  job: Job,
  input: Input,
  warn: (message: string) => void,
  options: ReadOptions,
): Promise<{ samples: Samples; hint?: string }> {
  const { layout = "matrix", transpose = false } = options;
  const { readText } = await import("./text/read-text.js");
  const table = await readText({ job, name: input.name, keepRowNames: transpose, warn }, input, layout);
  return transpose ? { ...table, samples: await transposed(table.samples, table.rowNames, options) } : table;
}

async function fromNumpy(job: Job, input: Input, options: ReadOptions): Promise<Samples> {
  const { name } = input;
  const dense = (array: NpyArray): Promise<Samples> =>
    readDense(job, name, options.transpose ? flipped(array) : array, options);
  if (input.format === "npy") return dense(parseNpy(await input.bytes()));

  const { openNpz } = await import("./numpy/npz.js");
  const npz = await openNpz(job, await input.bytes());
  const { keys } = npz;
  if (isSparseMatrix(npz)) {
    const samples = await readSparseMatrix(job, npz);
    return options.transpose ? transposed(samples, undefined, options) : samples;
  }
  if (keys.length === 1) return dense(await npz.array(keys[0]));
  if (isModel(keys)) throw badInput(name, "holds a model, not samples");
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
