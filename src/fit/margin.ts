/* The paper's decoder for real weights: one linear program per node. */

import { createRequire } from "node:module";
import type loadHighs from "highs";
import { countRows, type Lists, rowLength } from "../matrix/lists.js";

type Highs = Awaited<ReturnType<typeof loadHighs.default>>;

/** What one node did for each distinct set of active parents. */
export interface Patterns {
  /** Per parent, whether its weight is negative. */
  readonly negative: readonly boolean[];
  /** Per pattern, the parents that are on. */
  readonly active: Lists;
  /** Per pattern, the samples in which the node was on, less those in which it was off. Never 0. */
  readonly balance: readonly number[];
}

/** A pattern gives way only if holding it takes this much more weight per sample that shows it. */
const SLACK_PRICE = 1000;

let solver: Highs | undefined;

/** Loads HiGHS on this thread. A task that calls `fitMargin` names this as its `prepare`. */
export async function loadSolver(): Promise<void> {
  solver ??= await (createRequire(import.meta.url)("highs") as typeof loadHighs.default)();
}

/**
 * The smallest weights, each at least 1 in size, whose sum is at least 1 on the patterns that are on and at most
 * −1 on the others. Where noise leaves no such weights, the patterns with the fewest samples give way.
 */
export function fitMargin({ negative, active, balance }: Patterns): Float64Array {
  const highs = solver as Highs;
  const parents = negative.length;
  const rows = countRows(active);
  if (rows === 0) return Float64Array.from(negative, (isNegative) => (isNegative ? -1 : 1));
  const starts = new Int32Array(rows + 1);
  const indices: number[] = [];
  const values: number[] = [];
  // The variables are the weights' sizes, then a slack per pattern.
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < rowLength(active, row); i++) {
      const parent = active.indices[active.indptr[row] + i];
      indices.push(parent);
      values.push(Math.sign(balance[row]) * (negative[parent] ? -1 : 1));
    }
    indices.push(parents + row);
    values.push(1);
    starts[row + 1] = indices.length;
  }
  const numCols = parents + rows;
  const problem = {
    numCols,
    numRows: rows,
    colCost: [...negative.map(() => 1), ...balance.map((count) => SLACK_PRICE * Math.abs(count))],
    colLower: new Float64Array(numCols).fill(1, 0, parents),
    colUpper: new Float64Array(numCols).fill(highs.infinity),
    rowLower: new Float64Array(rows).fill(1),
    rowUpper: new Float64Array(rows).fill(highs.infinity),
    matrix: { format: "csr", numRows: rows, numCols, starts, indices, values },
  } as const;
  return highs.withModel(problem, (model) => {
    model.options.set({ output_flag: false, presolve: "off", solver: "simplex" });
    model.run();
    const sizes = model.getSolution().colValue;
    return Float64Array.from(negative, (isNegative, parent) => (isNegative ? -sizes[parent] : sizes[parent]));
  });
}
