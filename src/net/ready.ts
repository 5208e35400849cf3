/* What it takes to put samples to a net again and again: its arrays shared once, and its tables kept per thread. */

import { splitBatches } from "../engine/batches.js";
import { Job, type RunOptions } from "../engine/job.js";
import { ThreadContext } from "../engine/serve.js";
import type { Context, Range } from "../engine/task.js";
import { badInput } from "../errors.js";
import { BATCH_ROWS } from "../matrix/batch.js";
import { checkSamples, type ReadBatch, type Samples } from "../matrix/samples.js";
import { toShared } from "../matrix/typed.js";
import { moveColumns } from "./encode/columns.js";
import { shareNet } from "./layers.js";
import { nodesOfColumns } from "./match.js";
import type { Layer, Net } from "./net.js";

export interface ApplyOptions extends RunOptions {
  /** Told of columns that the model has never seen. */
  onWarning?: (message: string) => void;
}

/** One task's share of the samples, with the net that they are put to. */
export interface Portion extends Range {
  /** Names the net's tables. */
  readonly key: string;
  readonly layers: readonly Layer[];
  readonly samples: Samples;
  readonly map: Int32Array | undefined;
}

/** In cells of a pass, per edge: building a layer's tables, and the chains' sweeps over a logistic one for a sample. */
const CELLS_PER_EDGE = { tables: 0.75, chains: 8 };
/** A task on a logistic net takes about a tenth of a second, or one batch, so that other calls get their turn. */
const CHAIN_CELLS_PER_TASK = 2 ** 23;

/** A service may take turns between this many models, or uses of one, without building their tables again. */
const MAX_HOMES = 8;

/** Nets never change, so a thread's tables for one serve every later call with the same key. */
const prepared = new WeakMap<Net, Pick<Portion, "key" | "layers">>();

/** This thread's arenas for nets' tables, the least recently used first. No other kind of task evicts them. */
const homes = new Map<string, ThreadContext>();

/** This thread's value for `key`, which `build` makes in an arena of its own if it is not at hand. */
export function keptTables<Value>(context: Context, key: string, build: (home: Context) => Value): Value {
  const [oldest] = homes.keys();
  const from = homes.has(key) || homes.size < MAX_HOMES ? key : oldest;
  const home = homes.get(from) ?? new ThreadContext([]);
  homes.delete(from);
  homes.set(key, home);
  context.defer(() => home.endTask());
  return home.keep(key, () => build(home));
}

/** The portion's batches, with the net's nodes for columns. */
export function openPortion(context: Context, { layers, samples, map }: Portion): ReadBatch {
  const read = context.open(samples);
  return map === undefined ? read : (index) => moveColumns(read(index), map, layers[0].nodes);
}

export async function shareLayers(job: Job, net: Net): Promise<Layer[]> {
  return (await shareNet(job, net)).layers.map(({ rates, noise, ...edges }) => ({
    ...edges,
    ...(rates && { rates: toShared(rates) }),
    ...(noise && { noise: toShared(noise) }),
  }));
}

/** Checks that the samples suit a checked net, and cuts them into tasks. */
export async function apportion(
  net: Net,
  samples: Samples,
  options: ApplyOptions,
): Promise<{ job: Job; portions: Portion[] }> {
  checkSamples(samples);
  const [{ activation, nodes }] = net.layers;
  const map = nodesOfColumns(net, samples, options.onWarning);
  if (activation !== "linear" && samples.kind !== "binary") {
    throw badInput(
      samples.name,
      "has values other than 0 and 1, but the model's observed layer is 0/1; --binarize turns them into those",
    );
  }
  const edges = net.layers.reduce((count, layer) => count + layer.indices.length, 0);
  const chainCells = activation === "logistic" ? CELLS_PER_EDGE.chains * edges : 0;
  const job = new Job(options, samples.rows * (nodes + chainCells) + CELLS_PER_EDGE.tables * edges);
  const ready = prepared.get(net) ?? { key: job.key(), layers: await shareLayers(job, net) };
  prepared.set(net, ready);
  const { labels: _, ...unlabelled } = samples;
  const cuts = splitBatches(job, samples, Math.ceil(CHAIN_CELLS_PER_TASK / (BATCH_ROWS * chainCells)));
  return { job, portions: cuts.map((range) => ({ ...ready, ...range, samples: unlabelled, map })) };
}
