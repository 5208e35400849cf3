/* Rows and columns that repeat are no more evidence than one of them. */

import type { Rows } from "./model.js";

/** Mixes one more 32-bit word into a hash. */
export function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x2c1b3c6d);
  return mixed ^ (mixed >>> 15);
}

export function bitsOf({ buffer, byteOffset, length }: Float32Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length);
}

/** The nodes that are not a copy of an earlier one in these rows. */
export function distinctNodes({ count, nodes, values }: Rows): Int32Array {
  const bits = bitsOf(values);
  const hashes = new Int32Array(nodes);
  for (let cell = 0; cell < count * nodes; cell += nodes)
    for (let node = 0; node < nodes; node++) hashes[node] = mix(hashes[node], bits[cell + node]);
  const firsts = new Map<number, number>();
  for (const [node, hash] of hashes.entries()) if (!firsts.has(hash)) firsts.set(hash, node);
  return Int32Array.from(firsts.values());
}
