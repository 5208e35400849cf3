/* Takes composites apart. The layer above then has to say that their parts fire together, which it does for less. */

import { defineTask } from "../../engine/task.js";
import { countRows, evenPicks, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { entropy } from "../../stats/entropy.js";
import { OFF, SETTINGS } from "./settings.js";
import { type Edge, type Level, packEdges, type Stack, unpackEdges } from "./stack.js";
import { cut, Overlaps, type Unit, unite, unitsOf, without } from "./units.js";

interface TidyInput {
  readonly below: Level;
  readonly level: Level;
  readonly codes: Lists;
  readonly uses: Lists;
  /** The units that must stay. */
  readonly fixed: number;
  readonly endsTurn: boolean;
}

/** A unit that contains another hands it those edges and its uses, which is how a composite moves up a layer. */
function separate(units: readonly Unit[], parents: Edge[][], fixed: number): void {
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
function turnOver(units: readonly Unit[], parents: Edge[][], fixed: number): void {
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

/** Two units that are mostly on together, for no reason that the layer above gives, are one. */
function merge(units: readonly Unit[], parents: Edge[][], { codes, level, fixed }: TidyInput): void {
  const { indptr, indices } = codes;
  const hits = new Uint8Array(units.length);
  const isLoose = ({ number, dead, age, uses }: Unit): boolean =>
    !dead && age > 1 && level.costs[number] > entropy(uses.length, countRows(codes)) / 2;
  for (const unit of units.slice(fixed).filter(isLoose)) {
    const probes = evenPicks(unit.uses, 16);
    const often: Unit[] = [];
    for (const sample of probes) {
      for (let i = indptr[sample]; i < indptr[sample + 1]; i++)
        if (++hits[indices[i]] === Math.ceil(probes.length / 2)) often.push(units[indices[i]]);
    }
    hits.fill(0);
    const twin = often.find((other) => {
      if (other === unit || !isLoose(other)) return false;
      const either = unite(unit.uses, other.uses).length;
      return unit.uses.length + other.uses.length - either > SETTINGS.twins * either;
    });
    if (twin === undefined) continue;
    for (const child of unit.children) {
      if (parents[child.end].some(({ end }) => end === twin.number)) continue;
      parents[child.end].push({ ...child, end: twin.number });
      twin.children.push(child);
    }
    unit.dead = true;
  }
}

export const tidyTask = defineTask("joint.tidy", (input: TidyInput) => {
  const { below, fixed, endsTurn } = input;
  const units = unitsOf(input.below, input.level, input.uses);
  const parents = unpackEdges(below.parents);
  for (const unit of units.slice(fixed))
    unit.dead =
      unit.age > 1 && (unit.size < 2 || (unit.payoff < 0 && (endsTurn || unit.age > SETTINGS.warmPasses)));
  separate(units, parents, fixed);
  if (!OFF.merge && endsTurn) merge(units, parents, input);
  if (!OFF.turn) turnOver(units, parents, fixed);
  return {
    parents: packEdges(parents),
    uses: listsFrom(units.map(({ uses }) => uses)),
    dead: units.map(({ dead }) => dead),
  };
});

/** Drops the units that don't pay, and takes the composites apart. A new unit has until the end of its turn to pay. */
export async function tidy(stack: Stack, index: number, endsTurn: boolean): Promise<void> {
  const [below, level] = stack.levels.slice(index - 1);
  const input = {
    below,
    level,
    codes: stack.bits(index).rows,
    uses: stack.bits(index).columns,
    fixed: stack.fixedIn(index),
    endsTurn,
  };
  const { parents, uses, dead } = await stack.job.run(tidyTask, input);
  await stack.rewrite(
    index,
    unpackEdges(parents),
    dead.map((isDead, unit) => (isDead ? undefined : rowOf(uses, unit))),
  );
}
