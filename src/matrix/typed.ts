import { CofireError, formatBytes } from "../errors.js";

export type TypedArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** A typed array's constructor, such as `Int32Array`. */
export interface ArrayType<Array extends TypedArray> {
  new (buffer: SharedArrayBuffer, byteOffset: number, length: number): Array;
  readonly BYTES_PER_ELEMENT: number;
}

export function typeOf<Array extends TypedArray>(array: Array): ArrayType<Array> {
  return array.constructor as ArrayType<Array>;
}

/** V8 can't send a view of a larger buffer to a worker, and a task that is lost on the way would never end. */
const MAX_SHARED_BYTES = 2 ** 32 - 8;

/** Zeroed shared memory of `bytes`, with room for `growth` times that if possible. Untouched pages cost nothing. */
export function sharedBuffer(bytes: number, growth = 1): SharedArrayBuffer {
  if (bytes <= MAX_SHARED_BYTES) return new SharedArrayBuffer(Math.min(growth * bytes, MAX_SHARED_BYTES));
  throw new CofireError(
    "TOO_LARGE",
    `a step needs one array of ${formatBytes(bytes)}, and the limit is 4 GiB`,
  );
}

/** A zeroed array that tasks receive without a copy. */
export function sharedArray<Array extends TypedArray>(type: ArrayType<Array>, length: number): Array {
  return new type(sharedBuffer(length * type.BYTES_PER_ELEMENT), 0, length);
}

/** The array itself if it is shared already, or else a shared copy. */
export function toShared<Array extends TypedArray>(array: Array): Array {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const copy = sharedArray(typeOf(array), array.length);
  copy.set(array);
  return copy;
}

/**
 * Copies `source` from `start` up to `end` into `target` at `at`. In shared memory `set` goes a byte at a time, unless
 * both places are aligned alike. A buffer's `fill` is a plain copy, and 3 to 20 times as fast.
 */
export function copyInto<Array extends TypedArray>(
  target: Array,
  at: number,
  source: Array,
  start = 0,
  end: number = source.length,
): void {
  const size = source.BYTES_PER_ELEMENT;
  const bytes = size * (end - start);
  if (bytes === 0) return;
  const from = new Uint8Array(source.buffer, source.byteOffset + size * start, bytes);
  Buffer.from(target.buffer, target.byteOffset + size * at, bytes).fill(from);
}

/** The position of the first NaN or infinity, or -1. */
export function firstNonFinite(values: Float32Array): number {
  // Their exponent is all ones, and testing bits is quicker than testing floats.
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let i = 0; i < bits.length; i++) if ((bits[i] & 0x7f800000) === 0x7f800000) return i;
  return -1;
}
