/* Fits real weights to one node, given the codes. */

import type { Context } from "../../engine/task.js";
import { fitMargin } from "../../fit/margin.js";
import { rowOf } from "../../matrix/lists.js";
import type { WeightedLists } from "../../matrix/weighted.js";
import { CANCELLED, DRIVEN, edgeTo, endOf, IDLE, isNegative, MISS_ROWS } from "../../net/encode/cells.js";
import { centre } from "./centre.js";
import { Column, OUTCOMES } from "./column.js";
import { missCost, type Prices, tallyCost } from "./cost.js";
import type { View } from "./description.js";
import { Groups } from "./groups.js";
import { inheritedEdges } from "./inherit.js";
import { WEIGHTS } from "./settings.js";

export interface WeighedNode {
  readonly edges: readonly number[];
  /** Per edge. The largest has size 1. */
  readonly weights: Float32Array;
  /** Per class, the samples that miss. */
  readonly missed: number[][];
  /** The cells per outcome. */
  readonly tally: Int32Array;
  /** How much less the node's edges and misses cost than they did. */
  readonly saving: number;
}

export class WeightFit {
  readonly #column: Column;
  readonly #groups: Groups;

  constructor(
    context: Context,
    private readonly view: View,
    private readonly prices: Prices,
    private readonly start?: WeightedLists,
  ) {
    this.#column = new Column(context, view);
    this.#groups = new Groups(view.samples);
  }

  /** Keeps the node's earlier edges and weights, if it has any, unless new ones save more than an edge costs. */
  fit(node: number): WeighedNode {
    const { view, prices } = this;
    const column = this.#column;
    column.load(node);
    if (!view.heritage?.known[node]) return this.#fitLoaded(node);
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
    const fitted = this.#fitLoaded(node);
    return tallyCost(kept.tally, prices) - tallyCost(fitted.tally, prices) > prices.edge ? fitted : kept;
  }

  #judge(edges: readonly number[], weights: Float32Array): WeighedNode {
    this.#column.moveTo(edges, 0);
    return { edges, weights, ...this.#outcomes(this.#group(edges), weights), saving: 0 };
  }

  /** Groups the samples by the loaded node's edges, and returns those in which it or one of them is on. */
  #group(edges: readonly number[]): Int32Array {
    const column = this.#column;
    const groups = this.#groups;
    const touched = column.listTouched();
    groups.clear();
    for (let i = 0; i < touched.length; i++) groups.bits[touched[i]] = Number(column.isOn(touched[i]));
    for (const edge of edges) groups.split(rowOf(this.view.uses, endOf(edge)), isNegative(edge));
    return touched;
  }

  #fitLoaded(node: number): WeighedNode {
    const { edges, tally: signed } = this.#column;
    const { edge: edgeCost } = this.prices;
    const before = tallyCost(signed, this.prices) + edgeCost * edges.length;
    const touched = this.#group(edges);
    this.#coverZeros(touched, edges);
    const patterns = this.#groups.contested();
    const start = patterns.balance.length > WEIGHTS.manyPatterns ? this.#startFor(node, edges) : undefined;
    const weights = start ?? Float32Array.from(centre(patterns, fitMargin(patterns)));
    const { missed, tally } = this.#outcomes(touched, weights);
    const after = tallyCost(tally, this.prices) + edgeCost * edges.length;
    return { edges, weights, missed, tally, saving: before - after };
  }

  /** An edge that the start lacks has been added to cancel the others. */
  #startFor(node: number, edges: readonly number[]): Float32Array | undefined {
    if (this.start === undefined) return undefined;
    const ends = rowOf(this.start, node);
    const weights = this.start.weights.subarray(this.start.indptr[node], this.start.indptr[node + 1]);
    const most = Math.max(1, ...weights.map(Math.abs));
    return Float32Array.from(edges, (edge) => (weights[ends.indexOf(endOf(edge))] ?? -most) / most);
  }

  /** A zero with only positive parents on needs one more negative parent. Adds those that pay to `edges`, best first. */
  #coverZeros(touched: Int32Array, edges: number[]): void {
    const groups = this.#groups;
    const { codes, uses, units } = this.view;
    const prior = this.prices.priors[DRIVEN];
    const cells = this.#column.cellsIn(DRIVEN);
    // Per unit, the open zeros in which it is on.
    const votes = new Int32Array(units);
    const vote = (sample: number, change: number): void => {
      for (let i = codes.indptr[sample], end = codes.indptr[sample + 1]; i < end; i++)
        votes[codes.indices[i]] += change;
    };
    const isOpen = (sample: number): boolean => !groups.hasNegative(groups.of[sample]);
    let zeros = touched.filter((sample) => !groups.bits[sample] && groups.of[sample] > 0 && isOpen(sample));
    for (const sample of zeros) vote(sample, 1);
    for (;;) {
      for (const edge of edges) votes[endOf(edge)] = 0;
      const [best] = mostVoted(votes)
        .map((unit) => ({ unit, ...groups.evidenceFor(rowOf(uses, unit)) }))
        .sort((a, b) => b.mended - a.mended || a.contradicted - b.contradicted);
      if (best === undefined) return;
      const saving =
        missCost(zeros.length, cells, prior) - missCost(zeros.length - best.mended, cells, prior);
      if (saving <= this.prices.edge) return;
      edges.push(edgeTo(best.unit, true));
      groups.split(rowOf(uses, best.unit), true);
      for (const sample of zeros) if (!isOpen(sample)) vote(sample, -1);
      zeros = zeros.filter(isOpen);
    }
  }

  /** In the samples that are not `touched`, the node and all its positive parents are off. */
  #outcomes(touched: Int32Array, weights: Float32Array): Pick<WeighedNode, "missed" | "tally"> {
    const groups = this.#groups;
    const classes = groups
      .sums(weights)
      .map((sum, group) =>
        groups.hasPositive(group) ? CANCELLED + Number(sum > 0 || !groups.hasNegative(group)) : IDLE,
      );
    const missed: number[][] = Array.from({ length: MISS_ROWS }, () => []);
    const tally = new Int32Array(OUTCOMES);
    tally[0] = this.view.samples - touched.length;
    for (let i = 0; i < touched.length; i++) {
      const cellClass = classes[groups.of[touched[i]]];
      const bit = groups.bits[touched[i]];
      tally[2 * cellClass + bit]++;
      if (bit !== Number(cellClass === DRIVEN)) missed[cellClass].push(touched[i]);
    }
    return { missed, tally };
  }
}

function mostVoted(votes: Int32Array): number[] {
  const best: number[] = [];
  for (let unit = 0, least = 0; unit < votes.length; unit++) {
    if (votes[unit] <= least) continue;
    best.splice(best.findLastIndex((other) => votes[other] >= votes[unit]) + 1, 0, unit);
    if (best.length > WEIGHTS.maxCandidates) least = votes[best.pop() as number];
  }
  return best;
}
