import { type Context, defineTask } from "../../engine/task.js";
import { sliceLists } from "../../matrix/lists.js";
import { selectColumns } from "../../matrix/weighted.js";
import { withFreeAmplitudes } from "./amplitudes.js";
import { entangled } from "./composites.js";
import { distinctNodes } from "./copies.js";
import { joinFragments } from "./fragments.js";
import { type Leftover, measureLeftover } from "./leftover.js";
import { type Fit, isExact, meanVariance, type Rows, sum, unitsOf } from "./model.js";
import { Residual } from "./residual.js";
import { VERDICT } from "./settings.js";

const GAUSSIAN: Leftover = { covariance: 0, error: 0, unevenness: 1, spikiness: 1 };

/** What speaks against a fit's units being the samples' causes. */
export interface Doubts extends Pick<Leftover, "unevenness" | "spikiness"> {
  /** The share of the units that are pieces of others, or have edges in common with them beyond chance. */
  readonly tangled: number;
  readonly tangledUnits: readonly number[];
  /** The variance that is left in correlations, as a share of that and what the units explain. */
  readonly missing: number;
  /** Whether the units are on by different amounts. `missing` is then what is left beside that. */
  readonly graded: boolean;
}

/** The larger of the two doubts, on a scale on which a layer is rough from 1. */
export function roughness({ tangled, missing }: Pick<Doubts, "tangled" | "missing">): number {
  return Math.max(tangled / VERDICT.rough.tangled, missing / VERDICT.rough.missing);
}

export function isRough(doubts: Doubts): boolean {
  return roughness(doubts) >= 1;
}

export function isSound(doubts: Pick<Doubts, "tangled" | "missing">): boolean {
  return roughness(doubts) <= VERDICT.sound;
}

/**
 * A close fit proves little, since groups of units with patches on them fit as well as the units do. But true
 * units have little in common, and leave a residual whose nodes are independent.
 */
export const examineFit = defineTask(
  "examineLinearFit",
  ({ rows, fit }: { rows: Rows; fit: Fit }, context): Doubts => {
    const probe = { ...rows, count: Math.min(VERDICT.pairedRows, rows.count) };
    const doubts = doubtsOn(context, probe, fit);
    if (isSound(doubts)) return doubts;
    const distinct = distinctNodes(rows);
    return distinct.length < rows.nodes
      ? doubtsOn(context, rowsOver(probe, distinct), fitOver(fit, distinct))
      : doubts;
  },
);

function doubtsOn(context: Context, rows: Rows, fit: Fit): Doubts {
  const explained = explainedVariance(fit);
  const tangles = tanglesOf(fit);
  const plain = { ...tangles, ...missingFrom(context, rows, fit, explained), graded: false };
  // Groups and their patches would pass for amplitudes too.
  if (fit.layer.units === 0 || isSound({ ...plain, tangled: 0 }) || tangles.tangled >= VERDICT.rough.tangled)
    return plain;
  const free = withFreeAmplitudes(rows, fit);
  const { missing } = missingFrom(context, free.rows, free.fit, explained);
  return missing <= VERDICT.leftByAmplitudes * plain.missing ? { ...plain, missing, graded: true } : plain;
}

function missingFrom(
  context: Context,
  rows: Rows,
  fit: Fit,
  explained: number,
): Pick<Doubts, "missing" | "unevenness" | "spikiness"> {
  const part = { ...fit, codes: sliceLists(fit.codes, 0, rows.count) };
  const { covariance, error, unevenness, spikiness } = isExact(fit)
    ? GAUSSIAN
    : measureLeftover(context, new Residual(context, rows, part));
  // Covariances as large, all told, as the variances leave no room for independent noise.
  const correlated =
    (covariance - VERDICT.chanceErrors * error) / sum(fit.variances.map((each) => each ** 2));
  const left = correlated > 0 ? Math.min(1, correlated) * meanVariance(fit) : 0;
  return { missing: left > 0 ? left / (left + explained) : 0, unevenness, spikiness };
}

function tanglesOf(fit: Fit): Pick<Doubts, "tangled" | "tangledUnits"> {
  const units = unitsOf(fit);
  const whole = new Set(joinFragments(units, fit));
  const live = [...units.keys()].filter(
    (unit) => units[unit].children.length > 0 && units[unit].uses.length > 0,
  );
  const marks = entangled(
    live.map((unit) => units[unit]),
    fit.layer.nodes,
  );
  const tangledUnits = live.filter((unit, index) => marks[index] || !whole.has(units[unit]));
  return { tangled: tangledUnits.length / Math.max(1, live.length), tangledUnits };
}

function rowsOver({ count, nodes, values }: Rows, kept: Int32Array): Rows {
  const picked = new Float32Array(count * kept.length);
  for (let row = 0; row < count; row++)
    for (let i = 0; i < kept.length; i++) picked[row * kept.length + i] = values[row * nodes + kept[i]];
  return { count, nodes: kept.length, values: picked };
}

function fitOver({ layer, means, variances, codes }: Fit, kept: Int32Array): Fit {
  return {
    layer: { ...layer, ...selectColumns(layer, kept, layer.nodes), nodes: kept.length },
    means: Float64Array.from(kept, (node) => means[node]),
    variances: Float64Array.from(kept, (node) => variances[node]),
    codes,
  };
}

/** Per node, were the units independent. */
function explainedVariance({ layer: { indptr, weights, rates, nodes } }: Fit): number {
  let total = 0;
  for (const [unit, rate] of rates.entries())
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++)
      total += rate * (1 - rate) * weights[edge] ** 2;
  return total / nodes;
}
