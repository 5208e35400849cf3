import { BLOCK_SAMPLES, STRIP } from "../../engine/kernels/moments.js";
import type { Context } from "../../engine/task.js";
import type { Batch } from "../../matrix/batch.js";
import { copyRow } from "../../matrix/batch.js";

/** Up to this size a product of two values fits 16 bits, and a block's sum of products of three fits 32. */
const LARGEST_SHORT = 160;
/** Left strips made at a time. They stay in the first-level cache while the right ones stream past. */
const PANEL = 16;

/** The left-hand factors of a table of moments: row i stands for y[first[i]], times y[second[i]] if given. */
export interface Factors {
  readonly first: Int32Array;
  readonly second?: Int32Array;
}

function roundUp(count: number, step: number): number {
  return Math.ceil(count / step) * step;
}

/** The wasm memory that an accumulator takes, besides its sums. */
export function accumulatorBytes(nodes: number): number {
  return nodes * (4 * BLOCK_SAMPLES + 6 * STRIP);
}

/** Sums, over the samples that it is given, each factor times each node from `firstNode` on. */
export class Accumulator {
  /** The distance between rows of the sums. */
  readonly stride: number;
  readonly #width: number;
  readonly #block: Float32Array;
  readonly #floats: Float32Array;
  readonly #shorts: Int16Array;
  readonly #sums: Float64Array;
  #held = 0;

  constructor(
    private readonly context: Context,
    nodes: number,
    private readonly factors: Factors,
    private readonly firstNode = 0,
  ) {
    const { arena } = context;
    this.stride = roundUp(nodes - firstNode, 4);
    this.#width = roundUp(firstNode + this.stride, 4);
    this.#block = arena.uninitialized(Float32Array, BLOCK_SAMPLES * this.#width);
    // The panel of left strips follows the nodes' own.
    this.#floats = arena.uninitialized(Float32Array, (this.#width + PANEL) * STRIP);
    this.#shorts = arena.uninitialized(Int16Array, (this.#width + PANEL) * STRIP);
    this.#sums = arena.zeros(Float64Array, roundUp(factors.first.length, 2) * this.stride);
  }

  /** Adds one row of `batch`, less `means` if given. */
  add(batch: Batch, row: number, means?: Float64Array): void {
    const { columns } = batch;
    const block = this.#block;
    const start = this.#held * this.#width;
    copyRow(batch, row, block, start);
    block.fill(0, start + columns, start + this.#width);
    if (means) for (let node = 0; node < columns; node++) block[start + node] -= means[node];
    if (++this.#held === BLOCK_SAMPLES) this.#flush();
  }

  /** The sums, a row per factor, in wasm memory. */
  finish(): Float64Array {
    if (this.#held > 0) this.#flush();
    return this.#sums;
  }

  #flush(): void {
    const { kernels } = this.context;
    const width = this.#width;
    const length = roundUp(this.#held, 8);
    this.#block.fill(0, this.#held * width, length * width);
    this.#held = 0;
    kernels.transposeFloats(this.#block, width, length, width, this.#floats, STRIP);
    if (kernels.narrowStrips(this.#floats, this.#shorts, width, length, LARGEST_SHORT)) {
      this.#addProducts(this.#shorts, length, kernels.multiplyShorts, kernels.dotShorts);
    } else {
      this.#addProducts(this.#floats, length, kernels.multiplyFloats, kernels.dotFloats);
    }
  }

  #addProducts<Strips extends Float32Array | Int16Array>(
    strips: Strips,
    length: number,
    multiply: (a: Strips, b: Strips, length: number, product: Strips) => void,
    dot: (
      left: Strips,
      lefts: number,
      right: Strips,
      rights: number,
      length: number,
      sums: Float64Array,
    ) => void,
  ): void {
    const { first, second } = this.factors;
    const strip = (index: number): Strips => strips.subarray(index * STRIP, index * STRIP + length) as Strips;
    for (let start = 0; start < first.length; start += PANEL) {
      const count = Math.min(PANEL, first.length - start);
      for (let i = 0; i < count; i++) {
        const left = strip(this.#width + i);
        if (second) multiply(strip(first[start + i]), strip(second[start + i]), length, left);
        else left.set(strip(first[start + i]));
      }
      const sums = this.#sums.subarray(start * this.stride);
      dot(strip(this.#width), roundUp(count, 2), strip(this.firstNode), this.stride, length, sums);
    }
  }
}
