// Gibbs sampling of the codes of a ±1 layer, for a block of 64 samples at once.

import { Bytes, Ints, Vectors } from "../arrays";
import { clamped, REST, spread, WIDTH } from "./cells";

/** The entries of a table of noise, which runs on for one block more. */
const NOISE_BITS = 14;

/** Log-odds are signed bytes. */
@unmanaged
class Chain {
  units: i32;
  nodes: i32;
  /** Per unit and sign, its children. */
  starts: Ints;
  children: Ints;
  /** Per unit, its log-odds before any child is seen. */
  priors: Bytes;
  /** Per node and cell: the log-odds of a 1, and what one more positive parent adds to the log-chance of the bit. */
  odds: Vectors;
  rises: Vectors;
  /** Per sweep, its table of noise. */
  sweeps: i32;
  noises: Ints;
  /** A block takes its noise from a multiple of this power of two. */
  run: i32;
  /** Per node, its bits and its cells. */
  bits: usize;
  cells: usize;
  /** Per unit, its bits, and a byte for each that is twice the bit. */
  codes: usize;
  doubled: usize;

  @inline cellsOf(node: i32): usize {
    return this.cells + <usize>(WIDTH * node);
  }

  /** Adds a change in a unit's bits, doubled, to its children. */
  @inline push(unit: i32, a: v128, b: v128, c: v128, d: v128): void {
    const cells = this.cells;
    const children = this.children;
    let i = this.starts[2 * unit];
    for (const end = this.starts[2 * unit + 1]; i < end; i++) {
      const at = cells + <usize>(WIDTH * children[i]);
      v128.store(at, i8x16.add(v128.load(at), a));
      v128.store(at, i8x16.add(v128.load(at, 16), b), 16);
      v128.store(at, i8x16.add(v128.load(at, 32), c), 32);
      v128.store(at, i8x16.add(v128.load(at, 48), d), 48);
    }
    for (const end = this.starts[2 * unit + 2]; i < end; i++) {
      const at = cells + <usize>(WIDTH * children[i]);
      v128.store(at, i8x16.sub(v128.load(at), a));
      v128.store(at, i8x16.sub(v128.load(at, 16), b), 16);
      v128.store(at, i8x16.sub(v128.load(at, 32), c), 32);
      v128.store(at, i8x16.sub(v128.load(at, 48), d), 48);
    }
  }
}

function nextSeed(seed: u32): u32 {
  return seed * 1664525 + 1013904223;
}

function loadCells(chain: Chain): void {
  for (let node = 0; node < chain.nodes; node++)
    spread(chain.bits + 8 * <usize>node, chain.cellsOf(node), REST, 1);
  for (let unit = 0; unit < chain.units; unit++) {
    const own = chain.doubled + <usize>(WIDTH * unit);
    spread(chain.codes + 8 * <usize>unit, own, 0, 2);
    if (load<u64>(chain.codes + 8 * <usize>unit) === 0) continue;
    chain.push(unit, v128.load(own), v128.load(own, 16), v128.load(own, 32), v128.load(own, 48));
  }
}

/** Sets a unit's bit in sixteen samples to whether its log-odds beat the noise, and returns twice the change. */
function settle(own: usize, odds: v128, noise: usize): v128 {
  const before = v128.load(own);
  const after = v128.and(i8x16.gt_s(odds, v128.load(noise)), i8x16.splat(2));
  v128.store(own, after);
  return i8x16.sub(after, before);
}

function drawUnit(chain: Chain, unit: i32, noise: usize): void {
  const cells = chain.cells;
  const children = chain.children;
  const rises = chain.rises;
  const own = chain.doubled + <usize>(WIDTH * unit);
  let a = i8x16.splat(<i8>chain.priors[unit]);
  let b = a;
  let c = a;
  let d = a;
  let onA = v128.load(own);
  let onB = v128.load(own, 16);
  let onC = v128.load(own, 32);
  let onD = v128.load(own, 48);
  let i = chain.starts[2 * unit];
  for (const end = chain.starts[2 * unit + 1]; i < end; i++) {
    const at = cells + <usize>(WIDTH * children[i]);
    const rise = rises[children[i]];
    a = i8x16.add_sat_s(a, i8x16.swizzle(rise, i8x16.sub(v128.load(at), onA)));
    b = i8x16.add_sat_s(b, i8x16.swizzle(rise, i8x16.sub(v128.load(at, 16), onB)));
    c = i8x16.add_sat_s(c, i8x16.swizzle(rise, i8x16.sub(v128.load(at, 32), onC)));
    d = i8x16.add_sat_s(d, i8x16.swizzle(rise, i8x16.sub(v128.load(at, 48), onD)));
  }
  // A negative parent takes away what a positive one adds to the cell below.
  const two = i8x16.splat(2);
  onA = i8x16.sub(onA, two);
  onB = i8x16.sub(onB, two);
  onC = i8x16.sub(onC, two);
  onD = i8x16.sub(onD, two);
  for (const end = chain.starts[2 * unit + 2]; i < end; i++) {
    const at = cells + <usize>(WIDTH * children[i]);
    const rise = rises[children[i]];
    a = i8x16.sub_sat_s(a, i8x16.swizzle(rise, i8x16.add(v128.load(at), onA)));
    b = i8x16.sub_sat_s(b, i8x16.swizzle(rise, i8x16.add(v128.load(at, 16), onB)));
    c = i8x16.sub_sat_s(c, i8x16.swizzle(rise, i8x16.add(v128.load(at, 32), onC)));
    d = i8x16.sub_sat_s(d, i8x16.swizzle(rise, i8x16.add(v128.load(at, 48), onD)));
  }
  a = settle(own, a, noise);
  b = settle(own + 16, b, noise + 16);
  c = settle(own + 32, c, noise + 32);
  d = settle(own + 48, d, noise + 48);
  if (v128.any_true(v128.or(v128.or(a, b), v128.or(c, d)))) chain.push(unit, a, b, c, d);
}

/** Moves the units' bits on by the chain's sweeps. */
export function drawBlock(chain: Chain, firstSeed: u32): void {
  loadCells(chain);
  let seed = firstSeed;
  for (let sweep = 0; sweep < chain.sweeps; sweep++) {
    for (let unit = 0; unit < chain.units; unit++) {
      seed = nextSeed(seed);
      drawUnit(chain, unit, <usize>chain.noises[sweep] + ((seed >> (32 - NOISE_BITS)) & -chain.run));
    }
  }
  for (let part: usize = 0, end = <usize>(4 * chain.units); part < end; part++) {
    store<u16>(chain.codes + 2 * part, i8x16.bitmask(i16x8.shl(v128.load(chain.doubled + 16 * part), 6)));
  }
}

/** Clears each 1 of the nodes as often as their parents would have made it. Those that are left surprise. */
export function markSurprises(chain: Chain, firstSeed: u32): void {
  loadCells(chain);
  let seed = firstSeed;
  for (let node = 0; node < chain.nodes; node++) {
    seed = nextSeed(seed);
    const noise = <usize>chain.noises[0] + (seed >> (32 - NOISE_BITS));
    for (let part: usize = 0; part < 4; part++) {
      const odds = i8x16.swizzle(chain.odds[node], clamped(v128.load(chain.cellsOf(node) + 16 * part)));
      const at = chain.bits + 8 * <usize>node + 2 * part;
      store<u16>(at, load<u16>(at) & ~i8x16.bitmask(i8x16.gt_s(odds, v128.load(noise + 16 * part))));
    }
  }
}
