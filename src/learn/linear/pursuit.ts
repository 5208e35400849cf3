import type { Context } from "../../engine/task.js";
import { pays } from "./cost.js";
import { MIN_USES, type Unit } from "./model.js";
import type { Residual } from "./residual.js";

/** The partner comes from the rows in which the anchor is this many deviations out. The rest add little but time. */
const COVARIANCE_CUT = 2;
/** That cut stays this far out where the anchor has only a downward tail, or it would take every row. */
const LEAST_CUT = 0.5;
/** Rows whose projection is this many deviations up vote on the next direction. */
const TAIL = 1.5;
/**
 * A row's vote grows over this many deviations beyond the cut, and no further. Otherwise the few highest rows
 * decide, and those hold many units that a layer above switched on together.
 */
const FULL_VOTE = 0.5;
/** Up to this many nodes, votes grow freely: height is all that tells a rare unit from others that share one node. */
const SEED_NODES = 4;
/** No cut lies beyond this share of the way to the highest row: a unit that is often on has no far tail. */
const FARTHEST_SHARE = 2 / 3;
/**
 * Nor does one lie more than this many deviations under the tail's typical height. Where units are so rare that a
 * deviation is next to nothing, every unit that shares one child would otherwise pass.
 */
const TAIL_DEPTH = 2;
const MAX_STEPS = 12;
/** A node joins the direction at this many median scores, which is 2.8 deviations of a stray node's. */
const SIGNIFICANT = 4.15;
/**
 * It also needs half the largest score, which keeps two units from fusing. A seed pair would never grow that
 * way, so the first steps ask for half of a lesser one.
 */
const GROWING_STEPS = 3;
const GROWING_RANK = 8;
/** Once it has grown, a direction whose turn has this cosine has arrived. */
const ARRIVED = 0.98;
/** The split into off and on starts this many deviations up, and settles within these steps. */
const FIRST_SPLIT = 2;
const SPLIT_STEPS = 10;
/** A Gaussian cut in two shows a gap of up to 2.7 deviations, so a unit needs more. */
const MIN_GAP = 3;
/** A unit that is mostly on is found as its absence, and turned over at the finish. */
const MAX_RATE = 0.6;
/**
 * A node outside the direction is a child at this share of the largest weight, and this many standard errors. The
 * children of units that often fire along reach less. Weak edges that are true come with the refit.
 */
const CHILD_SHARE = 1 / 2;
const CHILD_ERRORS = 3.5;

const NONE = Number.NEGATIVE_INFINITY;

interface Projection {
  readonly mean: number;
  readonly deviation: number;
  /** The distance from the mean of a cut at this many deviations, kept in step with the highest row. */
  reach(deviations: number): number;
}

/** Follows the third moment from one node to a unit: a sparse 0/1 cause skews the residual along its weights. */
export class Pursuit {
  /** The direction: its nodes, their weights, and how many there are. */
  readonly #nodes: Int32Array;
  readonly #weights: Float32Array;
  #size = 0;
  readonly #rows: Int32Array;
  readonly #votes: Float32Array;
  readonly #tally: Float32Array;

  constructor(
    private readonly context: Context,
    private readonly residual: Residual,
    /** Whether the direction keeps every node. Votes then grow freely, as they must to part units that overlap. */
    private readonly dense: boolean,
  ) {
    const { arena } = context;
    this.#nodes = arena.zeros(Int32Array, residual.rowSum.length);
    this.#weights = arena.zeros(Float32Array, residual.rowSum.length + 4);
    this.#rows = arena.zeros(Int32Array, residual.rows);
    this.#votes = arena.zeros(Float32Array, residual.rows);
    this.#tally = arena.zeros(Float32Array, 4);
  }

  /** @param attempt how often this anchor was tried before, so that each try takes another partner */
  from(anchor: number, attempt: number): Unit | undefined {
    if (!this.#seed(anchor, attempt)) return undefined;
    for (let step = 0; step < MAX_STEPS; step++) {
      const cosine = this.#step(step < GROWING_STEPS ? GROWING_RANK : 1);
      if (this.#size === 0) return undefined;
      if (step >= GROWING_STEPS && cosine > ARRIVED) break;
    }
    const uses = this.#split();
    const unit = uses && this.#unitOn(uses);
    const { noise, rows } = this.residual;
    return unit && pays(unit, noise, rows) && pays(unit, noise, rows, this.residual.loudness(unit))
      ? unit
      : undefined;
  }

  /** Starts on the anchor and a node that covaries with it, signed so that their sum skews upward. */
  #seed(anchor: number, attempt: number): boolean {
    const { residual } = this;
    const { rowSum: covariances, projection } = residual;
    this.#nodes[0] = anchor;
    this.#weights[0] = 1;
    this.#size = 1;
    const own = this.#project();
    const reach = Math.max(own.reach(COVARIANCE_CUT), LEAST_CUT * own.deviation);
    const count = this.#selectRows(own.mean - reach, own.mean + reach);
    for (let i = 0; i < count; i++) this.#votes[i] -= own.mean;
    residual.sumRows(this.#rows, this.#votes, count);
    let partner = anchor;
    for (let rank = 0; rank <= attempt % GROWING_RANK; rank++) {
      covariances[partner] = 0;
      partner = largestPlace(covariances);
    }
    if (covariances[partner] === 0) return false;

    this.#nodes[1] = partner;
    this.#weights[1] = Math.sign(covariances[partner]);
    this.#size = 2;
    const { mean } = this.#project();
    let skew = 0;
    for (let row = 0; row < residual.rows; row++) {
      const value = projection[row] - mean;
      skew += value * value * value;
    }
    if (skew < 0) for (let i = 0; i < 2; i++) this.#weights[i] *= -1;
    return true;
  }

  /** Turns the direction toward the rows that lie far along it, and returns the cosine of the turn. */
  #step(rank: number): number {
    const { kernels } = this.context;
    const { residual } = this;
    const { rowSum: scores, variances } = residual;
    const nodes = this.#nodes;
    const weights = this.#weights;
    const { mean, deviation, reach } = this.#project();
    const cut = mean + reach(this.dense ? FIRST_SPLIT : TAIL);
    const count = this.#selectRows(NONE, cut);
    const fullVote =
      this.#size > SEED_NODES && !this.dense ? FULL_VOTE * deviation : Number.POSITIVE_INFINITY;
    let partial = 0;
    for (let i = 0; i < count; i++) {
      if (this.#votes[i] - cut < fullVote) partial++;
      this.#votes[i] = Math.min(this.#votes[i] - cut, fullVote);
    }
    residual.sumRows(this.#rows, this.#votes, count);
    // Gaussian noise would score the direction's own nodes this much.
    for (let i = 0; i < this.#size; i++) scores[nodes[i]] -= partial * weights[i] * variances[nodes[i]];

    const before = this.#length();
    const old = Array.from(nodes.subarray(0, this.#size), (node, i) => ({
      score: scores[node],
      weight: weights[i],
    }));
    const floor = this.dense
      ? 0
      : SIGNIFICANT * kernels.sizeAtRank(scores, scores.length, Math.ceil(residual.nodes / 2));
    const significant = kernels.selectOutside(scores, scores.length, -floor, floor, nodes, weights);
    weights.fill(0, significant, significant + 4);
    const bar = this.dense
      ? 0
      : Math.max(floor, kernels.sizeAtRank(weights, 4 * Math.ceil(significant / 4), rank) / 2);
    this.#size = 0;
    for (let i = 0; i < significant; i++) {
      if (Math.abs(weights[i]) <= bar) continue;
      nodes[this.#size] = nodes[i];
      weights[this.#size++] = weights[i];
    }
    const after = this.#length();
    for (let i = 0; i < this.#size; i++) weights[i] /= after;
    const product = old.reduce(
      (total, { score, weight }) => total + (Math.abs(score) > bar ? score * weight : 0),
      0,
    );
    return product / (before * after);
  }

  /** Splits the projection into two Gaussians of one variance, and returns the rows of the upper one if it is clear. */
  #split(): Int32Array | undefined {
    const { rows } = this.residual;
    const { mean, deviation, reach } = this.#project();
    let cut = mean + reach(FIRST_SPLIT);
    let clarity = 0;
    for (let step = 0; step < SPLIT_STEPS; step++) {
      const [count, total] = this.#tallyAbove(cut);
      if (count === 0 || count === rows) return undefined;
      const share = count / rows;
      const gap = (total / count - mean) / (1 - share);
      const within = Math.max(0, deviation ** 2 - share * (1 - share) * gap ** 2);
      cut = total / count - gap / 2 + (within * Math.log((1 - share) / share)) / gap;
      clarity = gap / Math.sqrt(within);
    }
    const count = this.#selectRows(NONE, cut);
    return clarity >= MIN_GAP && count >= MIN_USES && count <= MAX_RATE * rows
      ? this.#rows.slice(0, count)
      : undefined;
  }

  /** The unit whose weights are the difference between the mean of these rows and that of the others. */
  #unitOn(uses: Int32Array): Unit {
    const { rowSum: differences, variances, rows, nodes } = this.residual;
    const spread = uses.length * (1 - uses.length / rows);
    this.#votes.fill(1 / spread, 0, uses.length);
    this.residual.sumRows(this.#rows, this.#votes, uses.length);
    const least = CHILD_SHARE * Math.abs(differences[largestPlace(differences)]);
    const children: number[] = [];
    for (let node = 0, next = 0; node < nodes; node++) {
      const size = Math.abs(differences[node]);
      const inDirection = next < this.#size && this.#nodes[next] === node;
      if (inDirection) next++;
      if (inDirection || (size > least && size ** 2 * spread > CHILD_ERRORS ** 2 * variances[node]))
        children.push(node);
    }
    return {
      children: Int32Array.from(children),
      weights: Float32Array.from(children, (node) => differences[node]),
      uses,
    };
  }

  #project(): Projection {
    this.residual.project(this.#nodes, this.#weights, this.#size);
    const tally = this.#tallyAbove(NONE);
    const mean = tally[1] / tally[0];
    const deviation = Math.sqrt(Math.max(0, tally[2] / tally[0] - mean ** 2));
    const highest = tally[3] - mean;
    const [count, total, squares] = this.#tallyAbove(mean + TAIL * deviation);
    const typical = count > 0 ? (squares - mean * (2 * total - count * mean)) / (total - count * mean) : 0;
    const reach = (deviations: number): number =>
      Math.min(Math.max(deviations * deviation, typical - TAIL_DEPTH * deviation), FARTHEST_SHARE * highest);
    return { mean, deviation, reach };
  }

  #tallyAbove(cut: number): Float32Array {
    const { projection } = this.residual;
    this.context.kernels.tallyAbove(projection, projection.length, cut, this.#tally);
    return this.#tally;
  }

  /** Lists the rows whose projection is outside the bounds, with that projection as their vote. */
  #selectRows(low: number, high: number): number {
    const { projection } = this.residual;
    return this.context.kernels.selectOutside(
      projection,
      projection.length,
      low,
      high,
      this.#rows,
      this.#votes,
    );
  }

  #length(): number {
    let squares = 0;
    for (let i = 0; i < this.#size; i++) squares += this.#weights[i] ** 2;
    return Math.sqrt(squares);
  }
}

function largestPlace(values: Float32Array): number {
  let place = 0;
  for (let i = 1, largest = Math.abs(values[0]); i < values.length; i++) {
    if (Math.abs(values[i]) <= largest) continue;
    largest = Math.abs(values[i]);
    place = i;
  }
  return place;
}
