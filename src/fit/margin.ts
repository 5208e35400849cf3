/* The paper's decoder for real weights: one linear program per node. */

import { createRequire } from "node:module";
import type loadHighs from "highs";
import { CofireError } from "../errors.js";
import { countRows, rowOf } from "../matrix/lists.js";
import type { Patterns } from "./patterns.js";

type Highs = Awaited<ReturnType<typeof loadHighs.default>>;

/** A pattern gives way only if holding it takes this much more weight per sample that shows it. */
const SLACK_PRICE = 1000;

let solver: Highs | undefined;

/** Loads HiGHS on this thread. A task that fits weights names this as its `prepare`. */
export async function loadSolver(): Promise<void> {
  solver ??= await (createRequire(import.meta.url)("highs") as typeof loadHighs.default)();
}

/**
 * The smallest weights, each at least 1 in size, whose sum is at least 1 on the patterns that are on and at most
 * −1 on the others. Where noise leaves no such weights, the patterns with the fewest samples give way.
 */
export function fitMargin(patterns: Patterns): Float64Array {
  const weights = solve(patterns, { minSize: 1, maxSlack: Number.POSITIVE_INFINITY });
  if (weights === undefined) throw solverFailed("no solution, though every pattern may give way");
  return weights;
}

/** The smallest weights that hold every pattern by that margin, if there are any. A weight may be 0. */
export function fitExactly(patterns: Patterns): Float64Array | undefined {
  return solve(patterns, { minSize: 0, maxSlack: 0 });
}

function solve(
  { negative, active, balance }: Patterns,
  { minSize, maxSlack }: { minSize: number; maxSlack: number },
): Float64Array | undefined {
  const highs = solver as Highs;
  const parents = negative.length;
  const rows = countRows(active);
  const signed = (sizeOf: (parent: number) => number): Float64Array =>
    Float64Array.from(negative, (isNegative, parent) => (isNegative ? -sizeOf(parent) : sizeOf(parent)));
  if (rows === 0) return signed(() => minSize);
  const starts = new Int32Array(rows + 1);
  const indices: number[] = [];
  const values: number[] = [];
  // The variables are the weights' sizes, then a slack per pattern.
  for (let row = 0; row < rows; row++) {
    for (const parent of rowOf(active, row)) {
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
    colLower: new Float64Array(numCols).fill(minSize, 0, parents),
    colUpper: new Float64Array(numCols)
      .fill(highs.infinity)
      .fill(Math.min(maxSlack, highs.infinity), parents),
    rowLower: new Float64Array(rows).fill(1),
    rowUpper: new Float64Array(rows).fill(highs.infinity),
    matrix: { format: "csr", numRows: rows, numCols, starts, indices, values },
  } as const;
  return highs.withModel(problem, (model) => {
    model.options.set({ output_flag: false, presolve: "off", solver: "simplex" });
    model.run();
    const status = model.getModelStatus();
    if (status === highs.constants.modelStatus.infeasible) return undefined;
    if (status !== highs.constants.modelStatus.optimal) throw solverFailed(`model status ${status}`);
    const sizes = model.getSolution().colValue;
    return signed((parent) => sizes[parent]);
  });
}

function solverFailed(outcome: string): CofireError {
  return new CofireError("WORKER_FAILED", `HiGHS did not solve the linear program of a node: ${outcome}`);
}
