/*
 * How often each column of a 0/1 matrix is on in each of two sets of rows. A column's counts share one integer, with
 * the first set's in the low half. Sparse rows are walked. Denser ones are held as bits and summed in bit planes.
 */

import { Ints } from "../arrays";
import { Bits } from "../bits";

/** A fold sums eight rows into three planes and a row of carries. */
const FOLDED = 8;
/** So a set has under 2¹⁵ rows. */
const PLANES = 15;

@unmanaged
class Tally {
  rows: i32;
  columns: i32;
  starts: Ints;
  items: Ints;
  /** The bytes in a row of bits, a multiple of 16, and those rows with an empty one after them. */
  width: i32;
  bits: usize;
  /** Scratch: the addresses of the rows to fold, their carries, and each set's planes. */
  addresses: Ints;
  carries: usize;
  planes: usize;
  counts: Ints;
  /** The columns that a walk met. */
  met: Ints;

  @inline row(index: i32): usize {
    return this.bits + <usize>index * <usize>this.width;
  }
}

export function fillBitRows(tally: Tally): void {
  for (let row = 0; row < tally.rows; row++) {
    const bits = tally.row(row);
    for (let i = tally.starts[row], end = tally.starts[row + 1]; i < end; i++) {
      const at = bits + <usize>(tally.items[i] >> 3);
      store<u8>(at, load<u8>(at) | (1 << (<u8>(tally.items[i] & 7))));
    }
  }
}

function walk(tally: Tally, rows: Ints, count: i32, step: i32, metBefore: i32): i32 {
  const counts = tally.counts;
  const items = tally.items;
  const met = tally.met;
  let length = metBefore;
  for (let r = 0; r < count; r++) {
    for (let i = tally.starts[rows[r]], end = tally.starts[rows[r] + 1]; i < end; i++) {
      const column = items[i];
      const before = counts[column];
      counts[column] = before + step;
      met[length] = column;
      length += i32(before === 0);
    }
  }
  return length;
}

/** Adds to `counts`, which must be 0, and returns how many columns it listed in `met`. */
export function tallyLists(tally: Tally, first: Ints, firstCount: i32, second: Ints, secondCount: i32): i32 {
  return walk(tally, second, secondCount, 1 << 16, walk(tally, first, firstCount, 1, 0));
}

/** Adds eight rows to three planes, by carry-save adders. */
function fold(rows: usize, planes: usize, carries: usize, width: usize): void {
  const a = load<usize>(rows);
  const b = load<usize>(rows, 4);
  const c = load<usize>(rows, 8);
  const d = load<usize>(rows, 12);
  const e = load<usize>(rows, 16);
  const f = load<usize>(rows, 20);
  const g = load<usize>(rows, 24);
  const h = load<usize>(rows, 28);
  for (let at: usize = 0, plane = planes; at < width; at += 16, plane += 16 * PLANES) {
    let ones = v128.load(plane);
    let twos = v128.load(plane, 16);
    let x = v128.load(a + at);
    let y = v128.load(b + at);
    let first = Bits.carry(ones, x, y);
    ones = Bits.sum(ones, x, y);
    x = v128.load(c + at);
    y = v128.load(d + at);
    let second = Bits.carry(ones, x, y);
    ones = Bits.sum(ones, x, y);
    const low = Bits.carry(twos, first, second);
    twos = Bits.sum(twos, first, second);
    x = v128.load(e + at);
    y = v128.load(f + at);
    first = Bits.carry(ones, x, y);
    ones = Bits.sum(ones, x, y);
    x = v128.load(g + at);
    y = v128.load(h + at);
    second = Bits.carry(ones, x, y);
    const high = Bits.carry(twos, first, second);
    const fours = v128.load(plane, 32);
    v128.store(plane, Bits.sum(ones, x, y));
    v128.store(plane, Bits.sum(twos, first, second), 16);
    v128.store(plane, Bits.sum(fours, low, high), 32);
    v128.store(carries + at, Bits.carry(fours, low, high));
  }
}

/** Sums some rows into `planes`, which has `PLANES` vectors for every 128 columns. */
function sumRows(tally: Tally, rows: Ints, count: i32, planes: usize): void {
  const addresses = tally.addresses;
  const width = <usize>tally.width;
  memory.fill(planes, 0, <usize>PLANES * width);
  for (let i = 0; i < count; i++) addresses[i] = <i32>tally.row(rows[i]);
  for (let left = count, plane = 0; count >> plane > 0; plane += 3) {
    while (left % FOLDED !== 0) addresses[left++] = <i32>tally.row(tally.rows);
    left /= FOLDED;
    for (let group = 0; group < left; group++) {
      const carries = tally.carries + <usize>group * width;
      fold(addresses.at(FOLDED * group), planes + 16 * <usize>plane, carries, width);
      addresses[group] = <i32>carries;
    }
  }
}

/** Sets `counts` for every column. */
export function tallyBitRows(
  tally: Tally,
  first: Ints,
  firstCount: i32,
  second: Ints,
  secondCount: i32,
): void {
  const apart = <usize>(PLANES * tally.width);
  sumRows(tally, first, firstCount, tally.planes);
  sumRows(tally, second, secondCount, tally.planes + apart);
  const top = <usize>(16 * (31 - clz(firstCount | secondCount | 1)));
  const low = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  const high = i16x8.shl(low, 8);
  for (let column = 0; column < tally.columns; column += 16) {
    const lowest = tally.planes + <usize>(16 * PLANES * (column >> 7) + ((column & 127) >> 3));
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = lowest + top + 16; at > lowest; ) {
      at -= 16;
      const own = v128.load16_splat(at);
      const other = v128.load16_splat(at + apart);
      a = i16x8.sub(i16x8.add(a, a), i16x8.eq(v128.and(own, low), low));
      b = i16x8.sub(i16x8.add(b, b), i16x8.eq(v128.and(own, high), high));
      c = i16x8.sub(i16x8.add(c, c), i16x8.eq(v128.and(other, low), low));
      d = i16x8.sub(i16x8.add(d, d), i16x8.eq(v128.and(other, high), high));
    }
    const counts = tally.counts.at(column);
    v128.store(counts, i16x8.shuffle(a, c, 0, 8, 1, 9, 2, 10, 3, 11));
    v128.store(counts, i16x8.shuffle(a, c, 4, 12, 5, 13, 6, 14, 7, 15), 16);
    v128.store(counts, i16x8.shuffle(b, d, 0, 8, 1, 9, 2, 10, 3, 11), 32);
    v128.store(counts, i16x8.shuffle(b, d, 4, 12, 5, 13, 6, 14, 7, 15), 48);
  }
}
