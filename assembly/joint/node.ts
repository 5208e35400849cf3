/*
 * One logistic node over all the samples. A cell is 16 bits: twice the sum of the active parents' weights, in eighths
 * of a nat, plus the node's bit. Whatever depends on a cell is looked up in the node's table.
 */

import { Floats, Ints, Shorts } from "../arrays";
import { log, mulAdd, ONE, setConstants, splat } from "../logistic/lanes";

/** The log-odds that a table tells apart. Any beyond count as the nearest. */
const STEPS = 256;
const NOISE_BITS = 16;
/** Each stretch of this many samples takes its noise from a new place. */
const STRETCH = 64;

@unmanaged
class Logistic {
  samples: i32;
  /** Padded with zeros to a whole stretch. */
  cells: Shorts;
  /** For every cell with the bias added, the byte offset of its entry in `table`. */
  slots: Shorts;
  /** Per step, e to its log-odds. */
  odds: Floats;
  /** Per step and bit: the cost, the share of a 1 that is unexplained, and the cost's slope and curvature. */
  table: usize;
  /** Two sums of such entries. */
  sums: usize;
  /** Per entry, its cells. */
  counts: Ints;
  /** Logistic noise, on the scale of the cells. */
  noise: Shorts;
  /** The samples in which the node is on and a draw of it is off, the reverse, and how many there are of each. */
  over: Ints;
  under: Ints;
  lengths: Ints;
}

/** Writes four steps' entries for one bit, each of which comes as a vector per field. */
function storeEntries(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  const low = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const high = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const lowRest = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highRest = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(at, v128.shuffle<f32>(low, lowRest, 0, 1, 4, 5));
  v128.store(at, v128.shuffle<f32>(low, lowRest, 2, 3, 6, 7), 32);
  v128.store(at, v128.shuffle<f32>(high, highRest, 0, 1, 4, 5), 64);
  v128.store(at, v128.shuffle<f32>(high, highRest, 2, 3, 6, 7), 96);
}

/** For the chance stray + (1 − stray − lost) × logistic. `factor` is e to what rounding left of the bias. */
export function fillTable(node: Logistic, factor: f32, stray: f32, lost: f32): void {
  setConstants();
  const range = splat(1 - stray - lost);
  for (let step = 0; step < STEPS; step += 4) {
    const odds = f32x4.mul(v128.load(node.odds.at(step)), splat(factor));
    const off = f32x4.div(ONE, f32x4.add(ONE, odds));
    const on = f32x4.mul(odds, off);
    const ofZero = mulAdd(range, off, splat(lost));
    const ofOne = mulAdd(range, on, splat(stray));
    const spread = f32x4.mul(range, f32x4.mul(on, off));
    const down = f32x4.div(spread, ofZero);
    const up = f32x4.div(spread, ofOne);
    const at = node.table + ((<usize>step) << 5);
    storeEntries(at, f32x4.neg(log(ofZero)), splat(0), f32x4.neg(down), f32x4.mul(down, off));
    storeEntries(at + 16, f32x4.neg(log(ofOne)), ofZero, up, f32x4.mul(up, on));
  }
}

export function shiftCells(node: Logistic, samples: Ints, count: i32, by: i32): void {
  const cells = node.cells;
  for (let i = 0; i < count; i++) cells[samples[i]] += by;
}

/** Sums the entries of these samples' cells, with `first` added to each, and again with `second`. */
export function sumCells(node: Logistic, samples: Ints, count: i32, first: i32, second: i32): void {
  const cells = node.cells;
  const slots = node.slots;
  const table = node.table;
  let a = splat(0);
  let b = a;
  for (let i = 0; i < count; i++) {
    const cell = cells[samples[i]];
    a = f32x4.add(a, v128.load(table + <usize>slots[(cell + first) & 0xffff]));
    b = f32x4.add(b, v128.load(table + <usize>slots[(cell + second) & 0xffff]));
  }
  v128.store(node.sums, a);
  v128.store(node.sums, b, 16);
}

/** For 8 cells, in their sign bits, whether a draw differs from the node's bit. */
function differs(
  cells: usize,
  noise: usize,
  floorNoise: usize,
  biases: v128,
  strays: v128,
  losses: v128,
): v128 {
  const own = v128.load(cells);
  const floor = v128.load(floorNoise);
  const driven = i16x8.gt_s(i16x8.add(own, biases), v128.load(noise));
  const on = v128.or(v128.andnot(driven, i16x8.gt_s(losses, floor)), i16x8.gt_s(floor, strays));
  return v128.xor(i16x8.shl(own, 15), on);
}

/** Draws the node from its parents, and lists where that differs from its bits. The floors come as log-odds. */
export function drawMisses(node: Logistic, bias: i32, stray: i32, lost: i32, firstSeed: u32): void {
  const biases = i16x8.splat(<i16>bias);
  const strays = i16x8.splat(<i16>-stray);
  const losses = i16x8.splat(<i16>lost);
  const cells = node.cells;
  const table = node.noise;
  const samples = node.samples;
  const over = node.over;
  const under = node.under;
  let seed = firstSeed;
  let overs = 0;
  let unders = 0;
  for (let first = 0; first < samples; first += STRETCH) {
    seed = seed * 1664525 + 1013904223;
    const noise = table.at(seed >> (32 - NOISE_BITS));
    seed = seed * 1664525 + 1013904223;
    const floors = table.at(seed >> (32 - NOISE_BITS));
    const own = cells.at(first);
    let missed: u64 = 0;
    for (let at: usize = 0; at < 2 * STRETCH; at += 32) {
      const low = inline.always(differs(own + at, noise + at, floors + at, biases, strays, losses));
      const high = inline.always(
        differs(own + at + 16, noise + at + 16, floors + at + 16, biases, strays, losses),
      );
      missed = (missed >> 16) | ((<u64>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) << 48);
    }
    for (; missed !== 0; missed &= missed - 1) {
      const sample = first + <i32>ctz(missed);
      if (sample >= samples) break;
      const isOn = cells[sample] & 1;
      over[overs] = sample;
      under[unders] = sample;
      overs += isOn;
      unders += 1 - isOn;
    }
  }
  node.lengths[0] = overs;
  node.lengths[1] = unders;
}

/** Counts the cells per entry of the table, and leaves them all 0. */
export function countCells(node: Logistic, bias: i32): void {
  const cells = node.cells;
  const slots = node.slots;
  const counts = changetype<usize>(node.counts);
  const zero = i32x4.splat(0);
  let resting = node.samples;
  memory.fill(counts, 0, 8 * STEPS);
  for (let first = 0; first < node.samples; first += 32) {
    const at = cells.at(first);
    const low = i8x16.bitmask(i8x16.eq(i8x16.narrow_i16x8_s(v128.load(at), v128.load(at, 16)), zero));
    const high = i8x16.bitmask(i8x16.eq(i8x16.narrow_i16x8_s(v128.load(at, 32), v128.load(at, 48)), zero));
    let busy = ~(low | (high << 16));
    resting -= popcnt(busy);
    for (; busy !== 0; busy &= busy - 1) {
      const count = counts + <usize>(slots[(cells[first + ctz(busy)] + bias) & 0xffff] >> 2);
      store<i32>(count, load<i32>(count) + 1);
    }
  }
  memory.fill(cells.at(0), 0, (<usize>node.samples) << 1);
  node.counts[slots[bias & 0xffff] >> 4] += resting;
}
