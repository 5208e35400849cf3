import { memoryReader } from "../matrix/memory.js";
import { countBatches, type Reader, type Samples } from "../matrix/samples.js";
import { type Scope, withScope } from "./bytes.js";
import { shortFloat } from "./csv.js";
import { csrReader, npyReader } from "./numpy/readers.js";

const READERS: readonly Reader<never, Scope>[] = [memoryReader, npyReader, csrReader];
/** Spread over the file, since rows are often sorted. */
const BATCHES_SEEN = 4;
/** A hint is not worth holding up the caller's thread for, so wider samples get none. */
const MAX_COLUMNS = 2 ** 15;

/** Among fewer cells, two distinct values are nothing strange. */
const FEWEST_CELLS = 8;

/** Advice for freshly read real values that seem to be counts, or to stand for 0 and 1. */
export function valueHint(samples: Samples): string | undefined {
  const seen = survey(samples);
  if (seen === undefined) return undefined;
  const values = [...seen.values].sort((a, b) => a - b);
  const [low, high] = values;
  // The zeros of listed cells are only those that were not listed.
  if (samples.listed && values.join() === "-1,0,1")
    return "lists only -1 and 1, and is read as real values; if those mean off and on, use --binarize 0";
  const plenty = samples.rows * samples.columns >= FEWEST_CELLS;
  if (plenty && seen.values.size === 2 && high > 0 && !(low === 0 && high === 1)) {
    const [off, on] = [low, high].map(shortFloat);
    return `seems to hold only ${off} and ${on}, and is read as real values; if those mean off and on, use --binarize ${Math.max(0, off)}`;
  }
  return seen.counts
    ? "looks like counts, and is read as real values; --binarize 0 turns counts into 0/1"
    : undefined;
}

/** Up to four of the distinct values in a few batches, and whether they are all whole and not negative. */
function survey(samples: Samples): { values: Set<number>; counts: boolean } | undefined {
  const reader = READERS.find(({ name }) => name === samples.origin.reader);
  if (samples.kind === "binary" || reader === undefined) return undefined;
  if (reader === npyReader && samples.columns > MAX_COLUMNS) return undefined;
  return withScope((scope) => {
    const read = reader.open(samples.origin.input as never, samples, scope);
    const values = new Set<number>();
    let counts = true;
    for (let i = 0; i < BATCHES_SEEN; i++) {
      const batch = read(Math.floor((i * countBatches(samples)) / BATCHES_SEEN));
      const stored = batch.layout === "sparse" ? batch.indices.length : batch.values.length;
      if (stored < batch.rows * batch.columns) values.add(0);
      for (let j = 0; j < stored; j++) {
        const value = batch.values === undefined ? 1 : batch.values[j];
        if (values.size <= 3) values.add(value);
        counts &&= value >>> 0 === value;
        if (!counts && values.size > 3) return undefined;
      }
    }
    return { values, counts };
  });
}
