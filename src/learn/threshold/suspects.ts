/* Picks out the units that may be fragments, repeats or composites of others. */

import { rowLength, rowOf } from "../../matrix/lists.js";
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
  readonly #counts: Int32Array;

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
    const counts = this.#counts;
    const positive = rowOf(children, unit).filter((edge) => !isNegative(edge));
    const found: [number, number][] = [];
    for (const row of positive) {
      for (let i = parents.indptr[row], end = parents.indptr[row + 1]; i < end; i++)
        counts[parents.indices[i]]++;
    }
    for (const row of positive) {
      for (let i = parents.indptr[row], end = parents.indptr[row + 1]; i < end; i++) {
        const other = parents.indices[i];
        if (counts[other] >= 2 && other !== unit) found.push([other, counts[other]]);
        counts[other] = 0;
      }
    }
    return found;
  }

  /** Whether half of the unit's samples have another unit on that tends to fire with it. */
  #hasCompanions(unit: number): boolean {
    const { codes, uses, samples } = this.view;
    const counts = this.#counts;
    const all = rowOf(uses, unit);
    const size = Math.min(PROBES, all.length);
    const probes = Array.from({ length: size }, (_, i) => all[Math.floor((i * all.length) / size)]);
    for (const sample of probes) {
      for (let i = codes.indptr[sample], end = codes.indptr[sample + 1]; i < end; i++)
        counts[codes.indices[i]]++;
    }
    let covered = 0;
    for (const sample of probes) {
      for (let i = codes.indptr[sample], end = codes.indptr[sample + 1]; i < end; i++) {
        const other = codes.indices[i];
        if (counts[other] < 2 || other === unit) continue;
        const chance = rowLength(uses, other) / samples;
        if (counts[other] / size - chance <= COMPANION_EXCESS * (1 - chance)) continue;
        covered++;
        break;
      }
    }
    for (const sample of probes) {
      for (let i = codes.indptr[sample], end = codes.indptr[sample + 1]; i < end; i++)
        counts[codes.indices[i]] = 0;
    }
    return 2 * covered >= size;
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
