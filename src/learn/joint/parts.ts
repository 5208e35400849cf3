/* Takes composites apart. The layer above then has to say that their parts fire together, which it does for less. */

import { unite } from "../../matrix/lists.js";
import { SETTINGS } from "./settings.js";
import type { Edge } from "./stack.js";
import { Overlaps, type Unit } from "./units.js";

/** Takes from a unit those of its edges that are like one of these. */
function cut(unit: Unit, edges: readonly Edge[], parents: Edge[][]): void {
  const isCut = (child: Edge): boolean =>
    edges.some(({ end, weight }) => end === child.end && weight * child.weight > 0);
  for (const { end } of unit.children.filter(isCut))
    parents[end] = parents[end].filter((edge) => edge.end !== unit.number);
  unit.children = unit.children.filter((child) => !isCut(child));
}

/** A unit that contains another hands it those edges and its uses, which is how a composite moves up a layer. */
export function separate(units: readonly Unit[], parents: Edge[][], fixed: number, twinsOnly: boolean): void {
  const seen = new Uint8Array(units.length);
  const overlaps = new Overlaps(parents, units.length);
  for (const whole of units.toSorted((a, b) => b.size - a.size || a.payoff - b.payoff)) {
    if (whole.dead || whole.number < fixed) continue;
    seen[whole.number] = 1;
    const within = overlaps
      .of(whole)
      .map((other) => units[other])
      .filter(
        ({ number, dead, worth }) =>
          !seen[number] && !dead && overlaps.worth[number] >= SETTINGS.within * worth,
      );
    const twin = within.find(
      ({ number }) => overlaps.positive[number] >= Math.min(SETTINGS.within * whole.size, whole.size - 1),
    );
    if (twin !== undefined) {
      const [kept, gone] = [twin, whole].sort(
        (a, b) => Number(b.number < fixed) - Number(a.number < fixed) || b.payoff - a.payoff,
      );
      kept.uses = unite([kept.uses, gone.uses]);
      gone.dead = true;
      continue;
    }
    const isPart = ({ number, payoff }: Unit): boolean =>
      payoff > 0 && overlaps.shared(number) >= SETTINGS.telling;
    for (const part of twinsOnly ? [] : within.filter(isPart)) {
      part.uses = unite([part.uses, whole.uses]);
      cut(whole, part.children, parents);
    }
  }
}
