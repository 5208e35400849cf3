/* Rows of a 0/1 matrix as bits. Any set of them is summed in bit planes, 128 columns at a time. */

import { Ints, Shorts } from "../arrays";
import { Bits } from "../bits";

/** A fold sums eight rows into three planes and a row of carries. */
const FOLDED = 8;

@unmanaged
export class BitRows {
  rows: i32;
  /** The bytes in a row, a multiple of 16, and the rows, with an empty one after them. */
  width: i32;
  bits: usize;
  /** Scratch: the addresses of the rows to fold, and their carries. */
  addresses: Ints;
  carries: usize;
  /** The last sum: for every 128 columns, `depth` vectors, with the lowest bits first. */
  planes: usize;
  depth: i32;

  @inline row(index: i32): usize {
    return this.bits + <usize>index * <usize>this.width;
  }

  /** Where the lowest plane has the byte of a column. */
  @inline lowest(column: i32): usize {
    return this.planes + <usize>(16 * this.depth * (column >> 7) + ((column & 127) >> 3));
  }
}

/** Sets the bits of `count` rows from `first` on. An item is its column times 2 ** `shift`, and any other is passed over. */
export function fillBitRows(
  matrix: BitRows,
  first: i32,
  count: i32,
  starts: Ints,
  items: Ints,
  shift: i32,
): void {
  for (let row = 0; row < count; row++) {
    const bits = matrix.row(first + row);
    for (let i = starts[row], end = starts[row + 1]; i < end; i++) {
      const column = max(0, items[i]) >> shift;
      const at = bits + <usize>(column >> 3);
      store<u8>(at, <i32>load<u8>(at) | (i32(column << shift === items[i]) << (column & 7)));
    }
  }
}

/** Adds eight rows to three planes, by carry-save adders. */
function fold(rows: usize, planes: usize, stride: usize, carries: usize, from: usize, width: usize): void {
  const a = load<usize>(rows);
  const b = load<usize>(rows, 4);
  const c = load<usize>(rows, 8);
  const d = load<usize>(rows, 12);
  const e = load<usize>(rows, 16);
  const f = load<usize>(rows, 20);
  const g = load<usize>(rows, 24);
  const h = load<usize>(rows, 28);
  for (let at = from, plane = planes + (from >> 4) * stride; at < width; at += 16, plane += stride) {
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

/** Sums under 2¹⁵ rows into the planes, from the vector of column `first` on. */
export function sumBitRows(matrix: BitRows, rows: Ints, count: i32, first: i32): void {
  const addresses = matrix.addresses;
  const width = <usize>matrix.width;
  const depth = 3 * ((34 - clz(count | 1)) / 3);
  matrix.depth = depth;
  memory.fill(matrix.planes, 0, <usize>depth * width);
  for (let i = 0; i < count; i++) addresses[i] = <i32>matrix.row(rows[i]);
  for (let left = count, plane = 0; plane < depth; plane += 3) {
    while (left % FOLDED !== 0) addresses[left++] = <i32>matrix.row(matrix.rows);
    left /= FOLDED;
    for (let group = 0; group < left; group++) {
      const carries = matrix.carries + <usize>group * width;
      fold(
        addresses.at(FOLDED * group),
        matrix.planes + 16 * <usize>plane,
        16 * depth,
        carries,
        16 * (first >> 7),
        width,
      );
      addresses[group] = <i32>carries;
    }
  }
}

/** Writes the last sum out, for whole groups of 16 columns. */
export function readSums(matrix: BitRows, first: i32, columns: i32, counts: Shorts): void {
  const low = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  const high = i16x8.shl(low, 8);
  for (let column = first & ~15; column < columns; column += 16) {
    const lowest = matrix.lowest(column);
    let a = i32x4.splat(0);
    let b = a;
    for (let at = lowest + 16 * <usize>matrix.depth; at > lowest; ) {
      at -= 16;
      const bits = v128.load16_splat(at);
      a = i16x8.sub(i16x8.add(a, a), i16x8.eq(v128.and(bits, low), low));
      b = i16x8.sub(i16x8.add(b, b), i16x8.eq(v128.and(bits, high), high));
    }
    v128.store(counts.at(column), a);
    v128.store(counts.at(column), b, 16);
  }
}

/** Lists the columns whose last sum reaches `least`, each with that sum, and returns how many. */
export function pickSums(matrix: BitRows, least: i32, pairs: Ints): i32 {
  const depth = matrix.depth;
  let found = 0;
  for (let first = 0; first < 8 * matrix.width && least >> depth === 0; first += 64) {
    const lowest = matrix.lowest(first);
    // A sum is enough where adding the rest of 2 ** depth to it carries.
    let enough: i64 = 0;
    for (let plane = 0; plane < depth; plane++) {
      const bits = load<i64>(lowest + 16 * <usize>plane);
      enough = (enough & bits) | ((enough | bits) & -(<i64>((-least >> plane) & 1)));
    }
    for (; enough !== 0; enough &= enough - 1) {
      let sum = 0;
      for (let plane = 0; plane < depth; plane++)
        sum |= (<i32>(load<i64>(lowest + 16 * <usize>plane) >>> ctz(enough)) & 1) << plane;
      pairs[2 * found] = first + <i32>ctz(enough);
      pairs[2 * found++ + 1] = sum;
    }
  }
  return found;
}

/** Gives each of some columns a mask, `stride` bytes after the last, with a bit for each of these rows. */
export function pickColumns(
  matrix: BitRows,
  rows: Ints,
  count: i32,
  columns: Ints,
  picked: i32,
  masks: usize,
  stride: i32,
): void {
  for (let first = 0; first < count; first += FOLDED) {
    const left = count - first;
    const a = matrix.row(rows[first]);
    const b = matrix.row(left > 1 ? rows[first + 1] : matrix.rows);
    const c = matrix.row(left > 2 ? rows[first + 2] : matrix.rows);
    const d = matrix.row(left > 3 ? rows[first + 3] : matrix.rows);
    const e = matrix.row(left > 4 ? rows[first + 4] : matrix.rows);
    const f = matrix.row(left > 5 ? rows[first + 5] : matrix.rows);
    const g = matrix.row(left > 6 ? rows[first + 6] : matrix.rows);
    const h = matrix.row(left > 7 ? rows[first + 7] : matrix.rows);
    for (let i = 0, target = masks + <usize>(first >> 3); i < picked; i++, target += <usize>stride) {
      const at = <usize>(columns[i] >> 3);
      let bytes = v128.load32_zero(a + at);
      bytes = v128.load8_lane(b + at, bytes, 1);
      bytes = v128.load8_lane(c + at, bytes, 2);
      bytes = v128.load8_lane(d + at, bytes, 3);
      bytes = v128.load8_lane(e + at, bytes, 4);
      bytes = v128.load8_lane(f + at, bytes, 5);
      bytes = v128.load8_lane(g + at, bytes, 6);
      bytes = v128.load8_lane(h + at, bytes, 7);
      store<u8>(target, i8x16.bitmask(i16x8.shl(bytes, 7 - (columns[i] & 7))));
    }
  }
}
