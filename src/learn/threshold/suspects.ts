/* Picks out the units that may be fragments, repeats, patches or fusions of others. */

import type { Context } from "../../engine/task.js";
import { countItems, evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { isNegative } from "../../net/encode/cells.js";
import { Repeats } from "../../stats/counts/repeats.js";
import type { Prices } from "./cost.js";
import type { View } from "./description.js";
import { splitFusion } from "./fusion.js";
import { TIDY } from "./settings.js";

export interface Suspect {
  readonly unit: number;
  /** The edges of the units that replace this one without a trial. Absent if it is to stand trial. */
  readonly successors?: ArrayLike<number>[];
}

/** Whether a unit is on at least a quarter as often as the mean one. A rarer one with a single child only patches another. */
export function mayHaveOneChild(view: View, uses: number): boolean {
  return 4 * uses * view.units >= countItems(view.uses);
}

export class Screen {
  readonly #repeats: Repeats;

  constructor(
    context: Context,
    private readonly view: View,
    private readonly prices: Prices,
    private readonly medianUses: number,
  ) {
    this.#repeats = new Repeats(context, view.units);
  }

  examine(unit: number): Suspect | undefined {
    const { view } = this;
    const positive = positiveEdges(view, unit);
    const cancels = rowLength(view.children, unit) > positive.length;
    const fewest = cancels && mayHaveOneChild(view, rowLength(view.uses, unit)) ? 1 : TIDY.minChildren;
    if (positive.length < fewest) return { unit, successors: [] };
    const halves = splitFusion(view, this.prices, unit, positive);
    if (halves.length > 0) return { unit, successors: halves };
    const doubtful =
      positive.length <= TIDY.small ||
      rowLength(view.uses, unit) < TIDY.rareShare * this.medianUses ||
      this.#overlaps(unit, positive) ||
      (!this.#isAlone(unit) && this.#hasCompanions(unit));
    return doubtful ? { unit } : undefined;
  }

  /** Whether another unit has half of this one's positive children. */
  #overlaps(unit: number, positive: readonly number[]): boolean {
    const half = Math.ceil(positive.length / 2);
    return this.#repeats.among(this.view.parents, positive, half).some((other) => other !== unit);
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
