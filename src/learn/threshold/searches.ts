/* The searches for one node's parents. Each proposes a start, from which single edges are added and removed, and the cost accepts. */

import { evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { edgeTo, endOf, IDLE, isNegative } from "../../net/encode/cells.js";
import type { Allowed, NodeFit } from "./node.js";
import { fitThreshold } from "./raise.js";
import { REFIT } from "./settings.js";

/** Units that between them are on in nearly all these samples, chosen greedily as a refit ranks its candidates. */
function cover(
  { column: { view }, votes }: NodeFit,
  samples: Int32Array,
  except: readonly number[],
): number[] {
  const { indptr, indices } = view.codes;
  const units: number[] = [];
  const voted: number[] = [];
  const probes = evenPicks(samples, REFIT.probes);
  for (const sample of probes) {
    for (let i = indptr[sample], end = indptr[sample + 1]; i < end; i++)
      if (votes[indices[i]]++ === 0) voted.push(indices[i]);
  }
  for (const unit of except) votes[unit] = 0;
  const rankOf = (unit: number): number =>
    (Math.max(0, votes[unit]) * votes[unit]) / rowLength(view.uses, unit);
  const bestOf = (some: readonly number[]): number =>
    some.reduce((best, unit) => (rankOf(unit) > rankOf(best) ? unit : best), some[0]);
  // Ranks only fall, so the leaders' best is the best of all while it stays above their bar.
  for (let [left, open] = [probes, voted]; ; ) {
    open = open.filter((unit) => votes[unit] > 0);
    if (open.length === 0) break;
    const bar = REFIT.leading * rankOf(bestOf(open));
    const leaders = open.filter((unit) => rankOf(unit) >= bar);
    for (let best = bestOf(leaders); rankOf(best) >= bar; best = bestOf(leaders)) {
      const [used, uncovered] = [new Set(rowOf(view.uses, best)), left];
      units.push(best);
      left = uncovered.filter((sample) => !used.has(sample));
      for (const sample of uncovered.filter((own) => used.has(own)))
        for (let i = indptr[sample], end = indptr[sample + 1]; i < end; i++) votes[indices[i]]--;
    }
  }
  for (const unit of voted) votes[unit] = 0;
  return units;
}

/** Tries `edges` with a cover of these ones on top. */
function tryCovering(fit: NodeFit, edges: number[], ones: Int32Array, allowed: Allowed): void {
  const units = cover(fit, ones, edges.filter((edge) => !isNegative(edge)).map(endOf));
  const kept = edges.filter((edge) => !units.includes(endOf(edge)));
  if (units.length > 0) fit.retryFrom([...kept, ...units.map((unit) => edgeTo(unit, false))], allowed);
}

/**
 * A positive parent that is mostly cancelled breaks more cells than it mends until its negative partners are in, and
 * those mend nothing without it. So this goes in the paper's order: first a positive parent for every 1, and then the rest.
 */
function fromCover(fit: NodeFit, signs: Allowed, unsigned: boolean): void {
  const { column } = fit;
  fit.improve(signs);
  if (column.threshold > 0) return;
  const isPatched = unsigned && column.misses > 0 && column.edges.some(isNegative);
  if (isPatched) fit.dropNegative(column.edges);
  const allowed = isPatched ? { negative: false } : signs;
  const onesIn = (samples: Int32Array): Int32Array => samples.filter((sample) => column.isOn(sample)).sort();
  tryCovering(fit, [], onesIn(column.listTouched()), allowed);
  tryCovering(fit, column.edges, onesIn(column.listMisses()), allowed);
}

/** One true edge may do the work of several that each mend a cell by chance, or be likelier than its rival. */
function withoutThin(fit: NodeFit, allowed: Allowed, unsigned: boolean): void {
  fit.improve(allowed);
  const { thin, column } = fit;
  if (thin.length === 0) return;
  if (unsigned) fit.dropNegative(thin);
  const solid = column.edges.filter((edge) => !thin.includes(edge));
  fit.retryFrom(solid, { negative: allowed.negative && !unsigned });
}

function underNearThreshold(fit: NodeFit, allowed: Allowed): void {
  const { column } = fit;
  const { edges, threshold } = column;
  let best = { threshold, cost: fit.cost };
  for (const near of column.misses > 0 ? [threshold - 1, threshold + 1].filter((own) => own >= 0) : []) {
    column.moveTo(edges, near);
    if (fit.cost < best.cost) best = { threshold: near, cost: fit.cost };
  }
  column.moveTo(edges, best.threshold);
  fit.improve(allowed);
  // A threshold that is too high stands in for the negative edges, which then mend nothing.
  if (column.misses > 0 && column.threshold > 0) fit.retryFrom(column.edges, allowed, column.threshold - 1);
}

function inverted(fit: NodeFit, allowed: Allowed): void {
  const { cost, column } = fit;
  const { edges, threshold } = column;
  column.invert();
  fit.improve(allowed);
  if (fit.cost < cost && 2 * column.tally[1] < column.cellsIn(IDLE)) return;
  column.invert();
  column.moveTo(edges, threshold);
}

/** Each works on a loaded node. `unsigned` says that negative edges are rare, so that most only patch a flaw. */
export const SEARCHES = {
  none: (): void => {},
  edges: (fit: NodeFit, allowed: Allowed): void => fit.improve(allowed),
  cover: fromCover,
  thin: withoutThin,
  near: underNearThreshold,
  thresholds(fit: NodeFit, allowed: Allowed): void {
    fit.improve(allowed);
    fitThreshold(fit, allowed);
  },
  inverse: inverted,
} satisfies Record<string, (fit: NodeFit, allowed: Allowed, unsigned: boolean) => void>;
