import type { Job } from "../../engine/job.js";
import type { Unit } from "./model.js";

/*
 * The units that discovery has taken out of the residual, in shared memory, so that each thread can bring its
 * own copy up to date. An entry is
 *
 *   | children count | uses count | children | weights | uses |
 */
export class Journal {
  #words: Int32Array = new Int32Array();
  #length = 0;

  constructor(private readonly job: Job) {}

  get entries(): Int32Array {
    return this.#words.subarray(0, this.#length);
  }

  /** No task may be reading meanwhile. */
  append({ children, weights, uses }: Unit): void {
    const weightBits = new Int32Array(weights.buffer, weights.byteOffset, weights.length);
    const end = this.#length + 2 + 2 * children.length + uses.length;
    if (end > this.#words.length) {
      const written = this.entries.slice();
      this.#words = this.job.shared("linear journal", Int32Array, 2 * end);
      this.#words.set(written);
    }
    for (const part of [[children.length, uses.length], children, weightBits, uses]) {
      this.#words.set(part, this.#length);
      this.#length += part.length;
    }
  }
}

/** The units in a run of whole entries. */
export function* readJournal(entries: Int32Array): Generator<Unit> {
  for (let at = 0; at < entries.length; ) {
    const size = entries[at];
    const end = at + 2 + 2 * size + entries[at + 1];
    yield {
      children: entries.subarray(at + 2, at + 2 + size),
      weights: new Float32Array(entries.buffer, entries.byteOffset + 4 * (at + 2 + size), size),
      uses: entries.subarray(at + 2 + 2 * size, end),
    };
    at = end;
  }
}
