/* What `evaluate`, `suggest` and `audit` share: the guard at their edge, and a walk over the samples. */

import { Job } from "../engine/job.js";
import { type Context, ranges } from "../engine/task.js";
import { badInput } from "../errors.js";
import { BATCH_ROWS, toSparse } from "../matrix/batch.js";
import { rowLength, rowOf } from "../matrix/lists.js";
import { type NameList, sampleNamesOf } from "../matrix/samples.js";
import { ratesOf } from "../net/encode/layer.js";
import { checkNet } from "../net/layers.js";
import { isHeavy } from "../net/logistic/heavy.js";
import type { Net } from "../net/net.js";
import { type ApplyOptions, apportion, keptTables, openPortion, type Portion } from "../net/ready.js";
import { warnOfAbsent } from "./absent.js";
import { type Input, resolve, warnOfUnknown } from "./basket.js";
import { logisticOracle } from "./logistic.js";
import type { Oracle } from "./oracle.js";
import { nodeRates } from "./rates.js";
import { ThresholdOracle } from "./threshold.js";

/** One task's share of a question. Its range is of rows, since a single batch may take seconds. */
export type Part = Portion & Pick<Net, "topActive">;

export interface Question {
  readonly job: Job;
  readonly parts: readonly Part[];
  readonly rows: number;
  readonly names?: NameList;
  /** The names in the input that the net has never seen. */
  readonly unknown: string[];
}

/** How much a question asks of each sample. */
export interface Effort {
  /** The annealing steps, if it wants a likelihood and not the nodes' chances. */
  readonly steps?: number;
  /** The nodes that it ranks, beyond those that the sample touches. */
  readonly ranked?: number;
}

/** What a net answers with on one thread. */
export interface Tables {
  readonly oracle: Oracle;
  rateOf(node: number): number;
}

/** What the steps of a question cost, in cells of a pass. */
const CELLS = {
  tablesPerEdge: 0.75,
  chainsPerEdge: 8,
  heavyPerEdge: 64,
  stepPerEdge: 0.1,
  weighedEdge: 3,
  one: 16,
  ranked: 4,
};
/** A task takes about a twentieth of a second, or one sample, so that other calls get their turn. */
const CELLS_PER_TASK = 2 ** 21;

/** The ones in a net's usual sample, and whether it has heavy logistic edges. */
const traits = new WeakMap<Net, { ones: number; heavy: boolean }>();

export async function pose(net: Net, input: Input, options: ApplyOptions, effort: Effort): Promise<Question> {
  checkNet("net", net);
  const [{ activation, nodes }] = net.layers;
  if (activation === "linear") {
    throw badInput(
      "the model",
      "its observed layer is linear, and only a node that is 0 or 1 has a chance of being on",
    );
  }
  const { onWarning, ...quietly } = options;
  const { samples, withUnknown, ...basket } = await resolve(net, input, options);
  const [portion] = (await apportion(net, samples, quietly)).portions;
  const unknown =
    basket.unknown ?? samples.labels?.filter((_, column) => portion?.map?.[column] === -1) ?? [];
  warnOfUnknown(samples.name, unknown, onWarning);
  warnOfAbsent(net, samples, onWarning);

  // The unknown names are numbered on from the net's nodes.
  let next = nodes;
  const map = portion?.map?.map((node) => (node < 0 ? next++ : node));
  const whole = { ...portion, ...(withUnknown && { samples: withUnknown }), map, topActive: net.topActive };
  const edges = net.layers.reduce((count, layer) => count + layer.indices.length, 0);
  const cells = nodes + cellsPerSample(net, edges, effort) + CELLS.ranked * (effort.ranked ?? 0);
  const { rows } = samples;
  const job = new Job(options, rows * cells + CELLS.tablesPerEdge * edges);
  const size = Math.min(CELLS_PER_TASK / cells, rows / job.threads);
  const parts = ranges(rows, Math.max(1, Math.ceil(size))).map((range) => ({ ...whole, ...range }));
  return { job, parts, rows, names: sampleNamesOf(samples), unknown };
}

function cellsPerSample(net: Net, edges: number, { steps }: Effort): number {
  const [layer] = net.layers;
  const { ones, heavy } = traits.get(net) ?? {
    ones: ratesOf(layer).reduce((sum, rate, unit) => sum + rate * rowLength(layer, unit), 0),
    heavy: layer.activation === "logistic" && layer.weights.some(isHeavy),
  };
  traits.set(net, { ones, heavy });
  if (layer.activation === "logistic")
    return edges * (steps ? CELLS.stepPerEdge * steps : heavy ? CELLS.heavyPerEdge : CELLS.chainsPerEdge);
  if (steps) return CELLS.one * ones;
  // A prediction weighs every edge of every parent of the sample's ones.
  const share = (ones * layer.indices.length) / (layer.nodes * Math.max(1, layer.units));
  return CELLS.weighedEdge * layer.indices.length * Math.min(1, share);
}

export function tablesFor(context: Context, part: Part): Tables {
  const { key, layers, topActive } = part;
  return keptTables(context, `${key}/oracle`, (home) => {
    return {
      oracle:
        layers[0].activation === "logistic"
          ? logisticOracle(home, layers)
          : new ThresholdOracle(home, layers),
      rateOf: nodeRates({ layers, topActive }),
    };
  });
}

/** The samples of a part in order, each with the net's nodes that are on, and the numbers of its unknown names. */
export function* samplesIn(
  context: Context,
  part: Part,
): Generator<{ sample: number; ones: Int32Array; unknown: Int32Array }> {
  const [{ nodes }] = part.layers;
  const read = openPortion(context, part);
  for (let sample = part.start; sample < part.end; ) {
    const batch = toSparse(read(Math.floor(sample / BATCH_ROWS)));
    for (let row = sample % BATCH_ROWS; row < batch.rows && sample < part.end; row++, sample++) {
      const all = rowOf(batch, row);
      const known = all.findLastIndex((node) => node < nodes) + 1;
      yield { sample, ones: all.subarray(0, known), unknown: all.subarray(known) };
    }
  }
}
