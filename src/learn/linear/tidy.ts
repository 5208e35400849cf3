import type { Job } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import { rowOf, transpose } from "../../matrix/lists.js";
import { joinFragments } from "./fragments.js";
import {
  combine,
  edgesOf,
  type Fit,
  layerOf,
  MIN_CHILDREN,
  type Model,
  pays,
  SAME_UNIT,
  sum,
  type Unit,
} from "./model.js";
import { Overlaps, squaredLength } from "./overlaps.js";

/** A unit contains a smaller one when its weights on that one's children are in proportion, up to this cosine. */
const CONTAINS = 0.75;
/** Their shared children must also be this much less likely than the luckiest of all pairs would show. */
const CHANCE_NATS = 2;
/** What a subtraction leaves under this share of the largest weight is error. A refit brings back what is not. */
const LEFTOVER = 1 / 4;

/** Adds the units that were found, and merges, drops and separates units. Tells whether any unit changed. */
export async function tidy(
  job: Job,
  fit: Fit,
  found: readonly Unit[],
): Promise<{ model: Model; changed: boolean }> {
  const { layer, changed } = await job.run(tidyUnits, { fit, found });
  return { model: { layer, means: fit.means, variances: fit.variances }, changed };
}

export const tidyUnits = defineTask(
  "tidyLinearUnits",
  ({ fit, found }: { fit: Fit; found: readonly Unit[] }) => {
    const { layer, codes, variances } = fit;
    const rows = codes.indptr.length - 1;
    const uses = transpose(codes, layer.units);
    const old = Array.from(layer.rates, (_, unit) => ({ ...edgesOf(layer, unit), uses: rowOf(uses, unit) }));
    const paying = joinFragments(old, codes).filter((unit) => pays(unit, variances, rows));
    const distinct = dropRepeats([...paying, ...found], layer.nodes);
    const separated = separate(distinct, layer.nodes);
    const units = sameUnits(separated, distinct) ? distinct : dropRepeats(separated, layer.nodes);
    return {
      layer: layerOf(
        units,
        units.map((unit) => unit.uses.length / rows),
        layer.nodes,
      ),
      changed: !sameUnits(units, old),
    };
  },
);

function sameUnits(a: readonly Unit[], b: readonly Unit[]): boolean {
  return a.length === b.length && a.every((unit, index) => unit === b[index]);
}

/** Of units that point the same way or opposite ways, keeps the one that explains the most. */
function dropRepeats(units: readonly Unit[], nodes: number): Unit[] {
  const ranked = units.map((unit) => ({ unit, explained: unit.uses.length * squaredLength(unit) }));
  const listed = new Overlaps(nodes);
  const kept = new Set<Unit>();
  for (const { unit } of ranked.sort((a, b) => b.explained - a.explained)) {
    if (listed.with(unit).some(({ cosine }) => Math.abs(cosine) > SAME_UNIT)) continue;
    listed.add(unit);
    kept.add(unit);
  }
  return units.filter((unit) => kept.has(unit));
}

/**
 * Takes from each unit the smaller ones that it contains. Where A often fires with B, "A plus B" or "A plus a
 * third of B" fits the samples about as well as A does, so no cost would remove it.
 */
function separate(units: readonly Unit[], nodes: number): Unit[] {
  const listed = new Overlaps(nodes);
  for (const unit of units) listed.add(unit);
  const withoutParts = (unit: Unit): Unit => {
    // How likely a child of some other unit is to be one of this unit's too, with a given sign.
    const positive = sum(unit.weights.map((weight) => +(weight > 0)));
    const chance = Math.max(positive, unit.weights.length - positive) / nodes;
    const parts = listed.with(unit).filter(({ index, sharedChildren, cosineWithin }) => {
      const size = units[index].children.length;
      if (size >= unit.children.length || Math.abs(cosineWithin) <= CONTAINS) return false;
      // Among many small units, some share most of their children by chance.
      return surprise(sharedChildren, size, chance) > 2 * Math.log(units.length) + CHANCE_NATS;
    });
    const [part] = parts.sort((a, b) => Math.abs(b.cosineWithin) - Math.abs(a.cosineWithin));
    const rest = part && combine(unit, units[part.index], -part.multiple, LEFTOVER);
    return rest && rest.children.length < unit.children.length ? withoutParts(rest) : unit;
  };
  return units.map(withoutParts).filter(({ children }) => children.length >= MIN_CHILDREN);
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
