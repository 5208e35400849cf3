/* Gibbs sampling of the codes of a stack of noisy layers, all at once. The kernel is assembly/joint/draw.ts. */

import { STRUCTS } from "../engine/kernels/structs.js";
import type { Context } from "../engine/task.js";
import { countRows, type Lists, ListsBuilder } from "../matrix/lists.js";
import { transposeWeighted, type WeightedLists } from "../matrix/weighted.js";
import { Random } from "../random.js";
import { logit } from "./logistic/levels.js";

/** The samples in a block. */
export const BLOCK = 8;
/** The kernel's costs are whole numbers of this many to a nat. */
export const PER_NAT = 46;
const CELL_BYTES = 64;
const NOISE_ENTRIES = 2 ** 12;

/** Nodes that are each on with the chance stray + (1 − stray − lost) × logistic(bias + Σ weights of active parents). */
export interface NoisyNodes {
  readonly parents: WeightedLists;
  readonly biases: Float32Array;
  readonly strays: Float32Array;
  readonly losses: Float32Array;
}

/** The logistic distribution's quantiles, shuffled. */
export function logisticNoise(count: number): Float32Array {
  return new Float32Array(new Random("noise").permutation(count)).map((rank) => logit((rank + 0.5) / count));
}

let quantiles: Float32Array | undefined;

interface Tier {
  readonly struct: Int32Array;
  readonly nodes: number;
  readonly drawn: Int32Array;
  readonly drawnCounts: Int32Array;
  readonly entropies: Uint32Array;
}

function toSteps(nats: number): number {
  return Math.round(PER_NAT * nats);
}

function tierOf({ arena, kernels }: Context, level: NoisyNodes, below: NoisyNodes | undefined): Tier {
  const { biases, strays, losses } = level;
  const nodes = biases.length;
  const children = below && transposeWeighted(below.parents, nodes);
  const rest = arena.zeros(Int16Array, 4 * nodes);
  for (let node = 0; node < nodes; node++) {
    rest[4 * node] = toSteps(biases[node]);
    rest[4 * node + 1] = toSteps(-Math.log(strays[node]));
    rest[4 * node + 2] = toSteps(-Math.log(losses[node]));
  }
  const flags = (): Uint8Array => arena.zeros(Uint8Array, nodes + 16);
  const drawn = arena.uninitialized(Int32Array, children ? BLOCK * nodes : 0);
  const drawnCounts = arena.zeros(Int32Array, BLOCK);
  const entropies = arena.zeros(Uint32Array, children ? 4 * nodes : 0);
  const struct = arena.struct("Tier", {
    nodes,
    cells: arena.uninitialized(Uint8Array, CELL_BYTES * nodes),
    rest,
    bits: flags(),
    offers: flags(),
    touched: flags(),
    childStarts: children ? arena.copy(children.indptr) : 0,
    children: children ? arena.copy(children.indices) : 0,
    weights: children ? arena.copy(new Int16Array(children.weights.map(toSteps))) : 0,
    parentStarts: arena.copy(level.parents.indptr),
    parents: arena.copy(level.parents.indices),
    rowStarts: 0,
    rows: 0,
    drawn,
    drawnCounts,
    entropies,
  });
  kernels.restTier(struct);
  return { struct, nodes, drawn, drawnCounts, entropies };
}

/** It lives in one thread's arena. */
export class Gibbs {
  readonly #tiers: readonly Tier[];
  readonly #struct: Int32Array;

  /**
   * @param levels from the observed nodes up to the top units, which have no parents
   * @param heats the temperature of each sweep
   * @param encoding whether a code is to depend on its sample alone, and to stay as it is once it fits
   */
  constructor(
    private readonly context: Context,
    levels: readonly NoisyNodes[],
    heats: readonly number[],
    encoding = false,
  ) {
    const { arena } = context;
    const run = encoding ? BLOCK : 1;
    const noiseAt = (heat: number): number => {
      quantiles ??= logisticNoise(NOISE_ENTRIES);
      const noise = arena.uninitialized(Int16Array, NOISE_ENTRIES + BLOCK);
      for (let i = 0; i < noise.length; i++)
        noise[i] = toSteps(heat * quantiles[Math.floor(i / run) % NOISE_ENTRIES]);
      return noise.byteOffset;
    };
    const noises = new Map([...new Set(heats)].map((heat) => [heat, noiseAt(heat)]));
    this.#tiers = levels.map((level, i) => tierOf(context, level, levels[i - 1]));
    this.#struct = arena.struct("Gibbs", {
      depth: levels.length,
      tiers: arena.copy(Int32Array.from(this.#tiers, ({ struct }) => struct.byteOffset)),
      sweeps: heats.length,
      noises: arena.copy(Int32Array.from(heats, (heat) => noises.get(heat) as number)),
      run,
      untilExact: Number(encoding),
    });
  }

  /** Moves the codes on. `rows` has each level's, from the observed ones up, and the result has the hidden levels'. */
  draw(rows: readonly Lists[], seedOf: (block: number) => number): Lists[] {
    const { arena, kernels } = this.context;
    const hidden = this.#tiers.slice(1);
    const codes = hidden.map(() => new ListsBuilder());
    const samples = countRows(rows[0]);
    arena.scoped(() => {
      for (const [level, { struct }] of this.#tiers.entries()) {
        const { indptr, indices } = arena.copyLists(rows[level]);
        struct[STRUCTS.Tier.rowStarts.at] = indptr.byteOffset;
        struct[STRUCTS.Tier.rows.at] = indices.byteOffset;
      }
      for (let first = 0; first < samples; first += BLOCK) {
        const count = Math.min(BLOCK, samples - first);
        kernels.drawCodes(this.#struct, first, count, seedOf(first / BLOCK));
        for (const [level, { nodes, drawn, drawnCounts }] of hidden.entries()) {
          for (let lane = 0; lane < count; lane++)
            codes[level].addSlice(drawn, lane * nodes, lane * nodes + drawnCounts[lane]);
        }
      }
    });
    return codes.map((builder) => builder.finish());
  }

  /** Per hidden unit, in steps: the surprise of its last sweeps' draws since this was last asked. */
  takeEntropies(): Float64Array[] {
    return this.#tiers.slice(1).map(({ nodes, entropies: words }) => {
      const sums = new Float64Array(nodes);
      for (let i = 0; i < words.length; i += 2) sums[i >> 2] += words[i] + 2 ** 32 * words[i + 1];
      words.fill(0);
      return sums;
    });
  }
}
