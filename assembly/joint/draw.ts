/*
 * Gibbs sampling of every layer's codes at once, for a block of eight samples. A unit's parents are its prior, and its
 * children are the evidence. A node has one cache line, of eight 16-bit lanes to a field:
 *
 *   | agree: the log-odds of the bit that it has | sign: ±1 for that bit | cap on its cost | cost |
 *
 * Between blocks every node is at rest: off, with no parent on. Only nodes that leave that state are visited, and a
 * unit is offered a switch only where it or one of its children is a miss.
 */

import { Bytes, Ints, Shorts } from "../arrays";

const LANES = 8;
const SIGN = 16;
const CAP = 32;
const COST = 48;
/** Costs have 46 steps to a nat, for which `surprise` needs no scaling. A cell that costs over half a nat is a miss. */
const MISS = 23;
const NOISE_BITS = 12;

/** One level of nodes, with the edges to its children in the tier below. */
@unmanaged
class Tier {
  nodes: i32;
  cells: usize;
  /** Per node, four numbers: its bias, the most that a 1 and a 0 can cost, and one to spare. */
  rest: Shorts;
  /** Per node, a bit for each lane: where it is on, and where it is offered a switch. */
  bits: Bytes;
  offers: Bytes;
  /** Per node, 255 once it has left its rest. */
  touched: Bytes;
  childStarts: Ints;
  children: Ints;
  weights: Shorts;
  parentStarts: Ints;
  parents: Ints;
  /** The samples' nodes that are on. */
  rowStarts: Ints;
  rows: Ints;
  /** Per lane, room for all the nodes, and how many the draw has left on. */
  drawn: Ints;
  drawnCounts: Ints;
  /** Per node, the surprise of its last draws, in two lanes of 64 bits. */
  entropies: usize;

  @inline cell(node: i32): usize {
    return this.cells + ((<usize>node) << 6);
  }
}

@unmanaged
class Gibbs {
  depth: i32;
  /** From the observed nodes up. */
  tiers: Ints;
  sweeps: i32;
  /** Per sweep, a table of logistic noise. A draw takes its lanes from a multiple of `run`. */
  noises: Ints;
  run: i32;
  /** Whether a sample keeps its code once it has no observed miss. */
  untilExact: i32;

  @inline tier(level: i32): Tier {
    return changetype<Tier>(this.tiers[level]);
  }
}

// Variables, since V8 would build a constant vector anew at every use.
let KNEE: v128 = i32x4.splat(0);
let PLACES: v128 = i32x4.splat(0);
let ONES: v128 = i32x4.splat(0);

function setConstants(): void {
  KNEE = i16x8.splat(255);
  PLACES = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  ONES = i16x8.splat(1);
}

/** −ln logistic(t), to 0.03 nats: the hinge, and a quartic that rounds its corner. */
function surprise(t: v128, knee: v128): v128 {
  const size = i16x8.abs(t);
  const near = i16x8.sub_sat_u(knee, size);
  const square = i16x8.shr_u(i16x8.mul(near, near), 8);
  return i16x8.add(i16x8.shr_u(i16x8.mul(square, square), 11), i16x8.shr_u(i16x8.sub(size, t), 1));
}

/** −1 in the lanes whose bit is set. */
function lanesOf(bits: i32): v128 {
  return i16x8.eq(v128.and(i16x8.splat(<i16>bits), PLACES), PLACES);
}

function capOf(tier: Tier, node: i32, on: v128): v128 {
  const rest = tier.rest.at(4 * node);
  return v128.bitselect(v128.load16_splat(rest, 2), v128.load16_splat(rest, 4), on);
}

function setCell(tier: Tier, node: i32, agree: v128, on: v128): void {
  const cell = tier.cell(node);
  const cap = capOf(tier, node, on);
  v128.store(cell, agree);
  v128.store(cell, v128.or(v128.not(on), ONES), SIGN);
  v128.store(cell, cap, CAP);
  v128.store(cell, i16x8.min_s(surprise(agree, KNEE), cap), COST);
}

/** A node whose rest is a miss counts as touched even so. */
function toRest(tier: Tier, node: i32): void {
  setCell(tier, node, i16x8.neg(v128.load16_splat(tier.rest.at(4 * node))), i32x4.splat(0));
  tier.bits[node] = 0;
  tier.touched[node] = load<i16>(tier.cell(node), COST) > MISS ? 255 : 0;
}

/** Readies a new tier for its first block. */
export function restTier(tier: Tier): void {
  setConstants();
  for (let node = 0; node < tier.nodes; node++) toRest(tier, node);
}

/** Sixteen nodes' flags as bits. */
function flagsAt(flags: Bytes, first: i32): i32 {
  return i8x16.bitmask(i8x16.ne(v128.load(flags.at(first)), i32x4.splat(0)));
}

function loadRows(tier: Tier, first: i32, count: i32): void {
  const bits = tier.bits;
  const touched = tier.touched;
  const rows = tier.rows;
  for (let lane = 0; lane < count; lane++) {
    for (let i = tier.rowStarts[first + lane], end = tier.rowStarts[first + lane + 1]; i < end; i++) {
      const node = rows[i];
      bits[node] |= 1 << lane;
      touched[node] = 255;
    }
  }
}

/** Adds a unit's weights to the sums of its children, which are all still signed as zeros. */
function drive(tier: Tier, below: Tier, unit: i32, on: v128): void {
  const cells = below.cells;
  const touched = below.touched;
  const children = tier.children;
  const weights = tier.weights;
  for (let i = tier.childStarts[unit], end = tier.childStarts[unit + 1]; i < end; i++) {
    const node = children[i];
    const cell = cells + ((<usize>node) << 6);
    v128.store(cell, i16x8.sub_sat_s(v128.load(cell), v128.and(v128.load16_splat(weights.at(i)), on)));
    touched[node] = 255;
  }
}

/** Brings in the bits of a tier whose sums are complete. */
function loadCells(tier: Tier, below: Tier, isHidden: bool): void {
  for (let first = 0; first < tier.nodes; first += 16) {
    for (let flags = flagsAt(tier.touched, first); flags !== 0; flags &= flags - 1) {
      const node = first + ctz(flags);
      const bits = tier.bits[node];
      const on = lanesOf(bits);
      setCell(tier, node, i16x8.sub(v128.xor(v128.load(tier.cell(node)), on), on), on);
      if (isHidden && bits !== 0) drive(tier, below, node, on);
    }
  }
}

function missesOf(tier: Tier, node: i32, bar: v128): i32 {
  return i16x8.bitmask(i16x8.gt_s(v128.load(tier.cell(node), COST), bar));
}

/** Each miss of the tier offers a switch to itself, and each of the tier below to its parents. Returns the lanes that have one below. */
function offer(tier: Tier, below: Tier, lanes: i32): i32 {
  let missing = 0;
  const offers = tier.offers;
  const parents = below.parents;
  const bar = i16x8.splat(<i16>MISS);
  for (let first = 0; first < tier.nodes; first += 16) {
    for (let flags = flagsAt(tier.touched, first); flags !== 0; flags &= flags - 1)
      offers[first + ctz(flags)] = missesOf(tier, first + ctz(flags), bar) & lanes;
  }
  for (let first = 0; first < below.nodes; first += 16) {
    for (let flags = flagsAt(below.touched, first); flags !== 0; flags &= flags - 1) {
      const node = first + ctz(flags);
      const misses = missesOf(below, node, bar) & lanes;
      if (misses === 0) continue;
      missing |= misses;
      for (let i = below.parentStarts[node], end = below.parentStarts[node + 1]; i < end; i++)
        offers[parents[i]] |= misses;
    }
  }
  return missing;
}

/** What switching a unit would add to the cost. */
function riseOf(tier: Tier, below: Tier, unit: i32): v128 {
  const own = tier.cell(unit);
  const sign = v128.load(own, SIGN);
  const cells = below.cells;
  const children = tier.children;
  const weights = tier.weights;
  const knee = KNEE;
  const other = i16x8.min_s(
    surprise(i16x8.neg(v128.load(own)), knee),
    capOf(tier, unit, i16x8.shr_s(sign, 15)),
  );
  let rise = i16x8.sub(other, v128.load(own, COST));
  for (let i = tier.childStarts[unit], end = tier.childStarts[unit + 1]; i < end; i++) {
    const cell = cells + ((<usize>children[i]) << 6);
    const step = i16x8.mul(i16x8.mul(v128.load16_splat(weights.at(i)), sign), v128.load(cell, SIGN));
    const cost = i16x8.min_s(surprise(i16x8.sub(v128.load(cell), step), knee), v128.load(cell, CAP));
    rise = i16x8.add_sat_s(rise, i16x8.sub(cost, v128.load(cell, COST)));
  }
  return rise;
}

function switchUnit(tier: Tier, below: Tier, unit: i32, lanes: v128): void {
  const own = tier.cell(unit);
  const fall = v128.and(v128.load(own, SIGN), lanes);
  const cells = below.cells;
  const touched = below.touched;
  const children = tier.children;
  const weights = tier.weights;
  const knee = KNEE;
  for (let i = tier.childStarts[unit], end = tier.childStarts[unit + 1]; i < end; i++) {
    const node = children[i];
    const cell = cells + ((<usize>node) << 6);
    const step = i16x8.mul(i16x8.mul(v128.load16_splat(weights.at(i)), fall), v128.load(cell, SIGN));
    const agree = i16x8.sub(v128.load(cell), step);
    v128.store(cell, agree);
    v128.store(cell, i16x8.min_s(surprise(agree, knee), v128.load(cell, CAP)), COST);
    touched[node] = 255;
  }
  tier.bits[unit] ^= i16x8.bitmask(lanes);
  tier.touched[unit] = 255;
  setCell(tier, unit, i16x8.sub(v128.xor(v128.load(own), lanes), lanes), lanesOf(tier.bits[unit]));
}

function sweep(tier: Tier, below: Tier, noise: Shorts, run: i32, seed: u32, open: i32, isLast: bool): void {
  for (let first = 0; first < tier.nodes; first += 16) {
    for (let flags = flagsAt(tier.offers, first); flags !== 0; flags &= flags - 1) {
      const unit = first + ctz(flags);
      if ((tier.offers[unit] & open) === 0) continue;
      const offered = lanesOf(tier.offers[unit] & open);
      const rise = riseOf(tier, below, unit);
      const hash = (seed + <u32>unit) * 0x9e3779b1;
      const place = (((hash ^ (hash >> 15)) * 0x85ebca6b) >> (32 - NOISE_BITS)) & -run;
      const lanes = v128.and(i16x8.lt_s(rise, v128.load(noise.at(place))), offered);
      if (isLast) {
        const taken = v128.and(surprise(i16x8.sub_sat_s(v128.xor(rise, lanes), lanes), KNEE), offered);
        const sums = i32x4.extadd_pairwise_i16x8_u(taken);
        const pair = i64x2.add(i64x2.extend_low_i32x4_u(sums), i64x2.extend_high_i32x4_u(sums));
        const at = tier.entropies + ((<usize>unit) << 4);
        v128.store(at, i64x2.add(v128.load(at), pair));
      }
      if (v128.any_true(lanes)) switchUnit(tier, below, unit, lanes);
    }
    v128.store(tier.offers.at(first), i32x4.splat(0));
  }
}

/** Lists a hidden tier's nodes that are on, and puts every node to rest. */
function unload(tier: Tier, isHidden: bool): void {
  const counts = tier.drawnCounts;
  for (let lane = 0; lane < LANES; lane++) counts[lane] = 0;
  for (let first = 0; first < tier.nodes; first += 16) {
    for (let flags = flagsAt(tier.touched, first); flags !== 0; flags &= flags - 1) {
      const node = first + ctz(flags);
      for (let bits = isHidden ? tier.bits[node] : 0; bits !== 0; bits &= bits - 1)
        tier.drawn[ctz(bits) * tier.nodes + counts[ctz(bits)]++] = node;
      toRest(tier, node);
    }
  }
}

/** Moves the codes of `count` samples from `first` on by the sweeps, and leaves them in each tier's `drawn`. */
export function drawCodes(gibbs: Gibbs, first: i32, count: i32, firstSeed: u32): void {
  setConstants();
  for (let level = 0; level < gibbs.depth; level++) loadRows(gibbs.tier(level), first, count);
  for (let level = gibbs.depth - 1; level >= 0; level--)
    loadCells(gibbs.tier(level), gibbs.tier(max(0, level - 1)), level > 0);
  let seed = firstSeed;
  let open = (1 << count) - 1;
  for (let turn = 0; turn < gibbs.sweeps && open !== 0; turn++) {
    const noise = changetype<Shorts>(gibbs.noises[turn]);
    for (let level = 1; level < gibbs.depth; level++) {
      const missing = offer(gibbs.tier(level), gibbs.tier(level - 1), open);
      if (gibbs.untilExact && level === 1) open &= missing;
      seed = seed * 1664525 + 1013904223;
      sweep(
        gibbs.tier(level),
        gibbs.tier(level - 1),
        noise,
        gibbs.run,
        seed,
        open,
        turn === gibbs.sweeps - 1,
      );
    }
  }
  for (let level = 0; level < gibbs.depth; level++) unload(gibbs.tier(level), level > 0);
}
