/* Fits real weights to one node, given the codes. */

import type { Context } from "../../engine/task.js";
import { fitMargin } from "../../fit/margin.js";
import { type Patterns, PatternTally } from "../../fit/patterns.js";
import { rowOf } from "../../matrix/lists.js";
import { CANCELLED, DRIVEN, edgeTo, endOf, IDLE, isNegative, MISS_ROWS } from "../../net/encode/cells.js";
import { centre } from "./centre.js";
import { Column, OUTCOMES } from "./column.js";
import { missCost, type Prices, tallyCost } from "./cost.js";
import type { View } from "./description.js";
import { inheritedEdges } from "./inherit.js";

/** The candidates with the most votes that are looked at closely, for each edge that is added. */
const MAX_CANDIDATES = 16;

export interface WeighedNode {
  readonly edges: readonly number[];
  /** Per edge. The largest has size 1. */
  readonly weights: Float32Array;
  /** Per class, the samples that miss. */
  readonly missed: number[][];
  /** The cells per outcome. */
  readonly tally: Int32Array;
  /** How much less the node costs than with ±1 weights. */
  readonly saving: number;
}

export class WeightFit {
  readonly #column: Column;
  /** Per unit, 1 + its place among the node's edges, or 0. */
  readonly #places: Int32Array;

  constructor(
    context: Context,
    private readonly view: View,
    private readonly prices: Prices,
  ) {
    this.#column = new Column(context, view);
    this.#places = new Int32Array(view.units);
  }

  /** Keeps the node's earlier edges and weights, if it has any, unless new ones save more than an edge costs. */
  fit(node: number): WeighedNode {
    const { view, prices } = this;
    const column = this.#column;
    column.load(node);
    if (!view.heritage?.known[node]) return this.#fitLoaded();
    const found = column.edges;
    const { indptr, weights } = view.heritage.parents;
    const edges = inheritedEdges(view.heritage, node);
    const kept = this.#judge(edges, weights.slice(indptr[node], indptr[node + 1]));
    if (kept.missed.every((samples) => samples.length === 0)) return kept;
    // A weak negative edge does harm at a weight of −1, and so may have been dropped.
    const parents = found.map(endOf);
    column.moveTo(
      [...found, ...edges.filter((edge) => isNegative(edge) && !parents.includes(endOf(edge)))],
      0,
    );
    const fitted = this.#fitLoaded();
    return tallyCost(kept.tally, prices) - tallyCost(fitted.tally, prices) > prices.edge ? fitted : kept;
  }

  #judge(edges: readonly number[], weights: Float32Array): WeighedNode {
    this.#column.moveTo(edges, 0);
    for (const [place, edge] of edges.entries()) this.#places[endOf(edge)] = place + 1;
    const outcomes = this.#outcomes(weights);
    for (const edge of edges) this.#places[endOf(edge)] = 0;
    return { edges, weights, ...outcomes, saving: 0 };
  }

  #fitLoaded(): WeighedNode {
    const column = this.#column;
    const { edge: edgeCost } = this.prices;
    const before = tallyCost(column.tally, this.prices) + edgeCost * column.edges.length;
    for (const [place, edge] of column.edges.entries()) this.#places[endOf(edge)] = place + 1;
    this.#coverZeros();
    const { edges } = column;
    const patterns = this.#contested();
    const weights = Float32Array.from(centre(patterns, fitMargin(patterns)));
    const { missed, tally } = this.#outcomes(weights);
    for (const edge of edges) this.#places[endOf(edge)] = 0;
    // What the samples can tell of a weight is mostly its rank among the node's.
    const after = tallyCost(tally, this.prices) + (edgeCost + Math.log(edges.length + 1)) * edges.length;
    return { edges, weights, missed, tally, saving: before - after };
  }

  /** A zero with only positive parents on needs one more negative parent. Adds those that pay, best first. */
  #coverZeros(): void {
    const column = this.#column;
    const prior = this.prices.priors[DRIVEN];
    const cells = column.tally[2 * DRIVEN] + column.tally[2 * DRIVEN + 1];
    let zeros = column.listMisses().filter((sample) => column.classOf(sample) === DRIVEN);
    for (;;) {
      zeros = zeros.filter((sample) => column.negativesOn(sample) === 0);
      const [best] = this.#candidates(zeros)
        .map((unit) => ({ unit, ...this.#evidenceFor(unit) }))
        .sort((a, b) => b.mended - a.mended || a.contradicted - b.contradicted);
      if (best === undefined) return;
      const saving =
        missCost(zeros.length, cells, prior) - missCost(zeros.length - best.mended, cells, prior);
      if (saving <= this.prices.edge) return;
      column.force(edgeTo(best.unit, true), 1);
      this.#places[best.unit] = column.edges.length;
    }
  }

  #candidates(zeros: Int32Array): number[] {
    const votes = new Map<number, number>();
    for (const sample of zeros) {
      for (const unit of rowOf(this.view.codes, sample)) {
        if (this.#places[unit] === 0) votes.set(unit, (votes.get(unit) ?? 0) + 1);
      }
    }
    const ranked = [...votes].sort((a, b) => b[1] - a[1]);
    return ranked.slice(0, MAX_CANDIDATES).map(([unit]) => unit);
  }

  /** A weak negative edge beats only some positive parents, so each set of those is weighed on its own. */
  #evidenceFor(unit: number): { mended: number; contradicted: number } {
    const column = this.#column;
    const patterns = new PatternTally();
    for (const sample of rowOf(this.view.uses, unit)) {
      if (column.positivesOn(sample) > 0 && column.negativesOn(sample) === 0) this.#record(patterns, sample);
    }
    let mended = 0;
    let contradicted = 0;
    for (const balance of patterns.decided().balance) {
      if (balance < 0) mended -= balance;
      else contradicted += balance;
    }
    return { mended, contradicted };
  }

  /** The patterns with parents of both signs on. In the others, the weights make no difference. */
  #contested(): Patterns {
    const column = this.#column;
    const patterns = new PatternTally();
    column.forEachTouched((sample) => {
      if (column.positivesOn(sample) > 0 && column.negativesOn(sample) > 0) this.#record(patterns, sample);
    });
    return { negative: column.edges.map(isNegative), ...patterns.decided() };
  }

  #record(patterns: PatternTally, sample: number): void {
    patterns.add(
      this.#parentsOn(sample).sort((a, b) => a - b),
      this.#column.isOn(sample),
    );
  }

  #parentsOn(sample: number): number[] {
    const { indptr, indices } = this.view.codes;
    const parents: number[] = [];
    for (let i = indptr[sample], end = indptr[sample + 1]; i < end; i++) {
      if (this.#places[indices[i]] > 0) parents.push(this.#places[indices[i]] - 1);
    }
    return parents;
  }

  #outcomes(weights: Float32Array): Pick<WeighedNode, "missed" | "tally"> {
    const column = this.#column;
    const missed: number[][] = Array.from({ length: MISS_ROWS }, () => []);
    const tally = new Int32Array(OUTCOMES);
    tally[0] = this.view.samples;
    column.forEachTouched((sample) => {
      let cellClass = column.positivesOn(sample) === 0 ? IDLE : DRIVEN;
      if (cellClass === DRIVEN && column.negativesOn(sample) > 0) {
        if (this.#parentsOn(sample).reduce((sum, place) => sum + weights[place], 0) <= 0)
          cellClass = CANCELLED;
      }
      const on = column.isOn(sample);
      tally[0]--;
      tally[2 * cellClass + Number(on)]++;
      if (on !== (cellClass === DRIVEN)) missed[cellClass].push(sample);
    });
    return { missed, tally };
  }
}
