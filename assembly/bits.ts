// Bit-sliced sums: a vector holds one bit of a counter for each of 128 samples.

// biome-ignore lint/complexity/noStaticOnlyClass: only methods can be marked @inline
export class Bits {
  /** Bit `place` of `value`, for every sample. */
  @inline static everywhere(value: i32, place: i32): v128 {
    return i32x4.splat((value << (31 - place)) >> 31);
  }

  /** The low bit of a + b + c. */
  @inline static sum(a: v128, b: v128, c: v128): v128 {
    return v128.xor(a, v128.xor(b, c));
  }

  /** The high bit of a + b + c. */
  @inline static carry(a: v128, b: v128, c: v128): v128 {
    return v128.or(v128.and(b, c), v128.and(a, v128.xor(b, c)));
  }
}
