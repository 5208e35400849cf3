/*
 * Plain data with large arrays in it, as a stream of bytes for another process of the same build, on any Node.js.
 *
 *   | the outline's length | the outline: JSON, with a number in place of each array | the arrays' bytes |
 */

import { createHash } from "node:crypto";
import type { TypedArray } from "../matrix/typed.js";

const TYPES = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};

type Bulk = TypedArray | SharedArrayBuffer;

interface Outline {
  readonly value: unknown;
  /** The `type` of a bare buffer is null. */
  readonly arrays: readonly { type: keyof typeof TYPES | null; bytes: number; shared: boolean }[];
}

/** Small enough to hash or send without holding up the event loop. */
const CHUNK_BYTES = 2 ** 22;

/** A copy of plain data in which `replace` has had its say on every object. It returns nothing to go inside. */
export function replacing(value: unknown, replace: (part: object) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const replaced = replace(value);
  if (replaced !== undefined) return replaced;
  if (isBulk(value)) return value;
  if (Array.isArray(value)) return value.map((item) => replacing(item, replace));
  if (Object.getPrototypeOf(value) !== Object.prototype)
    throw new TypeError(`a ${value.constructor.name} is not plain data`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, replacing(item, replace)]));
}

/** The chunks are views of the value's own arrays, so use them before those change. */
export function pack(value: unknown): Uint8Array[] {
  const { outline, contents } = takeApart(value);
  const head = Buffer.from(JSON.stringify(outline, spellOut));
  return [bytesOf(Uint32Array.of(head.length)), head, ...contents].flatMap(cut);
}

/** The value again, however its bytes were cut on the way. What was in shared memory is so again. */
export async function unpack(chunks: AsyncIterator<Uint8Array>): Promise<unknown> {
  let rest: Uint8Array = new Uint8Array();
  const fill = async <Target extends Bulk>(target: Target): Promise<Target> => {
    for (let bytes = bytesOf(target); bytes.length > 0; ) {
      if (rest.length === 0) rest = (await chunks.next()).value;
      if (rest === undefined) throw new RangeError("the bytes end too soon");
      const count = Math.min(rest.length, bytes.length);
      bytes.set(rest.subarray(0, count));
      [bytes, rest] = [bytes.subarray(count), rest.subarray(count)];
    }
    return target;
  };
  const [length] = await fill(new Uint32Array(1));
  const outline: Outline = JSON.parse(new TextDecoder().decode(await fill(new Uint8Array(length))));
  const arrays: Bulk[] = [];
  for (const { type, bytes, shared } of outline.arrays) {
    const buffer = new (shared ? SharedArrayBuffer : ArrayBuffer)(bytes);
    arrays.push(await fill(type ? new TYPES[type](buffer as ArrayBuffer) : (buffer as SharedArrayBuffer)));
  }
  return putTogether(outline.value, arrays);
}

/** Stands in for the values that JSON would lose. */
function spellOut(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $odd: "-0" };
  return value === undefined || (typeof value === "number" && !Number.isFinite(value))
    ? { $odd: String(value) }
    : value;
}

function putTogether(part: unknown, arrays: readonly Bulk[]): unknown {
  if (typeof part !== "object" || part === null) return part;
  if (Array.isArray(part)) return part.map((item) => putTogether(item, arrays));
  if ("$array" in part) return arrays[part.$array as number];
  if ("$bigint" in part) return BigInt(part.$bigint as string);
  if ("$odd" in part) return part.$odd === "undefined" ? undefined : Number(part.$odd);
  return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, putTogether(item, arrays)]));
}

/** A hash that equal values share, whichever process holds them. */
export async function digestOf(value: unknown, pause: () => Promise<void>): Promise<string> {
  const { outline, contents } = takeApart(value);
  const hash = createHash("sha256").update(
    JSON.stringify([outline.value, outline.arrays.map(({ type, bytes }) => [type, bytes])]),
  );
  for (const chunk of contents.flatMap(cut)) {
    hash.update(chunk);
    await pause();
  }
  return hash.digest("hex");
}

function takeApart(whole: unknown): { outline: Outline; contents: Uint8Array[] } {
  const numbers = new Map<Bulk, number>();
  const value = replacing(whole, (part) => {
    if (!isBulk(part)) return undefined;
    if (!numbers.has(part)) numbers.set(part, numbers.size);
    return { $array: numbers.get(part) };
  });
  const arrays = Array.from(numbers.keys(), (array) => ({
    type: (Object.keys(TYPES) as (keyof typeof TYPES)[]).find((name) => array instanceof TYPES[name]) ?? null,
    bytes: array.byteLength,
    shared: bytesOf(array).buffer instanceof SharedArrayBuffer,
  }));
  return { outline: { value, arrays }, contents: Array.from(numbers.keys(), bytesOf) };
}

function isBulk(value: object): value is Bulk {
  return ArrayBuffer.isView(value) || value instanceof SharedArrayBuffer;
}

function bytesOf(array: Bulk): Uint8Array {
  if (array instanceof SharedArrayBuffer) return new Uint8Array(array);
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

function cut(bytes: Uint8Array): Uint8Array[] {
  return Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, i) =>
    bytes.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES),
  );
}
