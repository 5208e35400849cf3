/* Draws every sample's code afresh, from where it was. */

import type { Job } from "../../engine/job.js";
import { SUMS, WIDTH } from "../../engine/kernels/warm.js";
import { type Context, defineTask, type Range, type Task } from "../../engine/task.js";
import { transpose } from "../../matrix/lists.js";
import { chainOf, type SoftLayer, toByte } from "../../net/gibbs/chain.js";
import {
  concatBlocks,
  countOnes,
  emptyPlanes,
  type Planes,
  sharePlanes,
  sliceBlocks,
} from "../../net/gibbs/planes.js";
import { logit } from "../../net/logistic/levels.js";
import { Random } from "../../random.js";
import { CELLS, logChance, type Model } from "./model.js";

/** How often a new unit is taken to be on, until it has been drawn. */
const SEED_RATE = 0.02;

interface DrawInput extends Range, SoftLayer {
  readonly key: string;
  readonly bits: Planes;
  readonly codes: Planes;
  /** The temperature of each sweep. */
  readonly heats: readonly number[];
  /** Per block. */
  readonly seeds: Int32Array;
}

function tablesOf(job: Job, { biases, slope, drop }: Model): Pick<DrawInput, "odds" | "rises"> {
  const odds = job.shared("odds", Uint8Array, CELLS * biases.length);
  const rises = job.shared("rises", Uint8Array, CELLS * biases.length);
  for (let node = 0; node < biases.length; node++) {
    const at = (place: number, bit: number): number =>
      logChance(biases[node] + slope * (SUMS.lowest + place), drop, bit);
    for (let place = 0, zero = at(0, 0), one = at(0, 1); place < SUMS.count; place++) {
      const cell = CELLS * node + 2 * place;
      const [nextZero, nextOne] = [at(place + 1, 0), at(place + 1, 1)];
      odds[cell] = odds[cell + 1] = toByte(one - zero);
      rises[cell] = toByte(nextZero - zero);
      rises[cell + 1] = toByte(nextOne - one);
      [zero, one] = [nextZero, nextOne];
    }
  }
  return { odds, rises };
}

/** Runs a kernel on each block, and returns the side that it changes. */
function overBlocks(
  context: Context,
  input: DrawInput,
  kernel: "drawBlock" | "markSurprises",
  side: "bits" | "codes",
): Planes {
  const { key, seeds, start, end } = input;
  const chain = context.keep(key, () => chainOf(context, input, input.bits.columns, input.heats));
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
