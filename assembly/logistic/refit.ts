// Given every sample's code, each node of a logistic layer is a sparse logistic regression on the units. This
// takes one round of coordinate descent on it, for four nodes at once, one in each lane of a vector.

import { Floats, Ints, Vectors } from "../arrays";
import { clamp, exp, LANES, LARGE, laneMask, mulAdd, ONE, SIGN, setConstants, splat } from "./lanes";
import { LIGHT_WEIGHT } from "./level";

/** Newton's step overshoots where a chance is near 0 or 1. */
const LONGEST_STEP: f32 = 1;
/** A unit that is no parent of the nodes is examined in one round of this many. */
const TURNS = 4;
/** It is passed over unless the nodes' ones in its uses, or this many times their fair share, exceed the penalty. */
const LIFT: f32 = 4;

/** The codes of all the samples, and what edges cost. */
@unmanaged
class Regression {
  /** In nats: per unit of a weight's size, per edge, and for an edge that is new. */
  penalty: f32;
  price: f32;
  entry: f32;
  round: i32;
  samples: i32;
  units: i32;
  /** Per sample its code, and per unit its uses. */
  codeStarts: Ints;
  codes: Ints;
  useStarts: Ints;
  uses: Ints;
  /** Per sample, the nodes' odds over their resting odds. 1 between calls. */
  lifts: Vectors;
  /** Per unit, its weights on the nodes, and its uses in which they are on. 0 between calls. */
  weights: Vectors;
  hits: Vectors;
  /** The units that have changed `lifts`. */
  scaled: Ints;
  /** The units of an earlier net, and per unit its weights on the nodes in that net. 0 between calls. */
  earlier: i32;
  origins: Vectors;

  @inline scale(unit: i32, factor: v128): void {
    const uses = this.uses;
    const lifts = this.lifts;
    for (let i = this.useStarts[unit], end = this.useStarts[unit + 1]; i < end; i++) {
      const sample = uses[i];
      lifts[sample] = f32x4.mul(lifts[sample], factor);
    }
  }

  @inline usesOf(unit: i32): i32 {
    return this.useStarts[unit + 1] - this.useStarts[unit];
  }

  @inline isParent(unit: i32): bool {
    return v128.any_true(f32x4.ne(this.weights[unit], splat(0)));
  }
}

/** Nodes with their ones and their edges, and the place for their new edges. Thresholds change in place. */
@unmanaged
class Nodes {
  oneStarts: Ints;
  ones: Ints;
  thresholds: Floats;
  starts: Ints;
  parents: Ints;
  weights: Floats;
  newStarts: Ints;
  newParents: Ints;
  newWeights: Floats;
  /** The edges in an earlier net, and per node that net's samples for each of these. */
  originStarts: Ints;
  originParents: Ints;
  originWeights: Floats;
  inertias: Floats;
}

/** Sets the nodes' weights and counts their hits. Returns how many ones each has. */
function gather(regression: Regression, nodes: Nodes, first: i32, lanes: i32): v128 {
  const hits = changetype<Floats>(regression.hits);
  const weights = changetype<Floats>(regression.weights);
  const origins = changetype<Floats>(regression.origins);
  const codeStarts = regression.codeStarts;
  const codes = regression.codes;
  let counts = splat(0);
  for (let lane = 0; lane < lanes; lane++) {
    const node = first + lane;
    for (let i = nodes.starts[node]; i < nodes.starts[node + 1]; i++) {
      weights[LANES * nodes.parents[i] + lane] = nodes.weights[i];
    }
    for (let i = nodes.originStarts[node]; i < nodes.originStarts[node + 1]; i++) {
      origins[LANES * nodes.originParents[i] + lane] = nodes.originWeights[i];
    }
    for (let i = nodes.oneStarts[node], last = nodes.oneStarts[node + 1]; i < last; i++) {
      const sample = nodes.ones[i];
      for (let j = codeStarts[sample], end = codeStarts[sample + 1]; j < end; j++)
        hits[LANES * codes[j] + lane] += 1;
    }
    counts = v128.bitselect(
      splat(<f32>(nodes.oneStarts[node + 1] - nodes.oneStarts[node])),
      counts,
      laneMask(lane),
    );
  }
  return counts;
}

/** Moves a unit's weights on the nodes to the best of a quadratic model, which is the origin unless a change pays. */
function refitUnit(regression: Regression, unit: i32, restingOdds: v128, open: v128, inertia: v128): void {
  const uses = regression.uses;
  const lifts = regression.lifts;
  const one = ONE;
  const large = LARGE;
  let expected = splat(0);
  // Starting from 1 damps the step where there is little evidence.
  let curvature = one;
  for (let i = regression.useStarts[unit], end = regression.useStarts[unit + 1]; i < end; i++) {
    const odds = f32x4.pmin(f32x4.mul(lifts[uses[i]], restingOdds), large);
    const off = f32x4.div(one, f32x4.add(odds, one));
    const on = f32x4.mul(odds, off);
    expected = f32x4.add(expected, on);
    curvature = mulAdd(on, off, curvature);
  }
  const weight = regression.weights[unit];
  const origin = regression.origins[unit];
  const pull = mulAdd(curvature, f32x4.sub(weight, origin), f32x4.sub(regression.hits[unit], expected));
  const surplus = f32x4.pmax(f32x4.sub(f32x4.abs(pull), splat(regression.penalty)), splat(0));
  const size = f32x4.div(surplus, mulAdd(curvature, inertia, curvature));
  const price = v128.bitselect(splat(regression.entry), splat(regression.price), f32x4.eq(weight, origin));
  const pays = v128.and(open, f32x4.gt(f32x4.mul(surplus, size), f32x4.add(price, price)));
  const wanted = f32x4.add(origin, v128.and(pays, v128.or(size, v128.and(pull, SIGN))));
  const limit = f32x4.pmax(f32x4.abs(origin), splat(LIGHT_WEIGHT));
  const best = clamp(wanted, f32x4.neg(limit), limit);
  const moved = clamp(best, f32x4.sub(weight, splat(LONGEST_STEP)), f32x4.add(weight, splat(LONGEST_STEP)));
  regression.weights[unit] = moved;
  if (v128.any_true(f32x4.ne(moved, weight))) regression.scale(unit, exp(f32x4.sub(moved, weight)));
}

/** Puts a sample's lift back to 1, and returns how far it had raised the nodes' chances. */
function takeLift(lifts: Vectors, sample: i32, restingOdds: v128, restingChance: v128): v128 {
  const odds = f32x4.pmin(f32x4.mul(lifts[sample], restingOdds), LARGE);
  lifts[sample] = ONE;
  return f32x4.sub(f32x4.div(odds, f32x4.add(odds, ONE)), restingChance);
}

/** Puts every lift back to 1, and returns the ones that the nodes are expected to have. */
function expectedOnes(regression: Regression, scaledCount: i32, restingOdds: v128): v128 {
  const lifts = regression.lifts;
  const uses = regression.uses;
  const samples = regression.samples;
  const resting = f32x4.div(restingOdds, f32x4.add(restingOdds, ONE));
  let visits = 0;
  for (let i = 0; i < scaledCount && visits <= samples; i++)
    visits += regression.usesOf(regression.scaled[i]);
  let raised = splat(0);
  if (visits > samples) {
    for (let sample = 0; sample < samples; sample++)
      raised = f32x4.add(raised, takeLift(lifts, sample, restingOdds, resting));
  } else {
    // A sample that comes up a second time is back at rest, and adds nothing.
    for (let i = 0; i < scaledCount; i++) {
      const unit = regression.scaled[i];
      for (let j = regression.useStarts[unit], end = regression.useStarts[unit + 1]; j < end; j++) {
        raised = f32x4.add(raised, takeLift(lifts, uses[j], restingOdds, resting));
      }
    }
  }
  return mulAdd(resting, splat(<f32>samples), raised);
}

/** Lists each node's parents, and clears the weights, the hits and the origins. */
function scatter(regression: Regression, scaledCount: i32, nodes: Nodes, first: i32, lanes: i32): void {
  const weights = changetype<Floats>(regression.weights);
  let length = nodes.newStarts[first];
  for (let lane = 0; lane < lanes; lane++) {
    for (let i = 0; i < scaledCount; i++) {
      const unit = regression.scaled[i];
      const weight = weights[LANES * unit + lane];
      weights[LANES * unit + lane] = 0;
      nodes.newParents[length] = unit;
      nodes.newWeights[length] = weight;
      length += i32(weight !== 0);
    }
    nodes.newStarts[first + lane + 1] = length;
  }
  memory.fill(changetype<usize>(regression.hits), 0, 16 * regression.units);
  memory.fill(changetype<usize>(regression.origins), 0, 16 * regression.earlier);
}

/** @param offset the number of the first node in its layer, which is a multiple of `LANES` */
export function refitNodes(regression: Regression, nodes: Nodes, count: i32, offset: i32): void {
  setConstants();
  const units = regression.units;
  const samples = splat(<f32>regression.samples);
  for (let first = 0; first < count; first += LANES) {
    const lanes = min(LANES, count - first);
    const open = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(lanes));
    // Half a 1 and half a 0 at the least keep the threshold of a constant node finite.
    const ones = clamp(gather(regression, nodes, first, lanes), splat(0.5), f32x4.sub(samples, splat(0.5)));
    const rates = f32x4.div(ones, samples);
    const thresholds = v128.and(v128.load(nodes.thresholds.at(first)), open);
    const inertia = v128.and(v128.load(nodes.inertias.at(first)), open);
    const restingOdds = exp(f32x4.neg(thresholds));
    for (let unit = 0; unit < units; unit++) {
      if (regression.isParent(unit)) regression.scale(unit, exp(regression.weights[unit]));
    }
    const turn = (offset + first) / LANES + regression.round;
    let scaledCount = 0;
    for (let unit = 0; unit < units; unit++) {
      const wasParent = regression.isParent(unit);
      if (!wasParent) {
        if ((turn + unit) % TURNS !== 0) continue;
        const most = f32x4.pmax(
          regression.hits[unit],
          f32x4.mul(rates, splat(LIFT * <f32>regression.usesOf(unit))),
        );
        if (!v128.any_true(f32x4.gt(most, splat(regression.penalty)))) continue;
      }
      refitUnit(regression, unit, restingOdds, open, unit < regression.earlier ? inertia : splat(0));
      if (wasParent || regression.isParent(unit)) regression.scaled[scaledCount++] = unit;
    }
    const excess = f32x4.sub(expectedOnes(regression, scaledCount, restingOdds), ones);
    // No model's curvature is above that of the nodes' plain rates, so this step is a cautious one.
    const step = f32x4.div(excess, f32x4.mul(ones, f32x4.sub(ONE, rates)));
    v128.store(
      nodes.thresholds.at(first),
      f32x4.add(thresholds, clamp(step, splat(-LONGEST_STEP), splat(LONGEST_STEP))),
    );
    scatter(regression, scaledCount, nodes, first, lanes);
  }
}
