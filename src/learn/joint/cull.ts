/*
 * With a layer above to drive it, a slight unit can stand in for some nodes' missing edges, and then no miss votes for those.
 * So where slight units are far more common than chance would make them, they go. A true one is seeded again.
 */

import { median } from "../../stats/quantile.js";
import { SETTINGS } from "./settings.js";
import { countNodes, type Stack, type Undo } from "./stack.js";
import { type Unit, unitsOf } from "./units.js";

/** So many equal edges would give a unit its worth, with the same spread. */
function breadthOf({ children, worth }: Unit): number {
  return worth ** 2 / (children.reduce((sum, edge) => sum + Math.max(0, edge.worth) ** 2, 0) || 1);
}

/** The units that save less in each of their samples than all but a few would, if their edges were a Poisson draw. */
function slightAmong(units: readonly Unit[]): Unit[] {
  const strengthOf = ({ worth, uses }: Unit): number => worth / Math.max(1, uses.length);
  const byChance = 1 - SETTINGS.small / Math.sqrt(median(units.map(breadthOf)));
  const least = Math.min(SETTINGS.slight, byChance) * median(units.map(strengthOf));
  return units.filter((unit) => strengthOf(unit) < least);
}

/** If it deletes any, it returns a function that brings the stack back to what it was. */
export async function cull(stack: Stack): Promise<Undo | undefined> {
  let undo: Undo | undefined;
  for (let index = 1; index + 1 < stack.levels.length; index++) {
    const [below, level] = stack.levels.slice(index - 1);
    const isDriven = level.parents.indices.length >= countNodes(level);
    if (!isDriven) continue;
    const units = unitsOf(below, level, stack.bits(index).columns);
    const leaving = slightAmong(units).flatMap(({ number }) => (number < stack.fixedIn(index) ? [] : number));
    if (leaving.length < SETTINGS.fewSmall * units.length) continue;
    undo ??= stack.mark();
    await stack.remove(index, new Set(leaving));
  }
  return undo;
}
