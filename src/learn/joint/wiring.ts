/* A layer's edges while they move from unit to unit, and which units share them. */

import { poissonTail } from "../../stats/poisson.js";
import { SETTINGS } from "./settings.js";
import { type Edge, type Edges, unpackEdges } from "./stack.js";
import type { Unit } from "./units.js";

/** A node's parents of one sign. The count of shared edges runs several times faster on these than on objects. */
interface Side {
  readonly ends: Int32Array;
  readonly worths: Float32Array;
}

export class Wiring {
  /** Per node. Only `cut` and `join` change them. */
  readonly parents: (readonly Edge[])[];
  /** Per unit, as of the last call of `overlapping`: the shared edges that are positive, and what all are worth to it. */
  readonly positive: Int32Array;
  readonly worth: Float32Array;
  readonly #shared: Int32Array;
  readonly #met: Int32Array;
  #length = 0;
  readonly #sides: (Side[] | undefined)[];

  /** @param room the most units that there will be */
  constructor(parents: Edges, room: number) {
    this.parents = unpackEdges(parents);
    this.positive = new Int32Array(room);
    this.worth = new Float32Array(room);
    this.#shared = new Int32Array(room);
    this.#met = new Int32Array(room + 1);
    this.#sides = this.parents.map(() => undefined);
  }

  /** The units that share three edges with this one, or so many positive children. With a `sign` of −1, those with opposite edges. */
  overlapping({ children, number, size }: Unit, { fewest = Math.min(2, size), sign = 1 } = {}): number[] {
    const { positive, worth } = this;
    const [shared, met] = [this.#shared, this.#met];
    for (let i = 0; i < this.#length; i++) positive[met[i]] = shared[met[i]] = worth[met[i]] = 0;
    let length = 0;
    for (const { end, weight } of children) {
      const { ends, worths } = this.#sidesOf(end)[Number(sign * weight < 0)];
      const step = Number(weight > 0);
      for (let i = 0; i < ends.length; i++) {
        const other = ends[i];
        met[length] = other;
        length += Number(shared[other]++ === 0);
        positive[other] += step;
        worth[other] += worths[i];
      }
    }
    this.#length = length;
    const found: number[] = [];
    for (let i = 0; i < length; i++)
      if ((positive[met[i]] >= fewest || shared[met[i]] >= SETTINGS.telling) && met[i] !== number)
        found.push(met[i]);
    return found;
  }

  shared(other: number): number {
    return this.#shared[other];
  }

  /** How often two such units would share as many by chance. */
  chanceOf(unit: Unit, other: Unit): number {
    return poissonTail(
      this.shared(other.number),
      (unit.children.length * other.children.length) / (2 * this.parents.length),
    );
  }

  /** Takes from a unit those of its edges that are like one of these. */
  cut(unit: Unit, edges: readonly Edge[]): void {
    const isCut = (child: Edge): boolean =>
      edges.some(({ end, weight }) => end === child.end && weight * child.weight > 0);
    for (const { end } of unit.children.filter(isCut)) {
      this.parents[end] = this.parents[end].filter((edge) => edge.end !== unit.number);
      this.#sides[end] = undefined;
    }
    unit.children = unit.children.filter((child) => !isCut(child));
  }

  /** Gives a unit those of these edges that go to nodes which it lacks. */
  join(unit: Unit, edges: readonly Edge[]): void {
    for (const edge of edges.filter(({ end }) => unit.children.every((child) => child.end !== end))) {
      unit.children.push(edge);
      this.parents[edge.end] = [...this.parents[edge.end], { ...edge, end: unit.number }];
      this.#sides[edge.end] = undefined;
    }
  }

  #sidesOf(node: number): Side[] {
    this.#sides[node] ??= [1, -1].map((sign) => {
      const own = this.parents[node].filter(({ weight }) => sign * weight > 0);
      return {
        ends: new Int32Array(own.map(({ end }) => end)),
        worths: new Float32Array(own.map(({ worth }) => Math.max(0, worth))),
      };
    });
    return this.#sides[node];
  }
}
