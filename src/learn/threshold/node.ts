/* Chooses one node's parents, given the codes. */

import { rowLength } from "../../matrix/lists.js";
import { CLASSES, DRIVEN, edgeTo, endOf, isNegative } from "../../net/encode/cells.js";
import { Column, DRIVEN_ONE, DRIVEN_ZERO, OUTCOMES } from "./column.js";
import { missCost, type Prices } from "./cost.js";
import type { View } from "./description.js";

/** Candidates per sign that are priced exactly. More than a node's parents of one sign, in any sparse net. */
const MAX_CANDIDATES = 64;
/** An edge that breaks more cells than this for each that it mends marks a noisy context, not a cause. */
const BROKEN_PER_MENDED = 3;
const MAX_PASSES = 8;
export const NO_CHANGE = new Int32Array(OUTCOMES);

/** Which new edges a refit may use. */
export interface Allowed {
  readonly negative: boolean;
  /** Per unit, 1 if it may have no edges. */
  readonly retired: Uint8Array;
}

export class NodeFit {
  readonly column: Column;
  /** The edges that mend one cell at most, or barely pay. More samples could overturn them. */
  thin: number[] = [];
  readonly #votes: Int32Array;

  constructor(
    private readonly view: View,
    private readonly prices: Prices,
  ) {
    this.column = new Column(view);
    this.#votes = new Int32Array(2 * view.units);
  }

  /** The cost of the node's edges and misses. */
  get cost(): number {
    return this.#missCost(NO_CHANGE) + this.prices.edge * this.column.edges.length;
  }

  /** Adds the edges that pay and removes those that don't, until none is left to change. */
  improve(allowed: Allowed): void {
    const { column } = this;
    column.setEdges(column.edges.filter((edge) => !allowed.retired[endOf(edge)]));
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const added = this.#addEdges(allowed);
      if (pass > 0 && !added) break;
      if (!this.#removeEdges() && !added) break;
    }
  }

  /** Starts again from `edges`, and keeps the result only if it is cheaper. */
  retryFrom(edges: readonly number[], allowed: Allowed): void {
    const { cost, thin } = this;
    const before = [...this.column.edges];
    this.column.setEdges(edges);
    this.improve(allowed);
    if (this.cost < cost - 1e-3) return;
    this.column.setEdges(before);
    this.thin = thin;
  }

  #addEdges(allowed: Allowed): boolean {
    const { column } = this;
    let current = this.#missCost(NO_CHANGE);
    const savingOf = ({ edge, votes }: Candidate): number => {
      if (!column.tryEdge(edge, 1, BROKEN_PER_MENDED * votes) || !this.#mendsEnough(edge, 1)) return 0;
      return current - this.#missCost(column.change) - this.prices.edge;
    };
    const paying = this.#candidates(allowed)
      .map((candidate) => ({ candidate, saving: savingOf(candidate) }))
      .filter(({ saving }) => saving > 0)
      .sort((a, b) => b.saving - a.saving);
    for (const { candidate } of paying) {
      if (column.edges.includes(candidate.edge ^ 1) || savingOf(candidate) <= 0) continue;
      column.apply(candidate.edge, 1);
      current = this.#missCost(NO_CHANGE);
    }
    return paying.length > 0;
  }

  #removeEdges(): boolean {
    const { column } = this;
    const before = column.edges.length;
    let current = this.#missCost(NO_CHANGE);
    this.thin = [];
    for (const edge of column.edges.toReversed()) {
      column.tryEdge(edge, -1, this.view.samples);
      const without = this.#missCost(column.change);
      if (without - current <= this.prices.edge || !this.#mendsEnough(edge, -1)) {
        column.apply(edge, -1);
        current = without;
      } else if (this.#mended(edge, -1) <= 1 || without - current < 2 * this.prices.edge) {
        this.thin.push(edge);
      }
    }
    return column.edges.length < before;
  }

  /** Each miss votes for the units of its sample. The best have the most votes for the root of their uses. */
  #candidates({ negative, retired }: Allowed): Candidate[] {
    const { codes, uses } = this.view;
    const votes = this.#votes;
    const voted: number[] = [];
    this.column.forEachMiss((sample, cellClass) => {
      if (cellClass === DRIVEN && !negative) return;
      for (let i = codes.indptr[sample], end = codes.indptr[sample + 1]; i < end; i++) {
        const edge = edgeTo(codes.indices[i], cellClass === DRIVEN);
        if (votes[edge]++ === 0) voted.push(edge);
      }
    });
    for (const edge of this.column.edges) {
      votes[edge] = 0;
      votes[edge ^ 1] = 0;
    }
    const bySign: Candidate[][] = [[], []];
    for (const edge of voted) {
      const count = votes[edge];
      votes[edge] = 0;
      if (count === 0 || retired[endOf(edge)]) continue;
      const used = rowLength(uses, endOf(edge));
      bySign[Number(isNegative(edge))].push({ edge, votes: count, rank: count / Math.sqrt(used) });
    }
    return bySign.flatMap((all) =>
      all.length > MAX_CANDIDATES ? all.sort((a, b) => b.rank - a.rank).slice(0, MAX_CANDIDATES) : all,
    );
  }

  /** The cells that are right only with the edge just tried. */
  #mended(edge: number, direction: number): number {
    const { change } = this.column;
    return direction * (isNegative(edge) ? -change[DRIVEN_ZERO] : change[DRIVEN_ONE]);
  }

  #mendsEnough(edge: number, direction: number): boolean {
    const { change } = this.column;
    const broken = direction * (isNegative(edge) ? -change[DRIVEN_ONE] : change[DRIVEN_ZERO]);
    const mended = this.#mended(edge, direction);
    return mended > 0 && broken <= BROKEN_PER_MENDED * mended;
  }

  #missCost(change: Int32Array): number {
    return tallyCost(this.column.tally, change, this.prices);
  }
}

/** The cost of a node's misses, from its cells per outcome after `change`. */
export function tallyCost(tally: Int32Array, change: Int32Array, { errorRates }: Prices): number {
  let cost = 0;
  for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
    const zeros = tally[2 * cellClass] + change[2 * cellClass];
    const ones = tally[2 * cellClass + 1] + change[2 * cellClass + 1];
    cost += missCost(cellClass === DRIVEN ? zeros : ones, zeros + ones, errorRates[cellClass]);
  }
  return cost;
}

interface Candidate {
  readonly edge: number;
  readonly votes: number;
  readonly rank: number;
}
