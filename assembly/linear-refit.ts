// Kernels for refitting 16 nodes at a time, whose residuals form a tile laid out as [sample][lane].

import { Floats, Ints } from "./arrays";

const LANES = 16;

/** Copies 16 columns of a `block` with rows of `stride` floats to the tile, less their `offsets`. */
export function loadTile(block: Floats, stride: i32, rows: i32, offsets: Floats, tile: Floats): void {
  for (let row = 0; row < rows; row++) {
    for (let lane = 0; lane < LANES; lane += 4) {
      const values = v128.load(block.at(row * stride + lane));
      v128.store(tile.at(row * LANES + lane), f32x4.sub(values, v128.load(offsets.at(lane))));
    }
  }
}

/** Sets 32 doubles to each lane's sum, and then to each lane's sum of squares. */
export function measureTile(tile: Floats, rows: i32, totals: usize): void {
  for (let lane = 0; lane < LANES; lane += 4) {
    let lowSums = f64x2.splat(0);
    let highSums = lowSums;
    let lowSquares = lowSums;
    let highSquares = lowSums;
    for (let at = tile.at(lane), end = tile.at(rows * LANES); at < end; at += 4 * LANES) {
      const low = f64x2.promote_low_f32x4(v128.load64_zero(at));
      const high = f64x2.promote_low_f32x4(v128.load64_zero(at, 8));
      lowSums = f64x2.add(lowSums, low);
      highSums = f64x2.add(highSums, high);
      lowSquares = f64x2.add(lowSquares, f64x2.mul(low, low));
      highSquares = f64x2.add(highSquares, f64x2.mul(high, high));
    }
    const to = totals + <usize>(8 * lane);
    v128.store(to, lowSums);
    v128.store(to, highSums, 16);
    v128.store(to, lowSquares, 8 * LANES);
    v128.store(to, highSquares, 8 * LANES + 16);
  }
}

/** Adds each of `count` amounts to one lane, in the samples that use its unit. */
export function addToSamples(
  useStarts: Ints,
  uses: Ints,
  units: Ints,
  amounts: Floats,
  count: i32,
  tile: Floats,
  lane: i32,
): void {
  const cells = changetype<Floats>(tile.at(lane));
  for (let i = 0; i < count; i++) {
    const amount = amounts[i];
    if (amount === 0) continue;
    for (let use = useStarts[units[i]], end = useStarts[units[i] + 1]; use < end; use++) {
      cells[uses[use] * LANES] += amount;
    }
  }
}

/** Sets `sums` and `squares`, laid out as [unit][lane], to the tile's totals over the samples that use each unit. */
export function sumOverUses(
  useStarts: Ints,
  uses: Ints,
  units: i32,
  tile: Floats,
  sums: Floats,
  squares: Floats,
): void {
  for (let unit = 0; unit < units; unit++) {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let q0 = s0;
    let q1 = s0;
    let q2 = s0;
    let q3 = s0;
    for (let use = useStarts[unit], end = useStarts[unit + 1]; use < end; use++) {
      const at = tile.at(uses[use] * LANES);
      s0 = f32x4.add(s0, v128.load(at));
      q0 = f32x4.add(q0, f32x4.mul(v128.load(at), v128.load(at)));
      s1 = f32x4.add(s1, v128.load(at, 16));
      q1 = f32x4.add(q1, f32x4.mul(v128.load(at, 16), v128.load(at, 16)));
      s2 = f32x4.add(s2, v128.load(at, 32));
      q2 = f32x4.add(q2, f32x4.mul(v128.load(at, 32), v128.load(at, 32)));
      s3 = f32x4.add(s3, v128.load(at, 48));
      q3 = f32x4.add(q3, f32x4.mul(v128.load(at, 48), v128.load(at, 48)));
    }
    storeLanes(sums.at(unit * LANES), s0, s1, s2, s3);
    storeLanes(squares.at(unit * LANES), q0, q1, q2, q3);
  }
}

function storeLanes(to: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(to, a);
  v128.store(to, b, 16);
  v128.store(to, c, 32);
  v128.store(to, d, 48);
}

/**
 * Sets the first `count` rows and columns of `matrix`, in doubles, to the samples that each pair of `units`
 * shares. A unit's samples are a bitset of `bytes` bytes, a multiple of 32.
 */
export function countCoUses(
  bitsets: usize,
  bytes: usize,
  units: Ints,
  count: i32,
  matrix: usize,
  stride: i32,
): void {
  for (let row = 0; row < count; row++) {
    const first = bitsets + <usize>units[row] * bytes;
    for (let column = 0; column <= row; column++) {
      let shared: u64 = 0;
      for (let a = first, b = bitsets + <usize>units[column] * bytes; a < first + bytes; a += 32, b += 32) {
        shared += popcnt(load<u64>(a) & load<u64>(b)) + popcnt(load<u64>(a, 8) & load<u64>(b, 8));
        shared += popcnt(load<u64>(a, 16) & load<u64>(b, 16)) + popcnt(load<u64>(a, 24) & load<u64>(b, 24));
      }
      store<f64>(matrix + ((<usize>(row * stride + column)) << 3), <f64>(<i32>shared));
      store<f64>(matrix + ((<usize>(column * stride + row)) << 3), <f64>(<i32>shared));
    }
  }
}

/** One Gauss–Jordan pivot on a square matrix of doubles with an even `stride`. A second one undoes it. */
export function sweepPivot(matrix: usize, size: usize, stride: usize, pivot: usize): void {
  const rowBytes = stride << 3;
  const bytes = size << 3;
  const pivotRow = matrix + pivot * rowBytes;
  const diagonal = pivotRow + (pivot << 3);
  const inverse = f64x2.splat(1 / load<f64>(diagonal));
  store<f64>(diagonal, 1);
  for (let at = pivotRow; at < pivotRow + bytes; at += 16) v128.store(at, f64x2.mul(v128.load(at), inverse));
  for (let row = matrix; row < matrix + size * rowBytes; row += rowBytes) {
    if (row === pivotRow) continue;
    const factor = v128.load64_splat(row + (pivot << 3));
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(row + at, f64x2.sub(v128.load(row + at), f64x2.mul(factor, v128.load(pivotRow + at))));
    }
    store<f64>(row + (pivot << 3), -f64x2.extract_lane(f64x2.mul(factor, inverse), 0));
  }
}
