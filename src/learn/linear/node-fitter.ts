import { LANES } from "../../engine/kernels/linear.js";
import type { Context } from "../../engine/task.js";
import { type Lists, rowLength, transpose } from "../../matrix/lists.js";
import { copyInto } from "../../matrix/typed.js";
import { transposeWeighted } from "../../matrix/weighted.js";
import { edgesOf, type Model, offsetsOf, ROUNDING_VARIANCE, type Rows, sum } from "./model.js";
import { squaredLength } from "./overlaps.js";
import { type Parents, Regression } from "./regression.js";

/** A unit is a candidate parent from this share of the cut, since its evidence grows as other parents enter. */
const CANDIDATE_SHARE = 0.85;
/** Bounds the size of one regression. A node with more missing parents gets them over several passes. */
const MAX_CANDIDATES = 48;
/** Each pass lowers the residual, which brings weaker edges to light. */
const MAX_PASSES = 3;

/** What an edge needs: `cut` standard errors, and this `share` of the root mean square of its unit's weights. */
export interface Bar {
  readonly cut: number;
  readonly share: number;
  /** Whether it must also show in nearly all of its unit's uses. */
  readonly steady: boolean;
  /** Whether units are taken to have most nodes as children. */
  readonly dense: boolean;
}

export interface RefitInput {
  readonly rows: Rows;
  readonly model: Model;
  readonly codes: Lists;
  readonly bar: Bar;
}

export interface FittedNode {
  readonly parents: Parents;
  readonly mean: number;
  readonly variance: number;
}

/** Refits 16 nodes at a time, so that one pass over the codes correlates every unit with all their residuals. */
export class NodeFitter {
  readonly rates: Float64Array;
  readonly #uses: Lists;
  readonly #parents: Lists & { weights: Float32Array };
  readonly #offsets: Float32Array;
  readonly #regression: Regression;
  /** [row][lane] */
  readonly #residual: Float32Array;
  /** [unit][lane]: the residual's sum, and its sum of squares, over the unit's uses. */
  readonly #sums: Float32Array;
  readonly #useSquares: Float32Array;
  readonly #totals: Float64Array;
  readonly #means = new Float64Array(LANES);
  readonly #squares = new Float64Array(LANES);

  constructor(
    private readonly context: Context,
    private readonly input: RefitInput,
  ) {
    const { arena } = context;
    const { rows, model, codes, bar } = input;
    const { layer } = model;
    this.#uses = transpose(codes, layer.units, (length) => arena.zeros(Int32Array, length));
    this.rates = Float64Array.from(layer.rates, (_, unit) => rowLength(this.#uses, unit) / rows.count);
    this.#parents = transposeWeighted(layer, layer.nodes);
    this.#offsets = arena.zeros(Float32Array, layer.nodes + LANES);
    this.#offsets.set(offsetsOf(model));
    this.#totals = arena.zeros(Float64Array, 2 * LANES);
    const floors = Float64Array.from(layer.rates, (_, unit) => {
      const meanSquare = squaredLength(edgesOf(layer, unit)) / Math.max(1, rowLength(layer, unit));
      return Math.max(bar.share ** 2 * meanSquare, ROUNDING_VARIANCE);
    });
    this.#regression = new Regression(context, this.#uses, rows.count, floors);
    this.#residual = arena.zeros(Float32Array, rows.count * LANES);
    this.#useSquares = arena.uninitialized(Float32Array, layer.units * LANES);
    this.#sums = arena.uninitialized(Float32Array, layer.units * LANES);
  }

  fit(start: number, end: number): FittedNode[] {
    const { arena, kernels } = this.context;
    const { count, nodes, values } = this.input.rows;
    const stride = end - start + LANES;
    const block = arena.uninitialized(Float32Array, count * stride);
    for (let row = 0; row < count; row++)
      copyInto(block, row * stride, values, row * nodes + start, row * nodes + end);
    const fitted: FittedNode[] = [];
    for (let first = start; first < end; first += LANES) {
      kernels.loadTile(
        block.subarray(first - start),
        stride,
        count,
        this.#offsets.subarray(first),
        this.#residual,
      );
      fitted.push(...this.#fitTile(first, Math.min(LANES, end - first)));
    }
    return fitted;
  }

  #fitTile(firstNode: number, lanes: number): FittedNode[] {
    const { rows } = this.input;
    const { cut } = this.input.bar;
    const parents = Array.from({ length: lanes }, (_, lane) => this.#parentsOf(firstNode + lane));
    for (const [lane, own] of parents.entries()) this.#replace(lane, { units: [], weights: [] }, own);
    this.#measure();
    for (let pass = 0, changed = true; changed && pass < MAX_PASSES; pass++) {
      changed = false;
      this.context.kernels.sumOverUses(
        this.#uses.indptr,
        this.#uses.indices,
        this.rates.length,
        this.#residual,
        this.#sums,
        this.#useSquares,
      );
      for (const [lane, old] of parents.entries()) {
        const candidates = this.#candidates(lane, old, pass === 0 ? CANDIDATE_SHARE * cut : cut);
        if (pass > 0 && candidates.length === 0) continue;
        const evidence = {
          squares: this.#squares[lane],
          sumOver: (unit: number) => this.#centredSum(unit, lane),
          varianceOver: (unit: number) => this.#varianceOver(unit, lane),
        };
        parents[lane] = this.#regression.solve(old, candidates, evidence, cut);
        this.#replace(lane, old, parents[lane]);
        changed ||= parents[lane].units.some((unit) => candidates.includes(unit));
      }
      this.#measure();
    }
    return parents.map(({ units, weights }, lane) => ({
      parents: parents[lane],
      mean:
        this.#offsets[firstNode + lane] +
        this.#means[lane] +
        sum(units.map((unit, i) => this.rates[unit] * weights[i])),
      variance: this.#squares[lane] / Math.max(1, rows.count - units.length - 1),
    }));
  }

  #parentsOf(node: number): Parents {
    const { indptr, indices, weights } = this.#parents;
    const [start, end] = [indptr[node], indptr[node + 1]];
    return {
      units: Array.from(indices.subarray(start, end)),
      weights: Array.from(weights.subarray(start, end)),
    };
  }

  /** Updates a lane's residual for a change of its parents. */
  #replace(lane: number, before: Parents, after: Parents): void {
    const { arena, kernels } = this.context;
    arena.scoped(() => {
      const units = arena.uninitialized(Int32Array, before.units.length + after.units.length);
      const amounts = arena.zeros(Float32Array, units.length);
      units.set(before.units);
      amounts.set(before.weights);
      let count = before.units.length;
      after.units.forEach((unit, i) => {
        const known = before.units.indexOf(unit);
        const place = known >= 0 ? known : count++;
        units[place] = unit;
        amounts[place] -= after.weights[i];
      });
      kernels.addToSamples(
        this.#uses.indptr,
        this.#uses.indices,
        units,
        amounts,
        count,
        this.#residual,
        lane,
      );
    });
  }

  #measure(): void {
    const { count } = this.input.rows;
    const totals = this.#totals;
    this.context.kernels.measureTile(this.#residual, count, totals);
    for (let lane = 0; lane < LANES; lane++) {
      this.#means[lane] = totals[lane] / count;
      this.#squares[lane] = Math.max(0, totals[LANES + lane] - totals[lane] ** 2 / count);
    }
  }

  #centredSum(unit: number, lane: number): number {
    return this.#sums[unit * LANES + lane] - this.#means[lane] * rowLength(this.#uses, unit);
  }

  #varianceOver(unit: number, lane: number): number {
    const uses = rowLength(this.#uses, unit);
    const cell = unit * LANES + lane;
    return this.input.bar.steady && uses > 1
      ? (this.#useSquares[cell] - this.#sums[cell] ** 2 / uses) / (uses - 1)
      : 0;
  }

  /** The units other than its parents that go with a lane's residual by `cut` standard errors, the best first. */
  #candidates(lane: number, parents: Parents, cut: number): number[] {
    const { rates } = this;
    const { count } = this.input.rows;
    const least = cut ** 2 * Math.max(this.#squares[lane], ROUNDING_VARIANCE * count);
    const found: { unit: number; score: number }[] = [];
    const sums = this.#sums;
    const total = this.#totals[lane];
    for (let unit = 0; unit < rates.length; unit++) {
      const spread = rates[unit] * (1 - rates[unit]);
      const score = (sums[unit * LANES + lane] - total * rates[unit]) ** 2;
      if (score <= least * spread || spread === 0 || parents.units.includes(unit)) continue;
      if (score > cut ** 2 * this.#varianceOver(unit, lane) * count * spread)
        found.push({ unit, score: score / spread });
    }
    return found
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_CANDIDATES)
      .map(({ unit }) => unit);
  }
}
