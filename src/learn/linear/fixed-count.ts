import { rowLength } from "../../matrix/lists.js";
import { combine, edgesOf, type Fit, layerOf, type Model, offsetsOf } from "./model.js";
import type { WorkingSet } from "./working-set.js";

/** With more units, each holds too small a share of an offset for a refit to put it there. */
const MAX_UNITS = 64;
/** The share of the codes that must be full or one short. */
const NEARLY_ALL = 0.95;
/** A weight under this share of its unit's largest is what the shift cancelled. */
const CANCELLED = 0.1;

/**
 * Where every sample has k units on, adding a vector to all units and taking k times it from the offsets changes
 * no sample, and can even hide one unit. Gives the version without offsets, if the codes are of that kind.
 */
export function withoutOffsets(fit: Fit, { rows, centres, scales }: WorkingSet): Model | undefined {
  const { layer, codes } = fit;
  if (layer.units > MAX_UNITS) return undefined;
  const tally = new Int32Array(layer.units + 1);
  for (let row = 0; row < rows.count; row++) tally[rowLength(codes, row)]++;
  const count = tally.findIndex(
    (full, k) => k > 0 && full > 0 && full + tally[k - 1] >= NEARLY_ALL * rows.count,
  );
  if (count < 0) return undefined;

  const offsets = offsetsOf(fit);
  const shift = {
    children: Int32Array.from(offsets.keys()),
    weights: Float32Array.from(offsets, (offset, node) => (offset + centres[node] * scales[node]) / count),
  };
  const units = Array.from(layer.rates, (_, unit) => combine(edgesOf(layer, unit), shift, 1, CANCELLED));
  const hidden = combine(shift, shift, 0, CANCELLED);
  return {
    ...fit,
    layer: layerOf([...units, hidden], [...layer.rates, tally[count - 1] / rows.count], layer.nodes),
  };
}
