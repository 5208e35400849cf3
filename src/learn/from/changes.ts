/* How a layer differs from the one that it went on from. */

import type { Layer } from "../../net/net.js";
import type { UnitChange } from "../../net/report.js";

/** Any new samples move real weights a little. Less than this says nothing of what a unit means. */
const LEAST_MOVE = 0.5;

/** A unit's weights by child. */
export function weightsOf({ indptr, indices, weights }: Layer, unit: number): Map<number, number> {
  const own = new Map<number, number>();
  for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) own.set(indices[edge], weights[edge]);
  return own;
}

/** The earlier units whose edges differ. The layers' nodes must be numbered alike. */
export function changedUnits(earlier: Layer, later: Layer): UnitChange[] {
  const hard = later.activation !== "logistic";
  const changes: UnitChange[] = [];
  for (let unit = 0; unit < earlier.units; unit++) {
    const [before, after] = [weightsOf(earlier, unit), weightsOf(later, unit)];
    const moved = (node: number): boolean =>
      Math.abs((after.get(node) ?? 0) - (before.get(node) ?? 0)) > LEAST_MOVE;
    const gained = [...after.keys()].filter((node) => !before.has(node) && (hard || moved(node)));
    const lost = [...before.keys()].filter((node) => !after.has(node) && (hard || moved(node)));
    const reweighted = [...before.keys()].filter((node) => after.has(node) && moved(node));
    if (gained.length + lost.length + reweighted.length > 0) changes.push({ unit, gained, lost, reweighted });
  }
  return changes;
}

/** The earlier nodes of a threshold layer whose thresholds differ. */
export function changedThresholds(earlier: Layer, later: Layer): number[] {
  if (later.activation !== "threshold") return [];
  return Array.from({ length: earlier.nodes }, (_, node) => node).filter(
    (node) => (earlier.thresholds?.[node] ?? 0) !== (later.thresholds?.[node] ?? 0),
  );
}
