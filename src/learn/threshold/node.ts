/* Chooses one node's parents, given the codes. The search itself is in assembly/refit.ts. */

import { STRUCTS } from "../../engine/kernels/structs.js";
import type { Context } from "../../engine/task.js";
import { CLASSES, isNegative } from "../../net/encode/cells.js";
import { Column } from "./column.js";
import type { Prices } from "./cost.js";
import type { Degrees } from "./degrees.js";
import type { View } from "./description.js";
import { REFIT } from "./settings.js";

/** The room for both signs' candidates, as in assembly/refit.ts. */
const CANDIDATES = 128;

/** Which new edges a refit may use. */
export interface Allowed {
  readonly negative: boolean;
}

/** Per unit, a sliver off the cost of a negative edge if the unit is likely to have one more, or the one that it has. */
function favoursOf({ negative, logOdds }: Degrees): Float64Array {
  const favours = new Float64Array(2 * negative.length);
  for (let unit = 0; unit < negative.length; unit++) {
    favours[2 * unit] = REFIT.tieBreak * logOdds[negative[unit]];
    favours[2 * unit + 1] = REFIT.tieBreak * logOdds[Math.max(0, negative[unit] - 1)];
  }
  return favours;
}

export class NodeFit {
  readonly column: Column;
  /** Per unit, 1 if it may have no edges. */
  readonly retired: Uint8Array;
  /** Per unit, scratch that is left all zero. */
  readonly votes: Int32Array;
  /** The edges that pay but are not solid. More samples could overturn them. */
  thin: number[] = [];
  readonly #kernels: Context["kernels"];
  readonly #record: Int32Array;
  readonly #thin: Int32Array;
  /** The node as it was loaded, and a mark on each of those edges. */
  #loaded = { edges: [] as number[], threshold: 0 };
  readonly #isLoaded: Uint8Array;

  constructor(context: Context, view: View, { priors, edge }: Prices, degrees?: Degrees) {
    const { arena, kernels } = context;
    const { units } = view;
    const codes = arena.copyLists(view.codes);
    this.#kernels = kernels;
    this.column = new Column(context, view);
    this.retired = arena.zeros(Uint8Array, units);
    this.votes = new Int32Array(units);
    this.#thin = arena.uninitialized(Int32Array, units);
    this.#isLoaded = arena.zeros(Uint8Array, 2 * units);
    const ballot = arena.struct("Ballot", {
      zero: 0,
      ceiling: 0,
      junk: 0,
      units,
      codeStarts: codes.indptr,
      codes: codes.indices,
      retired: this.retired,
      votes: arena.zeros(Int32Array, 2 * units),
      candidates: arena.uninitialized(Float64Array, units + CANDIDATES),
    });
    this.#record = arena.struct("NodeFit", {
      thinCount: 0,
      column: this.column.record,
      ballot,
      prices: arena.copy(Float64Array.of(...priors.flatMap(({ beta, logNorm }) => [beta, logNorm]), edge)),
      costs: arena.uninitialized(Float64Array, CLASSES),
      thin: this.#thin,
      loaded: this.#isLoaded,
      favours: degrees ? arena.copy(favoursOf(degrees)) : 0,
      paying: arena.uninitialized(Int32Array, CANDIDATES),
      savings: arena.uninitialized(Float64Array, CANDIDATES),
    });
  }

  /** The cost of the node's edges and misses. Each step of its threshold costs as much as an edge. */
  get cost(): number {
    return this.#kernels.nodeCost(this.#record);
  }

  load(node: number): void {
    const { column } = this;
    for (const edge of this.#loaded.edges) this.#isLoaded[edge] = 0;
    column.load(node);
    this.#loaded = { edges: column.edges, threshold: column.threshold };
    for (const edge of this.#loaded.edges) this.#isLoaded[edge] = 1;
  }

  /** The edges that the node has gained since it was loaded. */
  get gained(): number[] {
    return this.column.edges.filter((edge) => !this.#isLoaded[edge]);
  }

  get changed(): boolean {
    const { edges, threshold } = this.column;
    return (
      threshold !== this.#loaded.threshold ||
      edges.length !== this.#loaded.edges.length ||
      edges.some((edge) => !this.#isLoaded[edge])
    );
  }

  /** Adds the edges that pay and removes those that don't, until none is left to change. */
  improve({ negative }: Allowed): void {
    this.#kernels.improveNode(this.#record, Number(negative));
    this.thin = [];
    for (let i = 0; i < this.#record[STRUCTS.NodeFit.thinCount.at]; i++) this.thin.push(this.#thin[i]);
  }

  /** Takes away those of `edges` that are negative, whatever it costs, and makes do with positive ones. */
  dropNegative(edges: readonly number[]): void {
    const { column } = this;
    const kept = column.edges.filter((edge) => !(isNegative(edge) && edges.includes(edge)));
    column.moveTo(kept, column.threshold);
    this.improve({ negative: false });
  }

  /** Starts again from `edges` and `threshold`, keeps the result only if it is cheaper, and says whether it did. */
  retryFrom(edges: readonly number[], allowed: Allowed, threshold: number = this.column.threshold): boolean {
    const { cost, thin, column } = this;
    const before = { edges: column.edges, threshold: column.threshold };
    column.moveTo(edges, threshold);
    this.improve(allowed);
    if (this.cost < cost - REFIT.rounding) return true;
    column.moveTo(before.edges, before.threshold);
    this.thin = thin;
    return false;
  }
}
