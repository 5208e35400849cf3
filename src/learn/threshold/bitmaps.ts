import type { Context } from "../../engine/task.js";
import { countItems } from "../../matrix/lists.js";
import { IDLE, missAt } from "../../net/encode/cells.js";
import type { View } from "./description.js";

/** A walk copies each miss of a tile's samples, counts it and masks it, in the time of this many popcounts. */
const WORDS_PER_MISS = 2;

/** Every node's unexplained ones, as a bit per sample. A tile of long, dense rows is counted faster from these. */
export class Bitmaps {
  readonly #kernels: Context["kernels"];
  readonly #nodes: number;
  /** The 32-bit words of one node. */
  readonly #ints: number;
  readonly #columns: Int32Array;
  /** The samples last counted, as bits and as a list. */
  readonly #mask: Int32Array;
  readonly #samples: Int32Array;
  #size = 0;

  private constructor({ arena, kernels }: Context, { nodes, samples, missed }: View, tileSize: number) {
    const ints = 2 * Math.ceil(samples / 64);
    const columns = arena.zeros(Int32Array, nodes * ints);
    for (let node = 0; node < nodes; node++) {
      const row = missAt(node, IDLE);
      for (let i = missed.indptr[row], end = missed.indptr[row + 1]; i < end; i++) {
        columns[node * ints + (missed.indices[i] >> 5)] |= 1 << missed.indices[i];
      }
    }
    this.#kernels = kernels;
    this.#nodes = nodes;
    this.#ints = ints;
    this.#columns = columns;
    this.#mask = arena.uninitialized(Int32Array, ints);
    this.#samples = arena.uninitialized(Int32Array, tileSize);
  }

  /** Nothing unless they are faster for the usual anchor, and so take less room than a few tiles' rows. */
  static ifQuicker(context: Context, view: View, tileSize: number): Bitmaps | undefined {
    const { nodes, samples, misses } = view;
    const walked = (Math.min(tileSize, countItems(misses) / nodes) * countItems(misses)) / samples;
    const quicker = nodes * Math.ceil(samples / 64) < WORDS_PER_MISS * walked;
    return quicker ? new Bitmaps(context, view, tileSize) : undefined;
  }

  /** Sets each node's count of unexplained ones in these samples. */
  count(samples: Int32Array, counts: Uint16Array): void {
    const mask = this.#mask.fill(0);
    for (let i = 0; i < samples.length; i++) mask[samples[i] >> 5] |= 1 << samples[i];
    this.#samples.set(samples);
    this.#size = samples.length;
    this.#kernels.countTogether(this.#columns, this.#ints / 2, this.#nodes, mask, counts);
  }

  /** Writes a node's bits in the samples last counted to `masks`, from `start` on. */
  pick(node: number, masks: Int32Array, start: number): void {
    const addressIn = ({ byteOffset }: Int32Array, index: number): number =>
      byteOffset + Int32Array.BYTES_PER_ELEMENT * index;
    const column = addressIn(this.#columns, node * this.#ints);
    this.#kernels.pickBits(column, this.#samples, this.#size, addressIn(masks, start));
  }
}
