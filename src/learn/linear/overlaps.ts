import type { Edges } from "./model.js";

/** How a unit that is listed here overlaps another. */
export interface Overlap {
  readonly index: number;
  readonly product: number;
  readonly cosine: number;
  readonly sharedChildren: number;
}

export function squaredLength({ weights }: Edges): number {
  let squares = 0;
  for (let i = 0; i < weights.length; i++) squares += weights[i] ** 2;
  return squares;
}

/** Units listed by child, so that comparing one with all the others visits only those that share a node. */
export class Overlaps {
  /** Per node, pairs of a unit's index and its weight. */
  readonly #parents: number[][];
  readonly #lengths: number[] = [];
  readonly #products: number[] = [];
  readonly #shared: number[] = [];

  constructor(nodes: number) {
    this.#parents = Array.from({ length: nodes }, () => []);
  }

  get size(): number {
    return this.#lengths.length;
  }

  add(unit: Edges): void {
    for (let i = 0; i < unit.children.length; i++)
      this.#parents[unit.children[i]].push(this.size, unit.weights[i]);
    this.#lengths.push(squaredLength(unit));
    this.#products.push(0);
    this.#shared.push(0);
  }

  /** The listed units whose product with `unit` is, in size, above this share of the shorter one's squared length. */
  with(unit: Edges, share: number): Overlap[] {
    const products = this.#products;
    const shared = this.#shared;
    const touched: number[] = [];
    for (let i = 0; i < unit.children.length; i++) {
      const parents = this.#parents[unit.children[i]];
      for (let j = 0; j < parents.length; j += 2) {
        const index = parents[j] | 0;
        if (shared[index]++ === 0) touched.push(index);
        products[index] += unit.weights[i] * parents[j + 1];
      }
    }
    const length = squaredLength(unit);
    const found: Overlap[] = [];
    for (const index of touched) {
      const product = products[index];
      if (Math.abs(product) > share * Math.min(length, this.#lengths[index])) {
        const cosine = product / Math.sqrt(length * this.#lengths[index]);
        found.push({ index, product, cosine, sharedChildren: shared[index] });
      }
      products[index] = 0;
      shared[index] = 0;
    }
    return found;
  }
}
