/* Takes composites apart. The layer above then has to say that their parts fire together, which it does for less. */

import { poissonTail } from "../../stats/poisson.js";
import { SETTINGS } from "./settings.js";
import type { Edge } from "./stack.js";
import { cut, Overlaps, type Unit, unite, without } from "./units.js";

/** A unit that contains another hands it those edges and its uses, which is how a composite moves up a layer. */
export function separate(units: readonly Unit[], parents: Edge[][], fixed: number): void {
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
      kept.uses = unite(kept.uses, gone.uses);
      gone.dead = true;
      continue;
    }
    for (const part of within.filter(({ payoff }) => payoff > 0)) {
      part.uses = unite(part.uses, whole.uses);
      cut(whole, part.children, parents);
    }
  }
}

/** A unit that only ever cancels a piece of others is a patch. The piece is the true unit, and is on where the patch is not. */
export function turnOver(units: readonly Unit[], parents: Edge[][], fixed: number): void {
  const overlaps = new Overlaps(parents, units.length);
  const taken = new Set<Unit>();
  for (const patch of units.slice(fixed)) {
    if (patch.dead || patch.age <= 1 || taken.has(patch)) continue;
    const opposed = (other: number): number => overlaps.positive[other] + overlaps.negative[other];
    const wholes = overlaps
      .of(patch, -1)
      .filter(
        (other) =>
          other >= fixed &&
          opposed(other) >= Math.max(SETTINGS.fewestOpposed, SETTINGS.opposed * patch.children.length),
      )
      .map((other) => units[other])
      .filter((whole) => !whole.dead && !taken.has(whole) && whole.uses.length > patch.uses.length);
    if (wholes.length === 0) continue;
    const all = wholes.map(({ uses }) => uses).reduce(unite);
    const uses = without(all, patch.uses);
    if (all.length - uses.length < SETTINGS.within * patch.uses.length) continue;
    const piece = new Map<number, Edge>();
    for (const whole of wholes) {
      const own = whole.children.filter((edge) =>
        patch.children.some(({ end, weight }) => end === edge.end && weight * edge.weight < 0),
      );
      for (const edge of own) piece.set(edge.end, edge);
      cut(whole, own, parents);
      taken.add(whole);
    }
    cut(patch, patch.children, parents);
    taken.add(Object.assign(patch, { children: [...piece.values()], uses }));
    for (const edge of piece.values()) parents[edge.end].push({ ...edge, end: patch.number });
  }
}

/** Two units with many edges in common both hold a third, which is on wherever either is. It joins `units`. */
export function factor(units: Unit[], parents: Edge[][], fixed: number): void {
  const overlaps = new Overlaps(parents, 2 * units.length);
  const open = new Set(units.slice(fixed).filter(({ dead, age }) => !dead && age > 1));
  const shared = (other: number): number => overlaps.positive[other] + overlaps.negative[other];
  for (const unit of open) {
    const [best] = overlaps
      .of(unit)
      .filter((other) => open.has(units[other]))
      .sort((a, b) => shared(b) - shared(a));
    if (best === undefined || overlaps.positive[best] < SETTINGS.fewestShared) continue;
    const other = units[best];
    const byChance = (unit.children.length * other.children.length) / (2 * parents.length);
    if (units.length * poissonTail(shared(best), byChance) > SETTINGS.chance) continue;
    const children = unit.children.filter((edge) =>
      other.children.some(({ end, weight }) => end === edge.end && weight * edge.weight > 0),
    );
    for (const whole of [unit, other]) {
      cut(whole, children, parents);
      open.delete(whole);
    }
    for (const edge of children) parents[edge.end].push({ ...edge, end: units.length });
    units.push({ ...unit, number: units.length, children, uses: unite(unit.uses, other.uses) });
  }
}
