import { CofireError } from "../../errors.js";

const MAX_CHARACTERS = 2 ** 31;
const FNV = { offset: 0x811c9dc5, prime: 0x01000193 };

/**
 * Strings end to end in one array. A million strings would take several times the memory, keep alive the text that
 * they were cut from, and make the garbage collector stall the thread.
 */
export class Texts {
  length = 0;
  /** UTF-16 code units, in a byte each while they all fit one. */
  #units: Uint8Array | Uint16Array = new Uint8Array(256);
  #starts = new Uint32Array(16);

  /** With the shorter arrays that these have replaced. */
  get bytes(): number {
    return 2 * (this.#starts[this.length] * this.#units.BYTES_PER_ELEMENT + 4 * this.length);
  }

  push(text: string): void {
    const start = this.#starts[this.length];
    const end = start + text.length;
    if (end > MAX_CHARACTERS)
      throw new CofireError("TOO_LARGE", `the names of a table have over ${MAX_CHARACTERS} characters`);
    this.#units = withRoom(this.#units, end);
    this.#starts = withRoom(this.#starts, this.length + 2);
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit > 0xff && this.#units instanceof Uint8Array) this.#units = new Uint16Array(this.#units);
      this.#units[start + i] = unit;
    }
    this.#starts[++this.length] = end;
  }

  at(index: number): string {
    const { buffer, BYTES_PER_ELEMENT: size } = this.#units;
    const [start, end] = [this.#starts[index], this.#starts[index + 1]];
    return Buffer.from(buffer, size * start, size * (end - start)).toString(
      size === 1 ? "latin1" : "utf16le",
    );
  }

  equals(index: number, text: string): boolean {
    const start = this.#starts[index];
    if (this.#starts[index + 1] - start !== text.length) return false;
    for (let i = 0; i < text.length; i++) if (this.#units[start + i] !== text.charCodeAt(i)) return false;
    return true;
  }

  /** Orders two of the strings as `<` would. */
  compare(a: number, b: number): number {
    const units = this.#units;
    const [endA, endB] = [this.#starts[a + 1], this.#starts[b + 1]];
    let [i, j] = [this.#starts[a], this.#starts[b]];
    for (; i < endA && j < endB; i++, j++) if (units[i] !== units[j]) return units[i] - units[j];
    return endA - i - (endB - j);
  }
}

export function hashOf(text: string): number {
  let hash = FNV.offset;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), FNV.prime);
  return hash ^ (hash >>> 15);
}

/** The array, or a copy of twice its length if it has fewer than `length` elements. */
export function withRoom<Array extends Uint8Array | Uint16Array | Uint32Array | Int32Array>(
  array: Array,
  length: number,
): Array {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => Array)(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}
