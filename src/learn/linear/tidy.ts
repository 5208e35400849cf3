import type { Job } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import { commonParts, separate } from "./composites.js";
import { pays } from "./cost.js";
import { joinFragments, joinHalves } from "./fragments.js";
import { type Fit, layerOf, type Model, SAME_UNIT, type Unit, unitsOf } from "./model.js";
import { Overlaps, squaredLength } from "./overlaps.js";

/** Adds the units that were found, and merges, drops and separates units. Tells whether any unit changed. */
export async function tidy(
  job: Job,
  fit: Fit,
  found: readonly Unit[],
  dense: boolean,
): Promise<{ model: Model; changed: boolean }> {
  const { layer, changed } = await job.run(tidyUnits, { fit, found, dense });
  return { model: { layer, means: fit.means, variances: fit.variances }, changed };
}

export const tidyUnits = defineTask(
  "tidyLinearUnits",
  ({ fit, found, dense }: { fit: Fit; found: readonly Unit[]; dense: boolean }) => {
    const { layer, codes, variances } = fit;
    const rows = codes.indptr.length - 1;
    const old = unitsOf(fit);
    const paying = joinFragments(old, fit).filter((unit) => pays(unit, variances, rows));
    const distinct = dropRepeats(
      [...(dense ? joinHalves(paying, old, codes) : paying), ...found],
      layer.nodes,
    );
    const units = dense ? distinct : takeApart(distinct, layer.nodes);
    return { layer: layerAsUsed(units, rows, layer.nodes), changed: !sameUnits(units, old) };
  },
);

/** The model without the units that don't pay, if some do and some don't. */
export function withoutUnpaid(fit: Fit, rows: number): Model | undefined {
  const { layer, means, variances } = fit;
  const units = unitsOf(fit).filter((unit) => pays(unit, variances, rows));
  if (units.length === layer.units || units.length === 0) return undefined;
  return { layer: layerAsUsed(units, rows, layer.nodes), means, variances };
}

/** Each unit's rate is its share of the rows. */
function layerAsUsed(units: readonly Unit[], rows: number, nodes: number): Model["layer"] {
  const rates = units.map(({ uses }) => uses.length / rows);
  return layerOf(units, rates, nodes);
}

function takeApart(units: readonly Unit[], nodes: number): readonly Unit[] {
  const simple = simplify(units, nodes);
  const parts = commonParts(simple, nodes);
  return parts.length > 0 ? simplify([...simple, ...dropRepeats(parts, nodes)], nodes) : simple;
}

function simplify(units: readonly Unit[], nodes: number): readonly Unit[] {
  const separated = separate(units, nodes);
  return sameUnits(separated, units) ? units : dropRepeats(separated, nodes);
}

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
