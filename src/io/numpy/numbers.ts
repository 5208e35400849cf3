import { badInput } from "../../errors.js";
import type { TypedArray } from "../../matrix/typed.js";
import { openBytes, type Scope, withScope } from "../bytes.js";
import type { NpyArray } from "./npy.js";

/** Gives `count` elements from position `start` on, in a new array of a type that can hold them. */
export type ReadNumbers = (start: number, count: number) => TypedArray;

const DECODERS: Readonly<Record<string, (buffer: ArrayBufferLike) => TypedArray>> = {
  b1: (buffer) => new Uint8Array(buffer),
  i1: (buffer) => new Int8Array(buffer),
  u1: (buffer) => new Uint8Array(buffer),
  i2: (buffer) => new Int16Array(buffer),
  u2: (buffer) => new Uint16Array(buffer),
  i4: (buffer) => new Int32Array(buffer),
  u4: (buffer) => new Uint32Array(buffer),
  i8: (buffer) => fromWords(new Int32Array(buffer)),
  u8: (buffer) => fromWords(new Uint32Array(buffer)),
  f2: (buffer) => fromHalves(new Uint16Array(buffer)),
  f4: (buffer) => new Float32Array(buffer),
  f8: (buffer) => new Float64Array(buffer),
};

const OTHER_KINDS: Readonly<Record<string, string>> = {
  c: "complex numbers",
  f: "long doubles, whose form depends on the machine",
  S: "text",
  U: "text",
  M: "dates",
  m: "durations",
};

export function checkNumeric({ type, data }: NpyArray): void {
  if (type in DECODERS) return;
  const held = OTHER_KINDS[type[0]] ?? `elements of type ${type}`;
  throw badInput(data.name, `holds ${held}; expected booleans, integers or floats of up to 64 bits`);
}

export function openNumbers(array: NpyArray, scope: Scope): ReadNumbers {
  checkNumeric(array);
  const { type, itemBytes, bigEndian } = array;
  const read = openBytes(array.data, scope);
  return (start, count) => {
    const bytes = read(start * itemBytes, count * itemBytes);
    if (bigEndian && itemBytes === 2) bytes.swap16();
    if (bigEndian && itemBytes === 4) bytes.swap32();
    if (bigEndian && itemBytes === 8) bytes.swap64();
    return DECODERS[type](bytes.buffer);
  };
}

/** A single read, by default of the whole array. */
export function readNumbers(array: NpyArray, start = 0, count: number = array.length): TypedArray {
  return withScope((scope) => openNumbers(array, scope)(start, count));
}

/** 64-bit integers from their two halves, in place and without a BigInt each. */
function fromWords(words: Int32Array | Uint32Array): Float64Array {
  const numbers = new Float64Array(words.buffer);
  for (let i = 0; i < numbers.length; i++) numbers[i] = words[2 * i + 1] * 2 ** 32 + (words[2 * i] >>> 0);
  return numbers;
}

/** IEEE half precision: a sign, five bits of exponent and ten of fraction. */
function fromHalves(halves: Uint16Array): Float32Array {
  const numbers = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) {
    const exponent = (halves[i] >> 10) & 31;
    const fraction = halves[i] & 1023;
    let size = (exponent === 0 ? 2 * fraction : (1024 + fraction) * (1 << exponent)) * 2 ** -25;
    if (exponent === 31) size = fraction === 0 ? Number.POSITIVE_INFINITY : Number.NaN;
    numbers[i] = halves[i] >> 15 ? -size : size;
  }
  return numbers;
}
