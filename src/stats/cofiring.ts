import { Job, type RunOptions } from "../engine/job.js";
import { defineTask, type Range, ranges } from "../engine/task.js";
import { badInput, CofireError } from "../errors.js";
import { checkSamples, type Samples } from "../matrix/samples.js";
import { checkChoice, checkInteger } from "../options.js";
import { type Bitsets, countBitsetPairs, STRIP_NODES, suitsBitsets } from "./counts/bitsets.js";
import { findFrequent, toBitsets, toLists } from "./counts/frequent.js";
import { gatherRows } from "./counts/lists.js";
import { countRowPairs } from "./counts/rows.js";
import { type Budget, budgetFor, type Sets, SetsBuilder } from "./counts/sets.js";
import { planShards, type Shard } from "./counts/shards.js";
import { countTriples } from "./counts/triples.js";

export interface CofiringOptions extends RunOptions {
  /** 2 for pairs, 3 for triples. By default, 2. */
  order?: 2 | 3;
  /** Sets that fire together in fewer samples are left out. By default, 1. */
  minCount?: number;
}

/** Sets of nodes that fire together, sorted by first node, then second, then third. */
export interface Cofiring {
  readonly order: 2 | 3;
  /** `order` ascending nodes per set: set i starts at `nodes[order * i]`. */
  readonly nodes: Int32Array;
  /** Per set, the samples in which all its nodes fire. */
  readonly counts: Int32Array;
}

/** Counts are 32-bit. */
const MAX_ROWS = 2 ** 31 - 1;

/**
 * Counts how often each pair or triple of nodes fires together in 0/1 samples. A result of more than 2²⁷ sets,
 * or one past the engine's memory, is refused with `TOO_LARGE`.
 *
 * @example
 * const { nodes, counts } = await countCofiring(samples, { order: 2, minCount: 100 });
 * console.log(`nodes ${nodes[0]} and ${nodes[1]} fire together in ${counts[0]} samples`);
 */
export async function countCofiring(samples: Samples, options: CofiringOptions = {}): Promise<Cofiring> {
  checkSamples(samples);
  const order = checkChoice("order", options.order ?? 2, [2, 3] as const);
  const minCount = checkInteger("minCount", options.minCount ?? 1, 1);
  // Few cells can hold many sets, so a job's size is that of its sets as well.
  const sets = (samples.columns / order) ** order;
  const job = new Job(options, Math.max(samples.rows * samples.columns, sets));
  if (samples.kind !== "binary") throw badInput(samples.name, "co-firing counts need values of 0 and 1 only");
  if (samples.rows > MAX_ROWS) {
    throw new CofireError("TOO_LARGE", `${samples.name}: at most ${MAX_ROWS} samples can be counted`);
  }
  const frequent = await findFrequent(job, samples, minCount);
  const { columns, ones } = frequent;
  if (columns.length < order) return { order, nodes: new Int32Array(0), counts: new Int32Array(0) };

  const budget = budgetFor(order, job.maxMemory);
  if (order === 2 && suitsBitsets(ones, samples.rows, columns.length)) {
    const bitsets = await toBitsets(job, frequent);
    const strips = ranges(columns.length, STRIP_NODES).map((strip) => ({
      bitsets,
      columns,
      minCount,
      budget,
      ...strip,
    }));
    return join(job, order, job.stream(countInBitsets, strips, "count"));
  }
  const lists = await toLists(job, frequent);
  const shards = await planShards(job, lists, { ones, order, minCount, budget });
  const inputs = shards.map((shard) => ({ lists, columns, order, minCount, budget, ...shard }));
  return join(job, order, job.stream(countInLists, inputs, "count"));
}

interface Counting {
  readonly columns: Int32Array;
  readonly minCount: number;
  readonly budget: Budget;
}

export const countInBitsets = defineTask(
  "countInBitsets",
  ({ bitsets, columns, minCount, budget, ...firsts }: Counting & { bitsets: Bitsets } & Range, context) => {
    const sets = new SetsBuilder(columns, budget);
    countBitsetPairs(context, bitsets, firsts, minCount, (u, vs, counts) => sets.add([u], vs, counts));
    return sets.finish();
  },
);

export const countInLists = defineTask(
  "countInLists",
  (
    {
      lists,
      columns,
      order,
      minCount,
      budget,
      ...shard
    }: Counting & { lists: Samples; order: number } & Shard,
    context,
  ) => {
    const rows = gatherRows(context, lists, shard, shard.room);
    const sets = new SetsBuilder(columns, budget);
    if (order === 2)
      countRowPairs(context, rows, shard, minCount, (u, vs, counts) => sets.add([u], vs, counts));
    else countTriples(context, rows, shard, minCount, (u, v, ws, counts) => sets.add([u, v], ws, counts));
    return sets.finish();
  },
);

async function join(job: Job, order: 2 | 3, stream: AsyncIterable<Sets[]>): Promise<Cofiring> {
  const parts: Sets[] = [];
  for await (const some of stream) parts.push(...some);
  const total = parts.reduce((sum, { counts }) => sum + counts.length, 0);
  const joined = { order, nodes: new Int32Array(order * total), counts: new Int32Array(total) };
  let done = 0;
  for (const { nodes, counts } of parts) {
    joined.nodes.set(nodes, order * done);
    joined.counts.set(counts, done);
    done += counts.length;
    await job.pause();
  }
  return joined;
}
