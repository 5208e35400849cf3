/* Follows the third moment from one node to a unit: a sparse 0/1 cause skews the residual along its weights. */

import { Floats, Ints } from "./arrays";
import { projectRows, Residual, selectOutside, sizeAtRank, sumRows, tallyAbove } from "./linear-discover";
import { log } from "./log";

/** The partner comes from the rows in which the anchor is this many deviations out. The rest add little but time. */
const COVARIANCE_CUT: f64 = 2;
/** That cut stays this far out where the anchor has only a downward tail, or it would take every row. */
const LEAST_CUT: f64 = 0.5;
/** Rows whose projection is this many deviations up vote on the next direction. */
const TAIL: f64 = 1.5;
/**
 * A row's vote grows over this many deviations beyond the cut, and no further. Otherwise the few highest rows
 * decide, and those hold many units that a layer above switched on together.
 */
const FULL_VOTE: f64 = 0.5;
/** Up to this many nodes, votes grow freely: height is all that tells a rare unit from others that share one node. */
const SEED_NODES = 4;
/** No cut lies beyond this share of the way to the highest row: a unit that is often on has no far tail. */
const FARTHEST_SHARE: f64 = 2.0 / 3;
/**
 * Nor does one lie more than this many deviations under the tail's typical height. Where units are so rare that a
 * deviation is next to nothing, every unit that shares one child would otherwise pass.
 */
const TAIL_DEPTH: f64 = 2;
const MAX_STEPS = 12;
/** A node joins the direction at this many median scores, which is 2.8 deviations of a stray node's. */
const SIGNIFICANT: f64 = 4.15;
/**
 * It also needs half the largest score, which keeps two units from fusing. A seed pair would never grow that
 * way, so the first steps ask for half of a lesser one.
 */
const GROWING_STEPS = 3;
const GROWING_RANK = 8;
/** Once it has grown, a direction whose turn has this cosine has arrived. */
const ARRIVED: f64 = 0.98;
/** The split into off and on starts this many deviations up, and settles within these steps. */
const FIRST_SPLIT: f64 = 2;
const SPLIT_STEPS = 10;
/** A Gaussian cut in two shows a gap of up to 2.7 deviations, so a unit needs more. */
const MIN_GAP: f64 = 3;
/** A unit that is mostly on is found as its absence, and turned over at the finish. */
const MAX_RATE: f64 = 0.6;
/**
 * A node outside the direction is a child at this share of the largest weight, and this many standard errors. The
 * children of units that often fire along reach less. Weak edges that are true come with the refit.
 */
const CHILD_SHARE: f64 = 0.5;
const CHILD_ERRORS: f64 = 3.5;

@unmanaged
class Pursuit {
  /** Of the last projection: its mean and deviation, and how far above the mean its highest row and its tail lie. */
  mean: f64;
  deviation: f64;
  highest: f64;
  typical: f64;
  residual: Residual;
  /** Whether the direction keeps every node. Votes then grow freely, as they must to part units that overlap. */
  dense: i32;
  /** The direction, and in the end the unit: its nodes, their weights, and how many there are. */
  size: i32;
  nodes: Ints;
  weights: Floats;
  /** Scratch for the direction before a step, or for the nodes of the last one. */
  oldScores: Floats;
  oldWeights: Floats;
  oldNodes: Ints;
  /** The rows in hand, and in the end the unit's uses. */
  rows: Ints;
  votes: Floats;
  tally: Floats;
}

function tally(pursuit: Pursuit, cut: f64): Floats {
  tallyAbove(pursuit.residual.projection, pursuit.residual.height, <f32>cut, pursuit.tally);
  return pursuit.tally;
}

function project(pursuit: Pursuit): void {
  projectRows(pursuit.residual, pursuit.nodes, pursuit.weights, pursuit.size);
  const sums = tally(pursuit, -Infinity);
  const mean = <f64>sums[1] / <f64>sums[0];
  pursuit.mean = mean;
  pursuit.deviation = sqrt(max<f64>(0, <f64>sums[2] / <f64>sums[0] - mean * mean));
  pursuit.highest = <f64>sums[3] - mean;
  tally(pursuit, mean + TAIL * pursuit.deviation);
  const count = <f64>sums[0];
  const total = <f64>sums[1];
  pursuit.typical =
    count > 0 ? (<f64>sums[2] - mean * (2 * total - count * mean)) / (total - count * mean) : 0;
}

/** The distance from the mean of a cut at this many deviations, kept in step with the highest row. */
function reach(pursuit: Pursuit, deviations: f64): f64 {
  const least = pursuit.typical - TAIL_DEPTH * pursuit.deviation;
  return min(max(deviations * pursuit.deviation, least), FARTHEST_SHARE * pursuit.highest);
}

/** Lists the rows whose projection is outside the bounds, with that projection as their vote. */
function selectRows(pursuit: Pursuit, low: f64, high: f64): i32 {
  const residual = pursuit.residual;
  return selectOutside(
    residual.projection,
    residual.height,
    <f32>low,
    <f32>high,
    pursuit.rows,
    pursuit.votes,
  );
}

function lengthOf(pursuit: Pursuit): f64 {
  let squares: f64 = 0;
  for (let i = 0; i < pursuit.size; i++) squares += <f64>pursuit.weights[i] * <f64>pursuit.weights[i];
  return sqrt(squares);
}

function largestPlace(values: Floats, length: i32): i32 {
  let place = 0;
  for (let i = 1; i < length; i++) if (abs(values[i]) > abs(values[place])) place = i;
  return place;
}

/** Starts on the anchor and a node that covaries with it, signed so that their sum skews upward. */
function seed(pursuit: Pursuit, anchor: i32, attempt: i32): bool {
  const residual = pursuit.residual;
  const covariances = residual.rowSum;
  const weights = pursuit.weights;
  pursuit.nodes[0] = anchor;
  weights[0] = 1;
  pursuit.size = 1;
  project(pursuit);
  const distance = max(reach(pursuit, COVARIANCE_CUT), LEAST_CUT * pursuit.deviation);
  const count = selectRows(pursuit, pursuit.mean - distance, pursuit.mean + distance);
  for (let i = 0; i < count; i++) pursuit.votes[i] = <f32>(<f64>pursuit.votes[i] - pursuit.mean);
  sumRows(residual, pursuit.rows, pursuit.votes, count);
  let partner = anchor;
  for (let rank = 0; rank <= attempt % GROWING_RANK; rank++) {
    covariances[partner] = 0;
    partner = largestPlace(covariances, residual.nodes);
  }
  if (covariances[partner] === 0) return false;

  pursuit.nodes[1] = partner;
  weights[1] = copysign<f32>(1, covariances[partner]);
  pursuit.size = 2;
  project(pursuit);
  let skew: f64 = 0;
  for (let row = 0; row < residual.rows; row++) {
    const value = <f64>residual.projection[row] - pursuit.mean;
    skew += value * value * value;
  }
  if (skew < 0) for (let i = 0; i < 2; i++) weights[i] = -weights[i];
  return true;
}

/** Scores the nodes, in `rowSum`, by the votes of the rows that lie far along the direction. */
function vote(pursuit: Pursuit): void {
  const residual = pursuit.residual;
  project(pursuit);
  const cut = pursuit.mean + reach(pursuit, pursuit.dense ? FIRST_SPLIT : TAIL);
  const count = selectRows(pursuit, -Infinity, cut);
  const full: f64 = pursuit.size > SEED_NODES && !pursuit.dense ? FULL_VOTE * pursuit.deviation : Infinity;
  let partial: f64 = 0;
  for (let i = 0; i < count; i++) {
    const height = <f64>pursuit.votes[i] - cut;
    partial += f64(height < full);
    pursuit.votes[i] = <f32>(height < full ? height : full);
  }
  sumRows(residual, pursuit.rows, pursuit.votes, count);
  // Gaussian noise would score the direction's own nodes this much.
  for (let i = 0; i < pursuit.size; i++) {
    const node = pursuit.nodes[i];
    const noise = partial * <f64>pursuit.weights[i] * residual.variances[node];
    residual.rowSum[node] = <f32>(<f64>residual.rowSum[node] - noise);
  }
}

/** Turns the direction toward the nodes that score, and returns the cosine of the turn. */
function step(pursuit: Pursuit, rank: i32): f64 {
  const residual = pursuit.residual;
  const scores = residual.rowSum;
  const nodes = pursuit.nodes;
  const weights = pursuit.weights;
  vote(pursuit);
  const before = lengthOf(pursuit);
  const oldSize = pursuit.size;
  for (let i = 0; i < oldSize; i++) {
    pursuit.oldScores[i] = scores[nodes[i]];
    pursuit.oldWeights[i] = weights[i];
  }
  const floor: f64 = pursuit.dense
    ? 0
    : SIGNIFICANT * <f64>sizeAtRank(scores, residual.width, (residual.nodes + 1) >> 1);
  const significant = selectOutside(scores, residual.width, <f32>-floor, <f32>floor, nodes, weights);
  v128.store(weights.at(significant), f32x4.splat(0));
  const bar: f64 = pursuit.dense ? 0 : max(floor, <f64>sizeAtRank(weights, (significant + 3) & ~3, rank) / 2);
  let size = 0;
  for (let i = 0; i < significant; i++) {
    nodes[size] = nodes[i];
    weights[size] = weights[i];
    size += i32(<f64>abs(weights[i]) > bar);
  }
  pursuit.size = size;
  const after = lengthOf(pursuit);
  for (let i = 0; i < size; i++) weights[i] = <f32>(<f64>weights[i] / after);
  let product: f64 = 0;
  for (let i = 0; i < oldSize; i++)
    if (<f64>abs(pursuit.oldScores[i]) > bar)
      product += <f64>pursuit.oldScores[i] * <f64>pursuit.oldWeights[i];
  return product / (before * after);
}

/** Splits the projection into two Gaussians of one variance. If that is clear, it lists the upper one's rows and counts them. */
function split(pursuit: Pursuit): i32 {
  const rows = <f64>pursuit.residual.rows;
  project(pursuit);
  let cut = pursuit.mean + reach(pursuit, FIRST_SPLIT);
  let clarity: f64 = 0;
  for (let turn = 0; turn < SPLIT_STEPS; turn++) {
    const count = <f64>tally(pursuit, cut)[0];
    if (count === 0 || count === rows) return 0;
    const share = count / rows;
    const upper = <f64>pursuit.tally[1] / count;
    const gap = (upper - pursuit.mean) / (1 - share);
    const within = max<f64>(0, pursuit.deviation * pursuit.deviation - share * (1 - share) * (gap * gap));
    cut = upper - gap / 2 + (within * log((1 - share) / share)) / gap;
    clarity = gap / sqrt(within);
  }
  const uses = selectRows(pursuit, -Infinity, cut);
  return clarity >= MIN_GAP && <f64>uses <= MAX_RATE * rows ? uses : 0;
}

/** Makes the direction the unit whose weights are the difference between the mean of its rows and that of the others. */
function takeUnit(pursuit: Pursuit, uses: i32): void {
  const residual = pursuit.residual;
  const differences = residual.rowSum;
  const spread = <f64>uses * (1 - <f64>uses / <f64>residual.rows);
  for (let i = 0; i < uses; i++) pursuit.votes[i] = <f32>(1 / spread);
  sumRows(residual, pursuit.rows, pursuit.votes, uses);
  const least = CHILD_SHARE * <f64>abs(differences[largestPlace(differences, residual.nodes)]);
  const oldSize = pursuit.size;
  memory.copy(pursuit.oldNodes.at(0), pursuit.nodes.at(0), oldSize << 2);
  pursuit.size = 0;
  for (let node = 0, next = 0; node < residual.nodes; node++) {
    const size = <f64>abs(differences[node]);
    if (next < oldSize && pursuit.oldNodes[next] === node) next++;
    else if (size <= least || size * size * spread <= CHILD_ERRORS * CHILD_ERRORS * residual.variances[node])
      continue;
    pursuit.nodes[pursuit.size] = node;
    pursuit.weights[pursuit.size++] = differences[node];
  }
}

/** Returns the uses of the unit that it finds, or 0. Each `attempt` at an anchor takes another partner. */
export function pursue(pursuit: Pursuit, anchor: i32, attempt: i32): i32 {
  if (!seed(pursuit, anchor, attempt)) return 0;
  for (let turn = 0; turn < MAX_STEPS; turn++) {
    const cosine = step(pursuit, turn < GROWING_STEPS ? GROWING_RANK : 1);
    if (pursuit.size === 0) return 0;
    if (turn >= GROWING_STEPS && cosine > ARRIVED) break;
  }
  const uses = split(pursuit);
  if (uses > 0) takeUnit(pursuit, uses);
  return uses;
}
