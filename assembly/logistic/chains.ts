// Markov chains over the hidden units of a logistic net, given a sample. Four chains run at once, one in each lane
// of a vector: four samples while learning, and one sample four times over when asking about it.

import { Bytes, Ints, Vectors } from "../arrays";
import {
  exp,
  LANES,
  laneMask,
  log,
  logistic,
  mulAdd,
  ONE,
  SIGN,
  setConstants,
  splat,
  total,
  uniform,
} from "./lanes";
import { clear, Level, listReached, loadOf } from "./level";

/** A unit that is off is tried e² times as often as its prior, or the sample with no other unit on, would have it on. */
const EAGERNESS: f32 = 2;
const RANDOM_STEP = 0x9e3779b9;

/** The chains of one thread. */
@unmanaged
class Chains {
  counter: v128;
  /** Per lane, ln p(sample | units) less its value with no unit on. */
  fit: v128;
  bottom: Level;

  @inline draw(): v128 {
    this.counter = i32x4.add(this.counter, i32x4.splat(RANDOM_STEP));
    return uniform(this.counter);
  }
}

/** Switches every unit off, and forgets the samples. */
function restart(chains: Chains, seed: i32): void {
  for (let level = chains.bottom; level.units > 0; level = level.above) clear(level);
  chains.fit = splat(0);
  // The lanes start a quarter of the counter's range apart.
  chains.counter = i32x4.add(i32x4.splat(seed), i32x4(0, 1 << 30, 2 << 30, 3 << 30));
}

/** Shows the chains in the lanes of `mask` a sample's ones. */
function observe(bottom: Level, ones: Ints, start: i32, end: i32, mask: v128): void {
  const change = v128.and(mask, ONE);
  for (let i = start; i < end; i++) bottom.drive(ones[i], change);
}

/**
 * Offers each unit of a level one Metropolis–Hastings switch. A unit that is off is only tried with a chance that
 * its drive sets, so most cost no walk over their edges, and switching off is made rarer to match.
 *
 * @param heat the power to which the chance of the level's nodes is raised
 * @param tally whether to add to the level's `tallies`
 */
function sweep(chains: Chains, level: Level, heat: f32, tally: bool): void {
  const power = splat(heat);
  const eagerness = splat(EAGERNESS);
  for (let unit = 0, units = level.units; unit < units; unit++) {
    const on = level.on[unit];
    const prior = level.above.logOdds(unit);
    const drive = level.drives[unit];
    const alone = mulAdd(f32x4.sub(drive, v128.load32_splat(level.restingLoads.at(unit))), power, prior);
    const logTry = f32x4.pmin(f32x4.add(f32x4.pmax(alone, prior), eagerness), splat(0));
    const logLuck = log(chains.draw());
    const tried = v128.or(on, f32x4.lt(logLuck, logTry));
    if (!v128.any_true(tried)) continue;
    const gain = f32x4.sub(drive, loadOf(level, unit));
    const logOdds = mulAdd(gain, power, prior);
    if (tally) {
      const weighted = f32x4.mul(logistic(logOdds), exp(v128.andnot(f32x4.neg(logTry), on)));
      level.tallies[unit] += total(v128.and(weighted, tried));
    }
    const flips = v128.and(tried, f32x4.lt(logLuck, v128.bitselect(f32x4.sub(logTry, logOdds), logOdds, on)));
    if (!v128.any_true(flips)) continue;
    if (level === chains.bottom) {
      chains.fit = f32x4.add(chains.fit, v128.and(flips, v128.xor(gain, v128.and(on, SIGN))));
    }
    level.flip(unit, flips);
  }
}

function sweepAll(chains: Chains, heat: f32, tally: bool): void {
  for (let level = chains.bottom; level.units > 0; level = level.above) {
    sweep(chains, level, level === chains.bottom ? heat : 1, tally);
  }
}

/** Draws the units of `level`, and first those above, as the net would with no sample in view. */
function drawPrior(chains: Chains, level: Level): void {
  if (level.units === 0) return;
  drawPrior(chains, level.above);
  for (let unit = 0; unit < level.units; unit++) {
    const flips = f32x4.lt(chains.draw(), logistic(level.above.logOdds(unit)));
    if (!v128.any_true(flips)) continue;
    if (level === chains.bottom) {
      chains.fit = f32x4.add(chains.fit, v128.and(flips, f32x4.sub(level.drives[unit], loadOf(level, unit))));
    }
    level.flip(unit, flips);
  }
}

/**
 * Annealed importance sampling: starts the chains from the prior, and brings one sample into view in `steps`.
 * Writes to `weights`, per lane, an estimate of ln p(sample) less its value with no unit on.
 */
export function annealChains(
  chains: Chains,
  ones: Ints,
  count: i32,
  steps: i32,
  seed: i32,
  weights: Vectors,
): void {
  setConstants();
  restart(chains, seed);
  observe(chains.bottom, ones, 0, count, i32x4.splat(-1));
  drawPrior(chains, chains.bottom);
  let weight = splat(0);
  let heat: f32 = 0;
  for (let step = 1; step <= steps; step++) {
    // The fit varies most among draws from the prior, so the first steps are the smallest.
    const share = <f32>step / <f32>steps;
    const next = share * sqrt(share);
    weight = mulAdd(chains.fit, splat(next - heat), weight);
    heat = next;
    sweepAll(chains, heat, false);
  }
  weights[0] = weight;
}

/**
 * Runs the chains on, and tallies the units. With `lifts`, it sums there each reached node's `lift` of every
 * sweep, the inverse one for a node that `isOn`.
 */
export function sweepChains(chains: Chains, sweeps: i32, isOn: Bytes, lifts: Vectors): void {
  setConstants();
  const bottom = chains.bottom;
  const reached = bottom.reached;
  const wanted = changetype<usize>(lifts) !== 0;
  for (let round = 0, listed = 0; round < sweeps; round++) {
    sweepAll(chains, 1, !wanted);
    if (!wanted) continue;
    listReached(bottom);
    // Until a node is reached, its lift is 1. To sum the excess over 1 instead would round small lifts to 0.
    for (; listed < bottom.reachedCount; listed++) lifts[reached[listed]] = splat(<f32>round);
    for (let i = 0, end = bottom.reachedCount; i < end; i++) {
      const node = reached[i];
      lifts[node] = f32x4.add(lifts[node], bottom.lift(node, isOn[node] !== 0));
    }
  }
}

/** One level's codes for a run of samples, before and after. */
@unmanaged
class Codes {
  above: Codes;
  starts: Ints;
  units: Ints;
  newStarts: Ints;
  newUnits: Ints;
}

function restore(level: Level, codes: Codes, first: i32, lanes: i32, masks: Vectors): void {
  for (let lane = 0; lane < lanes; lane++) {
    const mask = laneMask(lane);
    for (let i = codes.starts[first + lane], end = codes.starts[first + lane + 1]; i < end; i++) {
      masks[codes.units[i]] = v128.or(masks[codes.units[i]], mask);
    }
  }
  for (let unit = 0; unit < level.units; unit++) {
    const mask = masks[unit];
    if (!v128.any_true(mask)) continue;
    masks[unit] = i32x4.splat(0);
    level.flip(unit, mask);
  }
}

function save(level: Level, codes: Codes, first: i32, lanes: i32): void {
  const on = changetype<Ints>(level.on);
  const units = codes.newUnits;
  let count = codes.newStarts[first];
  for (let lane = 0; lane < lanes; lane++) {
    for (let unit = 0, end = level.units; unit < end; unit++) {
      units[count] = unit;
      count -= on[LANES * unit + lane];
    }
    codes.newStarts[first + lane + 1] = count;
  }
}

/** Takes up each sample's chain where its `codes` left off, for some sweeps. `masks` is a zeroed vector per unit. */
export function redrawCodes(
  chains: Chains,
  starts: Ints,
  ones: Ints,
  rows: i32,
  codes: Codes,
  sweeps: i32,
  seeds: Ints,
  masks: Vectors,
): void {
  setConstants();
  for (let first = 0; first < rows; first += LANES) {
    const lanes = min(LANES, rows - first);
    restart(chains, seeds[first / LANES]);
    for (let lane = 0; lane < lanes; lane++) {
      observe(chains.bottom, ones, starts[first + lane], starts[first + lane + 1], laneMask(lane));
    }
    for (let level = chains.bottom, own = codes; level.units > 0; level = level.above, own = own.above) {
      restore(level, own, first, lanes, masks);
    }
    for (let round = 0; round < sweeps; round++) sweepAll(chains, 1, false);
    for (let level = chains.bottom, own = codes; level.units > 0; level = level.above, own = own.above) {
      save(level, own, first, lanes);
    }
  }
}
