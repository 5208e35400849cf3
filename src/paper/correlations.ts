// Algorithms 2 and 3, and the hypergraph of Theorem 24: nodes that fire together share a parent.
import { Job, type RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import { BATCH_ROWS } from "../matrix/batch.js";
import { checkSamples, type Samples } from "../matrix/samples.js";
import { badOption, checkChoice } from "../options.js";
import { Random } from "../random.js";
import { countCofiring } from "../stats/cofiring.js";
import { strongTriples } from "../stats/moments/triples.js";
import { frequentSets } from "./frequent-sets.js";
import { checkShape, type Hypergraph, ORDERS, type Order, requireRoomFor } from "./hypergraph.js";
import { selectNodes } from "./select-nodes.js";
import { choose } from "./sets.js";

export interface CorrelationOptions extends RunOptions {
  /** ρ: the share of the units above that fire in a sample. */
  density: number;
  /** A set is an edge when its rate, or the size of its moment, is at least `cut` × ρ. */
  cut?: number;
  /** Only the first `effort` × ln n / ρ samples are read, rounded up to whole batches. By default, 60. */
  effort?: number;
}

/** A hypergraph whose edges ascend, each with its moment E[y_u y_v y_s]. */
export interface MomentGraph extends Hypergraph {
  readonly moments: Float64Array;
}

export const CUTS = { pairs: 1 / 3, triples: 2 / 3, moments: 1 / 2 };
/** Each unit then fires some hundreds of times, so that its rate is known to about 5%. */
const EFFORT = 60;
/** The edges among this many random nodes foretell the size of the whole graph, at a small part of its cost. */
const PILOT_NODES = 128;
/** Fewer edges in the pilot say only that the graph is sparse. */
const MIN_PILOT_EDGES = 30;

/**
 * PairwiseGraph (Algorithm 2): joins the nodes that fire together in at least ρN/3 samples.
 *
 * @example
 * const graph = await pairwiseGraph(samples, { density: 3 / 128 });
 */
export function pairwiseGraph(samples: Samples, options: CorrelationOptions): Promise<Hypergraph> {
  return buildIfItFits(samples, options, CUTS.pairs, cofiringGraph(2));
}

/**
 * 3-WiseGraph (Algorithm 3): joins the triples that fire together in at least 2ρN/3 samples.
 *
 * @example
 * const hypergraph = await threeWiseGraph(samples, { density: 2 / 256 });
 */
export function threeWiseGraph(samples: Samples, options: CorrelationOptions): Promise<Hypergraph> {
  return buildIfItFits(samples, options, CUTS.triples, cofiringGraph(3));
}

/**
 * The same for sets of any `order` from 2 to 6 (§F.2). A higher order tells apart units that overlap more.
 *
 * @example
 * const hypergraph = await kWiseGraph(samples, { order: 4, density: 1 / 64 });
 */
export async function kWiseGraph(
  samples: Samples,
  options: CorrelationOptions & { order: Order },
): Promise<Hypergraph<Order>> {
  const order = checkChoice("order", options?.order, ORDERS);
  checkSamples(samples);
  checkShape({ order, nodes: samples.columns, edges: [] }, order);
  return buildIfItFits(samples, options, order === 2 ? CUTS.pairs : CUTS.triples, cofiringGraph(order));
}

/**
 * LastLayerGraph (Theorem 24): joins the triples of a linear layer with |E[y_u y_v y_s]| ≥ ρ/2. It computes
 * every such moment, so its time grows with n³.
 *
 * @example
 * const { edges, moments } = await lastLayerGraph(samples, { density: 4 / 64 });
 */
export function lastLayerGraph(samples: Samples, options: CorrelationOptions): Promise<MomentGraph> {
  return buildIfItFits(samples, options, CUTS.moments, momentGraph);
}

type Build<Graph> = (samples: Samples, minRate: number, run: RunOptions) => Promise<Graph>;

function cofiringGraph<Size extends Order>(order: Size): Build<Hypergraph<Size>> {
  return async (samples, minRate, run) => {
    const minCount = Math.ceil(minRate * samples.rows);
    const edges =
      order === 2 || order === 3
        ? (await countCofiring(samples, { ...run, order, minCount })).nodes
        : await frequentSets(samples, { order, minCount }, run);
    return { order, nodes: samples.columns, edges };
  };
}

async function momentGraph(samples: Samples, minMoment: number, run: RunOptions): Promise<MomentGraph> {
  const job = new Job(run);
  const parts = [];
  let count = 0;
  for await (const part of strongTriples(samples, { ...run, minMoment })) {
    parts.push(part);
    count += part.moments.length;
    requireRoomFor(job, 3, count);
  }
  const [edges, moments] = [new Int32Array(3 * count), new Float64Array(count)];
  let done = 0;
  for (const part of parts) {
    edges.set(part.nodes, 3 * done);
    moments.set(part.moments, done);
    done += part.moments.length;
    await job.pause();
  }
  return { order: 3, nodes: samples.columns, edges, moments };
}

/** N = O(log n / ρ), the samples that the correlations need. */
export function samplesToCorrelate(nodes: number, density: number, effort = EFFORT): number {
  return BATCH_ROWS * Math.ceil((effort * Math.log(Math.max(2, nodes))) / density / BATCH_ROWS);
}

export function checkPositive(name: string, value: unknown, max = Number.POSITIVE_INFINITY): number {
  if (typeof value === "number" && value > 0 && value <= max) return value;
  throw badOption(name, Number.isFinite(max) ? `above 0 and at most ${max}` : "above 0", value);
}

async function buildIfItFits<Graph extends Hypergraph<Order>>(
  all: Samples,
  options: CorrelationOptions,
  printedCut: number,
  build: Build<Graph>,
): Promise<Graph> {
  checkSamples(all);
  const density = checkPositive("density", options?.density, 1);
  const minRate = density * checkPositive("cut", options.cut ?? printedCut);
  const needed = samplesToCorrelate(all.columns, density, checkPositive("effort", options.effort ?? EFFORT));
  if (all.rows === 0) throw badInput(all.name, "there are no samples");
  const samples = { ...all, rows: Math.min(all.rows, needed) };
  const { signal, engine, onProgress } = options;

  const chosen = new Random("pilot").subset(Math.min(PILOT_NODES, samples.columns), samples.columns);
  const { order, edges } = await build(selectNodes(samples, chosen), minRate, { signal, engine });
  if (edges.length >= order * MIN_PILOT_EDGES) {
    const share = edges.length / order / choose(chosen.length, order);
    requireRoomFor(new Job(options), order, share * choose(samples.columns, order));
  }
  return build(samples, minRate, { signal, engine, onProgress });
}
