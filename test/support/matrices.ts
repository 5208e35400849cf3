import { batches } from "../../src/engine/batches.js";
import { BATCH_ROWS, toDense } from "../../src/matrix/batch.js";
import { SamplesBuilder } from "../../src/matrix/memory.js";
import { Random } from "../../src/random.js";

/** Samples in memory, from an array of equally long rows. */
export function samplesOf(rows, about = {}) {
  const columns = rows[0].length;
  const builder = new SamplesBuilder({ columns, name: "samples", ...about });
  for (let start = 0; start < rows.length; start += BATCH_ROWS) {
    const part = rows.slice(start, start + BATCH_ROWS);
    builder.append({ layout: "dense", rows: part.length, columns, values: Float32Array.from(part.flat()) });
  }
  return builder.finish();
}

/** The samples as an array of plain rows. */
export async function rowsOf(samples, options = {}) {
  const rows = [];
  for await (const batch of batches(samples, options)) {
    const { values, columns } = toDense(batch);
    for (let row = 0; row < batch.rows; row++)
      rows.push([...values.subarray(row * columns, (row + 1) * columns)]);
  }
  return rows;
}

/** Independent 0/1 cells. */
export function coinFlips(rows, columns, density, seed = 1) {
  const random = new Random(seed, "coins");
  return Array.from({ length: rows }, () =>
    Array.from({ length: columns }, () => +(random.uniform() < density)),
  );
}
