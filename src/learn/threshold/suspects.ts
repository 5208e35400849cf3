/* Picks out the units that may be fragments, repeats, fusions or composites of others. */

import { countItems, evenPicks, fetchRows, type Lists, rowLength, rowOf } from "../../matrix/lists.js";
import { countPositive, isNegative } from "../../net/encode/cells.js";
import type { View } from "./description.js";
import { splitFusion } from "./fusion.js";

/** A unit with one positive child is no more than a name for that child's noise, unless it cancels others. */
const MIN_CHILDREN = 2;
/** A unit used under this share of the median unit's uses may only patch another's flaws. */
export const RARE_SHARE = 0.1;
/** Chance alone makes units with this few positive children. */
const SMALL = 3;
/** Samples that are enough to see which units fire with a given one. */
const PROBES = 32;
/** A companion fires with a unit this much of the way from chance to always. */
const COMPANION_EXCESS = 0.5;
/**
 * A composite holds this many of a smaller unit's children, and that many more for each that it lacks because its
 * other parts cancel it. Chance overlaps stay well below.
 */
const PART = { children: 3, perAbsent: 1.25 };

export interface Suspect {
  readonly unit: number;
  /** The smaller units, each used at least as often, that a composite contains. */
  readonly parts: number[];
  /** The edges of the units that replace this one without a trial. Absent if it is to stand trial. */
  readonly successors?: ArrayLike<number>[];
}

/** Whether a unit is on at least a quarter as often as the mean one. A rarer one with a single child only patches another. */
export function mayHaveOneChild(view: View, uses: number): boolean {
  return 4 * uses * view.units >= countItems(view.uses);
}

export class Screen {
  /** Per unit. Each count starts where the one before could have ended, so none has to be cleared. */
  readonly #counts: Int32Array;
  readonly #sizes: Int32Array;
  #zero = 0;
  #ceiling = 0;

  constructor(
    private readonly view: View,
    private readonly medianUses: number,
  ) {
    this.#counts = new Int32Array(view.units);
    this.#sizes = countPositive(view.children);
  }

  examine(unit: number): Suspect | undefined {
    const { view } = this;
    const sizes = this.#sizes;
    const positive = positiveEdges(view, unit);
    const cancels = rowLength(view.children, unit) > positive.length;
    const fewest = cancels && mayHaveOneChild(view, rowLength(view.uses, unit)) ? 1 : MIN_CHILDREN;
    if (positive.length < fewest) return { unit, parts: [], successors: [] };
    const { parts, mostShared } = this.#overlapsOf(unit, positive);
    // One layer's cost favours a composite, so it gets no trial: the layer above explains it better.
    if (parts.length > 0) {
      const inParts = new Set(parts.flatMap((part) => [...rowOf(view.children, part)]));
      const remainder = rowOf(view.children, unit).filter((edge) => !inParts.has(edge));
      if (positive.filter((edge) => !inParts.has(edge)).length >= MIN_CHILDREN)
        return { unit, parts, successors: [remainder] };
      if (parts.length > 1) return { unit, parts, successors: [] };
    }
    const halves = splitFusion(view, unit, positive);
    if (halves.length > 0) return { unit, parts: [], successors: halves };
    const doubtful =
      sizes[unit] <= SMALL ||
      rowLength(view.uses, unit) < RARE_SHARE * this.medianUses ||
      2 * mostShared >= sizes[unit] ||
      this.#hasCompanions(unit);
    return doubtful ? { unit, parts: [] } : undefined;
  }

  /** The units that this one contains, and the most positive children that it shares with any, if two or more. */
  #overlapsOf(unit: number, positive: readonly number[]): { parts: number[]; mostShared: number } {
    const { view } = this;
    const sizes = this.#sizes;
    const parts: number[] = [];
    let mostShared = 0;
    for (const other of this.#count(view.parents, positive, 2)) {
      if (other === unit) continue;
      const shared = this.#counts[other] - this.#zero;
      mostShared = Math.max(mostShared, shared);
      if (shared < PART.children + PART.perAbsent * (sizes[other] - shared)) continue;
      const isWhole = rowLength(view.uses, other) >= rowLength(view.uses, unit);
      if (sizes[other] < sizes[unit] && isWhole) parts.push(other);
    }
    return { parts, mostShared };
  }

  /** Whether half of the unit's samples have another unit on that tends to fire with it. */
  #hasCompanions(unit: number): boolean {
    const { codes, uses, samples } = this.view;
    const probes = evenPicks(rowOf(uses, unit), PROBES);
    const size = probes.length;
    const companions = this.#count(codes, probes, Math.max(2, Math.ceil(COMPANION_EXCESS * size))).filter(
      (other) => {
        const chance = rowLength(uses, other) / samples;
        const excess = ((this.#counts[other] - this.#zero) / size - chance) / (1 - chance);
        const back = Math.min(1, (excess * rowLength(uses, unit)) / rowLength(uses, other));
        return other !== unit && excess * back > COMPANION_EXCESS;
      },
    );
    if (companions.length === 0) return false;
    const covered = probes.filter((sample) =>
      rowOf(codes, sample).some((other) => companions.includes(other)),
    );
    return 2 * covered.length >= size;
  }

  /** Counts the units in some rows, and lists those that came up `often` times or more. */
  #count({ indptr, indices }: Lists, rows: ArrayLike<number>, often: number): number[] {
    const counts = this.#counts;
    const zero = this.#ceiling;
    const found: number[] = [];
    fetchRows(indptr, indices, rows);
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

export function positiveEdges({ children: { indptr, indices } }: View, unit: number): number[] {
  const edges: number[] = [];
  for (let i = indptr[unit]; i < indptr[unit + 1]; i++) if (!isNegative(indices[i])) edges.push(indices[i]);
  return edges;
}
