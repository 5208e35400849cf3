/* Draws every sample's code afresh, from where it was. */

import type { Job } from "../../engine/job.js";
import { NOISE_ENTRIES, SUMS, WIDTH } from "../../engine/kernels/warm.js";
import { type Context, defineTask, type Range, type Task } from "../../engine/task.js";
import { type Lists, transpose } from "../../matrix/lists.js";
import { logit } from "../../net/logistic/levels.js";
import { Random } from "../../random.js";
import { CELLS, type Model } from "./model.js";
import { concatBlocks, countOnes, emptyPlanes, type Planes, sharePlanes, sliceBlocks } from "./planes.js";

/** Log-odds are signed bytes, with this many steps to a nat. */
const PER_NAT = 4;
/** Near the golden section of the table, so that any 64 entries in a row are spread evenly. */
const NOISE_STRIDE = 10_127;
/** How often a new unit is taken to be on, until it has been drawn. */
const SEED_RATE = 0.02;

/** The model as `Chain` in assembly/warm/draw.ts reads it. */
interface DrawInput extends Range {
  readonly key: string;
  readonly bits: Planes;
  readonly codes: Planes;
  readonly children: Lists;
  readonly priors: Uint8Array;
  readonly odds: Uint8Array;
  readonly rises: Uint8Array;
  /** The temperature of each sweep. */
  readonly heats: readonly number[];
  /** Per block. */
  readonly seeds: Int32Array;
}

function toByte(nats: number): number {
  return Math.max(-127, Math.min(127, Math.round(PER_NAT * nats)));
}

function tablesOf(job: Job, { biases, slope }: Model): Pick<DrawInput, "odds" | "rises"> {
  const odds = job.shared("odds", Uint8Array, CELLS * biases.length);
  const rises = job.shared("rises", Uint8Array, CELLS * biases.length);
  for (let node = 0; node < biases.length; node++) {
    let logOdds = biases[node] + slope * SUMS.lowest;
    let load = Math.log1p(Math.exp(logOdds));
    for (let at = CELLS * node; at < CELLS * (node + 1); at += 2) {
      odds[at] = odds[at + 1] = toByte(logOdds);
      logOdds += slope;
      const next = Math.log1p(Math.exp(logOdds));
      rises[at] = toByte(load - next);
      rises[at + 1] = toByte(slope + load - next);
      load = next;
    }
  }
  return { odds, rises };
}

/** Logistic noise at a temperature: log-odds beat it as often as they should. At 0 they must just be positive. */
function noiseAt({ arena }: Context, heat: number): number {
  const noise = arena.uninitialized(Uint8Array, NOISE_ENTRIES + WIDTH);
  for (let i = 0; i < noise.length; i++) {
    const quantile = (((i * NOISE_STRIDE) % NOISE_ENTRIES) + 0.5) / NOISE_ENTRIES;
    noise[i] = Math.floor(PER_NAT * heat * logit(quantile));
  }
  return noise.byteOffset;
}

interface Chain {
  readonly record: Int32Array;
  /** One block's words. */
  readonly bits: Int32Array;
  readonly codes: Int32Array;
}

function chainOf(context: Context, input: DrawInput): Chain {
  const { arena } = context;
  const { children, priors, odds, rises, heats } = input;
  const [units, nodes] = [input.codes.columns, input.bits.columns];
  const { indptr, indices } = arena.copyLists(children);
  const bits = arena.uninitialized(Int32Array, 2 * nodes);
  const codes = arena.uninitialized(Int32Array, 2 * units);
  const noises = new Map([...new Set(heats)].map((heat) => [heat, noiseAt(context, heat)]));
  const record = arena.record(
    ...[units, nodes, indptr, indices, arena.copy(priors), arena.copy(odds), arena.copy(rises)],
    ...[heats.length, arena.record(...heats.map((heat) => noises.get(heat) as number))],
    ...[bits, arena.uninitialized(Uint8Array, WIDTH * nodes)],
    ...[codes, arena.uninitialized(Uint8Array, WIDTH * units)],
  );
  return { record, bits, codes };
}

/** Runs a kernel on each block, and returns the side that it changes. */
function overBlocks(
  context: Context,
  input: DrawInput,
  kernel: "drawBlock" | "markSurprises",
  side: "bits" | "codes",
): Planes {
  const { key, seeds, start, end } = input;
  const chain = context.keep(key, () => chainOf(context, input));
  const output = emptyPlanes(end - start, input[side].columns);
  for (let block = start; block < end; block++) {
    chain.bits.set(sliceBlocks(input.bits, block, block + 1).words);
    chain.codes.set(sliceBlocks(input.codes, block, block + 1).words);
    context.kernels[kernel](chain.record, seeds[block]);
    output.words.set(chain[side], (block - start) * chain[side].length);
  }
  return output;
}

export const drawTask = defineTask(
  "warm.draw",
  (input: DrawInput, context: Context): Planes => overBlocks(context, input, "drawBlock", "codes"),
);

export const surprisesTask = defineTask(
  "warm.surprises",
  (input: DrawInput, context: Context): Planes => overBlocks(context, input, "markSurprises", "bits"),
);

async function run(
  job: Job,
  task: Task<DrawInput, Planes>,
  model: Model,
  heats: readonly number[],
  seed: number,
): Promise<Planes> {
  const { bits, codes, parents, draws } = model;
  const { indptr, indices } = transpose(parents, 2 * codes.columns);
  const random = new Random(seed, task.name, draws);
  const shared = {
    key: job.key(),
    bits: sharePlanes(job, "bits", bits),
    codes: sharePlanes(job, "codes", codes),
    children: { indptr: job.share("starts", indptr), indices: job.share("ends", indices) },
    priors: Uint8Array.from(countOnes(codes), (uses) =>
      toByte(logit(uses / (WIDTH * bits.blocks + 1) || SEED_RATE)),
    ),
    ...tablesOf(job, model),
    heats,
    seeds: Int32Array.from({ length: bits.blocks }, () => random.below(2 ** 32)),
  };
  const inputs = job.split(bits.blocks).map((range) => ({ ...shared, ...range }));
  return concatBlocks(await job.map(task, inputs));
}

/** Sweeps all the codes once at each temperature. */
export async function draw(job: Job, model: Model, heats: readonly number[], seed: number): Promise<Model> {
  return { ...model, codes: await run(job, drawTask, model, heats, seed), draws: model.draws + 1 };
}

/** The samples' ones, each kept as often as its parents leave it surprising. */
export function surprisesOf(job: Job, model: Model, seed: number): Promise<Planes> {
  return run(job, surprisesTask, model, [1], seed);
}
