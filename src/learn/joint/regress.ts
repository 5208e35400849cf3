/* Refits one node: a sparse logistic regression on the codes above it, whose misses vote for new parents. */

import type { Context } from "../../engine/task.js";
import { countRows, type Lists } from "../../matrix/lists.js";
import { logit } from "../../net/logistic/levels.js";
import { LogisticNode, SUM, type Totals } from "./node.js";
import { type Rules, SETTINGS } from "./settings.js";
import type { Edge } from "./stack.js";
import { Votes } from "./votes.js";

/** What all the nodes of a level are refitted against. */
export interface Above {
  readonly codes: Lists;
  readonly uses: Lists;
  /** Per unit, what an edge from it must save, or 0 while it is too new to gain or lose any. */
  readonly prices: Float32Array;
  readonly price: number;
  readonly usualLoss: number;
  readonly rules: Rules;
  readonly negative: boolean;
  readonly growing: boolean;
}

export interface Node {
  edges: Edge[];
  bias: number;
  stray: number;
  lost: number;
}

const PRECISION = 1 / SETTINGS.spread ** 2;
/** The ratio of one weight that a new edge tries to the one before. */
const RUNG = 1.75;
const FINEST_RUNG = 1.05;

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** A hard node's positive edges are alike: each turns it on alone, or is nearly as strong as its usual one. */
function leastPositive({ edges, bias }: Node): number {
  const positive = edges.filter(({ weight }) => weight > 0).sort((a, b) => a.weight - b.weight);
  let rest = positive.reduce((sum, { worth }) => sum + Math.max(0, worth), 0) / 2;
  for (const { weight, worth } of positive) {
    rest -= Math.max(0, worth);
    if (rest <= 0) return weight > SETTINGS.warm ? Math.min(-bias, SETTINGS.alike * weight) : 0;
  }
  return 0;
}

export class Regression {
  readonly #cells: LogisticNode;
  readonly #votes: Votes | undefined;
  readonly #samples: number;

  constructor(
    context: Context,
    private readonly above: Above,
  ) {
    const { codes, uses, prices, growing } = above;
    this.#samples = countRows(codes);
    this.#cells = new LogisticNode(context, uses, this.#samples);
    this.#votes = growing && prices.length > 0 ? new Votes(context, above) : undefined;
  }

  /** Changes `node` in place. `onOpen` sees its cells before that. */
  refit(node: Node, ones: Int32Array, seed: number, onOpen?: (cells: LogisticNode) => void): Totals {
    const cells = this.#cells;
    const { floor } = SETTINGS;
    const { firstWeight, leastWeight } = this.above.rules;
    const rate = (ones.length + 0.5) / (this.#samples + 1);
    const leastStray = Math.min(floor, Math.max(10 * floor * rate, 0.3 / this.#samples));
    if (node.edges.length === 0) Object.assign(node, { bias: logit(rate), stray: leastStray, lost: floor });
    cells.open(ones, node.bias, node.stray, node.lost);
    for (const { end, weight } of node.edges) cells.move(end, 0, weight);
    onOpen?.(cells);
    const { over, under } = cells.drawMisses(seed);
    const least = leastPositive(node);
    const unexplained = Math.max(over.length, node.stray * this.#samples) + 0.5;
    node.edges = node.edges.filter((edge) => this.#reweigh(edge, least, unexplained));
    for (const { unit, score } of this.#votes?.among(node.edges, over, under) ?? []) {
      const first = score > 0 ? Math.max(firstWeight, 1.1 * least) : -Math.max(firstWeight, least / 2);
      const edge = this.#bestEdge(unit, first);
      if (edge.worth <= this.above.prices[unit]) continue;
      edge.weight = Math.sign(first) * Math.max(leastWeight, Math.abs(edge.weight));
      node.edges.push(edge);
      cells.move(unit, 0, edge.weight);
    }
    const totals = cells.close();
    if (node.edges.length > 0) this.#calibrate(node, totals, leastStray);
    return totals;
  }

  /** What a node's bits and edges cost once it is refitted. */
  costOf(node: Node, ones: Int32Array): number {
    return this.refit(node, ones, 0).cost + this.above.price * node.edges.length;
  }

  /**
   * What it adds to a node's cost to lose a parent, once it has taken the `edges` that can stand in for that one.
   *
   * @param instead the weight of a unit that takes over the parent's samples
   */
  without(node: Node, ones: Int32Array, unit: number, instead = 0): { rise: number; edges: Edge[] } {
    const cells = this.#cells;
    const { price } = this.above;
    const weight = node.edges.find(({ end }) => end === unit)?.weight ?? 0;
    cells.open(ones, node.bias, node.stray, node.lost);
    for (const edge of node.edges) if (edge.end !== unit) cells.move(edge.end, 0, edge.weight);
    cells.move(unit, 0, instead);
    const sums = cells.sums(unit, instead, instead, weight);
    let rise = sums[SUM.cost] - sums[SUM.second + SUM.cost] - (weight === 0 ? 0 : price);
    const edges: Edge[] = [];
    for (let before = -1; edges.length > before && rise > price; ) {
      before = edges.length;
      const { over, under } = cells.drawMisses(unit, unit);
      const votes = this.#votes?.among([...node.edges, ...edges], over, under) ?? [];
      for (const { unit: heir, score } of votes) {
        if (heir === unit) continue;
        const edge = this.#bestEdge(heir, (Math.sign(score) * Math.abs(weight || instead)) / RUNG);
        if (edge.worth <= price + SETTINGS.heir * rise) continue;
        edges.push(edge);
        cells.move(heir, 0, edge.weight);
        rise -= edge.worth - price;
      }
    }
    cells.clear();
    return { rise, edges };
  }

  /** Takes a Newton step on an edge's weight, and says whether the edge stays. */
  #reweigh(edge: Edge, least: number, unexplained: number): boolean {
    const { end, weight } = edge;
    const sums = this.#cells.sums(end, weight, weight, 0);
    const slope = sums[SUM.slope] - weight * PRECISION;
    const wanted = weight + clamp(slope / (sums[SUM.curve] + 0.1), -SETTINGS.step, SETTINGS.step);
    const step =
      Math.sign(weight) * Math.max(this.above.rules.leastWeight, Math.sign(weight) * wanted) - weight;
    const saving =
      sums[SUM.second + SUM.cost] - sums[SUM.cost] + step * (slope - 0.5 * step * sums[SUM.curve]);
    // Without the edge, the floor would rise to take its ones.
    const more = Math.max(0, sums[SUM.second + SUM.ones] - sums[SUM.ones]);
    edge.weight += step;
    edge.worth = saving - (unexplained + more) * Math.log1p(more / unexplained) + more;
    const price = this.above.prices[end];
    const isWrong = edge.weight > 0 ? edge.weight < least : !this.above.negative;
    const stays = price === 0 || (edge.worth >= SETTINGS.keep * price && !isWrong);
    this.#cells.move(end, weight, stays ? edge.weight : 0);
    return stays;
  }

  /** Climbs a ladder of weights from `first` while the edge gains by it. */
  #bestEdge(unit: number, first: number): Edge {
    const cells = this.#cells;
    const opening = cells.sums(unit, 0, first, 0);
    const base = opening[SUM.second + SUM.cost];
    const edgeAt = (weight: number, cost: number): Edge => ({
      end: unit,
      weight,
      worth: base - cost - 0.5 * PRECISION * weight * weight,
    });
    let best = edgeAt(first, opening[SUM.cost]);
    // Each call weighs two rungs.
    for (
      let weight = RUNG * first;
      best.worth > 0 && Math.abs(weight) < 2 * SETTINGS.spread;
      weight *= RUNG ** 2
    ) {
      const sums = cells.sums(unit, 0, weight, RUNG * weight);
      for (const next of [
        edgeAt(weight, sums[SUM.cost]),
        edgeAt(RUNG * weight, sums[SUM.second + SUM.cost]),
      ]) {
        if (next.worth <= best.worth) return this.#sharpened(best, base);
        best = next;
      }
    }
    return best;
  }

  /** Halves the steps between the rungs. In a hard node, a weight that is a third off loses much of its worth. */
  #sharpened(edge: Edge, base: number): Edge {
    let best = edge;
    for (
      let ratio = Math.sqrt(RUNG);
      ratio > FINEST_RUNG && best.worth > this.above.price && Math.abs(best.weight) > SETTINGS.hard;
      ratio = Math.sqrt(ratio)
    ) {
      const weights = [best.weight / ratio, best.weight * ratio];
      const sums = this.#cells.sums(best.end, 0, weights[0], weights[1]);
      for (const [i, weight] of weights.entries()) {
        const worth = base - sums[i * SUM.second + SUM.cost] - 0.5 * PRECISION * weight * weight;
        if (worth > best.worth) best = { ...best, weight, worth };
      }
    }
    return best;
  }

  /** One Newton step on the bias and on a common scale of the weights, which is what hardens a node. Then its floors. */
  #calibrate(node: Node, { slope, curve, driven, strays, losses }: Totals, leastStray: number): void {
    const squares = PRECISION * node.edges.reduce((sum, { weight }) => sum + weight * weight, 0);
    const [a, b, c] = [curve[0] + 0.3, curve[1], curve[2] + squares + 1];
    const [onBias, onScale] = [slope[0] - PRECISION * node.bias, slope[1] - squares];
    const wanted = (a * onScale - b * onBias) / (a * c - b * b);
    const isAtBound = ({ weight }: Edge): boolean =>
      wanted > 0 ? weight > SETTINGS.mostWeight : Math.abs(weight) <= this.above.rules.leastWeight;
    const stretch = node.edges.some(isAtBound) ? 0 : wanted;
    const shift = (onBias - b * stretch) / a;
    const share = Math.min(1, SETTINGS.step / Math.abs(shift), SETTINGS.stretch / Math.abs(stretch));
    node.bias += share * shift;
    for (const edge of node.edges) edge.weight *= 1 + share * stretch;
    const { floor, mostLost, lostPrior } = SETTINGS;
    node.stray = clamp(strays / (this.#samples - driven + 1), leastStray, this.above.rules.mostStray);
    node.lost = clamp((losses + lostPrior * this.above.usualLoss) / (driven + lostPrior), floor, mostLost);
  }
}
