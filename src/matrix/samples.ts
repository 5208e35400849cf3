import { badInput } from "../errors.js";
import { BATCH_ROWS, type Batch } from "./batch.js";

/**
 * A matrix with a row per sample. It is a small description that any thread can turn into batches, so the
 * rows themselves may be in shared memory, in a file, or not drawn yet.
 */
export interface Samples {
  readonly rows: number;
  readonly columns: number;
  /** `binary` when every value is 0 or 1. */
  readonly kind: "binary" | "real";
  /** The columns' names, where the data has any. */
  readonly labels?: readonly string[];
  /** The rows' names, where the data has any. They need not differ. */
  readonly sampleNames?: readonly string[];
  /** Set where the columns are just the items that occur, as in baskets. Not part of the public API. */
  readonly listed?: true;
  /** Set where the user vouches for the columns as they stand. Not part of the public API. */
  readonly asIs?: true;
  /** Set where names match whatever their letter case and spacing. Not part of the public API. */
  readonly folded?: true;
  /** What error messages call these samples: a file's path, or a word. */
  readonly name: string;
  /** Where the batches come from. Not part of the public API. */
  readonly origin: { readonly reader: string; readonly input: unknown };
}

/** Gives batch `index`. The caller may keep the batch, and must not write to it. */
export type ReadBatch = (index: number) => Batch;

/** One way to get batches. `Context` is what it needs from the thread that it runs on. */
export interface Reader<Input, Context = unknown> {
  readonly name: string;
  open(input: Input, samples: Samples, context: Context): ReadBatch;
}

export function originOf<Input>(reader: Reader<Input, never>, input: Input): Samples["origin"] {
  return { reader: reader.name, input };
}

/** The guard at the public edge: samples, and not their path, their promise or a plain array. */
export function checkSamples(samples: Samples): void {
  if (samples?.origin !== undefined) return;
  throw badInput("samples", "expected what readSamples, toSamples or sample gives");
}

export function countBatches(samples: Pick<Samples, "rows">): number {
  return Math.ceil(samples.rows / BATCH_ROWS);
}

export function rowsInBatch(samples: Pick<Samples, "rows">, index: number): number {
  return Math.min(BATCH_ROWS, samples.rows - index * BATCH_ROWS);
}

/** An array of names, or anything that can give them one at a time. */
export type NameList = Pick<readonly string[], "length" | "at">;

const nameLists = new WeakMap<Samples, NameList>();

/**
 * The samples with a name for each. `sampleNames` is not enumerable, so that no task is sent a copy, and its
 * strings are made only if it is read.
 */
export function withSampleNames(samples: Samples, names: NameList | undefined): Samples {
  if (names === undefined) return samples;
  let strings: readonly string[] | undefined;
  const named = Object.defineProperty({ ...samples }, "sampleNames", {
    enumerable: false,
    get: () => (strings ??= Array.from({ length: names.length }, (_, row) => names.at(row) as string)),
  });
  nameLists.set(named, names);
  return named;
}

/** `sampleNames`, without the cost of a string for every sample. */
export function sampleNamesOf(samples: Samples): NameList | undefined {
  return nameLists.get(samples) ?? samples.sampleNames;
}
