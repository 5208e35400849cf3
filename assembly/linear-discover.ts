// Kernels for discovery. The `length` of a vector that is scanned is a multiple of 4.

import { Doubles, Floats, Ints } from "./arrays";
import { total } from "./lanes";
import { weightedRowSum } from "./moments";

/** What the units leave unexplained, in 16 bits of `step` each. */
@unmanaged
export class Residual {
  rows: i32;
  nodes: i32;
  /** The rows and the nodes, each padded to a multiple of 8. */
  height: i32;
  width: i32;
  step: f32;
  byRow: usize;
  byNode: usize;
  means: Doubles;
  variances: Doubles;
  projection: Floats;
  rowSum: Floats;
}

/** Sets `projection` to each row's product with the weights, and its pad to NaN, which no cut selects. */
export function projectRows(residual: Residual, nodes: Ints, weights: Floats, count: i32): void {
  const projection = residual.projection;
  weightedRowSum(residual.byNode, residual.height, nodes, weights, count, residual.step, projection.at(0));
  for (let row = residual.rows; row < residual.height; row++) projection[row] = NaN;
}

/** Sets `rowSum` to the weighted sum of these rows, each less the mean row. */
export function sumRows(residual: Residual, rows: Ints, weights: Floats, count: i32): void {
  const sum = residual.rowSum;
  const means = residual.means;
  weightedRowSum(residual.byRow, residual.width, rows, weights, count, residual.step, sum.at(0));
  let weight: f64 = 0;
  for (let i = 0; i < count; i++) weight += weights[i];
  for (let node = 0; node < residual.nodes; node++) sum[node] = <f32>(<f64>sum[node] - weight * means[node]);
}

/** Writes the count, the sum, the sum of squares and the largest of the values above `cut` to `tally`. */
export function tallyAbove(values: Floats, length: i32, cut: f32, tally: Floats): void {
  let counts = i32x4.splat(0);
  let sums = counts;
  let squares = counts;
  let largest = f32x4.splat(cut);
  for (let i = 0; i < length; i += 4) {
    const value = v128.load(values.at(i));
    const above = f32x4.gt(value, f32x4.splat(cut));
    const kept = v128.and(value, above);
    counts = i32x4.sub(counts, above);
    largest = f32x4.pmax(largest, value);
    sums = f32x4.add(sums, kept);
    squares = f32x4.add(squares, f32x4.mul(kept, kept));
  }
  tally[0] = total(f32x4.convert_i32x4_s(counts));
  tally[1] = total(sums);
  tally[2] = total(squares);
  largest = f32x4.pmax(largest, f32x4.shuffle(largest, largest, 2, 3, 2, 3));
  tally[3] = max(f32x4.extract_lane(largest, 0), f32x4.extract_lane(largest, 1));
}

/** Lists the places and the values above `high` or below `low`, and returns their number. */
export function selectOutside(
  values: Floats,
  length: i32,
  low: f32,
  high: f32,
  places: Ints,
  picked: Floats,
): i32 {
  let count = 0;
  for (let start = 0; start < length; start += 64) {
    // One mask for 64 values keeps the branches few.
    let mask: u64 = 0;
    for (let i = 0, end = min(64, length - start); i < end; i += 4) {
      const value = v128.load(values.at(start + i));
      const outside = v128.or(f32x4.gt(value, f32x4.splat(high)), f32x4.lt(value, f32x4.splat(low)));
      mask |= (<u64>i32x4.bitmask(outside)) << i;
    }
    for (; mask !== 0; mask &= mask - 1) {
      const place = start + <i32>ctz(mask);
      places[count] = place;
      picked[count++] = values[place];
    }
  }
  return count;
}

/** The `rank`-th largest absolute value, rounded down by under 4%. It is built a bit at a time, without sorting. */
export function sizeAtRank(values: Floats, length: i32, rank: i32): f32 {
  let bits = 0;
  for (let bit = 1 << 30; bit >= 1 << 18; bit >>= 1) {
    const below = i32x4.splat((bits | bit) - 1);
    let counts = i32x4.splat(0);
    for (let i = 0; i < length; i += 4) {
      counts = i32x4.sub(counts, i32x4.gt_s(f32x4.abs(v128.load(values.at(i))), below));
    }
    if (total(f32x4.convert_i32x4_s(counts)) >= <f32>rank) bits |= bit;
  }
  return reinterpret<f32>(bits);
}

/** Rounds `rows` × `columns` floats, times `scale`, to 16 bits, and clamps them. `columns` is a multiple of 8. */
export function roundToShorts(
  source: Floats,
  sourceStride: i32,
  rows: i32,
  columns: i32,
  scale: f32,
  target: usize,
  targetStride: usize,
): void {
  const factor = f32x4.splat(scale);
  for (let row = 0; row < rows; row++, target += targetStride << 1) {
    for (let column = 0; column < columns; column += 8) {
      const at = source.at(row * sourceStride + column);
      const low = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(at), factor)));
      const high = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(at, 16), factor)));
      v128.store(target + <usize>(column << 1), i16x8.narrow_i32x4_s(low, high));
    }
  }
}
