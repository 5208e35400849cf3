import { median } from "../../stats/quantile.js";
import { SETTINGS } from "./settings.js";
import type { Level } from "./stack.js";

/** Whether so many of the units above a level have two positive children that some should have one. */
export function mayBeLone({ parents: { indices, weights } }: Level, units: number): boolean {
  const sizes = new Int32Array(units);
  for (let i = 0; i < indices.length; i++) sizes[indices[i]] += Number(weights[i] > 0);
  const usual = median(sizes);
  const pairs = sizes.filter((size) => size === 2).length;
  return usual - SETTINGS.small * Math.sqrt(usual) <= 1 && pairs > SETTINGS.fewSmall * units;
}
