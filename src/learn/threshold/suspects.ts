/* Picks out the units that may be fragments, repeats, patches, fusions or composites of others. */

import type { Context } from "../../engine/task.js";
import { countCommon, countItems, evenPicks, rowLength, rowOf, unite } from "../../matrix/lists.js";
import { countPositive, isNegative } from "../../net/encode/cells.js";
import { Repeats } from "../../stats/counts/repeats.js";
import type { Prices } from "./cost.js";
import type { View } from "./description.js";
import { splitFusion } from "./fusion.js";
import { TIDY } from "./settings.js";

export interface Suspect {
  readonly unit: number;
  /** The units that its replacement counts on. */
  readonly parts: number[];
  /** The edges of the units that replace this one without a trial. Absent if it is to stand trial. */
  readonly successors?: ArrayLike<number>[];
}

/** Whether a unit is on at least a quarter as often as the mean one. A rarer one with a single child only patches another. */
export function mayHaveOneChild(view: View, uses: number): boolean {
  return 4 * uses * view.units >= countItems(view.uses);
}

export class Screen {
  readonly #repeats: Repeats;
  readonly #sizes: Int32Array;

  constructor(
    context: Context,
    private readonly view: View,
    private readonly prices: Prices,
    private readonly medianUses: number,
  ) {
    this.#repeats = new Repeats(context, view.units);
    this.#sizes = countPositive(view.children);
  }

  examine(unit: number): Suspect | undefined {
    const { view } = this;
    const sizes = this.#sizes;
    const positive = positiveEdges(view, unit);
    const cancels = rowLength(view.children, unit) > positive.length;
    const fewest = cancels && mayHaveOneChild(view, rowLength(view.uses, unit)) ? 1 : TIDY.minChildren;
    if (positive.length < fewest) return { unit, parts: [], successors: [] };
    const { parts, mostShared } = this.#overlapsOf(unit, positive);
    // One layer's cost favours a composite, so it gets no trial: the layer above explains it better.
    if (parts.length > 0) {
      const inParts = new Set(parts.flatMap((part) => [...rowOf(view.children, part)]));
      const remainder = rowOf(view.children, unit).filter((edge) => !inParts.has(edge));
      if (positive.filter((edge) => !inParts.has(edge)).length >= TIDY.minChildren)
        return { unit, parts, successors: [remainder] };
      if (parts.length > 1) return { unit, parts, successors: [] };
    }
    const isAlone = this.#isAlone(unit);
    const whole = isAlone ? undefined : this.#patchedBy(unit);
    if (whole !== undefined) {
      const edges = unite([rowOf(view.children, unit), rowOf(view.children, whole)]);
      return { unit, parts: [whole], successors: [edges.filter((edge) => !edges.includes(edge ^ 1))] };
    }
    const halves = splitFusion(view, this.prices, unit, positive);
    if (halves.length > 0) return { unit, parts: [], successors: halves };
    const doubtful =
      sizes[unit] <= TIDY.small ||
      rowLength(view.uses, unit) < TIDY.rareShare * this.medianUses ||
      2 * mostShared >= sizes[unit] ||
      (!isAlone && this.#hasCompanions(unit));
    return doubtful ? { unit, parts: [] } : undefined;
  }

  /** The units that this one contains, and the most positive children that it shares with any, if two or more. */
  #overlapsOf(unit: number, positive: readonly number[]): { parts: number[]; mostShared: number } {
    const { view } = this;
    const sizes = this.#sizes;
    const parts: number[] = [];
    let mostShared = 0;
    for (const [i, other] of this.#repeats.among(view.parents, positive, 2).entries()) {
      if (other === unit) continue;
      const shared = this.#repeats.counts[i];
      mostShared = Math.max(mostShared, shared);
      if (shared < TIDY.part.children + TIDY.part.perAbsent * (sizes[other] - shared)) continue;
      const isWhole = rowLength(view.uses, other) >= rowLength(view.uses, unit);
      if (sizes[other] < sizes[unit] && isWhole) parts.push(other);
    }
    return { parts, mostShared };
  }

  /** The unit, if any, that this one is on within and cancels much of. Their sum is then the true unit. */
  #patchedBy(unit: number): number | undefined {
    const { children, parents, uses } = this.view;
    const own = rowOf(uses, unit);
    const opposites = rowOf(children, unit).map((edge) => edge ^ 1);
    return this.#repeats
      .among(parents, opposites, TIDY.patch.opposed)
      .find((other) => countCommon(rowOf(uses, other), own) >= (1 - TIDY.patch.outside) * own.length);
  }

  /** Whether a glance shows that no other unit tends to fire with this one. */
  #isAlone(unit: number): boolean {
    const own = rowOf(this.view.uses, unit);
    const probes = evenPicks(own, TIDY.glance.probes);
    return (
      own.length > probes.length && this.#repeats.among(this.view.codes, probes, TIDY.glance.hits).length < 2
    );
  }

  /** Whether half of the unit's samples have another unit on that tends to fire with it. */
  #hasCompanions(unit: number): boolean {
    const { codes, uses, samples } = this.view;
    const [repeats, own] = [this.#repeats, rowOf(uses, unit)];
    const probes = evenPicks(own, TIDY.companionProbes);
    const size = probes.length;
    const companions = repeats
      .among(codes, probes, Math.max(2, Math.ceil(TIDY.companionExcess * size)))
      .filter((other, i) => {
        const chance = rowLength(uses, other) / samples;
        const excess = (repeats.counts[i] / size - chance) / (1 - chance);
        const back = Math.min(1, (excess * rowLength(uses, unit)) / rowLength(uses, other));
        return other !== unit && excess * back > TIDY.companionExcess;
      });
    if (companions.length === 0) return false;
    const covered = probes.filter((sample) =>
      rowOf(codes, sample).some((other) => companions.includes(other)),
    );
    return 2 * covered.length >= size;
  }
}

export function positiveEdges({ children: { indptr, indices } }: View, unit: number): number[] {
  const edges: number[] = [];
  for (let i = indptr[unit]; i < indptr[unit + 1]; i++) if (!isNegative(indices[i])) edges.push(indices[i]);
  return edges;
}
