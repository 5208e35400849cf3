import { type Edges, MIN_CHILDREN } from "./model.js";
import { TIDY } from "./settings.js";

/** How a listed unit overlaps another. */
export interface Overlap {
  readonly index: number;
  readonly sharedChildren: number;
  readonly cosine: number;
  /** The multiple of the listed unit that the other holds, and their cosine on the listed unit's children alone. */
  readonly multiple: number;
  readonly cosineWithin: number;
}

export function squaredLength({ weights }: Pick<Edges, "weights">): number {
  let squares = 0;
  for (let i = 0; i < weights.length; i++) squares += weights[i] ** 2;
  return squares;
}

function needOf(children: Int32Array): number {
  return Math.max(MIN_CHILDREN, Math.ceil(TIDY.related * children.length));
}

/** Units listed by child, so that comparing one with all the others visits only those that share a node. */
export class Overlaps {
  readonly #units: Edges[] = [];
  /** Per unit, the shared children that relate it to any larger one. */
  readonly #needs: number[] = [];
  readonly #parents: number[][];
  #shared = new Int32Array(64);
  /** The unit under comparison, as a weight per node. */
  readonly #dense: Float32Array;

  constructor(nodes: number) {
    this.#parents = Array.from({ length: nodes }, () => []);
    this.#dense = new Float32Array(nodes);
  }

  get size(): number {
    return this.#units.length;
  }

  add(unit: Edges): void {
    for (let i = 0; i < unit.children.length; i++) this.#parents[unit.children[i]].push(this.size);
    this.#units.push(unit);
    this.#needs.push(needOf(unit.children));
    if (this.size > this.#shared.length) this.#shared = new Int32Array(2 * this.size);
  }

  /** The listed units that are related to `unit`. */
  with(unit: Edges): Overlap[] {
    const { children, weights } = unit;
    const related = this.#related(children);
    if (related.length === 0) return [];
    const dense = this.#dense;
    for (let i = 0; i < children.length; i++) dense[children[i]] = weights[i];
    const length = squaredLength(unit);
    const overlaps = related.map((index) => {
      const other = this.#units[index];
      let product = 0;
      let within = 0;
      let sharedChildren = 0;
      for (let i = 0; i < other.children.length; i++) {
        const weight = dense[other.children[i]];
        product += weight * other.weights[i];
        within += weight * weight;
        if (weight !== 0) sharedChildren++;
      }
      const otherLength = squaredLength(other);
      const cosine = product / Math.sqrt(length * otherLength);
      return {
        index,
        sharedChildren,
        cosine,
        multiple: product / otherLength,
        cosineWithin: product / Math.sqrt(within * otherLength),
      };
    });
    for (let i = 0; i < children.length; i++) dense[children[i]] = 0;
    return overlaps;
  }

  #related(children: Int32Array): number[] {
    const [shared, needs, own] = [this.#shared, this.#needs, needOf(children)];
    const related: number[] = [];
    for (let i = 0; i < children.length; i++) {
      const parents = this.#parents[children[i]];
      for (let j = 0; j < parents.length; j++)
        if (++shared[parents[j]] === Math.min(own, needs[parents[j]])) related.push(parents[j]);
    }
    shared.fill(0);
    return related;
  }
}
