import type { Context } from "../../engine/task.js";
import { copyInto } from "../../matrix/typed.js";
import { median } from "../../stats/quantile.js";
import { type Fit, NOISE_FLOOR, offsetsOf, type Rows, sum, type Unit } from "./model.js";
import { DISCOVERY } from "./settings.js";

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
  /** Per node, the variance that a new unit has to stand out from. */
  readonly noise: Float64Array;
  /** The results of `project` and of `sumRows`, each padded to a multiple of 8. */
  readonly projection: Float32Array;
  readonly rowSum: Float32Array;
  readonly struct: Int32Array;
  readonly #byRow: Int16Array;
  readonly #byNode: Int16Array;

  constructor(
    private readonly context: Context,
    rows: Rows,
    private readonly fit: Fit,
  ) {
    const { arena } = context;
    this.rows = rows.count;
    this.nodes = rows.nodes;
    this.projection = arena.zeros(Float32Array, padded(this.rows));
    this.rowSum = arena.zeros(Float32Array, padded(this.nodes));
    this.#byRow = arena.uninitialized(Int16Array, this.rows * this.rowSum.length);
    this.#byNode = arena.uninitialized(Int16Array, this.nodes * this.projection.length);
    // The offsets stay in, as the residual's means.
    this.means = arena.copy(offsetsOf(fit));
    this.variances = arena.copy(fit.variances);
    this.noise = fit.variances.slice();
    this.struct = arena.struct("Residual", {
      rows: this.rows,
      nodes: this.nodes,
      height: this.projection.length,
      width: this.rowSum.length,
      step: 1 / STEPS,
      byRow: this.#byRow,
      byNode: this.#byNode,
      means: this.means,
      variances: this.variances,
      projection: this.projection,
      rowSum: this.rowSum,
    });
    arena.scoped(() => this.#fill(rows, fit));
  }

  /** Sets `projection` to each row's product with the weights, and its pad to NaN, which no cut selects. All arrays are the arena's. */
  project(nodes: Int32Array, weights: Float32Array, count: number): void {
    this.context.kernels.projectRows(this.struct, nodes, weights, count);
  }

  /** Sets `rowSum` to the weighted sum of these rows, each less the mean row. */
  sumRows(rows: Int32Array, weights: Float32Array, count: number): void {
    this.context.kernels.sumRows(this.struct, rows, weights, count);
  }

  /** Sets `rowSum` to one row, less the mean row. */
  readRow(row: number): void {
    const { rowSum, means } = this;
    const start = row * rowSum.length;
    for (let node = 0; node < this.nodes; node++)
      rowSum[node] = this.#byRow[start + node] / STEPS - means[node];
  }

  /** The noise that a unit would leave in a typical row of its own, as a multiple of all rows', and at least 1. */
  loudness({ children, weights, uses }: Unit): number {
    const { rowSum, nodes } = this;
    const probes = Math.min(uses.length, DISCOVERY.loudnessProbes);
    const energies = Float64Array.from({ length: probes }, (_, probe) => {
      this.readRow(uses[Math.floor((probe * uses.length) / probes)]);
      for (let i = 0; i < children.length; i++) rowSum[children[i]] -= weights[i];
      let energy = 0;
      for (let node = 0; node < nodes; node++) energy += rowSum[node] * rowSum[node];
      return energy;
    });
    return Math.max(1, median(energies) / Math.max(sum(this.noise), NOISE_FLOOR * nodes));
  }

  subtract({ children, weights, uses }: Unit): void {
    const byRow = this.#byRow;
    const byNode = this.#byNode;
    const width = this.rowSum.length;
    for (let i = 0; i < children.length; i++) {
      const node = children[i];
      const amount = Math.round(weights[i] * STEPS);
      const start = node * this.projection.length;
      let total = 0;
      let squares = 0;
      for (let j = 0; j < uses.length; j++) {
        const before = byNode[start + uses[j]];
        const after = clamp(before - amount);
        byNode[start + uses[j]] = after;
        byRow[uses[j] * width + node] = after;
        total += after - before;
        squares += after * after - before * before;
      }
      const mean = this.means[node] + total / STEPS / this.rows;
      this.variances[node] += squares / STEPS ** 2 / this.rows + this.means[node] ** 2 - mean ** 2;
      this.means[node] = mean;
      this.noise[node] = Math.max(this.variances[node], DISCOVERY.lingeringNoise * this.fit.variances[node]);
    }
  }

  #fill({ count, nodes, values }: Rows, { layer, codes }: Fit): void {
    const { arena, kernels } = this.context;
    const width = this.rowSum.length;
    const height = this.projection.length;
    const edges = arena.copyLists(layer);
    const negated = arena.copy(layer.weights.map((weight) => -weight));
    const { indptr: codeStarts, indices: active } = arena.copyLists(codes);
    const band = arena.uninitialized(Float32Array, BAND * width);
    const turned = arena.uninitialized(Float32Array, width * BAND);
    for (let first = 0; first < count; first += BAND) {
      const held = Math.min(BAND, count - first);
      band.fill(0);
      for (let row = 0; row < held; row++)
        copyInto(band, row * width, values, (first + row) * nodes, (first + row + 1) * nodes);
      kernels.linearRows(
        edges.indptr,
        edges.indices,
        negated,
        width,
        codeStarts.subarray(first),
        active,
        held,
        band,
      );
      kernels.roundToShorts(band, width, held, width, STEPS, this.#byRow.subarray(first * width), width);
      kernels.transposeFloats(band, width, BAND, width, turned, BAND);
      kernels.roundToShorts(
        turned,
        BAND,
        nodes,
        8 * Math.ceil(held / 8),
        STEPS,
        this.#byNode.subarray(first),
        height,
      );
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
