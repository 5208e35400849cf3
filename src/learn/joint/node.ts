/* One logistic node over all the samples, given the codes above it. The kernels are in assembly/joint/node.ts. */

import type { Context } from "../../engine/task.js";
import { type Lists, rowOf } from "../../matrix/lists.js";
import { copyInto } from "../../matrix/typed.js";
import { logisticNoise } from "../../net/gibbs.js";
import { logit } from "../../net/logistic/levels.js";

/** A table has this many steps of log-odds, so many to a nat. A cell holds twice the steps. */
const STEPS = 256;
const PER_NAT = 8;
const ENTRY_BYTES = 16;
const CELL_VALUES = 2 ** 16;
const NOISE_ENTRIES = 2 ** 16;
const STRETCH = 64;

function toCell(nats: number): number {
  return 2 * Math.round(PER_NAT * nats);
}

function oddsAt(step: number): number {
  return (step - STEPS / 2) / PER_NAT;
}

/** Cuts an ascending list down, in place, to what another has too. */
function keepCommon(list: Int32Array, other: Int32Array): Int32Array {
  let length = 0;
  for (let i = 0, j = 0; i < list.length; i++) {
    while (j < other.length && other[j] < list[i]) j++;
    if (other[j] === list[i]) list[length++] = list[i];
  }
  return list.subarray(0, length);
}

let constants: { slots: Uint16Array; noise: Int16Array; odds: Float32Array } | undefined;

function makeConstants(): NonNullable<typeof constants> {
  const quantiles = logisticNoise(NOISE_ENTRIES);
  return {
    slots: new Uint16Array(CELL_VALUES).map((_, cell) => {
      const step = Math.max(0, Math.min(STEPS - 1, ((cell << 16) >> 17) + STEPS / 2));
      return ENTRY_BYTES * (2 * step + (cell & 1));
    }),
    // Odd, so that a cell's own bit never decides a comparison.
    noise: new Int16Array(NOISE_ENTRIES + STRETCH).map(
      (_, i) => 2 * Math.floor(PER_NAT * quantiles[i % NOISE_ENTRIES]) + 1,
    ),
    odds: new Float32Array(STEPS).map((_, step) => Math.exp(oddsAt(step))),
  };
}

/** Over a unit's samples: the node's cost, its unexplained ones, and the slope and curvature of its log-likelihood. */
export const SUM = { cost: 0, ones: 1, slope: 2, curve: 3, second: 4 } as const;

/** Sums over all of a node's cells. `x` is a cell's log-odds less the bias. */
export interface Totals {
  cost: number;
  /** The cells that the parents turn on, the ones that the floor does, and the zeros that it does. */
  driven: number;
  strays: number;
  losses: number;
  /** The log-likelihood's slope and curvature, times 1, x and x². */
  slope: [number, number];
  curve: [number, number, number];
}

export class LogisticNode {
  readonly #kernels: Context["kernels"];
  readonly #struct: Int32Array;
  readonly #uses: Lists;
  readonly #cells: Int16Array;
  readonly #odds: Float32Array;
  readonly #table: Float32Array;
  readonly #sums: Float32Array;
  readonly #counts: Int32Array;
  readonly #over: Int32Array;
  readonly #under: Int32Array;
  readonly #lengths: Int32Array;
  /** The node's floors, and e to what rounding left of its bias. */
  #own = { factor: 1, stray: 0, lost: 0 };
  #bias = 0;

  /** @param uses per unit above, its samples */
  constructor({ arena, kernels }: Context, uses: Lists, samples: number) {
    constants ??= makeConstants();
    this.#kernels = kernels;
    this.#uses = arena.copyLists(uses);
    this.#cells = arena.zeros(Int16Array, samples + STRETCH);
    this.#odds = arena.copy(constants.odds);
    this.#table = arena.uninitialized(Float32Array, 8 * STEPS);
    this.#sums = arena.uninitialized(Float32Array, 8);
    this.#counts = arena.uninitialized(Int32Array, 2 * STEPS);
    this.#over = arena.uninitialized(Int32Array, samples);
    this.#under = arena.uninitialized(Int32Array, samples);
    this.#lengths = arena.uninitialized(Int32Array, 2);
    this.#struct = arena.struct("Logistic", {
      samples,
      cells: this.#cells,
      slots: arena.copy(constants.slots),
      odds: this.#odds,
      table: this.#table,
      sums: this.#sums,
      counts: this.#counts,
      noise: arena.copy(constants.noise),
      over: this.#over,
      under: this.#under,
      lengths: this.#lengths,
    });
  }

  /** Starts on a node with no parents. The one before must have ended with `close`. */
  open(ones: Int32Array, bias: number, stray: number, lost: number): void {
    copyInto(this.#over, 0, ones);
    this.#kernels.shiftCells(this.#struct, this.#over.byteOffset, ones.length, 1);
    this.#bias = toCell(bias);
    this.#own = { factor: Math.exp(bias - this.#bias / (2 * PER_NAT)), stray, lost };
    this.#kernels.fillTable(this.#struct, this.#own.factor, stray, lost);
  }

  /** Moves a unit's weight, which is 0 where it is no parent. */
  move(unit: number, from: number, to: number): void {
    const { indptr, indices } = this.#uses;
    const step = toCell(to) - toCell(from);
    if (step === 0) return;
    const start = indptr[unit];
    this.#kernels.shiftCells(this.#struct, indices.byteOffset + 4 * start, indptr[unit + 1] - start, step);
  }

  /** The `SUM`s over a unit's samples if its weight moved to `first`, and then if it moved to `second`. */
  sums(unit: number, from: number, first: number, second: number): Float32Array {
    const { indptr, indices } = this.#uses;
    const start = indptr[unit];
    const base = this.#bias - toCell(from);
    const address = indices.byteOffset + 4 * start;
    this.#kernels.sumCells(
      this.#struct,
      address,
      indptr[unit + 1] - start,
      base + toCell(first),
      base + toCell(second),
    );
    return this.#sums;
  }

  /** Where the node is on and a draw from its parents is off, and the reverse. The lists hold until the next call. */
  drawMisses(seed: number, within?: number): { over: Int32Array; under: Int32Array } {
    const { stray, lost } = this.#own;
    this.#kernels.drawMisses(this.#struct, this.#bias, toCell(logit(stray)), toCell(logit(lost)), seed);
    const [over, under] = [this.#over, this.#under].map((list, i) => {
      const all = list.subarray(0, this.#lengths[i]);
      return within === undefined ? all : keepCommon(all, rowOf(this.#uses, within));
    });
    return { over, under };
  }

  clear(): void {
    this.#cells.fill(0);
  }

  close(): Totals {
    const { factor, stray, lost } = this.#own;
    const table = this.#table;
    const counts = this.#counts;
    this.#kernels.countCells(this.#struct, this.#bias);
    const totals: Totals = { cost: 0, driven: 0, strays: 0, losses: 0, slope: [0, 0], curve: [0, 0, 0] };
    for (let entry = 0; entry < counts.length; entry++) {
      const count = counts[entry];
      if (count === 0) continue;
      const x = oddsAt(entry >> 1) - this.#bias / (2 * PER_NAT);
      const odds = factor * this.#odds[entry >> 1];
      const on = odds / (1 + odds);
      const range = 1 - stray - lost;
      totals.cost += count * table[4 * entry + SUM.cost];
      totals.driven += count * on;
      if (entry & 1) totals.strays += (count * (1 - on) * stray) / (stray + range * on);
      else totals.losses += (count * on * lost) / (lost + range * (1 - on));
      const slope = count * table[4 * entry + SUM.slope];
      const curve = count * table[4 * entry + SUM.curve];
      totals.slope[0] += slope;
      totals.slope[1] += slope * x;
      totals.curve[0] += curve;
      totals.curve[1] += curve * x;
      totals.curve[2] += curve * x * x;
    }
    return totals;
  }
}
