import { memoryReader } from "../matrix/memory.js";
import { countBatches, type Reader, type Samples } from "../matrix/samples.js";
import { type Scope, withScope } from "./bytes.js";
import { csrReader, npyReader } from "./numpy/readers.js";

const READERS: readonly Reader<never, Scope>[] = [memoryReader, npyReader, csrReader];
/** Spread over the file, since rows are often sorted. */
const BATCHES_SEEN = 4;
/** A hint is not worth holding up the caller's thread for, so wider samples get none. */
const MAX_COLUMNS = 2 ** 15;

/** Whether freshly read samples seem to hold counts: whole numbers, none negative and some above 1. */
export function looksLikeCounts(samples: Samples): boolean {
  const reader = READERS.find(({ name }) => name === samples.origin.reader);
  if (samples.kind === "binary" || reader === undefined) return false;
  if (reader === npyReader && samples.columns > MAX_COLUMNS) return false;
  return withScope((scope) => {
    const read = reader.open(samples.origin.input as never, samples, scope);
    for (let i = 0; i < BATCHES_SEEN; i++) {
      const { values = [] } = read(Math.floor((i * countBatches(samples)) / BATCHES_SEEN));
      for (let j = 0; j < values.length; j++) if (values[j] >>> 0 !== values[j]) return false;
    }
    return true;
  });
}
