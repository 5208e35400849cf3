// One logistic layer with the state of four Markov chains at its nodes, one chain in each lane of a vector.

import { Bytes, Floats, Ints, Vectors } from "../arrays";
import {
  clamp,
  exp,
  exponentOf,
  HUGE,
  LARGE,
  log,
  mulAdd,
  ONE,
  SIGN,
  scaleDown,
  setConstants,
  softplus,
  splat,
  TINY,
} from "./lanes";

/** Up to these sizes, a level's odds stay within the range of a float. */
export const LIGHT_WEIGHT: f32 = 8;
const LIGHT_THRESHOLD: f32 = 40;

/*
 * All that the hot loops need of an edge, behind one pointer:
 *
 *   | address of the child's state | e^weight | e^−weight |
 *   0                              4          8           12
 */
const EDGE: usize = 12;
const RISE = 4;
const FALL = 8;

/** Values of `Level.used`. */
const USED = 1;
const LISTED = 2;

/**
 * A level's units are the nodes of the level `above`. The last level has no units, and its nodes' odds are those of
 * the top units.
 *
 * A node's state is its odds, so that switching a unit is a multiplication per edge, and pricing the switch takes
 * one logarithm in all. A `heavy` level, whose odds could overflow, holds log-odds instead and is several times slower.
 */
@unmanaged
export class Level {
  reachedCount: i32;
  /** The edges of the `used` units. */
  usedEdges: i32;
  heavy: i32;
  above: Level;
  units: i32;
  nodes: i32;
  thresholds: Floats;
  /** The edges by unit, and by node. */
  starts: Ints;
  children: Ints;
  weights: Floats;
  parentStarts: Ints;
  parents: Ints;
  parentWeights: Floats;
  /** Per edge, a record laid out as `EDGE` says. */
  edges: usize;
  /** Per unit, its load when no other unit is on. */
  restingLoads: Floats;
  /** Per unit, the sum of its chances of being on over some sweeps. */
  tallies: Floats;
  /** Per node, its state with no parent on, and now. */
  rests: Vectors;
  states: Vectors;
  /** Per unit: all ones where it is on, and the summed weights of its children that are on. */
  on: Vectors;
  drives: Vectors;
  /** The units that have been on since `clear`. Only their children can be off their rest. */
  used: Bytes;
  /** Those children, as `listReached` last found them. */
  isReached: Bytes;
  reached: Ints;

  @inline logOdds(node: i32): v128 {
    return this.heavy ? this.states[node] : log(this.states[node]);
  }

  /** A node's odds over its resting odds, or the `inverse`. Neither log-odds counts past `LIGHT_THRESHOLD`. */
  @inline lift(node: i32, inverse: bool): v128 {
    const now = inverse ? this.rests[node] : this.states[node];
    const before = inverse ? this.states[node] : this.rests[node];
    if (!this.heavy) return f32x4.div(now, before);
    const low = splat(-LIGHT_THRESHOLD);
    const high = splat(LIGHT_THRESHOLD);
    return exp(f32x4.sub(clamp(now, low, high), clamp(before, low, high)));
  }

  @inline firstEdge(unit: i32): usize {
    return this.edges + EDGE * <usize>this.starts[unit];
  }

  /** Tells the parents of a node that its bit has changed by `change`. */
  @inline drive(node: i32, change: v128): void {
    addScaled(
      this.drives,
      this.parents,
      this.parentWeights,
      this.parentStarts[node],
      this.parentStarts[node + 1],
      change,
    );
  }

  /** Switches a unit in the lanes of `mask`. */
  @inline flip(unit: i32, mask: v128): void {
    const start = this.starts[unit];
    const end = this.starts[unit + 1];
    const rising = v128.andnot(mask, this.on[unit]);
    const falling = v128.and(mask, this.on[unit]);
    const change = f32x4.sub(v128.and(rising, ONE), v128.and(falling, ONE));
    this.on[unit] = v128.xor(this.on[unit], mask);
    if (!this.used[unit]) {
      this.used[unit] = USED;
      this.usedEdges += end - start;
    }
    this.above.drive(unit, change);
    if (this.heavy) {
      addScaled(this.states, this.children, this.weights, start, end, change);
      return;
    }
    const steady = v128.andnot(ONE, mask);
    const tiny = TINY;
    const huge = HUGE;
    for (let edge = this.firstEdge(unit), last = this.firstEdge(unit + 1); edge < last; edge += EDGE) {
      const state = load<usize>(edge);
      const rise = v128.and(v128.load32_splat(edge, RISE), rising);
      const fall = v128.and(v128.load32_splat(edge, FALL), falling);
      v128.store(state, clamp(f32x4.mul(v128.load(state), v128.or(v128.or(rise, steady), fall)), tiny, huge));
    }
  }

  /**
   * ln ∏ (1 + odds · factor) / (1 + odds) over a unit's edges, where the factor is the one that would switch it. Odds
   * past `LARGE` would not change a ratio, and eight ratios can't overflow.
   */
  @inline logRatio(unit: i32, on: v128, anyOn: bool): v128 {
    const one = ONE;
    const large = LARGE;
    const last = this.firstEdge(unit + 1);
    let edge = this.firstEdge(unit);
    let product = one;
    let exponent = i32x4.splat(0);
    // Two edges a turn, since V8 moves all of a turn's loads to its start, and more would run out of registers.
    for (let turn = 1; edge + EDGE < last; edge += 2 * EDGE, turn++) {
      const first = f32x4.pmin(v128.load(load<usize>(edge)), large);
      const second = f32x4.pmin(v128.load(load<usize>(edge, EDGE)), large);
      let a = v128.load32_splat(edge, RISE);
      let b = v128.load32_splat(edge, EDGE + RISE);
      if (anyOn) {
        a = v128.bitselect(v128.load32_splat(edge, FALL), a, on);
        b = v128.bitselect(v128.load32_splat(edge, EDGE + FALL), b, on);
      }
      const after = f32x4.mul(mulAdd(first, a, one), mulAdd(second, b, one));
      product = f32x4.mul(
        product,
        f32x4.div(after, f32x4.mul(f32x4.add(first, one), f32x4.add(second, one))),
      );
      if (turn & 3) continue;
      const excess = exponentOf(product);
      product = scaleDown(product, excess);
      exponent = i32x4.add(exponent, excess);
    }
    if (edge < last) {
      const odds = f32x4.pmin(v128.load(load<usize>(edge)), large);
      const factor = v128.bitselect(v128.load32_splat(edge, FALL), v128.load32_splat(edge, RISE), on);
      product = f32x4.mul(product, f32x4.div(mulAdd(odds, factor, one), f32x4.add(odds, one)));
    }
    return log(product, exponent);
  }
}

function addScaled(sums: Vectors, places: Ints, weights: Floats, start: i32, end: i32, scale: v128): void {
  for (let i = start; i < end; i++) {
    const place = places[i];
    sums[place] = mulAdd(v128.load32_splat(weights.at(i)), scale, sums[place]);
  }
}

/** Fills a level's tables from its edges and thresholds, and puts its nodes at rest. */
export function prepareLevel(level: Level): void {
  setConstants();
  for (let i = 0, end = level.starts[level.units]; i < end; i++) {
    const weight = level.weights[i];
    const rise = f32x4.extract_lane(exp(splat(weight)), 0);
    const edge = level.edges + EDGE * <usize>i;
    store<usize>(edge, changetype<usize>(level.states) + 16 * <usize>level.children[i]);
    store<f32>(edge, rise, RISE);
    store<f32>(edge, 1 / rise, FALL);
    level.heavy |= i32(abs(weight) > LIGHT_WEIGHT);
  }
  level.heavy |= i32(level.units === 0);
  for (let node = 0; node < level.nodes; node++)
    level.heavy |= i32(abs(level.thresholds[node]) > LIGHT_THRESHOLD);
  for (let node = 0; node < level.nodes; node++) {
    const logOdds = splat(-level.thresholds[node]);
    level.rests[node] = level.states[node] = level.heavy ? logOdds : exp(logOdds);
  }
  for (let unit = 0; unit < level.units; unit++)
    level.restingLoads[unit] = f32x4.extract_lane(loadOf(level, unit), 0);
}

/** A unit's load: what having it on, rather than off, takes from the log-chance that all its children are off. */
export function loadOf(level: Level, unit: i32): v128 {
  const on = level.on[unit];
  const sign = v128.and(on, SIGN);
  if (!level.heavy) {
    return v128.any_true(on)
      ? v128.xor(level.logRatio(unit, on, true), sign)
      : level.logRatio(unit, on, false);
  }
  let change = splat(0);
  for (let i = level.starts[unit]; i < level.starts[unit + 1]; i++) {
    const sum = level.states[level.children[i]];
    const other = f32x4.add(sum, v128.xor(splat(level.weights[i]), sign));
    change = f32x4.add(change, f32x4.sub(softplus(other), softplus(sum)));
  }
  return v128.xor(change, sign);
}

/** Brings `reached` up to date. */
export function listReached(level: Level): void {
  const isReached = level.isReached;
  const reached = level.reached;
  let count = level.reachedCount;
  for (let unit = 0; unit < level.units && count < level.nodes; unit++) {
    if (level.used[unit] !== USED) continue;
    level.used[unit] = LISTED;
    for (let i = level.starts[unit], end = level.starts[unit + 1]; i < end; i++) {
      const node = level.children[i];
      reached[count] = node;
      count += 1 - isReached[node];
      isReached[node] = 1;
    }
  }
  level.reachedCount = count;
}

/** Switches every unit off, and forgets the nodes' bits. */
export function clear(level: Level): void {
  const states = level.states;
  const rests = level.rests;
  const children = level.children;
  if (2 * level.usedEdges > level.nodes) {
    memory.copy(changetype<usize>(states), changetype<usize>(rests), 16 * <usize>level.nodes);
  } else {
    for (let unit = 0; unit < level.units; unit++) {
      if (!level.used[unit]) continue;
      for (let i = level.starts[unit], end = level.starts[unit + 1]; i < end; i++)
        states[children[i]] = rests[children[i]];
    }
  }
  for (let i = 0; i < level.reachedCount; i++) level.isReached[level.reached[i]] = 0;
  level.reachedCount = 0;
  level.usedEdges = 0;
  const zero = i32x4.splat(0);
  for (let unit = 0; unit < level.units; unit++) {
    level.on[unit] = zero;
    level.drives[unit] = zero;
    level.used[unit] = 0;
  }
}
