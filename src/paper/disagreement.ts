// Lemma 28's rate: how often a single layer must, and does, differ from a net of two.
import { Job, type RunOptions } from "../engine/job.js";
import { defineTask } from "../engine/task.js";
import { badInput } from "../errors.js";
import { rowOf, transpose } from "../matrix/lists.js";
import { shareNet } from "../net/layers.js";
import type { Layer, Net } from "../net/net.js";
import { simulate } from "../net/simulate.js";
import { checkSeed } from "../options.js";
import { errorsOf } from "./compare.js";
import { layerOfOnes, positiveEdges, reach } from "./edges.js";
import { learnDecoder } from "./learn-decoder.js";
import { checkTwoLayers, disjointGadgets } from "./lower-bounds.js";
import { choose } from "./sets.js";

export interface DisagreementOptions extends RunOptions {
  /** The single layer is fitted to this many inputs, and tested on as many others. By default, 10,000. */
  count?: number;
  seed?: number;
}

/** Shares of the top inputs on which a single layer's whole output differs from the net's. */
export interface Disagreement {
  /** ρ², the order that the lemma gives. */
  readonly densitySquared: number;
  /** No weights and biases do better. It is counted from gadgets, and is a proof. */
  readonly floor: number;
  /** That of the layer which LearnDecoder fits to the net's true inputs and outputs. */
  readonly measured: number;
}

/**
 * Lemma 28: the rate at which one layer disagrees with a net of two threshold layers, from below and from above.
 *
 * @example
 * const net = await generate({ widths: [64, 128, 256], degree: 6, active: 2 });
 * const { floor, measured } = await measureDisagreement(net);
 */
export async function measureDisagreement(
  net: Net,
  options: DisagreementOptions = {},
): Promise<Disagreement> {
  checkTwoLayers(net);
  const { topActive: active, topCorrelation } = net;
  if (typeof active !== "number" || topCorrelation) {
    throw badInput("net", "Lemma 28 needs a fixed number of top units, drawn uniformly");
  }
  const { count = 10_000, signal, engine, onProgress } = options;
  const run = { signal, engine, onProgress };
  const job = new Job(run);
  const shared = await shareNet(job, net);
  const [fitting, testing] = [0, 1].map((i) => {
    const seed = checkSeed(options.seed) + i;
    return { codes: simulate(shared, { count, seed, layer: 1 }), samples: simulate(shared, { count, seed }) };
  });
  const layer = await learnDecoder(positivePaths(net.layers), fitting.codes, fitting.samples, run);
  return {
    densitySquared: (active / net.layers[1].units) ** 2,
    floor: active < 2 ? 0 : await job.run(packGadgets, { layers: shared.layers, active }),
    measured: 1 - (await errorsOf(layer, testing, run)).exactRows / count,
  };
}

/** An edge from each top unit to the nodes that it reaches by two positive edges. */
function positivePaths(layers: readonly Layer[]): Layer {
  const [lower, upper] = layers.map(positiveEdges);
  const children = Array.from({ length: upper.units }, (_, unit) => reach(lower, rowOf(upper, unit)));
  return layerOfOnes(children, lower.nodes);
}

/**
 * A gadget stays one when the same `active` − 2 units, none an ancestor of its node, join each of its inputs, and
 * one of the four is then wrong. An input serves at most one gadget for each pair of its units.
 */
export const packGadgets = defineTask(
  "packGadgets",
  ({ layers, active }: { layers: readonly Layer[]; active: number }): number => {
    const [middleOf, topOf] = layers.map((layer) => transpose(layer, layer.nodes));
    const { units } = layers[1];
    let [largest, total] = [0, 0];
    for (const { node } of disjointGadgets(layers)) {
      const strangers = units - reach(topOf, rowOf(middleOf, node)).length;
      let share = 1 / choose(units, 2);
      // (strangers choose active − 2) / (units choose active), a factor at a time so that it can't overflow.
      for (let i = 2; i < active; i++)
        share *= (Math.max(0, strangers - i + 2) * (i + 1)) / ((i - 1) * (units - i));
      [largest, total] = [Math.max(largest, share), total + share];
    }
    return Math.max(largest, total / choose(active, 2));
  },
);
