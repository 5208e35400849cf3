import { badInput } from "../errors.js";
import { type Lists, listsFrom } from "../matrix/lists.js";
import { sharedArray } from "../matrix/typed.js";
import type { Random } from "../random.js";
import { drawEach, sumHazards } from "./hazards.js";
import type { Net } from "./net.js";

/** How the top units fire: a fixed number of them, or each on its own. */
export type Prior =
  | { readonly units: number; readonly active: number; readonly correlation?: number }
  | {
      readonly units: number;
      /** Per unit, the sum of −ln(1 − rate) over it and the units before it. */
      readonly hazards: Float64Array;
    };

/** Sorting costs about as much per unit as scanning this many words of a bitmap. */
const WORDS_PER_SORTED_UNIT = 16;

export function priorOf({ layers, topActive, topCorrelation: correlation }: Net): Prior {
  const { units, rates } = layers[layers.length - 1];
  if (typeof topActive === "number" || units === 0)
    return { units, active: Math.min(topActive ?? 0, units), ...(correlation && { correlation }) };
  if (rates === undefined) {
    throw badInput("the net", "it records neither how many top units fire nor how often each one does");
  }
  return {
    units,
    hazards: sumHazards(sharedArray(Float64Array, units), (unit) => -Math.log1p(-rates[unit])),
  };
}

/** The active top units of `rows` samples. The cost follows the units that fire. */
export function drawTop(prior: Prior, rows: number, random: Random): Lists {
  if (!("active" in prior)) return drawEach(prior.hazards, rows, random);
  const { units, active, correlation } = prior;
  if (!correlation) return drawSubsets(units, active, rows, random);
  return listsFrom(Array.from({ length: rows }, () => drawRuns(units, active, correlation, random)));
}

/** The units stand in a ring, so that all fire equally often, and each one drawn may bring on the next. */
function drawRuns(units: number, active: number, correlation: number, random: Random): Int32Array {
  const chosen = new Set<number>();
  for (let unit = -1; chosen.size < active; chosen.add(unit)) {
    unit = unit >= 0 && random.uniform() < correlation ? (unit + 1) % units : random.below(units);
    while (chosen.has(unit)) unit = random.below(units);
  }
  return Int32Array.from(chosen).sort();
}

/** `Random.subset` for each row. With its `Set` and its sort, that would take longer than the layers below. */
function drawSubsets(units: number, active: number, rows: number, random: Random): Lists {
  const indptr = new Int32Array(rows + 1);
  const indices = new Int32Array(rows * active);
  const chosen = new Int32Array(Math.ceil(units / 32));
  for (let row = 0; row < rows; row++) {
    const start = indptr[row];
    indptr[row + 1] = start + active;
    for (let i = 0, top = units - active; i < active; i++, top++) {
      const pick = random.below(top + 1);
      const unit = (chosen[pick >> 5] >>> pick) & 1 ? top : pick;
      chosen[unit >> 5] |= 1 << unit;
      indices[start + i] = unit;
    }
    if (chosen.length <= WORDS_PER_SORTED_UNIT * active) listBits(chosen, indices, start);
    else indices.subarray(start, start + active).sort();
    for (let i = start; i < start + active; i++) chosen[indices[i] >> 5] = 0;
  }
  return { indptr, indices };
}

function listBits(words: Int32Array, list: Int32Array, start: number): void {
  for (let word = 0, i = start; word < words.length; word++) {
    for (let bits = words[word]; bits !== 0; bits &= bits - 1)
      list[i++] = 32 * word + 31 - Math.clz32(bits & -bits);
  }
}
