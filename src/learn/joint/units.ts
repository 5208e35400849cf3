/* A layer's units as tidying sees them, each with its edges and its samples. */

import type { Context } from "../../engine/task.js";
import { evenPicks, type Lists, rowOf } from "../../matrix/lists.js";
import { Repeats } from "../../stats/counts/repeats.js";
import { SETTINGS } from "./settings.js";
import { childrenOf, countNodes, type Edge, edgePrice, type Level } from "./stack.js";

export interface Unit {
  readonly number: number;
  children: Edge[];
  /** Its positive edges, and what all its edges are worth. */
  readonly size: number;
  readonly worth: number;
  /** What the layer above pays to say when it is on. */
  readonly cost: number;
  /** What it saves, less what it costs. */
  readonly payoff: number;
  readonly age: number;
  uses: Int32Array;
  dead: boolean;
}

export function unitsOf(below: Level, level: Level, uses: Lists): Unit[] {
  const price = edgePrice(countNodes(below));
  return childrenOf(below.parents, countNodes(level)).map((children, number) => {
    const positive = children.filter(({ weight }) => weight > 0);
    const saving = children.reduce((sum, { worth }) => sum + worth - price, 0);
    return {
      number,
      children,
      size: positive.length,
      worth: children.reduce((sum, { worth }) => sum + Math.max(0, worth), 0),
      cost: level.costs[number],
      payoff: saving - level.costs[number] + level.entropies[number],
      age: level.ages[number],
      uses: rowOf(uses, number),
      dead: false,
    };
  });
}

/** Finds, for one unit at a time, the others that are on in a share of a few of its samples. */
export function companionsIn(
  context: Context,
  codes: Lists,
  units: readonly Unit[],
  share: number,
): (unit: Unit) => Unit[] {
  const repeats = new Repeats(context, units.length);
  return ({ number, uses }) => {
    const probes = evenPicks(uses, SETTINGS.probes);
    const found = repeats.among(codes, probes, Math.ceil(share * probes.length));
    return found.flatMap((other) => (other === number ? [] : units[other]));
  };
}
