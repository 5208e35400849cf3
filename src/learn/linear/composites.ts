import { combine, type Edges, MIN_CHILDREN, sum, type Unit } from "./model.js";
import { Overlaps } from "./overlaps.js";
import { TIDY } from "./settings.js";

/** The size of a layer, which tells how much two of its units may share by chance. */
export interface Size {
  readonly units: number;
  readonly nodes: number;
}

/**
 * Takes from each unit the smaller ones that it contains. Where A often fires with B, "A plus B" or "A plus a
 * third of B" fits the samples about as well as A does, so no cost would remove it.
 */
export function separate(units: readonly Unit[], nodes: number): Unit[] {
  const listed = new Overlaps(nodes);
  for (const unit of units) listed.add(unit);
  const holders = units.map((): Holder[] => []);
  const withoutParts = (unit: Unit): Unit => {
    const parts = listed.with(unit).filter(({ index, sharedChildren, cosineWithin }) => {
      const size = units[index].children.length;
      if (size >= unit.children.length || Math.abs(cosineWithin) <= TIDY.contains) return false;
      return beyondChance(sharedChildren, size, unit, { units: units.length, nodes });
    });
    const [part] = parts.sort((a, b) => Math.abs(b.cosineWithin) - Math.abs(a.cosineWithin));
    const rest = part && combine(unit, units[part.index], -part.multiple, TIDY.leftover);
    if (!rest || rest.children.length >= unit.children.length) return unit;
    holders[part.index].push({ uses: unit.uses, times: Math.round(part.multiple) });
    return withoutParts(rest);
  };
  return units
    .map(withoutParts)
    .map((unit, index) => takeOver(unit, holders[index]))
    .filter(({ children }) => children.length >= MIN_CHILDREN);
}

/** A unit that held another some number of `times`, which is negative if it held its opposite. */
interface Holder {
  readonly uses: Int32Array;
  readonly times: number;
}

/**
 * A part now fires in its holders' rows too. One that only ever cancelled a piece of them was a patch on a group,
 * and the true unit is its opposite.
 */
function takeOver(part: Unit, holders: readonly Holder[]): Unit {
  if (holders.length === 0) return part;
  const amounts = new Map<number, number>();
  for (const { uses, times } of [{ uses: part.uses, times: 1 }, ...holders])
    for (const row of uses) amounts.set(row, (amounts.get(row) ?? 0) + times);
  const sign = sum([...amounts.values()]) < 0 ? -1 : 1;
  const rows = [...amounts].filter(([, amount]) => sign * amount > 0).map(([row]) => row);
  return {
    ...part,
    weights: part.weights.map((weight) => sign * weight),
    uses: Int32Array.from(rows).sort(),
  };
}

/** The edges that pairs of units have in common beyond chance. Each set is a unit that was never found alone. */
export function commonParts(units: readonly Unit[], nodes: number): Unit[] {
  const listed = new Overlaps(nodes);
  const size = { units: units.length, nodes };
  return units.flatMap((unit) => {
    const unlikely = (shared: number, other: Unit): boolean =>
      beyondChance(shared, other.children.length, unit, size);
    const related = listed.with(unit);
    listed.add(unit);
    return related
      .filter(({ index, sharedChildren }) => unlikely(sharedChildren, units[index]))
      .sort((a, b) => b.sharedChildren - a.sharedChildren)
      .slice(0, 1)
      .flatMap(({ index }) => {
        const part = intersect(unit, units[index]);
        return unlikely(part.children.length, units[index]) ? [part] : [];
      });
  });
}

/** Per unit, whether it has edges in common with another, or their opposites, beyond chance. */
export function entangled(units: readonly Edges[], nodes: number): boolean[] {
  const listed = new Overlaps(nodes);
  const size = { units: units.length, nodes };
  const marks = units.map(() => false);
  for (const [own, unit] of units.entries()) {
    for (const { index, sharedChildren, multiple } of listed.with(unit)) {
      const other = units[index];
      const unlikely = (shared: number): boolean => beyondChance(shared, other.children.length, unit, size);
      if (!unlikely(sharedChildren)) continue;
      if (unlikely(agreeing(unit, other, Math.sign(multiple)).length)) marks[own] = marks[index] = true;
    }
    listed.add(unit);
  }
  return marks;
}

function intersect(a: Unit, b: Unit): Unit {
  const places = agreeing(a, b, 1);
  return {
    children: Int32Array.from(places, (i) => a.children[i]),
    weights: Float32Array.from(places, (i) => a.weights[i]),
    uses: Int32Array.from(new Set([...a.uses, ...b.uses])).sort(),
  };
}

/** The places of the edges of `a` that `b` has too, times `sign`. */
function agreeing(a: Edges, b: Edges, sign: number): number[] {
  const places: number[] = [];
  for (let i = 0, j = 0; i < a.children.length && j < b.children.length; ) {
    const ahead = a.children[i] - b.children[j];
    if (ahead === 0 && Math.abs(sign * b.weights[j] - a.weights[i]) < TIDY.leftover * Math.abs(a.weights[i]))
      places.push(i);
    if (ahead <= 0) i++;
    if (ahead >= 0) j++;
  }
  return places;
}

/** Whether chance would not put `shared` of some unit's `tries` edges among those of `unit`, in any pair of the layer. */
export function beyondChance(shared: number, tries: number, unit: Edges, { units, nodes }: Size): boolean {
  const { weights } = unit;
  let positive = 0;
  for (let i = 0; i < weights.length; i++) if (weights[i] > 0) positive++;
  const chance = Math.max(positive, weights.length - positive) / nodes;
  return surprise(shared, tries, chance) > 2 * Math.log(units) + TIDY.chanceNats;
}

/** By the Chernoff bound, −ln of the chance of this many `hits` in `tries`. */
function surprise(hits: number, tries: number, chance: number): number {
  if (hits <= tries * chance) return 0;
  const misses = tries - hits;
  return (
    hits * Math.log(hits / (tries * chance)) +
    (misses > 0 ? misses * Math.log(misses / (tries * (1 - chance))) : 0)
  );
}
