import { collect, splitBatches } from "../../engine/batches.js";
import { Job, type RunOptions } from "../../engine/job.js";
import { ThreadContext } from "../../engine/serve.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { badInput } from "../../errors.js";
import type { Batch } from "../../matrix/batch.js";
import { checkSamples, originOf, type ReadBatch, type Reader, type Samples } from "../../matrix/samples.js";
import { toShared } from "../../matrix/typed.js";
import { checkLayer, checkNet, shareNet } from "../layers.js";
import type { Layer, Net } from "../net.js";
import { matchColumns, moveColumns } from "./columns.js";
import { stackEncoder } from "./layer.js";

export interface EncodeOptions extends RunOptions {
  /** The layer whose units are wanted. By default, the top one. */
  layer?: number;
  /** Told of columns that the model has never seen. */
  onWarning?: (message: string) => void;
}

interface Encoding {
  /** From the bottom up to the layer whose units are wanted. */
  readonly layers: readonly Layer[];
  readonly samples: Samples;
}

/** Building an encoder's tables takes about as long, per edge, as a pass takes over this many cells. */
const CELLS_PER_EDGE = 0.75;

/** Nets never change, so a thread's tables for one serve every later call with the same key. */
const prepared = new WeakMap<Net, { key: string; layers: readonly Layer[] }>();

/** A service may take turns between this many models, or layers of one, without building their tables again. */
const MAX_HOMES = 8;

/** This thread's arenas for encoders, the least recently used first. No other kind of task evicts their tables. */
const homes = new Map<string, ThreadContext>();

function homeOf(key: string): ThreadContext {
  const [oldest] = homes.keys();
  const from = homes.has(key) || homes.size < MAX_HOMES ? key : oldest;
  const home = homes.get(from) ?? new ThreadContext([]);
  homes.delete(from);
  homes.set(key, home);
  return home;
}

export const encodeBatches = defineTask(
  "encodeBatches",
  (input: Encoding & Range & { key: string; map: Int32Array | undefined }, context: Context): Batch[] => {
    const { key, layers, samples, map, start, end } = input;
    const home = homeOf(key);
    context.defer(() => home.endTask());
    const encode = home.keep(key, () => stackEncoder(home, layers));
    const read = context.open(samples);
    return Array.from({ length: end - start }, (_, i) => {
      const batch = read(start + i);
      return encode(map === undefined ? batch : moveColumns(batch, map, layers[0].nodes));
    });
  },
);

export const encodingReader: Reader<Encoding, Context> = {
  name: "encoding",
  open({ layers, samples }, _, context): ReadBatch {
    const read = context.open(samples);
    const encode = stackEncoder(context, layers);
    return (index) => encode(read(index));
  },
};

async function shareForEncoding(job: Job, net: Net): Promise<Layer[]> {
  return (await shareNet(job, net)).layers.map(({ rates, noise, ...edges }) => ({
    ...edges,
    ...(rates && { rates: toShared(rates) }),
    ...(noise && { noise: toShared(noise) }),
  }));
}

/** The codes of `samples` under one layer, computed each time they are read and never stored. */
export async function encodeLazily(job: Job, layer: Layer, samples: Samples): Promise<Samples> {
  const layers = await shareForEncoding(job, { layers: [layer], topActive: null });
  const { labels: _, ...unlabelled } = samples;
  const origin = originOf(encodingReader, { layers, samples: unlabelled });
  return { rows: samples.rows, columns: layer.units, kind: "binary", name: samples.name, origin };
}

/**
 * Finds each sample's code: the units that were on. It sees through noise, so decoding the codes gives the
 * clean samples. Where the net and the samples both name their columns, these are matched by name.
 *
 * @example
 * const codes = await encode(net, samples, { layer: 0 });
 */
export async function encode(net: Net, samples: Samples, options: EncodeOptions = {}): Promise<Samples> {
  checkNet("net", net);
  checkSamples(samples);
  const top = checkLayer(net, options.layer);
  const map = matchColumns(net, samples, options.onWarning);
  if (net.layers[0].activation === "threshold" && samples.kind !== "binary") {
    throw badInput(samples.name, "has values other than 0 and 1, but the model's observed layer is 0/1");
  }
  const edges = net.layers.reduce((count, layer) => count + layer.indices.length, 0);
  const job = new Job(options, samples.rows * net.layers[0].nodes + CELLS_PER_EDGE * edges);
  const ready = prepared.get(net) ?? { key: job.key(), layers: await shareForEncoding(job, net) };
  prepared.set(net, ready);
  const { labels: _, ...unlabelled } = samples;
  const shared = {
    key: `${ready.key}/${top}`,
    layers: ready.layers.slice(0, top + 1),
    samples: unlabelled,
    map,
  };
  const inputs = splitBatches(job, samples).map((range) => ({ ...shared, ...range }));
  async function* batches(): AsyncGenerator<Batch> {
    for await (const group of job.stream(encodeBatches, inputs, "encode")) yield* group;
  }
  return collect(batches(), { columns: net.layers[top].units, name: "codes" });
}
