/* Chooses one node's parents, given the codes. */

import { rowLength } from "../../matrix/lists.js";
import { CANCELLED, DRIVEN, endOf, IDLE, isNegative } from "../../net/encode/cells.js";
import { Ballot, type Candidate } from "./ballot.js";
import { Column, DRIVEN_ONE, DRIVEN_ZERO } from "./column.js";
import { classCost, missCost, type Prices } from "./cost.js";
import type { Degrees } from "./degrees.js";
import type { View } from "./description.js";

/** An edge that breaks more cells than this for each that it mends marks a noisy context, not a cause. */
const BROKEN_PER_MENDED = 3;
const MAX_PASSES = 8;
/** An edge that mends this many cells and earns its cost this many times over rests on solid evidence. */
const SOLID = { mended: 2, costs: 2 };
/** Most positive edges are solid on this many of their unit's samples, which spares a walk over the rest. */
const FIRST_USES = 32;
/** Degrees weigh this little, so that they only break ties, and costs closer than that are equal. */
const TIE_BREAK = 0.01;
const ROUNDING = 1e-4;

/** Which new edges a refit may use. */
export interface Allowed {
  readonly negative: boolean;
  /** Per unit, 1 if it may have no edges. */
  readonly retired: Uint8Array;
}

export class NodeFit {
  readonly column: Column;
  /** The edges that pay but are not solid. More samples could overturn them. */
  thin: number[] = [];
  readonly #ballot: Ballot;
  #loaded = new Set<number>();
  #loadedThreshold = 0;
  /** Per class, what the node's misses cost now. */
  readonly #costs = [0, 0, 0];

  constructor(
    private readonly view: View,
    private readonly prices: Prices,
    private readonly degrees?: Degrees,
  ) {
    this.column = new Column(view);
    this.#ballot = new Ballot(this.column);
  }

  /** The cost of the node's edges and misses. Each step of its threshold costs as much as an edge. */
  get cost(): number {
    this.#price();
    const { edges, threshold } = this.column;
    const own = edges.reduce((sum, edge) => sum + this.prices.edge - this.#favour(edge), 0);
    return this.#costs.reduce((sum, cost) => sum + cost, own + threshold * this.prices.edge);
  }

  load(node: number): void {
    this.column.load(node);
    this.#loaded = new Set(this.column.edges);
    this.#loadedThreshold = this.column.threshold;
  }

  /** The edges that the node has gained since it was loaded. */
  get gained(): number[] {
    return this.column.edges.filter((edge) => !this.#loaded.has(edge));
  }

  get changed(): boolean {
    const { edges, threshold } = this.column;
    return (
      threshold !== this.#loadedThreshold || edges.length !== this.#loaded.size || this.gained.length > 0
    );
  }

  /** Adds the edges that pay and removes those that don't, until none is left to change. */
  improve(allowed: Allowed): void {
    const { column } = this;
    for (const edge of column.edges.filter((each) => allowed.retired[endOf(each)])) column.force(edge, -1);
    this.#price();
    let passes = 0;
    do {
      while (passes++ < MAX_PASSES && this.#addEdges(allowed));
    } while (this.#removeEdges() && passes < MAX_PASSES);
  }

  /** Starts again from `edges` and `threshold`, keeps the result only if it is cheaper, and says whether it did. */
  retryFrom(edges: readonly number[], allowed: Allowed, threshold: number = this.column.threshold): boolean {
    const { cost, thin, column } = this;
    const before = { edges: [...column.edges], threshold: column.threshold };
    column.moveTo(edges, threshold);
    this.improve(allowed);
    if (this.cost < cost - ROUNDING) return true;
    column.moveTo(before.edges, before.threshold);
    this.thin = thin;
    return false;
  }

  #addEdges({ negative, retired }: Allowed): boolean {
    const { column } = this;
    if (column.misses === 0) return false;
    const savingOf = ({ edge, votes }: Candidate): number =>
      column.tryEdge(edge, 1, BROKEN_PER_MENDED * votes) ? this.#worth(edge, 1) - this.prices.edge : 0;
    const minVotes = [this.#minVotes([IDLE, CANCELLED]), this.#minVotes(negative ? [DRIVEN] : [])] as const;
    const paying = this.#ballot
      .candidates(minVotes, retired)
      .map((candidate) => ({ candidate, saving: savingOf(candidate) }))
      .filter(({ saving }) => saving > 0)
      .sort((a, b) => b.saving - a.saving + this.#favour(b.candidate.edge) - this.#favour(a.candidate.edge));
    for (const { candidate } of paying) {
      if (column.edges.includes(candidate.edge ^ 1) || savingOf(candidate) <= 0) continue;
      column.apply(candidate.edge, 1);
      this.#price();
    }
    return paying.length > 0;
  }

  #removeEdges(): boolean {
    const { column, view, prices } = this;
    const before = column.edges.length;
    const isSolid = (edge: number, worth: number): boolean =>
      worth >= SOLID.costs * prices.edge && this.#mended(edge, -1) >= SOLID.mended;
    this.thin = [];
    for (const edge of column.edges.toReversed()) {
      if (!isNegative(edge) && rowLength(view.uses, endOf(edge)) > 2 * FIRST_USES) {
        column.tryEdge(edge, -1, view.samples, FIRST_USES);
        if (isSolid(edge, this.#worth(edge, -1))) continue;
      }
      column.tryEdge(edge, -1, view.samples);
      const worth = this.#worth(edge, -1);
      if (worth <= prices.edge) {
        column.apply(edge, -1);
        this.#price();
      } else if (!isSolid(edge, worth)) this.thin.push(edge);
    }
    return column.edges.length < before;
  }

  /** A sliver off the cost of a negative edge from a unit that is likely to have one more. */
  #favour(edge: number): number {
    if (this.degrees === undefined || !isNegative(edge)) return 0;
    const { negative, logOdds } = this.degrees;
    return TIE_BREAK * logOdds[negative[endOf(edge)] - Number(this.#loaded.has(edge))];
  }

  /** The fewest misses of these classes whose mending could pay for an edge, or infinity. */
  #minVotes(classes: readonly number[]): number {
    const { tally } = this.column;
    const bestSaving = (votes: number): number =>
      classes.reduce((saving, cellClass) => {
        const misses = tally[2 * cellClass + Number(cellClass !== DRIVEN)];
        const cells = tally[2 * cellClass] + tally[2 * cellClass + 1];
        const mended = Math.min(votes, misses);
        if (mended === 0) return saving;
        return (
          saving +
          this.#costs[cellClass] -
          missCost(misses - mended, cells - mended, this.prices.priors[cellClass])
        );
      }, 0);
    if (bestSaving(this.column.misses) <= this.prices.edge) return Number.POSITIVE_INFINITY;
    let votes = 1;
    while (bestSaving(votes) <= this.prices.edge) votes++;
    return votes;
  }

  /** The cells that are right only with the edge just tried. */
  #mended(edge: number, direction: number): number {
    const { change } = this.column;
    return direction * (isNegative(edge) ? -change[DRIVEN_ZERO] : change[DRIVEN_ONE]);
  }

  /** How much less the misses cost with the edge just tried than without it. */
  #worth(edge: number, direction: number): number {
    const { tally, change } = this.column;
    const broken = direction * (isNegative(edge) ? -change[DRIVEN_ONE] : change[DRIVEN_ZERO]);
    const mended = this.#mended(edge, direction);
    if (mended <= 0 || broken > BROKEN_PER_MENDED * mended) return 0;
    let saving = 0;
    for (let cellClass = IDLE; cellClass <= DRIVEN; cellClass++) {
      const zeros = change[2 * cellClass];
      const ones = change[2 * cellClass + 1];
      if (zeros === 0 && ones === 0) continue;
      const after = classCost(
        cellClass,
        tally[2 * cellClass] + zeros,
        tally[2 * cellClass + 1] + ones,
        this.prices,
      );
      saving += this.#costs[cellClass] - after;
    }
    return direction * saving;
  }

  #price(): void {
    const { tally } = this.column;
    for (let cellClass = IDLE; cellClass <= DRIVEN; cellClass++) {
      this.#costs[cellClass] = classCost(
        cellClass,
        tally[2 * cellClass],
        tally[2 * cellClass + 1],
        this.prices,
      );
    }
  }
}
