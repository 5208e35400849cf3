import { BATCH_ROWS, binaryBatch } from "../matrix/batch.js";
import { type Lists, sliceLists } from "../matrix/lists.js";
import { originOf, type Reader, rowsInBatch, type Samples } from "../matrix/samples.js";

export const listsReader: Reader<Lists> = {
  name: "lists",
  open: (lists, samples) => (index) => {
    const first = index * BATCH_ROWS;
    return binaryBatch(sliceLists(lists, first, first + rowsInBatch(samples, index)), samples.columns);
  },
};

/** The first rows of a learner's own codes, as samples for the next layer. They must be shared and ascending. */
export function keptCodes(codes: Lists, rows: number, columns: number, name: string): Samples {
  return { rows, columns, kind: "binary", name, origin: originOf(listsReader, codes) };
}
