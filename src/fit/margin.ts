/* The paper's decoder for real weights: one linear program per node. */

import { createRequire } from "node:module";
import type loadHighs from "highs";
import { CofireError } from "../errors.js";
import { countRows } from "../matrix/lists.js";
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
  const weights = solve(patterns, { minSize: 1, slackPrice: SLACK_PRICE });
  if (weights === undefined) throw solverFailed("no solution, though every pattern may give way");
  return weights;
}

/** The smallest weights that hold every pattern by that margin, if there are any. A weight may be 0. */
export function fitExactly(patterns: Patterns): Float64Array | undefined {
  return solve(patterns, { minSize: 0, slackPrice: Number.POSITIVE_INFINITY });
}

/**
 * Solves the dual program, which has a row per parent and a column per pattern. Its bases are then small, however
 * many patterns there are, and the price of a parent's row is what its weight has over `minSize`.
 */
function solve(
  { negative, active, balance }: Patterns,
  { minSize, slackPrice }: { minSize: number; slackPrice: number },
): Float64Array | undefined {
  const highs = solver as Highs;
  const [numRows, numCols] = [negative.length, countRows(active)];
  const signed = (sizeOf: (parent: number) => number): Float64Array =>
    Float64Array.from(negative, (isNegative, parent) => (isNegative ? -sizeOf(parent) : sizeOf(parent)));
  if (numCols === 0) return signed(() => minSize);
  const { indptr: starts, indices } = active;
  const values = new Float64Array(indices.length);
  const colCost = new Float64Array(numCols).fill(-1);
  for (let pattern = 0; pattern < numCols; pattern++) {
    for (let i = starts[pattern]; i < starts[pattern + 1]; i++) {
      values[i] = Math.sign(balance[pattern]) * (negative[indices[i]] ? -1 : 1);
      colCost[pattern] += minSize * values[i];
    }
  }
  const problem = {
    numCols,
    numRows,
    colCost,
    colLower: new Float64Array(numCols),
    colUpper: balance.map((count) => Math.min(highs.infinity, slackPrice * Math.abs(count))),
    rowLower: new Float64Array(numRows).fill(-highs.infinity),
    rowUpper: new Float64Array(numRows).fill(1),
    matrix: { format: "csc", numRows, numCols, starts, indices, values },
  } as const;
  return highs.withModel(problem, (model) => {
    model.options.set({ output_flag: false, presolve: "off", solver: "simplex" });
    model.run();
    const status = model.getModelStatus();
    if (status === highs.constants.modelStatus.unbounded) return undefined;
    if (status !== highs.constants.modelStatus.optimal) throw solverFailed(`model status ${status}`);
    const { rowDual } = model.getSolution();
    return signed((parent) => minSize + Math.abs(rowDual[parent]));
  });
}

function solverFailed(outcome: string): CofireError {
  return new CofireError("WORKER_FAILED", `HiGHS did not solve the linear program of a node: ${outcome}`);
}
