/* What the numbers of positive children say of a layer's units. */

import { SETTINGS } from "./settings.js";
import type { Level } from "./stack.js";

export interface Sizes {
  readonly sizes: Int32Array;
  /** Chance makes few units smaller than this. */
  readonly small: number;
  /** Whether so many have two children that some should have one. */
  readonly mayBeLone: boolean;
}

/** Of so many units above a level. */
export function sizesAbove({ parents: { indices, weights } }: Level, units: number): Sizes {
  const sizes = new Int32Array(units);
  for (let i = 0; i < indices.length; i++) sizes[indices[i]] += Number(weights[i] > 0);
  const usual = sizes.toSorted()[units >> 1];
  const small = usual - SETTINGS.small * Math.sqrt(usual);
  const pairs = sizes.filter((size) => size === 2).length;
  return { sizes, small, mayBeLone: small <= 1 && pairs > SETTINGS.fewSmall * units };
}
