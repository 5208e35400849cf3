// Lemmas 27 and 28: what no learner can do, and what no single layer can do.
import { Job, type RunOptions } from "../engine/job.js";
import { defineTask } from "../engine/task.js";
import { badInput } from "../errors.js";
import { rowOf } from "../matrix/lists.js";
import { shareNet } from "../net/layers.js";
import type { Layer, Net } from "../net/net.js";
import { badOption, checkInteger } from "../options.js";
import { checkNetGiven, reverse, type WeightedLists } from "./edges.js";
import { lowerBound } from "./sets.js";

/** Past this the weights' difference, about 1/d³, drowns in the rounding of a float64 sum. */
const MAX_PARENTS = 1001;

/**
 * Lemma 27: two weight vectors for an odd number of parents, whose functions sgn(wᵀh) differ only when every
 * parent is on. Sparse codes show that input once in exponentially many samples.
 *
 * @example
 * const [w, wPrime] = twinWeights(7);
 */
export function twinWeights(parents: number): [Float64Array, Float64Array] {
  checkInteger("parents", parents, 3, MAX_PARENTS);
  if (parents % 2 === 0) throw badOption("parents", "odd", parents);
  const s = (parents - 1) / 2;
  // z sums to 0 over all parents, and is at least 1/(s(s + 1)) from 0 over any other set that is not empty.
  const z = Float64Array.from({ length: parents }, (_, i) => (i < s ? 1 / s : -1 / (s + 1)));
  const epsilon = 1 / (2 * s * (s + 1) * parents);
  return [z.map((weight) => weight + epsilon), z.map((weight) => weight - epsilon)];
}

/**
 * Four inputs on which a node of a two-layer net does what no threshold of its inputs can. The two of `off` hold
 * the same units in all as the two of `on`, so any weights and bias give both pairs the same total. But one total
 * would have to be at most 0, and the other above 0.
 */
export interface Gadget {
  /** v, an observed node. */
  readonly node: number;
  /** Each input lists the top units that fire. */
  readonly off: readonly [readonly number[], readonly number[]];
  readonly on: readonly [readonly number[], readonly number[]];
}

/**
 * Lemma 28: finds a gadget in a net of two threshold layers, or gives null if it has none of the paper's shape.
 *
 * @example
 * const gadget = await findGadget(await generate({ widths: [256, 256, 256], degree: 8, active: 2 }));
 * console.log(gadget?.node, gadget?.off, gadget?.on);
 */
export async function findGadget(net: Net, options: RunOptions = {}): Promise<Gadget | null> {
  checkTwoLayers(net);
  const job = new Job(options);
  return job.run(searchGadget, (await shareNet(job, net)).layers);
}

export function checkTwoLayers(net: Net): void {
  checkNetGiven(net);
  if (net.layers.length !== 2 || net.layers[0].activation !== "threshold") {
    throw badInput("net", "a gadget needs exactly two layers, both with thresholds");
  }
}

export const searchGadget = defineTask("searchGadget", (layers: readonly Layer[]): Gadget | null => {
  const [first] = disjointGadgets(layers);
  return first ?? null;
});

/** Gadgets of which no two have an input in common, taken greedily. */
export function* disjointGadgets([lower, upper]: readonly Layer[]): Generator<Gadget> {
  const [middleOf, topOf] = [reverse(lower, lower.nodes), reverse(upper, upper.nodes)];
  const used = new Set<number>();
  const keyOf = ([a, b]: readonly number[]): number => Math.min(a, b) * upper.units + Math.max(a, b);
  const isFree = (input: readonly number[]): boolean => !used.has(keyOf(input));
  for (let node = 0; node < lower.nodes; node++) {
    const fires = (input: readonly number[]): boolean => {
      const middle = [...rowOf(middleOf, node)].filter((s) => sumOf(topOf, s, input) > 0);
      return sumOf(middleOf, node, middle) > 0;
    };
    // A switch (u₁, u₂): u₁ turns on a positive parent of the node, and u₂ turns that parent off again.
    const switches = parentsWith(middleOf, node, 1)
      .flatMap((s) =>
        parentsWith(topOf, s, 1).flatMap((u1) => parentsWith(topOf, s, -1).map((u2) => [u1, u2])),
      )
      .filter((pair) => isFree(pair) && !fires(pair));
    for (const [i, [u1, u2]] of switches.entries()) {
      for (let j = i + 1; j < switches.length && isFree(switches[i]); j++) {
        const [u3, u4] = switches[j];
        const on = [
          [u1, u4],
          [u2, u3],
        ] as const;
        if (![switches[j], ...on].every(isFree) || new Set(on.flat()).size < 4 || !on.every(fires)) continue;
        const off = [switches[i], switches[j]] as const;
        for (const input of [...off, ...on]) used.add(keyOf(input));
        yield { node, off, on };
      }
    }
  }
}

function parentsWith(parents: WeightedLists, node: number, sign: number): number[] {
  return [...rowOf(parents, node)].filter(
    (_, i) => Math.sign(parents.weights[parents.indptr[node] + i]) === sign,
  );
}

function sumOf({ indptr, indices, weights }: WeightedLists, node: number, active: readonly number[]): number {
  return active.reduce((sum, unit) => {
    const edge = lowerBound(indices, unit, indptr[node], indptr[node + 1]);
    return edge < indptr[node + 1] && indices[edge] === unit ? sum + weights[edge] : sum;
  }, 0);
}
