/*
 * A positive parent that is mostly cancelled breaks more cells than it mends until its negative partners are in, and
 * those mend nothing without it. No single edge leads there. So this goes in the paper's order: first a positive
 * parent for every 1, whatever it breaks, and then the rest.
 */

import { evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { edgeTo, endOf, isNegative } from "../../net/encode/cells.js";
import type { Column } from "./column.js";
import type { Allowed, NodeFit } from "./node.js";

/** The ones that stand for all of a node's. */
const PROBES = 512;

/** Units that between them are on in nearly all these samples, chosen greedily as a refit ranks its candidates. */
function cover({ view }: Column, samples: Int32Array, except: readonly number[]): number[] {
  const units: number[] = [];
  let codes = Array.from(evenPicks(samples, PROBES), (sample) => rowOf(view.codes, sample));
  for (;;) {
    const votes = new Map<number, number>();
    for (const code of codes) for (const unit of code) votes.set(unit, (votes.get(unit) ?? 0) + 1);
    let best = { unit: -1, rank: 0 };
    for (const [unit, count] of votes) {
      const rank = (count * count) / rowLength(view.uses, unit);
      if (rank > best.rank && !except.includes(unit)) best = { unit, rank };
    }
    if (best.unit < 0) return units;
    units.push(best.unit);
    codes = codes.filter((code) => !code.includes(best.unit));
  }
}

/** Tries `edges` with a cover of these ones on top. */
function tryCovering(fit: NodeFit, edges: number[], ones: Int32Array, allowed: Allowed): void {
  const units = cover(fit.column, ones, edges.filter((edge) => !isNegative(edge)).map(endOf));
  const kept = edges.filter((edge) => !units.includes(endOf(edge)));
  if (units.length > 0) fit.retryFrom([...kept, ...units.map((unit) => edgeTo(unit, false))], allowed);
}

/** Moves a loaded node to cheaper parents, if covering all its ones or just the missed ones leads to any. */
export function rewire(fit: NodeFit, allowed: Allowed): void {
  const { column } = fit;
  const onesIn = (samples: Int32Array): Int32Array => samples.filter((sample) => column.isOn(sample)).sort();
  tryCovering(fit, [], onesIn(column.listTouched()), allowed);
  tryCovering(fit, column.edges, onesIn(column.listMisses()), allowed);
}
