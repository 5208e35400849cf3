// A strip is 64 nodes over all the samples. With its residuals laid out by sample, their sum over any set of samples
// takes four additions a sample.

import { Bytes, Floats, Ints } from "../arrays";
import { CELLS, clamped, REST, spread, WIDTH } from "./cells";

/** A residual of 1. Eight of them fit a signed byte. */
export const FULL: f32 = 15;
/** The samples of a set that are summed. Their residuals fit 16 bits. */
export const MAX_SUMMED = 2048;
/** A node's chances of a 1: for each sum in its table, and for one more at each end. */
export const CHANCES = CELLS / 2 + 2;

@unmanaged
export class Strip {
  samples: i32;
  units: i32;
  useStarts: Ints;
  uses: Ints;
  /** The sets of samples to sum over, and per set and node the sum, in 16 bits. */
  sets: i32;
  setStarts: Ints;
  members: Ints;
  sums: usize;
  /** Per block and node, its bits. */
  bits: usize;
  /** Per node: its edges, and its chances. */
  edgeStarts: Ints;
  edges: Ints;
  chances: Floats;
  biases: Floats;
  /** The slope, and the logarithm of the share of the ones that are lost. */
  slope: Floats;
  /** The cells by node, and the residuals by sample. */
  cells: usize;
  residuals: usize;
  /** Per node: how many of each cell it has, and the mean and variance of its residuals. */
  counts: Ints;
  moments: Floats;
  /** A page to work in. */
  scratch: usize;
  scores: usize;

  @inline cellsOf(node: i32): usize {
    return this.cells + <usize>node * <usize>this.samples;
  }

  @inline chance(node: i32, cell: i32): f32 {
    return this.chances[CHANCES * node + 1 + (cell >> 1)];
  }
}

/** Turns bits by block and unit into a list of samples per unit. Without `uses` it only counts them. */
export function listUses(bits: usize, blocks: i32, units: i32, starts: Ints, uses: Ints): void {
  let count = 0;
  for (let unit = 0; unit < units; unit++) {
    for (let block = 0; block < blocks; block++) {
      let word = load<u64>(bits + 8 * <usize>(block * units + unit));
      if (changetype<usize>(uses) === 0) count += <i32>popcnt(word);
      else for (; word !== 0; word &= word - 1) uses[count++] = WIDTH * block + <i32>ctz(word);
    }
    starts[unit + 1] = count;
  }
}

/** Adds an edge to a node's cells (direction 1), or takes it out (−1). */
export function applyEdge(strip: Strip, node: i32, edge: i32, direction: i32): void {
  const cells = changetype<Bytes>(strip.cellsOf(node));
  const uses = strip.uses;
  const step = direction * (2 - 4 * (edge & 1));
  for (let i = strip.useStarts[edge >> 1], end = strip.useStarts[(edge >> 1) + 1]; i < end; i++) {
    cells[uses[i]] += step;
  }
}

export function countCells(strip: Strip, node: i32): void {
  const counts = changetype<Ints>(strip.counts.at(CELLS * node));
  const copy = strip.scratch;
  memory.fill(counts.at(0), 0, 4 * CELLS);
  // Short enough that no byte of a count overflows.
  for (let first = 0; first < strip.samples; first += 2048) {
    const length = <usize>min(2048, strip.samples - first);
    const source = strip.cellsOf(node) + <usize>first;
    for (let i: usize = 0; i < length; i += 16) v128.store(copy + i, clamped(v128.load(source + i)));
    for (let cell = 0; cell < CELLS; cell++) {
      const wanted = i8x16.splat(<i8>cell);
      let found = i8x16.splat(0);
      for (let at = copy; at < copy + length; at += WIDTH) {
        const near = i8x16.add(i8x16.eq(v128.load(at), wanted), i8x16.eq(v128.load(at, 16), wanted));
        const far = i8x16.add(i8x16.eq(v128.load(at, 32), wanted), i8x16.eq(v128.load(at, 48), wanted));
        found = i8x16.sub(found, i8x16.add(near, far));
      }
      const fours = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(found));
      const pairs = i32x4.add(fours, v128.shuffle<i32>(fours, fours, 2, 3, 0, 1));
      counts[cell] += i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
    }
  }
}

/** Writes a node's residual per cell to `table`, and notes their moments. */
function tabulate(strip: Strip, node: i32, table: usize): void {
  let sum: f32 = 0;
  let squares: f32 = 0;
  for (let cell = 0; cell < CELLS; cell++) {
    const residual = nearest(FULL * (<f32>(cell & 1) - strip.chance(node, cell)));
    const share = <f32>strip.counts[CELLS * node + cell] / <f32>strip.samples;
    store<i8>(table + cell, <i32>residual);
    sum += share * residual;
    squares += share * residual * residual;
  }
  strip.moments[2 * node] = sum;
  strip.moments[2 * node + 1] = squares - sum * sum;
}

/** Four of these transpose sixteen vectors. */
function interleave(from: usize, to: usize, stride: usize): void {
  for (let i: usize = 0; i < 8; i++) {
    const a = v128.load(from + 16 * i);
    const b = v128.load(from + 16 * i, 128);
    const at = to + 2 * i * stride;
    v128.store(at, i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(
      at + stride,
      i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31),
    );
  }
}

function layOutResiduals(strip: Strip, nodes: i32): void {
  const tables = strip.scratch;
  const tile = tables + 16 * WIDTH;
  const other = tile + 256;
  for (let node = 0; node < nodes; node++) tabulate(strip, node, tables + 16 * node);
  for (let first = 0; first < nodes; first += 16) {
    for (let sample: usize = 0; sample < <usize>strip.samples; sample += 16) {
      for (let i = 0; i < 16; i++) {
        const cells = clamped(v128.load(strip.cellsOf(first + i) + sample));
        v128.store(tile + 16 * i, i8x16.swizzle(v128.load(tables + 16 * (first + i)), cells));
      }
      interleave(tile, other, 16);
      interleave(other, tile, 16);
      interleave(tile, other, 16);
      interleave(other, strip.residuals + sample * WIDTH + first, WIDTH);
    }
  }
}

function addBytes(sums: usize, bytes: v128): void {
  v128.store(sums, i16x8.add(v128.load(sums), i16x8.extend_low_i8x16_s(bytes)));
  v128.store(sums, i16x8.add(v128.load(sums, 16), i16x8.extend_high_i8x16_s(bytes)), 16);
}

function sumSet(strip: Strip, set: i32): void {
  const sums = strip.sums + <usize>(2 * WIDTH * set);
  const residuals = strip.residuals;
  const members = strip.members;
  let i = strip.setStarts[set];
  const last = min(strip.setStarts[set + 1], i + MAX_SUMMED);
  while (i < last) {
    let a = i8x16.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (const end = min(last, i + 8); i < end; i++) {
      const at = residuals + <usize>(WIDTH * members[i]);
      a = i8x16.add(a, v128.load(at));
      b = i8x16.add(b, v128.load(at, 16));
      c = i8x16.add(c, v128.load(at, 32));
      d = i8x16.add(d, v128.load(at, 48));
    }
    addBytes(sums, a);
    addBytes(sums + 32, b);
    addBytes(sums + 64, c);
    addBytes(sums + 96, d);
  }
}

/** Fills in the cells, counts, moments and sums of the strip's first `nodes`. */
export function sumResiduals(strip: Strip, nodes: i32): void {
  for (let node = 0; node < nodes; node++) {
    for (let first = 0; first < strip.samples; first += WIDTH) {
      spread(strip.bits + 8 * <usize>(first + node), strip.cellsOf(node) + <usize>first, REST, 1);
    }
    for (let i = strip.edgeStarts[node]; i < strip.edgeStarts[node + 1]; i++) {
      applyEdge(strip, node, strip.edges[i], 1);
    }
    countCells(strip, node);
  }
  if (strip.sets === 0) return;
  layOutResiduals(strip, nodes);
  memory.fill(strip.sums, 0, <usize>(2 * WIDTH * strip.sets));
  for (let set = 0; set < strip.sets; set++) sumSet(strip, set);
}
