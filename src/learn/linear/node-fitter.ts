/* Refits 16 nodes at a time, so that one pass over the codes serves them all. The regression is in assembly/linear-regress.ts. */

import { LANES } from "../../engine/kernels/linear.js";
import type { Context } from "../../engine/task.js";
import { type Lists, ListsBuilder, rowLength, transpose } from "../../matrix/lists.js";
import { copyInto } from "../../matrix/typed.js";
import { transposeWeighted, type WeightedLists } from "../../matrix/weighted.js";
import { COLLINEAR, edgesOf, type Model, offsetsOf, ROUNDING_VARIANCE, type Rows } from "./model.js";
import { squaredLength } from "./overlaps.js";

/** The places that a node needs beyond its parents: the candidates of all the passes of assembly/linear-regress.ts, and one to spare. */
const MORE_PLACES = 3 * 48 + 1;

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

/** Per node, its parents. */
export type FittedNodes = WeightedLists & Pick<Model, "means" | "variances">;

function asBits({ arena }: Context, { indptr, indices }: Lists, bytes: number): Uint8Array {
  const bitsets = arena.zeros(Uint8Array, (indptr.length - 1) * bytes);
  for (let unit = 0; unit + 1 < indptr.length; unit++) {
    for (let i = indptr[unit]; i < indptr[unit + 1]; i++)
      bitsets[unit * bytes + (indices[i] >> 3)] |= 1 << (indices[i] & 7);
  }
  return bitsets;
}

export class NodeFitter {
  readonly rates: Float64Array;
  readonly #old: WeightedLists;
  readonly #offsets: Float32Array;
  readonly #struct: Int32Array;
  readonly #room: number;
  readonly #tile: {
    residual: Float32Array;
    totals: Float64Array;
    counts: Int32Array;
    parents: Int32Array;
    weights: Float32Array;
  };

  constructor(
    private readonly context: Context,
    private readonly input: RefitInput,
  ) {
    const { arena } = context;
    const { rows, model, codes, bar } = input;
    const { layer } = model;
    const uses = transpose(codes, layer.units, (length) => arena.zeros(Int32Array, length));
    this.rates = arena.copy(Float64Array.from(layer.rates, (_, unit) => rowLength(uses, unit) / rows.count));
    this.#old = transposeWeighted(layer, layer.nodes);
    this.#offsets = arena.zeros(Float32Array, layer.nodes + LANES);
    this.#offsets.set(offsetsOf(model));
    const floors = Float64Array.from(layer.rates, (_, unit) => {
      const meanSquare = squaredLength(edgesOf(layer, unit)) / Math.max(1, rowLength(layer, unit));
      return Math.max(bar.share ** 2 * meanSquare, ROUNDING_VARIANCE);
    });
    let room = MORE_PLACES;
    for (let node = 0; node < layer.nodes; node++)
      room = Math.max(room, rowLength(this.#old, node) + MORE_PLACES);
    const bytes = 32 * Math.ceil(rows.count / 256);
    this.#room = room;
    this.#tile = {
      residual: arena.zeros(Float32Array, rows.count * LANES),
      totals: arena.zeros(Float64Array, 2 * LANES),
      counts: arena.zeros(Int32Array, LANES),
      parents: arena.uninitialized(Int32Array, room * LANES),
      weights: arena.uninitialized(Float32Array, room * LANES),
    };
    this.#struct = arena.struct("Stepwise", {
      ...this.#tile,
      rows: rows.count,
      units: layer.units,
      steady: Number(bar.steady),
      leastVariance: ROUNDING_VARIANCE,
      collinear: COLLINEAR,
      useStarts: uses.indptr,
      uses: uses.indices,
      bitsets: asBits(context, uses, bytes),
      bytes,
      rates: this.rates,
      floors: arena.copy(floors),
      sums: arena.uninitialized(Float32Array, layer.units * LANES),
      useSquares: arena.uninitialized(Float32Array, layer.units * LANES),
      room,
      matrix: arena.uninitialized(Float64Array, room * (room + 1)),
      scores: arena.uninitialized(Float64Array, room),
      spreads: arena.uninitialized(Float64Array, room),
      scatters: arena.uninitialized(Float64Array, room),
      chosen: arena.uninitialized(Uint8Array, room),
      amounts: arena.uninitialized(Float32Array, room),
    });
  }

  fit(start: number, end: number): FittedNodes {
    const { arena, kernels } = this.context;
    const { count, nodes, values } = this.input.rows;
    const { residual, totals, counts, parents, weights } = this.#tile;
    const stride = end - start + LANES;
    const block = arena.uninitialized(Float32Array, count * stride);
    for (let row = 0; row < count; row++)
      copyInto(block, row * stride, values, row * nodes + start, row * nodes + end);
    const [units, kept] = [new ListsBuilder(), [] as number[]];
    const [means, variances] = [new Float64Array(end - start), new Float64Array(end - start)];
    for (let first = start; first < end; first += LANES) {
      const lanes = Math.min(LANES, end - first);
      kernels.loadTile(block.subarray(first - start), stride, count, this.#offsets.subarray(first), residual);
      for (let lane = 0; lane < lanes; lane++) this.#loadParents(first + lane, lane);
      kernels.regressTile(this.#struct, lanes, this.input.bar.cut);
      for (let lane = 0, node = first; lane < lanes; lane++, node++) {
        let driven = 0;
        for (let at = lane * this.#room, last = at + counts[lane]; at < last; at++) {
          units.push(parents[at]);
          kept.push(weights[at]);
          driven += this.rates[parents[at]] * weights[at];
        }
        units.endRow();
        const squares = Math.max(0, totals[LANES + lane] - totals[lane] ** 2 / count);
        means[node - start] = this.#offsets[node] + totals[lane] / count + driven;
        variances[node - start] = squares / Math.max(1, count - counts[lane] - 1);
      }
    }
    return { ...units.finish(), weights: Float32Array.from(kept), means, variances };
  }

  #loadParents(node: number, lane: number): void {
    const { indptr, indices, weights } = this.#old;
    this.#tile.counts[lane] = indptr[node + 1] - indptr[node];
    this.#tile.parents.set(indices.subarray(indptr[node], indptr[node + 1]), lane * this.#room);
    this.#tile.weights.set(weights.subarray(indptr[node], indptr[node + 1]), lane * this.#room);
  }
}
