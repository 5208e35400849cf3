import { countRows, type Lists } from "../../matrix/lists.js";
import type { Random } from "../../random.js";

/** After this many tries for each 1, hardly any is where it was. */
const SWAPS_PER_ONE = 5;

/** Swaps ones between rows. Every row and every column keeps its count, and nothing else of them is left. */
export function shuffleOnes(rows: Lists, columns: number, random: Random): Lists {
  const indices = rows.indices.slice();
  const cellsBefore = new Float64Array(indices.length);
  for (let row = 0; row < countRows(rows); row++)
    cellsBefore.fill(row * columns, rows.indptr[row], rows.indptr[row + 1]);
  const on = new Set(cellsBefore.map((before, i) => before + indices[i]));
  for (let tries = SWAPS_PER_ONE * indices.length; tries > 0; tries--) {
    const [i, j] = [random.below(indices.length), random.below(indices.length)];
    if (on.has(cellsBefore[i] + indices[j]) || on.has(cellsBefore[j] + indices[i])) continue;
    on.delete(cellsBefore[i] + indices[i]);
    on.delete(cellsBefore[j] + indices[j]);
    [indices[i], indices[j]] = [indices[j], indices[i]];
    on.add(cellsBefore[i] + indices[i]).add(cellsBefore[j] + indices[j]);
  }
  return { indptr: rows.indptr, indices };
}
