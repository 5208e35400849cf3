import type { Context } from "../../engine/task.js";
import { type Fit, offsetsOf, type Rows, type Unit } from "./model.js";

/** Steps per standard deviation of the data. Rounding to them adds no noise to speak of, and ±256 fit. */
const STEPS = 128;
const LARGEST = 2 ** 15 - 1;
/** Rows that are turned over together, so as to fill whole cache lines. */
const BAND = 32;

/** One thread's copy of what the units leave unexplained, in 16 bits, by rows and by nodes. */
export class Residual {
  readonly rows: number;
  readonly nodes: number;
  readonly means: Float64Array;
  readonly variances: Float64Array;
  /** The results of `project` and of `sumRows`, each padded to a multiple of 8. */
  readonly projection: Float32Array;
  readonly rowSum: Float32Array;
  readonly #byRow: Int16Array;
  readonly #byNode: Int16Array;
  readonly #sums: Float64Array;
  readonly #squares: Float64Array;

  constructor(
    private readonly context: Context,
    rows: Rows,
    fit: Fit,
  ) {
    const { arena } = context;
    this.rows = rows.count;
    this.nodes = rows.nodes;
    this.projection = arena.zeros(Float32Array, padded(this.rows));
    this.rowSum = arena.zeros(Float32Array, padded(this.nodes));
    this.#byRow = arena.zeros(Int16Array, this.rows * this.rowSum.length);
    this.#byNode = arena.zeros(Int16Array, this.nodes * this.projection.length);
    this.means = new Float64Array(this.nodes);
    this.variances = new Float64Array(this.nodes);
    this.#sums = new Float64Array(this.nodes);
    this.#squares = new Float64Array(this.nodes);
    const offsets = Float32Array.from(offsetsOf(fit));
    for (let first = 0; first < this.rows; first += BAND) {
      const end = Math.min(first + BAND, this.rows);
      this.#fillRows(first, end, rows, fit, offsets);
      this.#turnOver(first, end);
    }
    for (let node = 0; node < this.nodes; node++) this.#describe(node);
  }

  /** Sets `projection` to each row's product with the weights, and its pad to NaN, which no cut selects. All arrays are the arena's. */
  project(nodes: Int32Array, weights: Float32Array, count: number): void {
    const { projection } = this;
    this.context.kernels.weightedRowSum(
      this.#byNode,
      projection.length,
      nodes,
      weights,
      count,
      1 / STEPS,
      projection,
    );
    projection.fill(Number.NaN, this.rows);
  }

  /** Sets `rowSum` to the weighted sum of these rows, each less the mean row. */
  sumRows(rows: Int32Array, weights: Float32Array, count: number): void {
    const { rowSum, means, nodes } = this;
    this.context.kernels.weightedRowSum(this.#byRow, rowSum.length, rows, weights, count, 1 / STEPS, rowSum);
    let total = 0;
    for (let i = 0; i < count; i++) total += weights[i];
    for (let node = 0; node < nodes; node++) rowSum[node] -= total * means[node];
  }

  subtract({ children, weights, uses }: Unit): void {
    const byRow = this.#byRow;
    const byNode = this.#byNode;
    const width = this.rowSum.length;
    for (let i = 0; i < children.length; i++) {
      const node = children[i];
      const amount = Math.round(weights[i] * STEPS);
      const start = node * this.projection.length;
      let sum = 0;
      let squares = 0;
      for (let j = 0; j < uses.length; j++) {
        const before = byNode[start + uses[j]];
        const after = clamp(before - amount);
        byNode[start + uses[j]] = after;
        byRow[uses[j] * width + node] = after;
        sum += after - before;
        squares += after * after - before * before;
      }
      this.#sums[node] += sum;
      this.#squares[node] += squares;
      this.#describe(node);
    }
  }

  #describe(node: number): void {
    this.means[node] = this.#sums[node] / this.rows / STEPS;
    this.variances[node] = this.#squares[node] / this.rows / STEPS ** 2 - this.means[node] ** 2;
  }

  #fillRows(
    first: number,
    end: number,
    { nodes, values }: Rows,
    { layer, codes }: Fit,
    offsets: Float32Array,
  ): void {
    const { indptr, indices, weights } = layer;
    const byRow = this.#byRow;
    const fitted = new Float32Array(nodes);
    for (let row = first; row < end; row++) {
      fitted.set(offsets);
      for (let i = codes.indptr[row]; i < codes.indptr[row + 1]; i++) {
        const unit = codes.indices[i];
        for (let edge = indptr[unit], last = indptr[unit + 1]; edge < last; edge++)
          fitted[indices[edge]] += weights[edge];
      }
      for (let node = 0, from = row * nodes, to = row * this.rowSum.length; node < nodes; node++) {
        byRow[to + node] = clamp(Math.floor((values[from + node] - fitted[node]) * STEPS + 0.5));
      }
    }
  }

  #turnOver(first: number, end: number): void {
    const byRow = this.#byRow;
    const byNode = this.#byNode;
    const width = this.rowSum.length;
    for (let node = 0; node < this.nodes; node++) {
      let sum = 0;
      let squares = 0;
      for (let row = first, start = node * this.projection.length; row < end; row++) {
        const value = byRow[row * width + node];
        byNode[start + row] = value;
        sum += value;
        squares += value * value;
      }
      this.#sums[node] += sum;
      this.#squares[node] += squares;
    }
  }
}

/** A multiple of 8 that is no multiple of 64, since such strides crowd a few cache sets. */
function padded(length: number): number {
  const whole = 8 * Math.ceil(length / 8);
  return whole % 64 === 0 ? whole + 32 : whole;
}

function clamp(value: number): number {
  return Math.max(-LARGEST, Math.min(LARGEST, value));
}
