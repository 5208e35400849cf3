// A cell is one byte: twice the sum of its active parents, plus its bit, plus `REST`. The sums that matter then give
// 0 to 15, so one `swizzle` looks sixteen cells up in their node's table, and gives 0 for the others.

/** The samples in a block, and the nodes in a strip: four vectors of cells. */
export const WIDTH = 64;
/** A cell that is off, with a sum of 0. */
export const REST = 6;
export const CELLS = 16;
/** The sum that cells 0 and 1 stand for. */
export const LOWEST_SUM = -REST / 2;

/** Writes 64 bytes for as many bits: `base`, and `step` more for a 1. */
export function spread(bits: usize, target: usize, base: i32, step: i32): void {
  const own = v128.load64_splat(bits);
  const places = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128);
  const bases = i8x16.splat(<i8>base);
  const steps = i8x16.splat(<i8>step);
  const two = i8x16.splat(2);
  let bytes = i32x4(0, 0, 0x01010101, 0x01010101);
  for (let at = target; at < target + WIDTH; at += 16) {
    const ones = i8x16.eq(v128.and(i8x16.swizzle(own, bytes), places), places);
    v128.store(at, i8x16.add(bases, v128.and(ones, steps)));
    bytes = i8x16.add(bytes, two);
  }
}

/** Cells past the ends of a table, moved to the end with their own bit. */
export function clamped(cells: v128): v128 {
  const bits = v128.and(cells, i8x16.splat(1));
  return i8x16.min_s(i8x16.max_s(cells, bits), v128.or(bits, i8x16.splat(<i8>(CELLS - 2))));
}
