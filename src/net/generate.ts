import { Job, type RunOptions } from "../engine/job.js";
import { defineTask, type Range, ranges } from "../engine/task.js";
import { CofireError } from "../errors.js";
import { type Lists, ListsBuilder } from "../matrix/lists.js";
import { sharedArray } from "../matrix/typed.js";
import { badOption, checkChoice, checkInteger, checkNumber, checkSeed } from "../options.js";
import { Random } from "../random.js";
import type { Activation, Layer, Net } from "./net.js";
import { withoutZeroThresholds } from "./rules.js";

export interface GenerateOptions extends RunOptions {
  /** Nodes per layer, from the top down to the observed layer. */
  widths: readonly number[];
  /** Mean children per unit: one number, or one per layer from the top down. */
  degree: number | readonly number[];
  /** How many top units fire in each sample. */
  active: number;
  /** `signs` (±1, the default), `real` (uniform in [−1, 1]) or `ones`. */
  weights?: "signs" | "real" | "ones";
  /** `random` (each edge independently, the default) or `regular` (`degree` children, half of each sign). */
  wiring?: "random" | "regular";
  /** The observed layer: `threshold` (the default) or `linear`. */
  observed?: "threshold" | "linear";
  /** Each node of each threshold layer draws its threshold from this list. By default, all are 0. */
  thresholds?: readonly number[];
  /** `exact` (the default): `active` top units fire. `independent`: each fires on its own, `active` on average. */
  top?: "exact" | "independent";
  /** With `exact`: the chance that a top unit brings on the next one, in place of a random one. By default, 0. */
  correlation?: number;
  seed?: number;
}

interface LayerPlan extends Required<Pick<GenerateOptions, "weights" | "wiring" | "seed">> {
  /** Counted from the bottom. */
  readonly index: number;
  readonly activation: Activation;
  readonly units: number;
  readonly nodes: number;
  readonly degree: number;
  /** What the nodes draw from. Empty if all have 0. */
  readonly thresholds: readonly number[];
}

type Block = Lists & { readonly weights: Float32Array };

/** Indices and edge offsets are 32-bit. Half their range leaves room for a random layer to exceed its mean. */
const MAX_WIDTH = 2 ** 30;
const MAX_EDGES = 2 ** 30;
/** Each block of units has a random stream of its own, so the size must not depend on the threads. */
const EDGES_PER_BLOCK = 2 ** 16;
/** An index and a weight, held twice while the blocks are joined. */
const BYTES_PER_EDGE = 16;
/** Thresholds drawn between two pauses. */
const NODES_PER_STEP = 2 ** 16;

/**
 * Draws a random net. The time and the memory grow with its edges.
 *
 * @example
 * const net = await generate({ widths: [1024, 1024], degree: 32, active: 4, seed: 1 });
 */
export async function generate(options: GenerateOptions): Promise<Net> {
  const { plans, active, top, correlation } = planNet(options);
  const size = plans.reduce((sum, { units, degree }) => sum + units * (degree + 1), 0);
  const job = new Job(options, size);
  const floats = plans.reduce((sum, { nodes, thresholds }) => sum + (thresholds.length > 0 ? nodes : 0), 0);
  job.requireMemory(size * BYTES_PER_EDGE + floats * Float32Array.BYTES_PER_ELEMENT, "this net");
  const layers: Layer[] = [];
  for (const plan of plans) layers.unshift(await drawLayer(job, plan));
  if (top === "exact")
    return { layers, topActive: active, ...(correlation > 0 && { topCorrelation: correlation }) };
  const { units } = plans[0];
  const rates = new Float32Array(units).fill(active / units);
  return { layers: layers.with(-1, { ...layers[layers.length - 1], rates }), topActive: null };
}

/** Checks the options of `generate`, and gives a plan per layer from the top down. It draws nothing. */
export function planNet(
  options: GenerateOptions,
): { plans: LayerPlan[] } & Required<Pick<GenerateOptions, "active" | "top" | "correlation">> {
  const { widths, degree, active } = options ?? {};
  if (!Array.isArray(widths) || widths.length < 2) {
    throw badOption("widths", "two or more numbers, from the top layer down", widths);
  }
  for (const width of widths) checkInteger("widths", width, 1, MAX_WIDTH);
  const depth = widths.length - 1;
  const degrees = [degree].flat();
  if (degrees.length !== 1 && degrees.length !== depth) {
    throw badOption("degree", `one number, or one for each of the ${depth} layers of edges`, degree);
  }
  const weights = checkChoice("weights", options.weights ?? "signs", ["signs", "real", "ones"]);
  const wiring = checkChoice("wiring", options.wiring ?? "random", ["random", "regular"]);
  const observed = checkChoice("observed", options.observed ?? "threshold", ["threshold", "linear"]);
  const top = checkChoice("top", options.top ?? "exact", ["exact", "independent"]);
  const correlation = checkNumber("correlation", options.correlation ?? 0, 0, 1);
  if (correlation > 0 && (top !== "exact" || active === 1)) {
    throw badOption("correlation", "left out unless exactly two or more top units fire", correlation);
  }
  const choices = checkThresholds(options.thresholds);
  if (depth === 1 && observed === "linear" && choices.length > 0) {
    throw badOption("thresholds", "left out for a net whose only layer is linear", options.thresholds);
  }
  const seed = checkSeed(options.seed);
  const checkDegree = wiring === "regular" ? checkInteger : checkNumber;
  const plans = Array.from({ length: depth }, (_, fromTop): LayerPlan => {
    const [units, nodes] = widths.slice(fromTop);
    const degree = checkDegree("degree", degrees[fromTop % degrees.length], 1, nodes);
    if (units * degree > MAX_EDGES) {
      throw new CofireError(
        "TOO_LARGE",
        `a layer of ${units * degree} edges is past the limit of ${MAX_EDGES}`,
      );
    }
    const index = depth - 1 - fromTop;
    const activation = index === 0 ? observed : "threshold";
    const thresholds = activation === "threshold" ? choices : [];
    return { index, activation, units, nodes, degree, thresholds, weights, wiring, seed };
  });
  return { plans, active: checkInteger("active", active, 1, widths[0]), top, correlation };
}

function checkThresholds(list: unknown): readonly number[] {
  if (list === undefined) return [];
  const fits = (value: unknown): boolean => typeof value === "number" && Number.isFinite(Math.fround(value));
  if (!Array.isArray(list) || list.length === 0 || ![...list].every(fits)) {
    throw badOption("thresholds", "a list of one or more numbers that a 32-bit float can hold", list);
  }
  return list.some((threshold) => threshold !== 0) ? list : [];
}

async function drawLayer(job: Job, plan: LayerPlan): Promise<Layer> {
  const { activation, units, nodes, degree } = plan;
  const inputs = ranges(units, Math.ceil(EDGES_PER_BLOCK / degree)).map((range) => ({ plan, ...range }));
  const blocks = await job.map(drawUnits, inputs, "generate");
  const edges = blocks.reduce((sum, block) => sum + block.indices.length, 0);
  const indptr = sharedArray(Int32Array, units + 1);
  const indices = sharedArray(Int32Array, edges);
  const weights = sharedArray(Float32Array, edges);
  for (const [i, block] of blocks.entries()) {
    const { start } = inputs[i];
    const base = indptr[start];
    for (let unit = 1; unit < block.indptr.length; unit++) indptr[start + unit] = base + block.indptr[unit];
    indices.set(block.indices, base);
    weights.set(block.weights, base);
    await job.pause();
  }
  const layer = { activation, units, nodes, indptr, indices, weights };
  if (plan.thresholds.length === 0) return layer;
  return withoutZeroThresholds({ ...layer, thresholds: await drawThresholds(job, plan) });
}

/** They have a random stream of their own, so a seed gives the same edges with them and without. */
async function drawThresholds(
  job: Job,
  { seed, index, nodes, thresholds }: LayerPlan,
): Promise<Float32Array> {
  const random = new Random(seed, "thresholds", index);
  const drawn = sharedArray(Float32Array, nodes);
  for (const { start, end } of ranges(nodes, NODES_PER_STEP)) {
    for (let node = start; node < end; node++) drawn[node] = thresholds[random.below(thresholds.length)];
    await job.pause();
  }
  return drawn;
}

export const drawUnits = defineTask(
  "drawUnits",
  ({ plan, start, end }: { plan: LayerPlan } & Range): Block => {
    const random = new Random(plan.seed, "generate", plan.index, start);
    const children = drawChildren(plan, end - start, random);
    return { ...children, weights: drawWeights(plan, children.indices.length, random) };
  },
);

function drawChildren({ wiring, degree, nodes }: LayerPlan, units: number, random: Random): Lists {
  const children = new ListsBuilder();
  const chance = degree / nodes;
  for (let unit = 0; unit < units; unit++) {
    if (wiring === "regular") children.addRow(random.subset(degree, nodes));
    else {
      for (let node = random.gap(chance); node < nodes; node += 1 + random.gap(chance)) children.push(node);
      children.endRow();
    }
  }
  return children.finish();
}

function drawWeights(
  { weights: kind, wiring, degree }: LayerPlan,
  edges: number,
  random: Random,
): Float32Array {
  const weights = new Float32Array(edges).fill(1);
  if (kind === "ones") return weights;
  if (wiring === "regular") {
    for (let first = 0; first < edges; first += degree) {
      for (const edge of random.subset(degree >> 1, degree)) weights[first + edge] = -1;
    }
  } else {
    for (let edge = 0; edge < edges; edge++) weights[edge] = 1 - 2 * random.below(2);
  }
  // The size is in (0, 1], so that no edge has weight 0.
  if (kind === "real") for (let edge = 0; edge < edges; edge++) weights[edge] *= 1 - random.uniform();
  return weights;
}
