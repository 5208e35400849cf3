import type { Job } from "../../engine/job.js";
import { LANES } from "../../engine/kernels/linear.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { concatLists, type Lists, listsFrom, rowLength, transpose } from "../../matrix/lists.js";
import { type Fit, type Model, offsetsOf, ROUNDING_VARIANCE, type Rows, shareModel, sum } from "./model.js";
import { type Parents, Regression } from "./regression.js";

/** Lets through a false edge in 16,000 tries, which the finish removes, and finds true ones early. */
const ROUND_CUT = 4;
/** A unit is a candidate parent from this share of the cut, since its evidence grows as other parents enter. */
const CANDIDATE_SHARE = 0.85;
/** Bounds the size of one regression. A node with more missing parents gets them over several passes. */
const MAX_CANDIDATES = 48;
/** Each pass lowers the residual, which brings weaker edges to light. */
const MAX_PASSES = 3;

/** Refits every node's edges to the codes, keeping those of at least `cut` standard errors. */
export async function refit(job: Job, rows: Rows, model: Model, codes: Lists, cut = ROUND_CUT): Promise<Fit> {
  const { units, nodes } = model.layer;
  const input = { key: job.key(), rows, model: shareModel(job, model), codes, cut };
  const inputs = job.split(Math.ceil(nodes / LANES)).map((tiles) => ({ ...input, ...tiles }));
  const parts = await job.map(refitNodes, inputs, "refit");
  const joined = (name: "weights" | "means" | "variances"): Float64Array => {
    const whole = new Float64Array(sum(parts.map((part) => part[name].length)));
    parts.reduce((start, part) => {
      whole.set(part[name], start);
      return start + part[name].length;
    }, 0);
    return whole;
  };
  const edges = turnOver(concatLists(parts), joined("weights"), units);
  const rates = parts[0].rates as Float32Array;
  return {
    layer: { ...model.layer, ...edges, rates },
    means: joined("means"),
    variances: joined("variances"),
    codes,
  };
}

/** Weighted lists turned over, from units' children to nodes' parents or back. */
export function turnOver(
  lists: Lists,
  values: ArrayLike<number>,
  columns: number,
): Lists & { weights: Float32Array } {
  const turned = transpose(lists, columns);
  const next = turned.indptr.slice();
  const weights = new Float32Array(turned.indices.length);
  for (let i = 0; i < weights.length; i++) weights[next[lists.indices[i]]++] = values[i];
  return { ...turned, weights };
}

interface RefitInput {
  readonly key: string;
  readonly rows: Rows;
  readonly model: Model;
  readonly codes: Lists;
  readonly cut: number;
}

/** Refits a range of tiles. The first one also reports the units' rates. */
export const refitNodes = defineTask("refitLinearNodes", (input: RefitInput & Range, context) => {
  const fitter = context.keep(input.key, () => new TileFitter(context, input));
  const nodes: FittedNode[] = [];
  for (let tile = input.start; tile < input.end; tile++) nodes.push(...fitter.fit(tile * LANES));
  return {
    ...listsFrom(nodes.map(({ parents }) => parents.units)),
    weights: Float32Array.from(nodes.flatMap(({ parents }) => parents.weights)),
    means: Float64Array.from(nodes, ({ mean }) => mean),
    variances: Float64Array.from(nodes, ({ variance }) => variance),
    rates: input.start === 0 ? Float32Array.from(fitter.rates) : undefined,
  };
});

interface FittedNode {
  readonly parents: Parents;
  readonly mean: number;
  readonly variance: number;
}

/** Refits 16 nodes at a time, so that one pass over the codes correlates every unit with all their residuals. */
class TileFitter {
  readonly rates: Float64Array;
  readonly #uses: Lists;
  readonly #parents: Lists & { weights: Float32Array };
  readonly #offsets: Float64Array;
  readonly #regression: Regression;
  /** [row][lane] */
  readonly #residual: Float32Array;
  /** [unit][lane]: the residual's sum over the unit's uses. */
  readonly #sums: Float32Array;
  readonly #means = new Float64Array(LANES);
  readonly #squares = new Float64Array(LANES);

  constructor(
    private readonly context: Context,
    private readonly input: RefitInput,
  ) {
    const { arena } = context;
    const { rows, model, codes } = input;
    const { layer } = model;
    this.#uses = transpose(codes, layer.units, (length) => arena.zeros(Int32Array, length));
    this.rates = Float64Array.from(layer.rates, (_, unit) => rowLength(this.#uses, unit) / rows.count);
    this.#parents = turnOver(layer, layer.weights, layer.nodes);
    this.#offsets = offsetsOf(model);
    this.#regression = new Regression(context, this.#uses, rows.count);
    this.#residual = arena.zeros(Float32Array, rows.count * LANES);
    this.#sums = arena.uninitialized(Float32Array, layer.units * LANES);
  }

  fit(firstNode: number): FittedNode[] {
    const { rows, cut } = this.input;
    const parents = this.#load(firstNode);
    for (let pass = 0, changed = true; changed && pass < MAX_PASSES; pass++) {
      changed = false;
      this.context.kernels.sumOverUses(
        this.#uses.indptr,
        this.#uses.indices,
        this.rates.length,
        this.#residual,
        this.#sums,
      );
      for (const [lane, old] of parents.entries()) {
        const candidates = this.#candidates(lane, old, pass === 0 ? CANDIDATE_SHARE * cut : cut);
        if (pass > 0 && candidates.length === 0) continue;
        const evidence = {
          squares: this.#squares[lane],
          sumOver: (unit: number) => this.#centredSum(unit, lane),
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

  /** Fills the tile with the nodes' residuals, and returns their parents. */
  #load(firstNode: number): Parents[] {
    const { count, nodes, values } = this.input.rows;
    const lanes = Math.min(LANES, nodes - firstNode);
    const residual = this.#residual;
    const offsets = this.#offsets;
    for (let row = 0; row < count; row++) {
      for (let lane = 0, cell = row * nodes + firstNode; lane < lanes; lane++) {
        residual[row * LANES + lane] = values[cell + lane] - offsets[firstNode + lane];
      }
    }
    const { indptr, indices, weights } = this.#parents;
    const parents = Array.from({ length: lanes }, (_, lane) => {
      const [start, end] = [indptr[firstNode + lane], indptr[firstNode + lane + 1]];
      return {
        units: Array.from(indices.subarray(start, end)),
        weights: Array.from(weights.subarray(start, end)),
      };
    });
    for (const [lane, own] of parents.entries()) this.#replace(lane, { units: [], weights: [] }, own);
    this.#measure();
    return parents;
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
    const residual = this.#residual;
    for (let lane = 0; lane < LANES; lane++) {
      let total = 0;
      let squares = 0;
      for (let cell = lane; cell < count * LANES; cell += LANES) {
        total += residual[cell];
        squares += residual[cell] * residual[cell];
      }
      this.#means[lane] = total / count;
      this.#squares[lane] = Math.max(0, squares - total ** 2 / count);
    }
  }

  #centredSum(unit: number, lane: number): number {
    return this.#sums[unit * LANES + lane] - this.#means[lane] * rowLength(this.#uses, unit);
  }

  /** The units other than its parents that go with a lane's residual by `cut` standard errors, the best first. */
  #candidates(lane: number, parents: Parents, cut: number): number[] {
    const { rates } = this;
    const least = cut ** 2 * Math.max(this.#squares[lane], ROUNDING_VARIANCE * this.input.rows.count);
    const found: { unit: number; score: number }[] = [];
    for (let unit = 0; unit < rates.length; unit++) {
      const spread = rates[unit] * (1 - rates[unit]);
      const score = this.#centredSum(unit, lane) ** 2;
      if (score > least * spread && spread > 0 && !parents.units.includes(unit))
        found.push({ unit, score: score / spread });
    }
    return found
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_CANDIDATES)
      .map(({ unit }) => unit);
  }
}
