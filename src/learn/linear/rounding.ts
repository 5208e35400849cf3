import type { WeightKind } from "../../fit/fitted.js";
import { median } from "../../stats/quantile.js";
import { sum } from "./model.js";
import { FINISH } from "./settings.js";

/** Rounds the weights to 0 or ± one size where they have one, or where `kind` says so: that removes their noise. */
export function roundWeights(
  weights: Float32Array,
  errors: Float64Array,
  kind: WeightKind | undefined,
): { weights: Float32Array; weightError: number; forced: boolean } {
  const usual = median(weights.map(Math.abs));
  const typicalError = median(errors);
  const near = weights.map(
    (weight, edge) =>
      +(Math.abs(Math.abs(weight) - usual) <= FINISH.errors * errors[edge] + FINISH.slack * usual),
  );
  const oneSize =
    sum(near) >= FINISH.oneSizeShare * weights.length && FINISH.roundingErrors * typicalError <= usual;
  if (kind === "real" || (kind === undefined && !oneSize)) {
    return { weights, weightError: typicalError / usual, forced: false };
  }
  const isOne = Math.abs(usual - 1) <= typicalError + FINISH.slack;
  const size = isOne || kind !== undefined ? 1 : usual;
  const rounded = weights.map((weight, edge) => {
    // Among weights of one size, a few may be plainly of another, as on a column with its own scale.
    const error = Math.min(Math.abs(weight), Math.abs(Math.abs(weight) - usual));
    if (
      kind === undefined &&
      error > 2 * FINISH.roundingErrors * errors[edge] + FINISH.slack * Math.abs(weight)
    )
      return weight;
    return Math.abs(weight) < usual / 2 || (kind === "ones" && weight < 0) ? 0 : Math.sign(weight) * size;
  });
  const fitsKind = oneSize && isOne && (kind !== "ones" || weights.every((weight) => weight > -usual / 2));
  return { weights: rounded, weightError: 0, forced: kind !== undefined && weights.length > 0 && !fitsKind };
}
