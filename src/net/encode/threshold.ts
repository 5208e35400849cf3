import { STRUCTS } from "../../engine/kernels/structs.js";
import type { Context } from "../../engine/task.js";
import { BATCH_ROWS } from "../../matrix/batch.js";
import { countRows, type Lists } from "../../matrix/lists.js";
import { annealer, isCrowded } from "./anneal.js";
import { CLASSES, countPositive, DRIVEN, IDLE, missAt } from "./cells.js";

/** A threshold layer as the encoder needs it. */
export interface CodeModel {
  readonly nodes: number;
  /** Per unit, its edges (see `edgeTo`). */
  readonly children: Lists;
  /** The transpose of `children`. */
  readonly parents: Lists;
  /** Per edge, a whole number. Absent when every weight is ±1. */
  readonly weights?: Int32Array;
  /** Per node, a whole number on the scale of its weights, within ±2³⁰. Absent when all are 0. */
  readonly thresholds?: Int32Array;
  /** Under thresholds, the sweeps in vain after which the search beyond single switches ends. */
  readonly patience?: number | undefined;
  /** Per unit, how often it fires. A unit with rate 0 is never used. */
  readonly rates: Float32Array;
  /** Per node and class, the error rate. */
  readonly noise: Float32Array;
}

/** Costs are whole numbers of this many per nat, so that every machine adds them up alike. */
const PER_NAT = 256;
const MAX_COST = 0xffff;
const UNAFFORDABLE = 2 ** 30;

/** A unit with votes from this share of its positive children is always tried, however many misses vote. */
const QUORUM_SHARE = 0.4;
/** A unit this small can hide behind others but for one child, so one vote is its quorum. */
const SMALL_UNIT = 5;

/**
 * Where single switches leave misses in a layer with thresholds, a search goes on until this many sweeps in a
 * row find nothing cheaper. A noisy sample always has misses, and pays for all of them.
 */
export const PATIENCE = 100;

/** A guess takes about as long for each unit as this many votes do, and serves a whole batch. */
const VOTES_PER_GUESS = 4;
/** A guess of more units than this is cut short, and the repair finds the others. */
const MAX_GUESSED = 1024;

const { Encoder, Node } = STRUCTS;

/* The sizes of the arrays in assembly/encoder/, and what is packed behind the fields of a `Node`. */
const PROBES = 16;
const VECTOR_INTS = 4;
const NODE_INTS = 8;
/** The flag of a node that is on, with one positive parent. */
const DRIVEN_STATE = 5;
const FIRST_COST_SHORT = 2 * Node.state.end;
const FIRST_TALLY_INT = Node.state.end + CLASSES;
const BALLOTS = 1024;
const VECTOR_SHORTS = 8;

/** Which samples a repair adds to the tallies of cells. Only `all` first takes a sample's old cells out. */
const TALLY = { none: 0, inexact: 1, all: 2 };

function costOf(chance: number): number {
  return Math.min(MAX_COST, Math.round(-PER_NAT * Math.log(chance)));
}

function quorumsOf(sizes: Int32Array, padded: number): Uint16Array {
  const quorums = new Uint16Array(padded).fill(1);
  for (let unit = 0; unit < sizes.length; unit++) {
    if (sizes[unit] > SMALL_UNIT) quorums[unit] = Math.min(MAX_COST, Math.ceil(QUORUM_SHARE * sizes[unit]));
  }
  return quorums;
}

/** A guess costs the same however few units are on, so in the sparsest layers the ones had better vote at once. */
function guessesPay({ nodes, weights, thresholds, rates }: CodeModel, sizes: Int32Array): boolean {
  if (weights || thresholds) return false;
  const ones = sizes.reduce((sum, size, unit) => sum + size * rates[unit], 0);
  const parents = sizes.reduce((sum, size) => sum + size, 0) / nodes;
  return BATCH_ROWS * ones * parents > VOTES_PER_GUESS * (sizes.length + nodes);
}

/**
 * Finds the code that describes a sample most cheaply: the paper's tied-weight encoder, with repair. It lives
 * in one thread's arena and holds one sample at a time, as a code and the misses that this code leaves.
 */
export class ThresholdEncoder {
  readonly code: Int32Array;
  readonly misses: Int32Array;
  readonly #arena: Context["arena"];
  readonly #kernels: Context["kernels"];
  readonly #nodes: Int32Array;
  readonly #caps: Int32Array;
  readonly #prices: Int32Array;
  readonly #record: Int32Array;
  /** Absent where guesses would not pay. */
  readonly #guesses: Int32Array | undefined;
  /** Per node, two integers: the second counts the driven cells of the guesses that stood. */
  #checked: Int32Array | undefined;
  /** Present in a crowded layer, in their place. */
  readonly #anneal: ReturnType<typeof annealer> | undefined;
  readonly #patience: number;
  /** The nodes that are on under the empty code, ascending. */
  readonly #resting: number[] = [];

  /** @param fresh whether `encodeBatch` will be called, which takes more tables */
  constructor(context: Context, model: CodeModel, { fresh = false } = {}) {
    const { arena, kernels } = context;
    const units = countRows(model.children);
    const padded = Math.ceil(units / VECTOR_SHORTS) * VECTOR_SHORTS;
    const children = arena.copyLists(model.children);
    const parents = arena.copyLists(model.parents);
    const sizes = arena.copy(countPositive(children));
    this.#arena = arena;
    this.#kernels = kernels;
    this.#nodes = arena.zeros(Int32Array, NODE_INTS * model.nodes);
    this.#caps = arena.uninitialized(Int32Array, 2 * CLASSES).fill(MAX_COST);
    this.#prices = arena.uninitialized(Int32Array, units);
    this.code = arena.uninitialized(Int32Array, units);
    this.misses = arena.uninitialized(Int32Array, model.nodes + 1);
    this.#patience = model.thresholds ? (model.patience ?? PATIENCE) : 0;
    this.#priceCells(model.noise);
    this.#priceUnits(model.rates);
    this.#record = arena.struct("Encoder", {
      codeLength: 0,
      missCount: 0,
      touchedCount: 0,
      junk: 0,
      dearest: 0,
      units,
      nodes: this.#nodes,
      caps: this.#caps,
      edgeStarts: children.indptr,
      edges: children.indices,
      weights: model.weights === undefined ? 0 : arena.copy(model.weights),
      parentStarts: parents.indptr,
      parents: parents.indices,
      prices: this.#prices,
      sizes,
      quorums: arena.copy(quorumsOf(sizes, padded)),
      votes: arena.zeros(Uint16Array, padded),
      ballots: arena.uninitialized(Int32Array, BALLOTS),
      isActive: arena.zeros(Uint8Array, units),
      candidates: arena.uninitialized(Float64Array, units + 1),
      code: this.code,
      misses: this.misses,
      touched: arena.uninitialized(Int32Array, Math.max(model.nodes + 1, MAX_GUESSED)),
      rest: model.thresholds ? arena.copy(this.#setAtRest(model.thresholds)) : 0,
      step:
        (model.thresholds && model.weights?.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1)) ??
        1,
      best: arena.uninitialized(Int32Array, model.thresholds ? units : 0),
    });
    if (fresh && isCrowded(model)) this.#anneal = annealer(context, model);
    else if (fresh && guessesPay(model, sizes)) this.#guesses = this.#prepareGuesses(units, model.nodes);
  }

  get codeLength(): number {
    return this.#record[Encoder.codeLength.at];
  }

  get missCount(): number {
    return this.#record[Encoder.missCount.at];
  }

  /** Encodes a batch of new samples, whose ones are ascending. `visit` is called while each is in hand. */
  encodeBatch(ones: Lists, tally: keyof typeof TALLY, visit: (row: number) => void): void {
    const rows = countRows(ones);
    const guesses = this.#guesses;
    if (guesses === undefined) {
      const first = this.#anneal?.(ones);
      for (let row = 0; row < rows; row++) {
        this.#loadOnes(ones, row);
        const added = first ? copyRow(first, row, this.code) : 0;
        if (this.#prices.length > 0)
          this.#kernels.repairCode(this.#record, TALLY[tally], this.#patience, added);
        visit(row);
      }
      return;
    }
    this.#arena.scoped(() => {
      const { indptr, indices } = this.#arena.copyLists(ones);
      this.#kernels.guessCodes(this.#record, guesses, indptr, indices, rows, this.#nodes.length / NODE_INTS);
      for (let row = 0; row < rows; row++) {
        this.#kernels.encodeGuess(this.#record, guesses, indptr, indices, row, TALLY[tally]);
        visit(row);
      }
    });
  }

  /** Takes a sample that was encoded before. */
  load(codes: Lists, misses: Lists, row: number): void {
    this.#record[Encoder.codeLength.at] = copyRow(codes, row, this.code);
    this.#record[Encoder.missCount.at] = copyRow(misses, row, this.misses);
  }

  /**
   * Switches units on and off until no switch lowers the sample's cost.
   *
   * @param patience the sweeps in vain after which a search beyond single switches ends; 0 for no search
   */
  repair(tally: keyof typeof TALLY = "all", patience: number = this.#patience): void {
    this.#kernels.repairCode(this.#record, TALLY[tally], patience, 0);
  }

  setRate(unit: number, rate: number): void {
    // A unit that is mostly on must still earn its place, or codes would fill up with units that do nothing.
    this.#prices[unit] = rate === 0 ? UNAFFORDABLE : Math.max(1, costOf(rate) - costOf(1 - rate));
  }

  /** Treats every node as erring at least this often, per class. */
  setNoiseFloor(floors: readonly number[]): void {
    for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
      this.#caps[2 * cellClass + Number(cellClass !== DRIVEN)] = costOf(floors[cellClass]);
    }
  }

  /**
   * How many cancelled or driven cells of `node` the repairs have added since this was last asked. Under a
   * negative threshold every cell is driven to begin with, and the tally is the change from that.
   */
  takeTally(node: number, cellClass: number): number {
    const at = NODE_INTS * node + FIRST_TALLY_INT + cellClass;
    const change = this.#nodes[at];
    this.#nodes[at] = 0;
    if (cellClass !== DRIVEN || this.#checked === undefined) return change;
    const stood = this.#checked[2 * node + 1];
    this.#checked[2 * node + 1] = 0;
    return change + stood;
  }

  /** Takes a new sample, whose ones are ascending, with an empty code. */
  #loadOnes({ indptr, indices }: Lists, row: number): void {
    const { misses } = this;
    const resting = this.#resting;
    const end = indptr[row + 1];
    let i = indptr[row];
    let count = 0;
    for (let r = 0; r < resting.length; r++) {
      while (i < end && indices[i] < resting[r]) misses[count++] = missAt(indices[i++], IDLE);
      if (i < end && indices[i] === resting[r]) i++;
      else misses[count++] = missAt(resting[r], DRIVEN);
    }
    while (i < end) misses[count++] = missAt(indices[i++], IDLE);
    this.#record[Encoder.codeLength.at] = 0;
    this.#record[Encoder.missCount.at] = count;
  }

  #prepareGuesses(units: number, nodes: number): Int32Array {
    const arena = this.#arena;
    const room = Math.min(units, MAX_GUESSED);
    this.#checked = arena.zeros(Int32Array, 2 * nodes);
    const guesses = arena.struct("Guesses", {
      ones: arena.zeros(Int32Array, VECTOR_INTS * (nodes + 1)),
      probes: arena.uninitialized(Int32Array, PROBES * units),
      counts: arena.uninitialized(Int32Array, BATCH_ROWS),
      units: arena.uninitialized(Int32Array, BATCH_ROWS * room),
      room,
      cells: this.#checked,
    });
    this.#kernels.pickProbes(this.#record, guesses, nodes);
    return guesses;
  }

  /** Gives each node its sum and its state under the empty code, and returns those pairs. */
  #setAtRest(thresholds: Int32Array): Int32Array {
    const rest = new Int32Array(2 * thresholds.length);
    for (let node = 0; node < thresholds.length; node++) {
      const on = thresholds[node] < 0;
      if (on) this.#resting.push(node);
      this.#nodes[NODE_INTS * node + Node.sum.at] = rest[2 * node] = -thresholds[node];
      this.#nodes[NODE_INTS * node + Node.state.at] = rest[2 * node + 1] = on ? DRIVEN_STATE : 0;
    }
    return rest;
  }

  #priceUnits(rates: Float32Array): void {
    for (let unit = 0; unit < this.#prices.length; unit++) this.setRate(unit, rates[unit]);
  }

  #priceCells(noise: Float32Array): void {
    const { buffer, byteOffset, length } = this.#nodes;
    const costs = new Uint16Array(buffer, byteOffset, 2 * length);
    for (let node = 0; node < noise.length / CLASSES; node++) {
      for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
        const rate = noise[CLASSES * node + cellClass];
        const zero = 2 * NODE_INTS * node + FIRST_COST_SHORT + 2 * cellClass;
        const expected = Number(cellClass === DRIVEN);
        costs[zero + expected] = costOf(1 - rate);
        costs[zero + 1 - expected] = costOf(rate);
      }
    }
  }
}

function copyRow({ indptr, indices }: Lists, row: number, target: Int32Array): number {
  const start = indptr[row];
  const count = indptr[row + 1] - start;
  for (let i = 0; i < count; i++) target[i] = indices[start + i];
  return count;
}
