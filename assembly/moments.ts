// Dense kernels for moments. Each comes in float32 and in 16-bit integers, which are exact and twice as fast.
// A "strip" is one node's values over a block of samples.

import { Floats, Ints } from "./arrays";

/** The values that a strip has room for: 512, and a pad that keeps strips off each other's cache sets. */
const STRIP: usize = 544;

/** Writes the `rows` × `columns` matrix `source` to `target` turned over. Both counts are multiples of 4. */
export function transposeFloats(
  source: Floats,
  sourceStride: i32,
  rows: i32,
  columns: i32,
  target: Floats,
  targetStride: i32,
): void {
  // Sixteen rows at a time fill whole cache lines of the target.
  for (let band = 0; band < rows; band += 16) {
    const bandEnd = min(band + 16, rows);
    for (let column = 0; column < columns; column += 4) {
      for (let row = band; row < bandEnd; row += 4) {
        const from = row * sourceStride + column;
        const a = v128.load(source.at(from));
        const b = v128.load(source.at(from + sourceStride));
        const c = v128.load(source.at(from + 2 * sourceStride));
        const d = v128.load(source.at(from + 3 * sourceStride));
        const abLow = f32x4.shuffle(a, b, 0, 4, 1, 5);
        const abHigh = f32x4.shuffle(a, b, 2, 6, 3, 7);
        const cdLow = f32x4.shuffle(c, d, 0, 4, 1, 5);
        const cdHigh = f32x4.shuffle(c, d, 2, 6, 3, 7);
        const to = column * targetStride + row;
        v128.store(target.at(to), f64x2.shuffle(abLow, cdLow, 0, 2));
        v128.store(target.at(to + targetStride), f64x2.shuffle(abLow, cdLow, 1, 3));
        v128.store(target.at(to + 2 * targetStride), f64x2.shuffle(abHigh, cdHigh, 0, 2));
        v128.store(target.at(to + 3 * targetStride), f64x2.shuffle(abHigh, cdHigh, 1, 3));
      }
    }
  }
}

/** Copies the first `length` values of each strip to 16 bits. Gives up unless all are whole and within ±`limit`. */
export function narrowStrips(floats: usize, shorts: usize, strips: i32, length: usize, limit: f32): bool {
  // Adding 1.5 × 2²³ rounds a small float to a whole number, which lands in the low bits.
  const rounder = f32x4.splat(12582912);
  const largest = f32x4.splat(limit);
  for (let strip = 0; strip < strips; strip++, floats += 4 * STRIP, shorts += 2 * STRIP) {
    let unfit = i32x4.splat(0);
    for (let i: usize = 0; i < length; i += 8) {
      const low = v128.load(floats + (i << 2));
      const high = v128.load(floats + (i << 2), 16);
      const lowRounded = f32x4.add(low, rounder);
      const highRounded = f32x4.add(high, rounder);
      unfit = v128.or(unfit, f32x4.ne(f32x4.sub(lowRounded, rounder), low));
      unfit = v128.or(unfit, f32x4.ne(f32x4.sub(highRounded, rounder), high));
      unfit = v128.or(unfit, f32x4.gt(f32x4.pmax(f32x4.abs(low), f32x4.abs(high)), largest));
      const whole = i16x8.narrow_i32x4_s(i32x4.sub(lowRounded, rounder), i32x4.sub(highRounded, rounder));
      v128.store(shorts + (i << 1), whole);
    }
    if (v128.any_true(unfit)) return false;
  }
  return true;
}

export function multiplyFloats(a: usize, b: usize, length: usize, product: usize): void {
  for (let i: usize = 0; i < length << 2; i += 16) {
    v128.store(product + i, f32x4.mul(v128.load(a + i), v128.load(b + i)));
  }
}

export function multiplyShorts(a: usize, b: usize, length: usize, product: usize): void {
  for (let i: usize = 0; i < length << 1; i += 16) {
    v128.store(product + i, i16x8.mul(v128.load(a + i), v128.load(b + i)));
  }
}

/** Arithmetic on four lanes of sums, for `T` = f32 or i16. */
// biome-ignore lint/complexity/noStaticOnlyClass: Biome parses @inline on methods only.
class Lanes {
  @inline static add<T>(a: v128, b: v128): v128 {
    return isFloat<T>() ? f32x4.add(a, b) : i32x4.add(a, b);
  }

  @inline static addProduct<T>(sum: v128, a: v128, b: v128): v128 {
    return Lanes.add<T>(sum, isFloat<T>() ? f32x4.mul(a, b) : i32x4.dot_i16x8_s(a, b));
  }

  /** Adds the totals of `a` and of `b` to the two doubles at `target`. */
  @inline static flush<T>(a: v128, b: v128, target: usize): void {
    const halves = Lanes.add<T>(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(a, b, 2, 6, 3, 7));
    const totals = Lanes.add<T>(halves, i32x4.shuffle(halves, halves, 2, 3, 2, 3));
    const doubles = isFloat<T>() ? f64x2.promote_low_f32x4(totals) : f64x2.convert_low_i32x4_s(totals);
    v128.store(target, f64x2.add(v128.load(target), doubles));
  }
}

/** Adds every left strip's dot product with every right strip to `sums`, in tiles of 2 × 4. */
function dotStrips<T>(
  left: usize,
  lefts: usize,
  right: usize,
  rights: usize,
  length: usize,
  sums: usize,
): void {
  const stride = STRIP * sizeof<T>();
  for (let column: usize = 0; column < rights; column += 4) {
    for (let row: usize = 0; row < lefts; row += 2) {
      let s00 = i32x4.splat(0);
      let s01 = s00;
      let s02 = s00;
      let s03 = s00;
      let s10 = s00;
      let s11 = s00;
      let s12 = s00;
      let s13 = s00;
      let a = left + row * stride;
      let b = right + column * stride;
      const end = a + length * sizeof<T>();
      do {
        const a0 = v128.load(a);
        const a1 = v128.load(a, STRIP * sizeof<T>());
        const b0 = v128.load(b);
        s00 = Lanes.addProduct<T>(s00, a0, b0);
        s10 = Lanes.addProduct<T>(s10, a1, b0);
        const b1 = v128.load(b, STRIP * sizeof<T>());
        s01 = Lanes.addProduct<T>(s01, a0, b1);
        s11 = Lanes.addProduct<T>(s11, a1, b1);
        const b2 = v128.load(b, 2 * STRIP * sizeof<T>());
        s02 = Lanes.addProduct<T>(s02, a0, b2);
        s12 = Lanes.addProduct<T>(s12, a1, b2);
        const b3 = v128.load(b, 3 * STRIP * sizeof<T>());
        s03 = Lanes.addProduct<T>(s03, a0, b3);
        s13 = Lanes.addProduct<T>(s13, a1, b3);
        a += 16;
        b += 16;
      } while (a < end);
      const upper = sums + ((row * rights + column) << 3);
      const lower = upper + (rights << 3);
      Lanes.flush<T>(s00, s01, upper);
      Lanes.flush<T>(s02, s03, upper + 16);
      Lanes.flush<T>(s10, s11, lower);
      Lanes.flush<T>(s12, s13, lower + 16);
    }
  }
}

export function dotFloats(
  left: usize,
  lefts: usize,
  right: usize,
  rights: usize,
  length: usize,
  sums: usize,
): void {
  dotStrips<f32>(left, lefts, right, rights, length, sums);
}

export function dotShorts(
  left: usize,
  lefts: usize,
  right: usize,
  rights: usize,
  length: usize,
  sums: usize,
): void {
  dotStrips<i16>(left, lefts, right, rights, length, sums);
}

/** Weights are rounded to this many steps of the largest, so that four products with 16-bit cells fit 32 bits. */
const WEIGHT_STEPS: f32 = 8192;

/**
 * Sets `sum` to `scale` times the weighted sum of some rows of a 16-bit matrix, whose `width` is a multiple of 8. On a matrix
 * with a row per node, that projects every sample on the weights.
 */
export function weightedRowSum(
  matrix: usize,
  width: usize,
  rows: Ints,
  weights: Floats,
  count: i32,
  scale: f32,
  sum: usize,
): void {
  memory.fill(sum, 0, width << 2);
  let largest: f32 = 0;
  for (let i = 0; i < count; i++) if (abs(weights[i]) > largest) largest = abs(weights[i]);
  if (largest === 0) return;
  const step = largest / WEIGHT_STEPS;
  const bytes = width << 1;
  for (let i = 0; i < count; i += 4) {
    const a = matrix + <usize>rows[i] * bytes;
    const b = matrix + <usize>rows[min(i + 1, count - 1)] * bytes;
    const c = matrix + <usize>rows[min(i + 2, count - 1)] * bytes;
    const d = matrix + <usize>rows[min(i + 3, count - 1)] * bytes;
    const present = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - i));
    const steps = f32x4.nearest(f32x4.div(v128.load(weights.at(i)), f32x4.splat(step)));
    const whole = v128.and(i32x4.trunc_sat_f32x4_s(steps), present);
    const packed = i16x8.narrow_i32x4_s(whole, whole);
    const abWeights = i32x4.shuffle(packed, packed, 0, 0, 0, 0);
    const cdWeights = i32x4.shuffle(packed, packed, 1, 1, 1, 1);
    for (let at: usize = 0; at < bytes; at += 16) {
      const aCells = v128.load(a + at);
      const bCells = v128.load(b + at);
      const cCells = v128.load(c + at);
      const dCells = v128.load(d + at);
      const low = i32x4.add(
        i32x4.dot_i16x8_s(i16x8.shuffle(aCells, bCells, 0, 8, 1, 9, 2, 10, 3, 11), abWeights),
        i32x4.dot_i16x8_s(i16x8.shuffle(cCells, dCells, 0, 8, 1, 9, 2, 10, 3, 11), cdWeights),
      );
      const high = i32x4.add(
        i32x4.dot_i16x8_s(i16x8.shuffle(aCells, bCells, 4, 12, 5, 13, 6, 14, 7, 15), abWeights),
        i32x4.dot_i16x8_s(i16x8.shuffle(cCells, dCells, 4, 12, 5, 13, 6, 14, 7, 15), cdWeights),
      );
      const to = sum + (at << 1);
      v128.store(to, f32x4.add(v128.load(to), f32x4.convert_i32x4_s(low)));
      v128.store(to, f32x4.add(v128.load(to, 16), f32x4.convert_i32x4_s(high)), 16);
    }
  }
  for (let to = sum; to < sum + (width << 2); to += 16)
    v128.store(to, f32x4.mul(v128.load(to), f32x4.splat(scale * step)));
}
