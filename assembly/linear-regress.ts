/*
 * Chooses the parents of a tile's nodes by stepwise least squares, with an intercept. A true edge shows in all of its
 * unit's uses, so it is judged against their own scatter where that is the larger. Otherwise one stray sample would
 * make an edge, and a missing unit would be shared out among those that it fires with.
 */

import { Bytes, Doubles, Floats, Ints } from "./arrays";
import { addToSamples, countCoUses, measureTile, sumOverUses, sweepPivot } from "./linear-refit";

const LANES = 16;
/** A unit is a candidate parent from this share of the cut, since its evidence grows as other parents enter. */
const CANDIDATE_SHARE: f64 = 0.85;
/** Bounds the size of one regression. A node with more missing parents gets them over several passes. */
const MAX_CANDIDATES = 48;
/** Each pass lowers the residual, which brings weaker edges to light. */
const MAX_PASSES = 3;
/** A unit's uses may scatter this many times as much as all rows do by chance. */
const CHANCE_SCATTER: f64 = 2;
/** An edge needs this many deviations of the rest, as it would have if it showed in 80% of the uses. */
const STEADY: f64 = 2;

function square(value: f64): f64 {
  return value * value;
}

@unmanaged
class Stepwise {
  rows: i32;
  units: i32;
  /** Whether an edge must show in nearly all of its unit's uses. */
  steady: i32;
  leastVariance: f32;
  /** A unit that the chosen ones predict up to this share of its variance can't enter. */
  collinear: f32;
  /** Per unit: its rows as a list, and as `bytes` bytes of bits; their share; and the square that a weight must pass. */
  useStarts: Ints;
  uses: Ints;
  bitsets: usize;
  bytes: i32;
  rates: Doubles;
  floors: Doubles;
  /** The tile, its sums and sums of squares over each unit's uses, and the same over all rows. */
  residual: Floats;
  sums: Floats;
  useSquares: Floats;
  totals: Doubles;
  /** Per lane, how many parents it has, and `room` places for them and for their weights. */
  counts: Ints;
  room: i32;
  parents: Ints;
  weights: Floats;
  /** The regression in hand, with the node's values as the matrix's last row and column. */
  matrix: Doubles;
  scores: Doubles;
  spreads: Doubles;
  scatters: Doubles;
  chosen: Bytes;
  amounts: Floats;

  @inline parentsOf(lane: i32): Ints {
    return changetype<Ints>(this.parents.at(lane * this.room));
  }

  @inline weightsOf(lane: i32): Floats {
    return changetype<Floats>(this.weights.at(lane * this.room));
  }

  @inline usesOf(unit: i32): f64 {
    return <f64>(this.useStarts[unit + 1] - this.useStarts[unit]);
  }

  @inline squaresOf(lane: i32): f64 {
    return max<f64>(0, this.totals[LANES + lane] - square(this.totals[lane]) / <f64>this.rows);
  }
}

function varianceOver(fit: Stepwise, unit: i32, lane: i32): f64 {
  const uses = fit.usesOf(unit);
  if (!fit.steady || uses <= 1) return 0;
  return (
    (<f64>fit.useSquares[unit * LANES + lane] - square(fit.sums[unit * LANES + lane]) / uses) / (uses - 1)
  );
}

function isAmong(units: Ints, count: i32, unit: i32): bool {
  for (let i = 0; i < count; i++) if (units[i] === unit) return true;
  return false;
}

/** Lists, after a lane's parents, the units that go with its residual by `cut` standard errors, the best first. Returns how many. */
function listCandidates(fit: Stepwise, lane: i32, cut: f64): i32 {
  const rows = <f64>fit.rows;
  const least = square(cut) * max<f64>(fit.squaresOf(lane), <f64>fit.leastVariance * rows);
  const total = fit.totals[lane];
  const listed = changetype<Ints>(fit.parentsOf(lane).at(fit.counts[lane]));
  const scores = fit.scores;
  let count = 0;
  for (let unit = 0; unit < fit.units; unit++) {
    const rate = fit.rates[unit];
    const spread = rate * (1 - rate);
    const score = square(<f64>fit.sums[unit * LANES + lane] - total * rate);
    if (score <= least * spread || spread === 0 || isAmong(fit.parentsOf(lane), fit.counts[lane], unit))
      continue;
    if (score <= square(cut) * varianceOver(fit, unit, lane) * rows * spread) continue;
    let place = count;
    for (; place > 0 && scores[place - 1] < score / spread; place--) {
      scores[place] = scores[place - 1];
      listed[place] = listed[place - 1];
    }
    scores[place] = score / spread;
    listed[place] = unit;
    count = min(count + 1, MAX_CANDIDATES);
  }
  return count;
}

/**
 * The centred cross products of the first `size` units that a lane lists. Those with the node's values are rebuilt
 * from the residual in float64, so that each refit corrects the rounding of the one before.
 */
function fillMatrix(fit: Stepwise, lane: i32, size: i32, stride: i32): void {
  const matrix = fit.matrix;
  const units = fit.parentsOf(lane);
  const weights = fit.weightsOf(lane);
  const mean = fit.totals[lane] / <f64>fit.rows;
  memory.fill(changetype<usize>(matrix), 0, (<usize>((size + 1) * stride)) << 3);
  countCoUses(fit.bitsets, fit.bytes, units, size, changetype<usize>(matrix), stride);
  let squares = fit.squaresOf(lane);
  for (let i = 0, row = 0; i < size; i++, row += stride) {
    const uses = fit.usesOf(units[i]);
    for (let j = 0; j < size; j++) matrix[row + j] -= uses * fit.rates[units[j]];
    const withResidual = <f64>fit.sums[units[i] * LANES + lane] - mean * uses;
    let withValues = withResidual;
    for (let j = 0; j < fit.counts[lane]; j++) withValues += matrix[row + j] * <f64>weights[j];
    matrix[row + size] = withValues;
    matrix[size * stride + i] = withValues;
    if (i < fit.counts[lane]) squares += <f64>weights[i] * (withResidual + withValues);
    fit.spreads[i] = matrix[row + i];
    fit.scatters[i] = varianceOver(fit, units[i], lane);
    fit.chosen[i] = 0;
  }
  matrix[size * stride + size] = squares;
}

function canEnter(fit: Stepwise, i: i32, stride: i32, count: i32): bool {
  return fit.matrix[i * stride + i] > <f64>fit.collinear * fit.spreads[i] && 2 * count < fit.rows;
}

/** Returns the change in the number that are chosen. */
function toggle(fit: Stepwise, i: i32, size: i32, stride: i32): i32 {
  sweepPivot(changetype<usize>(fit.matrix), size + 1, stride, i);
  fit.chosen[i] ^= 1;
  return 2 * fit.chosen[i] - 1;
}

/** Starts from the lane's parents, drops edges under `cut` standard errors, and adds the best candidates above it. */
function choose(fit: Stepwise, lane: i32, size: i32, stride: i32, cut: f64): void {
  const matrix = fit.matrix;
  const allowedScatter = (CHANCE_SCATTER * fit.squaresOf(lane)) / <f64>fit.rows;
  let count = 0;
  for (let i = 0; i < fit.counts[lane]; i++)
    if (canEnter(fit, i, stride, count)) count += toggle(fit, i, size, stride);
  for (let step = 0; step < 2 * size; step++) {
    const variance = max<f64>(matrix[size * stride + size] / <f64>(fit.rows - count - 1), fit.leastVariance);
    let weakest = -1;
    let strongest = -1;
    let least = square(cut);
    let most = least;
    for (let i = 0; i < size; i++) {
      // In or out, these are the edge's weight and its square in standard errors.
      const cross = matrix[i * stride + size];
      const weight = fit.chosen[i] ? cross : cross / matrix[i * stride + i];
      const floor = max(
        square(STEADY) * (fit.scatters[i] - allowedScatter),
        fit.floors[fit.parentsOf(lane)[i]],
      );
      const strength =
        square(weight) > floor ? square(cross) / matrix[i * stride + i] / max(variance, fit.scatters[i]) : 0;
      if (fit.chosen[i] && strength < least) {
        weakest = i;
        least = strength;
      } else if (!fit.chosen[i] && strength > most && canEnter(fit, i, stride, count)) {
        strongest = i;
        most = strength;
      }
    }
    // Adding comes first: an edge that looks weak may only be drowned by those that are missing.
    if (strongest < 0 && weakest < 0) break;
    count += toggle(fit, strongest >= 0 ? strongest : weakest, size, stride);
  }
}

/** Gives a lane its new parents, and the residual that they leave. Returns whether any candidate is among them. */
function regress(fit: Stepwise, lane: i32, candidates: i32, cut: f64): bool {
  const old = fit.counts[lane];
  const size = old + candidates;
  const stride = (size + 2) & ~1;
  const units = fit.parentsOf(lane);
  const weights = fit.weightsOf(lane);
  fillMatrix(fit, lane, size, stride);
  choose(fit, lane, size, stride, cut);
  for (let i = 0; i < size; i++) {
    const weight: f32 = fit.chosen[i] ? <f32>fit.matrix[i * stride + size] : 0;
    fit.amounts[i] = (i < old ? weights[i] : 0) - weight;
    weights[i] = weight;
  }
  addToSamples(fit.useStarts, fit.uses, units, fit.amounts, size, fit.residual, lane);
  let count = 0;
  let last = -1;
  for (let i = 0; i < size; i++) {
    if (!fit.chosen[i]) continue;
    units[count] = units[i];
    weights[count++] = weights[i];
    last = i;
  }
  fit.counts[lane] = count;
  return last >= old;
}

/** Takes a tile of values and the parents of its first `lanes`. Leaves their new parents, and the residual's `totals`. */
export function regressTile(fit: Stepwise, lanes: i32, cut: f64): void {
  for (let lane = 0; lane < lanes; lane++) {
    for (let i = 0; i < fit.counts[lane]; i++) fit.amounts[i] = -fit.weightsOf(lane)[i];
    addToSamples(
      fit.useStarts,
      fit.uses,
      fit.parentsOf(lane),
      fit.amounts,
      fit.counts[lane],
      fit.residual,
      lane,
    );
  }
  measureTile(fit.residual, fit.rows, changetype<usize>(fit.totals));
  for (let pass = 0, changed = true; changed && pass < MAX_PASSES; pass++) {
    changed = false;
    sumOverUses(fit.useStarts, fit.uses, fit.units, fit.residual, fit.sums, fit.useSquares);
    for (let lane = 0; lane < lanes; lane++) {
      const candidates = listCandidates(fit, lane, pass === 0 ? CANDIDATE_SHARE * cut : cut);
      if ((pass === 0 || candidates > 0) && regress(fit, lane, candidates, cut)) changed = true;
    }
    measureTile(fit.residual, fit.rows, changetype<usize>(fit.totals));
  }
}
