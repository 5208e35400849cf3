/* A layer's units as tidying sees them, each with its edges and its samples. */

import type { Context } from "../../engine/task.js";
import { evenPicks, type Lists, rowOf } from "../../matrix/lists.js";
import { Repeats } from "../../stats/counts/repeats.js";
import { poissonTail } from "../../stats/poisson.js";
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

/** Counts, for one unit at a time, the edges of like sign that it shares with each other. */
export class Overlaps {
  readonly positive: Int32Array;
  readonly negative: Int32Array;
  /** What the shared edges are worth to the other unit. */
  readonly worth: Float32Array;
  #met: number[] = [];

  constructor(
    private readonly parents: readonly Edge[][],
    room: number,
  ) {
    [this.positive, this.negative, this.worth] = [
      new Int32Array(room),
      new Int32Array(room),
      new Float32Array(room),
    ];
  }

  /** The units that share three edges with this one, or so many positive children. With a `sign` of −1, those with opposite edges. */
  of({ children, number, size }: Unit, { fewest = Math.min(2, size), sign = 1 } = {}): number[] {
    const { positive, negative, worth } = this;
    for (const other of this.#met) positive[other] = negative[other] = worth[other] = 0;
    const met: number[] = [];
    for (const child of children) {
      for (const edge of this.parents[child.end]) {
        if (sign * edge.weight * child.weight <= 0 || edge.end === number) continue;
        if (positive[edge.end] + negative[edge.end] === 0) met.push(edge.end);
        if (child.weight < 0) negative[edge.end]++;
        else positive[edge.end]++;
        worth[edge.end] += Math.max(0, edge.worth);
      }
    }
    this.#met = met;
    return met.filter((other) => positive[other] >= fewest || this.shared(other) >= SETTINGS.telling);
  }

  shared(other: number): number {
    return this.positive[other] + this.negative[other];
  }

  /** How often two such units would share as many by chance. */
  chanceOf(unit: Unit, other: Unit): number {
    return poissonTail(
      this.shared(other.number),
      (unit.children.length * other.children.length) / (2 * this.parents.length),
    );
  }
}

/** Takes from a unit those of its edges that are like one of these. */
export function cut(unit: Unit, edges: readonly Edge[], parents: Edge[][]): void {
  const isCut = (child: Edge): boolean =>
    edges.some(({ end, weight }) => end === child.end && weight * child.weight > 0);
  for (const { end } of unit.children.filter(isCut))
    parents[end] = parents[end].filter((edge) => edge.end !== unit.number);
  unit.children = unit.children.filter((child) => !isCut(child));
}
