import type { Context } from "../engine/task.js";
import { toSparse } from "../matrix/batch.js";
import { originOf, type ReadBatch, type Reader, type Samples } from "../matrix/samples.js";

export const selectionReader: Reader<{ samples: Samples; nodes: Int32Array }, Context> = {
  name: "selection",
  open({ samples, nodes }, { columns }, context): ReadBatch {
    const read = context.open(samples);
    const columnOf = new Int32Array(samples.columns).fill(-1);
    for (const [column, node] of nodes.entries()) columnOf[node] = column;
    return (index) => {
      const batch = toSparse(read(index));
      const values = new Float32Array(batch.rows * columns);
      for (let row = 0; row < batch.rows; row++) {
        for (let i = batch.indptr[row]; i < batch.indptr[row + 1]; i++) {
          const column = columnOf[batch.indices[i]];
          if (column >= 0) values[row * columns + column] = batch.values?.[i] ?? 1;
        }
      }
      return { layout: "dense", rows: batch.rows, columns, values };
    };
  },
};

/** A few columns of the samples, picked out each time that they are read. */
export function selectNodes(samples: Samples, nodes: Int32Array): Samples {
  const { rows, kind, name } = samples;
  return { rows, columns: nodes.length, kind, name, origin: originOf(selectionReader, { samples, nodes }) };
}
