// The encoder of a linear layer. It holds 16 samples, one in each lane. A sweep lays their residuals out as
// [node][lane], so that one pass over the edges correlates every unit with all 16, and then flips units lane by lane.

import { Floats, Ints } from "./arrays";
import { total } from "./lanes";
import { transposeFloats } from "./moments";

const LANES = 16;
/** Clean samples settle in two or three sweeps. This only bounds a search that rounding keeps from ending. */
const MAX_SWEEPS = 64;
/** A sweep flips units in this many tiers, each asking half the gain of the last. The final one asks any gain. */
const TIERS = 4;
/** A flip that would lose under this share of the unit's length is tried again once the others have been made. */
const NEAR_MISS: f32 = 0.5;
/** The prior may outweigh no more than this share of a unit's length, so that an exact fit always wins. */
const MAX_CHARGE: f32 = 0.9;

@unmanaged
class Coder {
  units!: i32;
  /** The nodes, padded to a multiple of 4, and the distance between two lanes' residuals. */
  width!: i32;
  stride!: i32;
  edgeStarts!: Ints;
  children!: Ints;
  /** Each weight times its child's scale. */
  weights!: Floats;
  /** Per unit, the sum of its squared weights. */
  lengths!: Floats;
  /** Per unit, 2 ln((1 − rate) / rate): what switching it on costs in noise variances, over the nodes. */
  costs!: Floats;
  offsets!: Floats;
  scales!: Floats;
  /** [lane][node]: a sample on entry, then what its code leaves unexplained. */
  residuals!: Floats;
  /** The same as [node][lane], as of the start of the sweep. */
  tile!: Floats;
  /** Per lane, the sweeps that its sample has had. */
  sweeps!: Ints;
  /** Per lane, the sum of its squared residuals. */
  misfits!: Floats;
  /** [unit][lane]: what a flip would add to the code, so 1 when the unit is off and −1 when it is on. */
  steps!: Floats;
  /** [lane][unit]: the units that seem worth a flip, and their gains. */
  candidates!: Ints;
  gains!: Floats;
  counts!: Ints;

  @inline residualOf(lane: i32): Floats {
    return changetype<Floats>(this.residuals.at(lane * this.stride));
  }

  whiten(lane: i32): void {
    const residual = this.residualOf(lane);
    const offsets = this.offsets;
    const scales = this.scales;
    for (let node = 0, end = this.width; node < end; node += 4) {
      const centred = f32x4.sub(v128.load(residual.at(node)), v128.load(offsets.at(node)));
      v128.store(residual.at(node), f32x4.mul(centred, v128.load(scales.at(node))));
    }
  }

  /** Sets a lane's misfit, and returns it. */
  measure(lane: i32): f32 {
    const residual = this.residualOf(lane);
    let squares = f32x4.splat(0);
    for (let at = residual.at(0), end = residual.at(this.width); at < end; at += 16) {
      squares = f32x4.add(squares, f32x4.mul(v128.load(at), v128.load(at)));
    }
    this.misfits[lane] = total(squares);
    return this.misfits[lane];
  }

  /** By how much flipping `unit` would lower the cost of four lanes, given its products with their residuals. */
  @inline gainsOf(unit: i32, lane: i32, products: v128): v128 {
    const length = f32x4.splat(this.lengths[unit]);
    const cost = f32x4.splat(this.costs[unit]);
    const prior = f32x4.mul(cost, v128.load(this.misfits.at(lane)));
    const charge = f32x4.pmin(prior, f32x4.mul(length, f32x4.splat(MAX_CHARGE)));
    const pull = f32x4.sub(f32x4.add(products, products), charge);
    return f32x4.sub(f32x4.mul(v128.load(this.steps.at(unit * LANES + lane)), pull), length);
  }

  /** Lists `unit` as a candidate in those of four lanes that are `open` and where it gains, or nearly. */
  @inline offer(unit: i32, firstLane: i32, products: v128, open: i32): void {
    const gains = this.gainsOf(unit, firstLane, products);
    let lanes =
      i32x4.bitmask(f32x4.gt(gains, f32x4.splat(-NEAR_MISS * this.lengths[unit]))) & (open >> firstLane);
    if (lanes === 0) return;
    const spill = changetype<Floats>(this.misfits.at(LANES));
    v128.store(spill.at(0), gains);
    for (; lanes !== 0; lanes &= lanes - 1) {
      const lane = firstLane + ctz(lanes);
      const slot = lane * this.units + this.counts[lane];
      this.counts[lane] += 1;
      this.candidates[slot] = unit;
      this.gains[slot] = spill[ctz(lanes)];
    }
  }

  findCandidates(open: i32): void {
    const children = this.children;
    const weights = this.weights;
    const tile = this.tile;
    for (let unit = 0; unit < this.units; unit++) {
      let s0 = f32x4.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      for (let edge = this.edgeStarts[unit], end = this.edgeStarts[unit + 1]; edge < end; edge++) {
        const weight = v128.load32_splat(weights.at(edge));
        const at = tile.at(children[edge] * LANES);
        s0 = f32x4.add(s0, f32x4.mul(weight, v128.load(at)));
        s1 = f32x4.add(s1, f32x4.mul(weight, v128.load(at, 16)));
        s2 = f32x4.add(s2, f32x4.mul(weight, v128.load(at, 32)));
        s3 = f32x4.add(s3, f32x4.mul(weight, v128.load(at, 48)));
      }
      this.offer(unit, 0, s0, open);
      this.offer(unit, 4, s1, open);
      this.offer(unit, 8, s2, open);
      this.offer(unit, 12, s3, open);
    }
  }

  /** The same for four lanes alone, which is all that a single sample or a tile's last open one needs. */
  findCandidatesFrom(firstLane: i32, open: i32): void {
    const children = this.children;
    const weights = this.weights;
    const tile = changetype<Floats>(this.tile.at(firstLane));
    for (let unit = 0; unit < this.units; unit++) {
      let sums = f32x4.splat(0);
      for (let edge = this.edgeStarts[unit], end = this.edgeStarts[unit + 1]; edge < end; edge++) {
        const values = v128.load(tile.at(children[edge] * LANES));
        sums = f32x4.add(sums, f32x4.mul(v128.load32_splat(weights.at(edge)), values));
      }
      this.offer(unit, firstLane, sums, open);
    }
  }

  /** Flips `unit` if it still gains more than `bar`, and returns its gain. */
  @inline tryFlip(unit: i32, lane: i32, bar: f32): f32 {
    const children = this.children;
    const weights = this.weights;
    const residual = this.residualOf(lane);
    const start = this.edgeStarts[unit];
    const end = this.edgeStarts[unit + 1];
    let sums = f32x4.splat(0);
    let next = start;
    for (; next + 4 <= end; next += 4) {
      const at = children.at(next);
      let four = v128.load32_zero(residual.at(load<i32>(at)));
      four = v128.load32_lane(residual.at(load<i32>(at, 4)), four, 1);
      four = v128.load32_lane(residual.at(load<i32>(at, 8)), four, 2);
      four = v128.load32_lane(residual.at(load<i32>(at, 12)), four, 3);
      sums = f32x4.add(sums, f32x4.mul(four, v128.load(weights.at(next))));
    }
    let product = total(sums);
    for (; next < end; next++) product += weights[next] * residual[children[next]];
    const gain = f32x4.extract_lane(this.gainsOf(unit, lane, f32x4.splat(product)), 0);
    if (gain > bar) {
      const step = this.steps[unit * LANES + lane];
      this.steps[unit * LANES + lane] = -step;
      this.misfits[lane] = max<f32>(0, this.misfits[lane] + this.lengths[unit] - 2 * step * product);
      for (let edge = start; edge < end; edge++) residual[children[edge]] -= step * weights[edge];
    }
    return gain;
  }

  /** Flips a lane's candidates, the best first. Returns whether any flipped. */
  flipCandidates(lane: i32, settled: f32): bool {
    const start = lane * this.units;
    const end = start + this.counts[lane];
    const gains = this.gains;
    let bar: f32 = 0;
    for (let slot = start; slot < end; slot++) if (gains[slot] > bar) bar = gains[slot];
    let flipped = false;
    for (let tier = 1; tier <= TIERS; tier++) {
      bar = tier < TIERS ? bar / 2 : 0;
      for (let slot = start; slot < end; slot++) {
        if (gains[slot] <= bar) continue;
        const gain = this.tryFlip(this.candidates[slot], lane, bar);
        if (gain > bar) flipped = true;
        gains[slot] = gain > bar ? 0 : gain;
      }
    }
    // This spares most samples a second sweep.
    for (let slot = start; flipped && slot < end && this.misfits[lane] >= settled; slot++) {
      if (gains[slot] < 0) this.tryFlip(this.candidates[slot], lane, 0);
    }
    return flipped;
  }

  /** Leaves these lanes' active units, ascending, as their candidates, and switches them off. */
  @inline takeActive(finished: i32): void {
    memory.fill(this.counts.at(0), 0, 4 * LANES);
    for (let unit = 0; unit < this.units; unit++) {
      const at = this.steps.at(unit * LANES);
      const low = i32x4.bitmask(v128.load(at)) | (i32x4.bitmask(v128.load(at, 16)) << 4);
      const high = i32x4.bitmask(v128.load(at, 32)) | (i32x4.bitmask(v128.load(at, 48)) << 4);
      for (let lanes = (low | (high << 8)) & finished; lanes !== 0; lanes &= lanes - 1) {
        const lane = ctz(lanes);
        this.candidates[lane * this.units + this.counts[lane]] = unit;
        this.counts[lane] += 1;
        this.steps[unit * LANES + lane] = 1;
      }
    }
  }
}

/**
 * Gives the samples in the `held` lanes a sweep, and returns the lanes that are finished, and so free for new samples.
 * One whose misfit is under `settled` has no flip left that gains.
 */
export function sweepLanes(coder: Coder, held: i32, settled: f32): i32 {
  let open = held;
  for (let lanes = held; lanes !== 0; lanes &= lanes - 1) {
    const lane = ctz(lanes);
    if (coder.sweeps[lane] > 0) continue;
    coder.whiten(lane);
    if (coder.measure(lane) < settled) open &= ~(1 << lane);
  }
  memory.fill(coder.counts.at(0), 0, 4 * LANES);
  if (open === 0) return held;
  transposeFloats(coder.residuals, coder.stride, LANES, coder.width, coder.tile, LANES);
  const firstLane = ctz(open) & ~3;
  if (open >> firstLane < 16) coder.findCandidatesFrom(firstLane, open);
  else coder.findCandidates(open);
  for (let lanes = open; lanes !== 0; lanes &= lanes - 1) {
    const lane = ctz(lanes);
    const sweeps = coder.sweeps[lane] + 1;
    const goesOn =
      coder.flipCandidates(lane, settled) && coder.measure(lane) >= settled && sweeps < MAX_SWEEPS;
    coder.sweeps[lane] = goesOn ? sweeps : 0;
    if (!goesOn) open &= ~(1 << lane);
  }
  coder.takeActive(held & ~open);
  return held & ~open;
}
