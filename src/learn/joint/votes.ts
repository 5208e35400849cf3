/* A node's misses vote for its new parents. */

import type { Context } from "../../engine/task.js";
import { countRows, rowLength } from "../../matrix/lists.js";
import type { Above } from "./regress.js";
import { SETTINGS } from "./settings.js";
import type { Edge } from "./stack.js";
import { Tally } from "./tally.js";

/** An edge saves at most about this many nats for each unit of its squared z-score. */
const NATS_PER_SCORE = 8;

/** The score is a squared z-score, with the sign that the edge would have. */
export interface Vote {
  readonly unit: number;
  readonly score: number;
}

export class Votes {
  readonly #kernels: Context["kernels"];
  readonly #tally: Tally;
  readonly #rates: Float32Array;
  readonly #found: Int32Array;
  readonly #scores: Float32Array;

  constructor(
    context: Context,
    private readonly above: Above,
  ) {
    const { arena, kernels } = context;
    const { codes, uses, prices } = above;
    const room = 8 * Math.ceil(prices.length / 8);
    this.#kernels = kernels;
    this.#tally = new Tally(context, codes, prices.length);
    this.#rates = arena.zeros(Float32Array, room);
    this.#rates.set(prices.map((_, unit) => rowLength(uses, unit) / countRows(codes)));
    this.#found = arena.uninitialized(Int32Array, room);
    this.#scores = arena.uninitialized(Float32Array, room);
  }

  /** The units, other than a node's parents, that are on in the most misses of one kind, beyond chance. The best comes first. */
  among(edges: readonly Edge[], over: Int32Array, under: Int32Array): Vote[] {
    const { codes, prices, price, negative } = this.above;
    const { counts, surplus } = this.#tally.count(over, under, SETTINGS.voters);
    for (const { end } of edges) counts[end] = 0;
    let bar = (over.length < SETTINGS.floor * countRows(codes) ? SETTINGS.rareVote : SETTINGS.vote) ** 2;
    const [found, scores] = [this.#found, this.#scores];
    const length = this.#kernels.listUneven(counts, this.#rates, prices.length, surplus, bar, found, scores);
    const best: Vote[] = [];
    for (let i = 0; i < length; i++) {
      const unit = found[i];
      const score = scores[i];
      const size = Math.abs(score);
      if (size <= bar || (score < 0 && !negative)) continue;
      if (prices[unit] === 0 || NATS_PER_SCORE * size <= prices[unit] - price) continue;
      best.splice(best.findLastIndex((vote) => Math.abs(vote.score) >= size) + 1, 0, { unit, score });
      if (best.length > SETTINGS.candidates) bar = Math.abs(best.pop()?.score as number);
    }
    return best;
  }
}
