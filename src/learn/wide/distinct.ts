import { ListsBuffer } from "../../matrix/buffer.js";
import { countCommon, countRows, type Lists, rowOf } from "../../matrix/lists.js";

/** The pairs of neighbours by which a list is filed. Noise blurs a repeat, but seldom in all of them. */
const PAIRS = 4;

/** Ascending lists of three items or more, without those that share most of their items with an earlier one. */
export class Distinct {
  readonly #buffer = new ListsBuffer();
  /** Per slot, the hash of a pair and a list that has it. A later pair takes the slot over. */
  readonly #slots: Int32Array;
  readonly #shift: number;

  /** @param expected about how many lists there will be */
  constructor(expected: number) {
    const bits = Math.ceil(Math.log2(2 * PAIRS * Math.max(1, expected)));
    this.#slots = new Int32Array(2 * 2 ** bits);
    this.#shift = 32 - bits;
  }

  /** In shared memory. */
  get lists(): Lists {
    return this.#buffer.lists;
  }

  /** Returns the number that each list has here, or −1 if it is empty. */
  add(lists: Lists): Int32Array {
    const { indptr, indices } = lists;
    const slots = this.#slots;
    const known = countRows(this.lists);
    const kept = this.#buffer.grow(countRows(lists), indices.length);
    const numbers = new Int32Array(countRows(lists)).fill(-1);
    const hashes = new Int32Array(PAIRS);
    let next = known;
    for (let i = 0; i < numbers.length; i++) {
      const first = indptr[i];
      const end = indptr[i + 1];
      if (first === end) continue;
      for (let k = 0; k < PAIRS && numbers[i] < 0; k++) {
        const at = k & 1 ? end - 2 - (k >> 1) : first + (k >> 1);
        hashes[k] = Math.imul(Math.imul(indices[at], 0x9e3779b1) ^ indices[at + 1], 0x85ebca6b) | 1;
        const slot = 2 * (hashes[k] >>> this.#shift);
        if (slots[slot] === hashes[k] && areAlike(rowOf(kept, slots[slot + 1]), rowOf(lists, i)))
          numbers[i] = slots[slot + 1];
      }
      if (numbers[i] >= 0) continue;
      for (let k = 0; k < PAIRS; k++) {
        slots[2 * (hashes[k] >>> this.#shift)] = hashes[k];
        slots[2 * (hashes[k] >>> this.#shift) + 1] = next;
      }
      let length = kept.indptr[next];
      for (let at = first; at < end; at++) kept.indices[length++] = indices[at];
      numbers[i] = next++;
      kept.indptr[next] = length;
    }
    this.#buffer.keep(next);
    return numbers;
  }
}

/** Whether two lists share over half of the longer one's items. */
function areAlike(first: Int32Array, second: Int32Array): boolean {
  return 2 * countCommon(first, second) > Math.max(first.length, second.length);
}
