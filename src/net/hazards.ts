/* Draws many independent coins in a time that follows those that fire. A coin's hazard is −ln(1 − its chance). */

import { type Lists, ListsBuilder } from "../matrix/lists.js";
import type { Random } from "../random.js";

/** Stands in for the infinite hazard of a unit that always fires. No draw of 53 bits gets past it. */
const CERTAIN = 40;

/** Fills `hazards` with, per unit, the sum of its hazard and those of the units before it. */
export function sumHazards(hazards: Float64Array, hazardOf: (unit: number) => number): Float64Array {
  for (let unit = 0, sum = 0; unit < hazards.length; unit++) {
    sum += Math.min(hazardOf(unit), CERTAIN);
    hazards[unit] = sum;
  }
  return hazards;
}

/** The units that fire in each of `rows` samples, from their summed hazards. */
export function drawEach(hazards: Float64Array, rows: number, random: Random): Lists {
  const codes = new ListsBuilder();
  for (let row = 0; row < rows; row++) {
    let unit = nextToFire(hazards, 0, random);
    for (; unit < hazards.length; unit = nextToFire(hazards, unit + 1, random)) codes.push(unit);
    codes.endRow();
  }
  return codes.finish();
}

/** The first unit from `first` on that fires: the one at which the hazards pass an exponential draw. */
function nextToFire(hazards: Float64Array, first: number, random: Random): number {
  const target = (first === 0 ? 0 : hazards[first - 1]) - Math.log(1 - random.uniform());
  let low = first;
  let high = hazards.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (hazards[middle] > target) high = middle;
    else low = middle + 1;
  }
  return low;
}
