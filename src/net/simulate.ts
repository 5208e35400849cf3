import type { RunOptions } from "../engine/job.js";
import type { Context } from "../engine/task.js";
import { type Batch, binaryBatch } from "../matrix/batch.js";
import type { Lists } from "../matrix/lists.js";
import { originOf, type ReadBatch, type Reader, rowsInBatch, type Samples } from "../matrix/samples.js";
import { checkInteger, checkSeed } from "../options.js";
import { Random } from "../random.js";
import { stackDecoder } from "./decoder.js";
import { checkLayer, checkNet, describeOutput, shareLayer } from "./layers.js";
import { logisticSampler } from "./logistic/sampler.js";
import { materialize } from "./materialize.js";
import { codeLabels } from "./names.js";
import type { Layer, Net } from "./net.js";
import { checkNoise, corrupt, type Noise, type NoiseOptions } from "./noise.js";
import { drawTop, type Prior, priorOf } from "./prior.js";

export interface SimulateOptions extends NoiseOptions {
  /** How many samples to draw. */
  count: number;
  seed?: number;
  /** Gives the true codes instead: the units of this layer in the samples of the same seed, without noise. */
  layer?: number;
}

interface Simulation {
  readonly prior: Prior;
  /** The layers that the top codes pass through, from the bottom up. None when they are the result. */
  readonly layers: readonly Layer[];
  readonly noise: Noise | undefined;
  readonly seed: number;
}

/** A pass over the samples lists its tasks, and their number has to stay small enough for that. */
const MAX_COUNT = 2 ** 32;

/** From one batch's top codes to the rows at the bottom of `layers`. */
function descent(
  context: Context,
  { prior, layers, seed }: Simulation,
): (top: Lists, batch: number) => Batch {
  if (layers.length === 0) return (top) => binaryBatch(top, prior.units);
  if (layers[0].activation !== "logistic") return stackDecoder(context, layers);
  // Each layer's stream goes by its place from the top, so a run that stops early draws the same codes.
  const samplers = layers.toReversed().map(logisticSampler);
  return (top, batch) =>
    binaryBatch(
      samplers.reduce(
        (codes, draw, fromTop) => draw(codes, new Random(seed, "logistic", fromTop, batch)),
        top,
      ),
      layers[0].nodes,
    );
}

export const simulationReader: Reader<Simulation, Context> = {
  name: "simulation",
  open(simulation, samples, context): ReadBatch {
    const { prior, noise, seed } = simulation;
    const descend = descent(context, simulation);
    return (index) => {
      const top = drawTop(prior, rowsInBatch(samples, index), new Random(seed, "top", index));
      const clean = descend(top, index);
      return noise ? corrupt(clean, noise, new Random(seed, "noise", index)) : clean;
    };
  },
};

/**
 * Samples of a net that are drawn each time they are read, and never stored. They equal those of `sample`.
 *
 * @example
 * const { net } = await learn(simulate(truth, { count: 10_000_000, flip: 0.001 }));
 */
export function simulate(net: Net, options: SimulateOptions): Samples {
  checkNet("net", net);
  const rows = checkInteger("count", options?.count, 1, MAX_COUNT);
  const seed = checkSeed(options.seed);
  const noise = checkNoise(options, net.layers[0].activation);
  const origin = (layers: readonly Layer[], noise?: Noise): Samples["origin"] =>
    originOf(simulationReader, { prior: priorOf(net), layers: layers.map(shareLayer), noise, seed });
  if (options.layer === undefined) {
    return { rows, ...describeOutput(net), name: "samples", origin: origin(net.layers, noise) };
  }
  const layer = checkLayer(net, options.layer);
  const own = net.layers[layer];
  return {
    rows,
    columns: own.units,
    kind: "binary",
    ...codeLabels(own),
    name: "codes",
    origin: origin(net.layers.slice(layer + 1)),
  };
}

/**
 * Draws samples from a net into memory. A count that would not fit is refused at the start.
 *
 * @example
 * const samples = await sample(net, { count: 100_000, seed: 2 });
 * const codes = await sample(net, { count: 100_000, seed: 2, layer: 0 });
 */
export async function sample(net: Net, options: SimulateOptions & RunOptions): Promise<Samples> {
  return materialize(net, (shared) => simulate(shared, options), "sample", options);
}
