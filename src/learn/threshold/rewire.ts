/*
 * A positive parent that is mostly cancelled breaks more cells than it mends until its negative partners are in, and
 * those mend nothing without it. No single edge leads there. So this goes in the paper's order: first a positive
 * parent for every 1, whatever it breaks, and then the rest.
 */

import { evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { edgeTo, endOf, isNegative } from "../../net/encode/cells.js";
import type { Allowed, NodeFit } from "./node.js";

/** The ones that stand for all of a node's. */
const PROBES = 512;

/** Units that between them are on in nearly all these samples, chosen greedily as a refit ranks its candidates. */
function cover(
  { column: { view }, votes }: NodeFit,
  samples: Int32Array,
  except: readonly number[],
): number[] {
  const { indptr, indices } = view.codes;
  const units: number[] = [];
  const voted: number[] = [];
  const probes = evenPicks(samples, PROBES);
  for (const sample of probes) {
    for (let i = indptr[sample], end = indptr[sample + 1]; i < end; i++)
      if (votes[indices[i]]++ === 0) voted.push(indices[i]);
  }
  for (const unit of except) votes[unit] = 0;
  for (let left = probes; ; ) {
    let best = -1;
    let bestRank = 0;
    for (const unit of voted) {
      const rank = (Math.max(0, votes[unit]) * votes[unit]) / rowLength(view.uses, unit);
      if (rank <= bestRank) continue;
      best = unit;
      bestRank = rank;
    }
    if (best < 0) break;
    units.push(best);
    left = left.filter((sample) => {
      const code = rowOf(view.codes, sample);
      if (!code.includes(best)) return true;
      for (let i = 0; i < code.length; i++) votes[code[i]]--;
      return false;
    });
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
 * Moves a loaded node to cheaper parents, if covering all its ones or just the missed ones leads to any.
 *
 * @param unsigned whether negative edges are rare. A node that has some and still misses then does without, so that
 * the codes can mend what those edges patched.
 */
export function rewire(fit: NodeFit, signs: Allowed, unsigned: boolean): void {
  const { column } = fit;
  const isPatched = unsigned && column.misses > 0 && column.edges.some(isNegative);
  if (isPatched) fit.dropNegative(column.edges);
  const allowed = isPatched ? { negative: false } : signs;
  const onesIn = (samples: Int32Array): Int32Array => samples.filter((sample) => column.isOn(sample)).sort();
  tryCovering(fit, [], onesIn(column.listTouched()), allowed);
  tryCovering(fit, column.edges, onesIn(column.listMisses()), allowed);
}
