import { defineTask } from "../../engine/task.js";
import { sliceLists } from "../../matrix/lists.js";
import { entangled } from "./composites.js";
import { joinFragments } from "./fragments.js";
import { type Leftover, measureLeftover } from "./leftover.js";
import { type Fit, isExact, meanVariance, type Rows, sum, unitsOf } from "./model.js";
import { Residual } from "./residual.js";

/** The pairs among this many rows measure the residual's correlations well enough, at a small cost. */
const PAIRED_ROWS = 512;
/** The residual's correlations count from this many standard errors. */
const CHANCE_ERRORS = 4;
/** A layer is rough when this share of its units are tangled, or this share of the variance is left in correlations. */
const ROUGH = { tangled: 1 / 4, missing: 1 / 20 };
/** It is sound up to this share of either. */
const SOUND = 0.1;

const GAUSSIAN: Leftover = { covariance: 0, error: 0, unevenness: 1, spikiness: 1 };

/** What speaks against a fit's units being the samples' causes. */
export interface Doubts extends Pick<Leftover, "unevenness" | "spikiness"> {
  /** The share of the units that are pieces of others, or have edges in common with them beyond chance. */
  readonly tangled: number;
  /** The variance that is left in correlations, as a share of that and what the units explain. */
  readonly missing: number;
}

/** The larger of the two doubts, on a scale on which a layer is rough from 1. */
export function roughness({ tangled, missing }: Doubts): number {
  return Math.max(tangled / ROUGH.tangled, missing / ROUGH.missing);
}

export function isRough(doubts: Doubts): boolean {
  return roughness(doubts) >= 1;
}

export function isSound(doubts: Doubts): boolean {
  return roughness(doubts) <= SOUND;
}

/**
 * A close fit proves little, since groups of units with patches on them fit as well as the units do. But true
 * units have little in common, and leave a residual whose nodes are independent.
 */
export const examineFit = defineTask(
  "examineLinearFit",
  ({ rows, fit }: { rows: Rows; fit: Fit }, context): Doubts => {
    const count = Math.min(PAIRED_ROWS, rows.count);
    const part = { ...fit, codes: sliceLists(fit.codes, 0, count) };
    const { covariance, error, unevenness, spikiness } = isExact(fit)
      ? GAUSSIAN
      : measureLeftover(context, new Residual(context, { ...rows, count }, part));
    // Covariances as large, all told, as the variances leave no room for independent noise.
    const correlated = (covariance - CHANCE_ERRORS * error) / sum(fit.variances.map((each) => each ** 2));
    const left = correlated > 0 ? Math.min(1, correlated) * meanVariance(fit) : 0;
    const missing = left > 0 ? left / (left + explainedVariance(fit)) : 0;
    return { tangled: tangledShare(fit), missing, unevenness, spikiness };
  },
);

function tangledShare(fit: Fit): number {
  const { nodes } = fit.layer;
  const units = unitsOf(fit);
  const whole = new Set(joinFragments(units, fit));
  const live = units.filter(({ children, uses }) => children.length > 0 && uses.length > 0);
  const marks = entangled(live, nodes);
  return live.filter((unit, index) => marks[index] || !whole.has(unit)).length / Math.max(1, live.length);
}

/** Per node, were the units independent. */
function explainedVariance({ layer: { indptr, weights, rates, nodes } }: Fit): number {
  let total = 0;
  for (const [unit, rate] of rates.entries())
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++)
      total += rate * (1 - rate) * weights[edge] ** 2;
  return total / nodes;
}
