/*
 * Proposes units for a layer whose units fire in large groups. The groups hold nearly all the variance, so discovery
 * finds only blurs of them. But where two groups meet, a member is on once and not twice, or is switched off, and such
 * departures are sparse. The filter F = λ(C + λ)⁻¹, for the covariance C, takes out the groups and leaves those.
 */

import { type Context, defineTask } from "../../engine/task.js";
import { Random } from "../../random.js";
import { type Edges, emptyModel, layerOf, MIN_CHILDREN, type Model, type Rows, SAME_UNIT } from "./model.js";
import { Overlaps } from "./overlaps.js";
import { Residual } from "./residual.js";
import { FLAT } from "./settings.js";

/** The filter takes time for the square of the nodes in each row, and needs several rows a node. */
export const FLATTENED = { rows: 8192, mostNodes: 2048 };
/** The filter's entries are within ±1, and this fills the 16 bits that a `Residual` holds them in. */
const FILTER_SCALE = 250;

export const proposeFlattened = defineTask(
  "proposeFlattenedUnits",
  ({ rows: all, seed }: { rows: Rows; seed: number }, context): Model => {
    const rows = { ...all, count: Math.min(all.count, FLATTENED.rows) };
    const pursuit = new FlatPursuit(context, rows);
    const known = new Overlaps(rows.nodes);
    const isNew = (unit: Edges): boolean =>
      known.with(unit).every(({ cosine }) => Math.abs(cosine) <= SAME_UNIT);
    const units: Edges[] = [];
    let before = 0;
    for (const [index, row] of new Random(seed, "flattened starts").permutation(rows.count).entries()) {
      const unit = pursuit.from(row, isNew);
      if (unit) {
        known.add(unit);
        units.push(unit);
      }
      if ((index + 1) % FLAT.wave.starts > 0) continue;
      if (units.length - before < FLAT.wave.leastYield * FLAT.wave.starts) break;
      before = units.length;
    }
    return {
      ...emptyModel(rows.nodes),
      layer: layerOf(
        units,
        units.map(() => FLAT.firstRate),
        rows.nodes,
      ),
    };
  },
);

/** A matrix in 16 bits, for its quick sums of rows and of columns. */
function hold(context: Context, rows: Rows): Residual {
  const codes = { indptr: new Int32Array(rows.count + 1), indices: new Int32Array() };
  return new Residual(context, rows, { ...emptyModel(rows.nodes), codes });
}

/** F, times `FILTER_SCALE`. */
function filterOf({ arena, kernels }: Context, raw: Residual, { count, nodes, values }: Rows): Rows {
  return arena.scoped(() => {
    const stride = 2 * Math.ceil(nodes / 2);
    const matrix = arena.zeros(Float64Array, nodes * stride);
    const everyRow = arena.copy(new Int32Array(count).map((_, row) => row));
    const column = arena.uninitialized(Float32Array, count);
    for (let node = 0; node < nodes; node++) {
      for (let row = 0; row < count; row++) column[row] = values[row * nodes + node] / count;
      raw.sumRows(everyRow, column, count);
      matrix.set(raw.rowSum.subarray(0, nodes), node * stride);
      matrix[node * stride + node] += FLAT.ridge;
    }
    for (let node = 0; node < nodes; node++) kernels.sweepPivot(matrix, nodes, stride, node);
    const filter = new Float32Array(nodes * nodes).map(
      (_, cell) => FILTER_SCALE * FLAT.ridge * matrix[Math.floor(cell / nodes) * stride + (cell % nodes)],
    );
    return { count: nodes, nodes, values: filter };
  });
}

/** Follows the skew of the filtered rows from one of them to a unit. */
class FlatPursuit {
  readonly #raw: Residual;
  readonly #filter: Residual;
  /** The filtered rows, over the root of `FLAT.ridge`, which gives them a variance of at most 1/4. */
  readonly #flat: Residual;
  readonly #diagonal: Float32Array;
  /** What the unit in hand should look like through the filter, and scratch of that size. */
  readonly #target: Float32Array;
  readonly #guess: Float32Array;
  /** The unit in hand. */
  readonly #nodes: Int32Array;
  readonly #weights: Float32Array;
  #size = 0;
  readonly #rows: Int32Array;
  readonly #votes: Float32Array;

  constructor(
    private readonly context: Context,
    rows: Rows,
  ) {
    const { arena } = context;
    const { count, nodes, values } = rows;
    this.#raw = hold(context, rows);
    const filter = filterOf(context, this.#raw, rows);
    this.#filter = hold(context, filter);
    this.#diagonal = new Float32Array(nodes).map(
      (_, node) => filter.values[node * (nodes + 1)] / FILTER_SCALE,
    );
    const width = this.#raw.rowSum.length;
    this.#target = new Float32Array(nodes);
    this.#guess = arena.zeros(Float32Array, width);
    this.#nodes = arena.zeros(Int32Array, width);
    this.#weights = arena.zeros(Float32Array, width);
    this.#rows = arena.zeros(Int32Array, count);
    this.#votes = arena.zeros(Float32Array, count);
    for (let node = 0; node < nodes; node++) this.#nodes[node] = node;
    const flat = new Float32Array(count * nodes);
    for (let row = 0; row < count; row++) {
      for (let node = 0; node < nodes; node++)
        this.#weights[node] = values[row * nodes + node] / (FILTER_SCALE * Math.sqrt(FLAT.ridge));
      this.#filter.sumRows(this.#nodes, this.#weights, nodes);
      flat.set(this.#filter.rowSum.subarray(0, nodes), row * nodes);
    }
    this.#flat = hold(context, { count, nodes, values: flat });
  }

  /** @param isNew lets a start that is heading for a known unit end early */
  from(row: number, isNew: (unit: Edges) => boolean): Edges | undefined {
    this.#rows[0] = row;
    this.#votes[0] = 1;
    for (let step = 0, voters = 1; step < FLAT.steps.all; step++) {
      this.#aimAt(voters, step < FLAT.steps.seeding);
      if (this.#size < MIN_CHILDREN || (step >= FLAT.steps.seeding && !isNew(this.#unit(1))))
        return undefined;
      voters = this.#vote();
      if (voters === 0) return undefined;
    }
    if (this.#project(this.#flat).skew < FLAT.leastSkew) return undefined;
    // A departure is mostly a unit's absence. The unit itself, being seldom on, skews the raw rows upward.
    return this.#unit(FLAT.unseenFactor * Math.sign(this.#project(this.#raw).skew));
  }

  #unit(factor: number): Edges {
    return {
      children: this.#nodes.slice(0, this.#size),
      weights: this.#weights.slice(0, this.#size).map((weight) => factor * weight),
    };
  }

  /** Takes the sparse unit that the filter turns into the voters' mean row, by iterative hard thresholding. */
  #aimAt(voters: number, seeding: boolean): void {
    const [target, guess] = [this.#target, this.#guess];
    this.#flat.sumRows(this.#rows, this.#votes, voters);
    const { rowSum: mean, nodes } = this.#flat;
    const scale = Math.sqrt(FLAT.ridge);
    for (let node = 0; node < nodes; node++) guess[node] = target[node] = scale * mean[node];
    this.#keepLargest(seeding);
    const { rowSum: filtered } = this.#filter;
    for (let round = 0; round < FLAT.steps.undoing && !seeding; round++) {
      this.#filter.sumRows(this.#nodes, this.#weights, this.#size);
      for (let node = 0; node < nodes; node++) guess[node] = target[node] - filtered[node] / FILTER_SCALE;
      for (let i = 0; i < this.#size; i++)
        guess[this.#nodes[i]] += this.#weights[i] * this.#diagonal[this.#nodes[i]];
      this.#keepLargest(false);
    }
  }

  #keepLargest(seeding: boolean): void {
    const { kernels } = this.context;
    const guess = this.#guess;
    const sizeAt = (rank: number): number => kernels.sizeAtRank(guess, guess.length, Math.ceil(rank));
    const { nodes } = this.#raw;
    const bar = seeding ? sizeAt(Math.min(FLAT.seedNodes, nodes / 2)) : FLAT.significant * sizeAt(nodes / 2);
    this.#size = kernels.selectOutside(guess, guess.length, -bar, bar, this.#nodes, this.#weights);
    for (let i = 0; i < this.#size; i++) this.#weights[i] /= this.#diagonal[this.#nodes[i]];
  }

  /** Lists the rows that lie far along the unit, with votes that sum to 1, and counts them. */
  #vote(): number {
    const { mean, deviation } = this.#project(this.#flat);
    const { projection } = this.#flat;
    const cut = mean + FLAT.tail * deviation;
    const votes = this.#votes;
    const count = this.context.kernels.selectOutside(
      projection,
      projection.length,
      Number.NEGATIVE_INFINITY,
      cut,
      this.#rows,
      votes,
    );
    let total = 0;
    for (let i = 0; i < count; i++) total += votes[i] - cut;
    for (let i = 0; i < count; i++) votes[i] = (votes[i] - cut) / total;
    return count;
  }

  #project(matrix: Residual): { mean: number; deviation: number; skew: number } {
    matrix.project(this.#nodes, this.#weights, this.#size);
    const { projection, rows } = matrix;
    let [first, second, third] = [0, 0, 0];
    for (let row = 0; row < rows; row++) {
      const value = projection[row];
      first += value;
      second += value * value;
      third += value * value * value;
    }
    const mean = first / rows;
    const deviation = Math.sqrt(Math.max(0, second / rows - mean ** 2));
    return { mean, deviation, skew: (third / rows - 3 * mean * deviation ** 2 - mean ** 3) / deviation ** 3 };
  }
}
