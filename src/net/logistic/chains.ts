import { LANES } from "../../engine/kernels/logistic.js";
import { STRUCTS } from "../../engine/kernels/structs.js";
import type { Context } from "../../engine/task.js";
import { countRows, type Lists } from "../../matrix/lists.js";
import { transposeWeighted } from "../../matrix/weighted.js";
import { type Level, logistic, softplus } from "./levels.js";

/* As in assembly/logistic/level.ts. */
const LIGHT_THRESHOLD = 40;
const EDGE_FLOATS = 3;

/** The annealing steps that bring chains near enough to a sample for their sweeps to count. */
export const WARM_UP_STEPS = 16;

/** A sample's log-likelihood. On average both figures are low, by less the more steps are taken. */
interface Estimates {
  /** The mean of the chains' own figures: the usual bound of one chain, which any other program can reproduce. */
  readonly mean: number;
  /** The logarithm of their mean likelihood. It is tighter, so that a few steps are enough to compare two nets. */
  readonly pooled: number;
}

/** A level in the arena: its record, and the arrays in it that are read from here. */
interface Staged {
  readonly record: Int32Array;
  readonly reached: Int32Array;
  readonly tallies: Float32Array;
}

function stage({ arena, kernels }: Context, level: Level, above: Staged | undefined): Staged {
  const { units, nodes, indptr, indices, weights, thresholds } = level;
  const byNode = transposeWeighted(level, nodes);
  const floats = (length: number): Float32Array => arena.zeros(Float32Array, length);
  const reached = arena.uninitialized(Int32Array, nodes + 1);
  const tallies = floats(units);
  const record = arena.struct("Level", {
    reachedCount: 0,
    usedEdges: 0,
    heavy: 0,
    above: above?.record ?? 0,
    units,
    nodes,
    thresholds: arena.copy(thresholds),
    starts: arena.copy(indptr),
    children: arena.copy(indices),
    weights: arena.copy(weights),
    parentStarts: arena.copy(byNode.indptr),
    parents: arena.copy(byNode.indices),
    parentWeights: arena.copy(byNode.weights),
    edges: floats(EDGE_FLOATS * weights.length),
    restingLoads: floats(units),
    tallies,
    rests: floats(LANES * nodes),
    states: floats(LANES * nodes),
    on: floats(LANES * units),
    drives: floats(LANES * units),
    used: arena.zeros(Uint8Array, units),
    isReached: arena.zeros(Uint8Array, nodes),
    reached,
  });
  kernels.prepareLevel(record);
  return { record, reached, tallies };
}

/** A seed from a sample's content, so that it gets the same answer wherever it stands, and whoever asks. */
function seedOf(ones: Int32Array): number {
  let hash = ones.length;
  for (const node of ones) hash = Math.imul((hash ^ node) + (hash >>> 15), 0x2c1b3c6d);
  return hash;
}

/** Markov chains over the hidden units of a logistic net. They live in one thread's arena. */
export class Chains {
  readonly #context: Context;
  readonly #levels: readonly Level[];
  readonly #staged: readonly Staged[];
  readonly #record: Int32Array;
  readonly #ones: Int32Array;
  readonly #weights: Float32Array;
  readonly #isOn: Uint8Array;
  readonly #lifts: Float32Array;
  /** ln p(no node is on | no unit is on) */
  readonly #silence: number;

  constructor(context: Context, levels: readonly Level[]) {
    const { arena } = context;
    const [{ nodes, thresholds }] = levels;
    this.#context = context;
    this.#levels = levels;
    const staged: Staged[] = [];
    for (const level of levels.toReversed()) staged.unshift(stage(context, level, staged[0]));
    this.#staged = staged;
    this.#record = arena.struct("Chains", { bottom: staged[0].record });
    this.#ones = arena.uninitialized(Int32Array, nodes);
    this.#weights = arena.zeros(Float32Array, LANES);
    this.#isOn = arena.zeros(Uint8Array, nodes);
    this.#lifts = arena.zeros(Float32Array, LANES * nodes);
    this.#silence = thresholds.reduce((sum, threshold) => sum - softplus(-threshold), 0);
  }

  /** Brings a sample into view in `steps`, by annealed importance sampling. */
  anneal(ones: Int32Array, steps: number): Estimates {
    const { thresholds } = this.#levels[0];
    const weights = this.#weights;
    this.#ones.set(ones);
    this.#context.kernels.annealChains(this.#record, this.#ones, ones.length, steps, seedOf(ones), weights);
    const most = Math.max(...weights);
    const base = ones.reduce((sum, node) => sum - thresholds[node], this.#silence);
    return {
      mean: base + weights.reduce((sum, weight) => sum + weight) / LANES,
      pooled:
        base + most + Math.log(weights.reduce((sum, weight) => sum + Math.exp(weight - most), 0) / LANES),
    };
  }

  /** After `anneal`: per unit of a level, its chance of being on. */
  unitChances(level: number, sweeps: number): Float32Array {
    const { tallies } = this.#staged[level];
    tallies.fill(0);
    this.#context.kernels.sweepChains(this.#record, sweeps, this.#isOn, 0);
    return tallies.map((tally) => Math.min(1, tally / (LANES * sweeps)));
  }

  /**
   * After `anneal`: the nodes that some unit reached, each with its chance of being on given the rest of the
   * sample. Any other has its resting chance. A node's odds given the rest are the mean of its odds over the draws
   * if it is off, and their harmonic mean if it is on.
   */
  nodeChances(ones: Int32Array, sweeps: number, visit: (node: number, chance: number) => void): void {
    const [{ record, reached }] = this.#staged;
    const [{ thresholds }] = this.#levels;
    const isOn = this.#isOn;
    const lifts = this.#lifts;
    for (const node of ones) isOn[node] = 1;
    this.#context.kernels.sweepChains(this.#record, sweeps, isOn, lifts);
    for (let i = 0; i < record[STRUCTS.Level.reachedCount.at]; i++) {
      const node = reached[i];
      let sum = 0;
      for (let at = LANES * node; at < LANES * (node + 1); at++) {
        sum += lifts[at];
        lifts[at] = 0;
      }
      const lift = Math.log1p(Math.max(-1, sum / (LANES * sweeps)));
      const threshold = Math.min(Math.max(thresholds[node], -LIGHT_THRESHOLD), LIGHT_THRESHOLD);
      visit(node, logistic((isOn[node] ? -lift : lift) - threshold));
    }
    for (const node of ones) isOn[node] = 0;
  }

  /** Moves each sample's own chain on from its `codes`, a list of them per level, and returns the new ones. */
  redraw(ones: Lists, codes: readonly Lists[], sweeps: number, seeds: Int32Array): Lists[] {
    const { arena, kernels } = this.#context;
    const rows = countRows(ones);
    return arena.scoped(() => {
      const drawn = codes.map((_, i) => ({
        indptr: arena.zeros(Int32Array, rows + 1),
        indices: arena.uninitialized(Int32Array, rows * this.#levels[i].units + 1),
      }));
      let record: Int32Array = new Int32Array(0);
      for (let i = codes.length - 1; i >= 0; i--) {
        record = arena.struct("Codes", {
          above: record,
          starts: arena.copy(codes[i].indptr),
          units: arena.copy(codes[i].indices),
          newStarts: drawn[i].indptr,
          newUnits: drawn[i].indices,
        });
      }
      const masks = arena.zeros(Int32Array, LANES * Math.max(...this.#levels.map(({ units }) => units)));
      const { indptr, indices } = arena.copyLists(ones);
      kernels.redrawCodes(this.#record, indptr, indices, rows, record, sweeps, arena.copy(seeds), masks);
      return drawn.map(({ indptr, indices }) => ({
        indptr: indptr.slice(),
        indices: indices.slice(0, indptr[rows]),
      }));
    });
  }
}
