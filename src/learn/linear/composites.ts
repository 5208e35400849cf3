import { combine, type Edges, MIN_CHILDREN, type Unit } from "./model.js";
import { Overlaps } from "./overlaps.js";

/** A unit contains a smaller one when its weights on that one's children are in proportion, up to this cosine. */
const CONTAINS = 0.75;
/** Shared children must be this much less likely than the luckiest of all pairs would show. */
const CHANCE_NATS = 2;
/** What a subtraction leaves under this share of the largest weight is error. A refit brings back what is not. */
const LEFTOVER = 1 / 4;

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
  const withoutParts = (unit: Unit): Unit => {
    const parts = listed.with(unit).filter(({ index, sharedChildren, cosineWithin }) => {
      const size = units[index].children.length;
      if (size >= unit.children.length || Math.abs(cosineWithin) <= CONTAINS) return false;
      return beyondChance(sharedChildren, size, unit, { units: units.length, nodes });
    });
    const [part] = parts.sort((a, b) => Math.abs(b.cosineWithin) - Math.abs(a.cosineWithin));
    const rest = part && combine(unit, units[part.index], -part.multiple, LEFTOVER);
    return rest && rest.children.length < unit.children.length ? withoutParts(rest) : unit;
  };
  return units.map(withoutParts).filter(({ children }) => children.length >= MIN_CHILDREN);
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

function intersect(a: Unit, b: Unit): Unit {
  const others = new Map(Array.from(b.children, (node, i) => [node, b.weights[i]]));
  const agrees = (_: number, i: number): boolean =>
    Math.abs((others.get(a.children[i]) ?? 0) - a.weights[i]) < LEFTOVER * Math.abs(a.weights[i]);
  return {
    children: a.children.filter(agrees),
    weights: a.weights.filter(agrees),
    uses: Int32Array.from(new Set([...a.uses, ...b.uses])).sort(),
  };
}

/** Whether chance would not put `shared` of some unit's `tries` edges among those of `unit`, in any pair of the layer. */
export function beyondChance(shared: number, tries: number, unit: Edges, { units, nodes }: Size): boolean {
  const { weights } = unit;
  let positive = 0;
  for (let i = 0; i < weights.length; i++) if (weights[i] > 0) positive++;
  const chance = Math.max(positive, weights.length - positive) / nodes;
  return surprise(shared, tries, chance) > 2 * Math.log(units) + CHANCE_NATS;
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
