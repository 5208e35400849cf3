/* Picks out the units that may be fragments, repeats or composites of others. */

import { type Lists, rowLength, rowOf } from "../../matrix/lists.js";
import { isNegative } from "../../net/encode/cells.js";
import type { View } from "./description.js";

/** A unit used under this share of the median unit's uses may only patch another's flaws. */
const RARE_SHARE = 0.1;
/** Chance alone makes units with this few positive children. */
const SMALL = 3;
/** Samples that are enough to see which units fire with a given one. */
const PROBES = 32;
/** A companion fires with a unit this much of the way from chance to always. */
const COMPANION_EXCESS = 0.3;
/** A unit is a composite if it holds this share of a smaller one that has at least that many children. */
const PART = { share: 0.8, children: 3 };

export interface Suspect {
  readonly unit: number;
  /** The smaller units, each used at least as often, that this one contains. */
  readonly parts: number[];
}

export class Screen {
  /** Per unit. Each count starts where the one before could have ended, so none has to be cleared. */
  readonly #counts: Int32Array;
  #zero = 0;
  #ceiling = 0;

  constructor(
    private readonly view: View,
    private readonly sizes: Int32Array,
    private readonly medianUses: number,
  ) {
    this.#counts = new Int32Array(view.units);
  }

  examine(unit: number): Suspect | undefined {
    const { sizes } = this;
    const { uses } = this.view;
    let overlaps = false;
    const parts: number[] = [];
    for (const [other, shared] of this.#sharingChildren(unit)) {
      overlaps ||= 2 * shared >= sizes[unit];
      const inside = sizes[other] >= PART.children && shared >= PART.share * sizes[other];
      const commoner = rowLength(uses, other) >= rowLength(uses, unit);
      if (inside && commoner && sizes[other] < sizes[unit]) parts.push(other);
    }
    const rare = rowLength(uses, unit) < RARE_SHARE * this.medianUses;
    const suspect = parts.length > 0 || overlaps || rare || sizes[unit] <= SMALL || this.#hasCompanions(unit);
    return suspect ? { unit, parts } : undefined;
  }

  /** The other units that share two or more positive children with this one, and how many. */
  #sharingChildren(unit: number): [other: number, shared: number][] {
    const { children, parents } = this.view;
    const positive = rowOf(children, unit).filter((edge) => !isNegative(edge));
    const twice = this.#count(parents, positive, 2);
    return twice.filter((other) => other !== unit).map((other) => [other, this.#counts[other] - this.#zero]);
  }

  /** Whether half of the unit's samples have another unit on that tends to fire with it. */
  #hasCompanions(unit: number): boolean {
    const { codes, uses, samples } = this.view;
    const all = rowOf(uses, unit);
    const size = Math.min(PROBES, all.length);
    const probes = new Int32Array(size).map((_, i) => all[Math.floor((i * all.length) / size)]);
    const companions = this.#count(codes, probes, Math.max(2, Math.ceil(COMPANION_EXCESS * size))).filter(
      (other) => {
        const chance = rowLength(uses, other) / samples;
        return (
          other !== unit &&
          (this.#counts[other] - this.#zero) / size - chance > COMPANION_EXCESS * (1 - chance)
        );
      },
    );
    if (companions.length === 0) return false;
    const covered = probes.filter((sample) =>
      rowOf(codes, sample).some((other) => companions.includes(other)),
    );
    return 2 * covered.length >= size;
  }

  /** Counts the units in some rows, and lists those that came up `often` times or more. */
  #count({ indptr, indices }: Lists, rows: Int32Array, often: number): number[] {
    const counts = this.#counts;
    const zero = this.#ceiling;
    const found: number[] = [];
    for (let r = 0; r < rows.length; r++) {
      for (let i = indptr[rows[r]], end = indptr[rows[r] + 1]; i < end; i++) {
        const count = Math.max(counts[indices[i]], zero) + 1;
        counts[indices[i]] = count;
        if (count === zero + often) found.push(indices[i]);
      }
    }
    this.#zero = zero;
    this.#ceiling = zero + rows.length;
    return found;
  }
}

/** Per unit, its number of positive children. */
export function countPositiveChildren({ children, units }: View, sizes: Int32Array): Int32Array {
  for (let unit = 0; unit < units; unit++) {
    for (let i = children.indptr[unit], end = children.indptr[unit + 1]; i < end; i++) {
      sizes[unit] += Number(!isNegative(children.indices[i]));
    }
  }
  return sizes;
}
