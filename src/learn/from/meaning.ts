/* A unit's number must not come to stand for something else. */

import type { Earlier } from "../../fit/fitted.js";
import { concatWeighted, selectRows } from "../../matrix/weighted.js";
import { ratesOf } from "../../net/encode/layer.js";
import type { Layer } from "../../net/net.js";
import { weightsOf } from "./changes.js";

/** A unit is the same one while this share of its positive children, then and now, are so both times. */
const SAME = 0.5;

export function positiveChildren(layer: Layer, unit: number): number[] {
  return [...weightsOf(layer, unit)].filter(([, weight]) => weight > 0).map(([node]) => node);
}

/** New columns don't count: the unit may always have had them. */
function hasDrifted({ layer, known }: Earlier, later: Layer, unit: number): boolean {
  const before = new Set(positiveChildren(layer, unit));
  const after = positiveChildren(later, unit).filter((node) => known[node]);
  const both = after.filter((node) => before.has(node)).length;
  return both < SAME * (before.size + after.length - both);
}

/** The later layer with these units as they were. `moved` are the ones whose later forms come last, as new units. */
export function withRestored(
  later: Layer,
  earlier: Layer,
  restored: readonly number[],
  moved: readonly number[] = [],
): Layer {
  const picks = new Int32Array(later.units + moved.length).map((_, unit) => unit);
  for (const unit of restored) picks[unit] = later.units + unit;
  picks.set(moved, later.units);
  const rates = [...ratesOf(later), ...ratesOf(earlier)];
  return {
    ...later,
    ...selectRows(concatWeighted([later, earlier]), picks),
    units: picks.length,
    rates: Float32Array.from(picks, (pick) => rates[pick]),
  };
}

/** Makes a new unit of each that has drifted too far, and puts the earlier one back. The same layer if none has. */
export function keepMeanings(earlier: Earlier, later: Layer): Layer {
  const units = Array.from({ length: earlier.layer.units }, (_, unit) => unit);
  const drifted = units.filter((unit) => hasDrifted(earlier, later, unit));
  const moved = drifted.filter((unit) => positiveChildren(later, unit).length > 0);
  return drifted.length === 0 ? later : withRestored(later, earlier.layer, drifted, moved);
}
