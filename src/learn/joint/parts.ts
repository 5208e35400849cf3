/* Takes composites apart. The layer above then has to say that their parts fire together, which it does for less. */

import { merged } from "../../matrix/lists.js";
import { SETTINGS } from "./settings.js";
import type { Unit } from "./units.js";
import type { Wiring } from "./wiring.js";

/** A unit that contains another hands it those edges and its uses, which is how a composite moves up a layer. */
export function separate(units: readonly Unit[], wiring: Wiring, fixed: number, twinsOnly: boolean): void {
  const seen = new Uint8Array(units.length);
  for (const whole of units.toSorted((a, b) => b.size - a.size || a.payoff - b.payoff)) {
    if (whole.dead || whole.number < fixed) continue;
    seen[whole.number] = 1;
    const within = wiring
      .overlapping(whole)
      .map((other) => units[other])
      .filter(
        ({ number, dead, worth }) =>
          !seen[number] && !dead && wiring.worth[number] >= SETTINGS.within * worth,
      );
    const twin = within.find(
      ({ number }) => wiring.positive[number] >= Math.min(SETTINGS.within * whole.size, whole.size - 1),
    );
    if (twin !== undefined) {
      const [kept, gone] = [twin, whole].sort(
        (a, b) => Number(b.number < fixed) - Number(a.number < fixed) || b.payoff - a.payoff,
      );
      kept.uses = merged(kept.uses, gone.uses);
      gone.dead = true;
      continue;
    }
    const isPart = ({ number, payoff }: Unit): boolean =>
      payoff > 0 && wiring.shared(number) >= SETTINGS.telling;
    for (const part of twinsOnly ? [] : within.filter(isPart)) {
      part.uses = merged(part.uses, whole.uses);
      wiring.cut(whole, part.children);
    }
  }
}

/** Two units with many edges in common both hold a third, which is on wherever either is. It joins `units`. */
export function factor(units: Unit[], wiring: Wiring, fixed: number): void {
  const open = new Set(units.slice(fixed).filter(({ dead, age }) => !dead && age > 1));
  for (const unit of open) {
    const [best] = wiring
      .overlapping(unit)
      .filter((other) => open.has(units[other]))
      .sort((a, b) => wiring.shared(b) - wiring.shared(a));
    if (best === undefined || wiring.positive[best] < SETTINGS.fewestShared) continue;
    const other = units[best];
    if (units.length * wiring.chanceOf(unit, other) > SETTINGS.chance) continue;
    const children = unit.children.filter((edge) =>
      other.children.some(({ end, weight }) => end === edge.end && weight * edge.weight > 0),
    );
    for (const whole of [unit, other]) {
      wiring.cut(whole, children);
      open.delete(whole);
    }
    const third = { ...unit, number: units.length, children: [], uses: merged(unit.uses, other.uses) };
    wiring.join(third, children);
    units.push(third);
  }
}
