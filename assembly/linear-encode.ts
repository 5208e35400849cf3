// The encoder of a linear layer. It works on a tile of 16 samples, laid out as [node][lane], so that one pass
// over the edges correlates every unit with all 16 residuals.

import { Floats, Ints } from "./arrays";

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
  nodes!: i32;
  /** The nodes whose scale is not 0. */
  heardNodes!: i32;
  edgeStarts!: Ints;
  children!: Ints;
  /** Each weight times its child's scale. */
  weights!: Floats;
  /** Per unit, the sum of its squared weights. */
  lengths!: Floats;
  /** Per unit, 2 ln((1 − rate) / rate): what switching it on costs, in noise variances. */
  costs!: Floats;
  offsets!: Floats;
  scales!: Floats;
  /** [node][lane]: the samples on entry, then what their codes leave unexplained. */
  residual!: Floats;
  /** Per lane, the sum of its squared residuals. */
  misfits!: Floats;
  /** [unit][lane]: what a flip would add to the code, so 1 when the unit is off and −1 when it is on. */
  steps!: Floats;
  /** [lane][unit]: the units that seem worth a flip, and their gains. */
  candidates!: Ints;
  gains!: Floats;
  counts!: Ints;

  @inline whiten(): void {
    for (let node = 0; node < this.nodes; node++) {
      const offset = f32x4.splat(this.offsets[node]);
      const scale = f32x4.splat(this.scales[node]);
      for (let at = this.residual.at(node * LANES), end = at + 4 * LANES; at < end; at += 16) {
        v128.store(at, f32x4.mul(f32x4.sub(v128.load(at), offset), scale));
      }
    }
  }

  @inline measure(): void {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let at = this.residual.at(0), end = this.residual.at(this.nodes * LANES); at < end; at += 64) {
      s0 = f32x4.add(s0, f32x4.mul(v128.load(at), v128.load(at)));
      s1 = f32x4.add(s1, f32x4.mul(v128.load(at, 16), v128.load(at, 16)));
      s2 = f32x4.add(s2, f32x4.mul(v128.load(at, 32), v128.load(at, 32)));
      s3 = f32x4.add(s3, f32x4.mul(v128.load(at, 48), v128.load(at, 48)));
    }
    const misfits = this.misfits.at(0);
    v128.store(misfits, s0);
    v128.store(misfits, s1, 16);
    v128.store(misfits, s2, 32);
    v128.store(misfits, s3, 48);
  }

  /** By how much flipping `unit` would lower the cost of four lanes, given its products with their residuals. */
  @inline gainsOf(unit: i32, lane: i32, products: v128): v128 {
    const length = f32x4.splat(this.lengths[unit]);
    const cost = f32x4.splat(this.costs[unit] / <f32>this.heardNodes);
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
    const residual = this.residual;
    for (let unit = 0; unit < this.units; unit++) {
      let s0 = f32x4.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      for (let edge = this.edgeStarts[unit], end = this.edgeStarts[unit + 1]; edge < end; edge++) {
        const weight = v128.load32_splat(weights.at(edge));
        const at = residual.at(children[edge] * LANES);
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
    const residual = changetype<Floats>(this.residual.at(firstLane));
    for (let unit = 0; unit < this.units; unit++) {
      let sums = f32x4.splat(0);
      for (let edge = this.edgeStarts[unit], end = this.edgeStarts[unit + 1]; edge < end; edge++) {
        const values = v128.load(residual.at(children[edge] * LANES));
        sums = f32x4.add(sums, f32x4.mul(v128.load32_splat(weights.at(edge)), values));
      }
      this.offer(unit, firstLane, sums, open);
    }
  }

  /** Flips `unit` if it still gains more than `bar`, and returns its gain. */
  @inline tryFlip(unit: i32, lane: i32, bar: f32): f32 {
    const children = this.children;
    const weights = this.weights;
    const residual = changetype<Floats>(this.residual.at(lane));
    const start = this.edgeStarts[unit];
    const end = this.edgeStarts[unit + 1];
    let product: f32 = 0;
    for (let edge = start; edge < end; edge++) product += weights[edge] * residual[children[edge] * LANES];
    const gain = f32x4.extract_lane(this.gainsOf(unit, lane, f32x4.splat(product)), 0);
    if (gain > bar) {
      const step = this.steps[unit * LANES + lane];
      this.steps[unit * LANES + lane] = -step;
      this.misfits[lane] = max<f32>(0, this.misfits[lane] + this.lengths[unit] - 2 * step * product);
      for (let edge = start; edge < end; edge++) residual[children[edge] * LANES] -= step * weights[edge];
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
    // This spares most tiles a second sweep.
    for (let slot = start; flipped && slot < end && this.misfits[lane] >= settled; slot++) {
      if (gains[slot] < 0) this.tryFlip(this.candidates[slot], lane, 0);
    }
    return flipped;
  }

  /** Leaves each lane's active units, ascending, as its candidates. */
  @inline listActive(): void {
    memory.fill(this.counts.at(0), 0, 4 * LANES);
    for (let unit = 0; unit < this.units; unit++) {
      const at = this.steps.at(unit * LANES);
      const low = i32x4.bitmask(v128.load(at)) | (i32x4.bitmask(v128.load(at, 16)) << 4);
      const high = i32x4.bitmask(v128.load(at, 32)) | (i32x4.bitmask(v128.load(at, 48)) << 4);
      for (let lanes = low | (high << 8); lanes !== 0; lanes &= lanes - 1) {
        const lane = ctz(lanes);
        this.candidates[lane * this.units + this.counts[lane]] = unit;
        this.counts[lane] += 1;
      }
    }
  }
}

/** Encodes the tile's first `rows` samples. One whose misfit is under `settled` has no flip left that gains. */
export function encodeTile(coder: Coder, rows: i32, settled: f32): void {
  coder.whiten();
  for (let i = 0; i < coder.units * LANES; i += 4) v128.store(coder.steps.at(i), f32x4.splat(1));
  let open = (1 << rows) - 1;
  for (let sweep = 0; open !== 0; sweep++) {
    coder.measure();
    for (let lane = 0; lane < rows; lane++) if (coder.misfits[lane] < settled) open &= ~(1 << lane);
    if (open === 0 || sweep === MAX_SWEEPS) break;
    memory.fill(coder.counts.at(0), 0, 4 * LANES);
    const firstLane = ctz(open) & ~3;
    if (open >> firstLane < 16) coder.findCandidatesFrom(firstLane, open);
    else coder.findCandidates(open);
    for (let lane = 0; lane < rows; lane++) if (!coder.flipCandidates(lane, settled)) open &= ~(1 << lane);
  }
  coder.listActive();
}
