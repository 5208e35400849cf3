import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { CofireError } from "../../errors.js";
import { whole } from "../../format.js";
import { toSparse } from "../../matrix/batch.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { type Budget, checkSetCount } from "./sets.js";

/** Each shard scans every row, so there are just enough to even out the threads. */
const SHARDS_PER_THREAD = 4;
/** What a shard of several nodes may gather, and find. They bound a thread's memory. */
const ITEMS_PER_SHARD = 2 ** 24;
const SETS_PER_SHARD = 2 ** 23;
/** Under a tight budget, the shards that all the threads hold may be this share of it. Each is copied on its way. */
const BUDGET_IN_SHARDS = 1 / 16;
/** Smaller shards would save no memory to speak of, and each scans every row. */
const MIN_PER_SHARD = 2 ** 16;
/** One node can't be split, and a thread's 4 GiB must hold its rows six times over. */
const MAX_ITEMS_PER_NODE = 2 ** 27;

/** A range of first nodes, with room for the rows that it gathers. */
export interface Shard extends Range {
  readonly room: number;
}

interface Tails {
  /** Per node, the length of the rows that hold it, from it on, with their closing marks. */
  readonly items: Float64Array;
  /** Per node, the sets that it starts in all the rows, with repeats. */
  readonly sets: Float64Array;
  /** The most ones in a row. */
  longest: number;
}

function noTails(nodes: number): Tails {
  return { items: new Float64Array(nodes), sets: new Float64Array(nodes), longest: 0 };
}

/** The sets of `order` nodes that start with a given one, when `later` nodes follow it. */
function setsStarted(later: number, order: number): number {
  return order === 2 ? later : (later * (later - 1)) / 2;
}

export const measureTails = defineTask(
  "measureTails",
  ({ lists, order, start, end }: { lists: Samples; order: number } & Range, context) => {
    const read = context.open(lists);
    const tails = noTails(lists.columns);
    for (let batch = start; batch < end; batch++) {
      const { rows, indptr, indices } = toSparse(read(batch));
      for (let row = 0; row < rows; row++) {
        tails.longest = Math.max(tails.longest, indptr[row + 1] - indptr[row]);
        for (let i = indptr[row], later = indptr[row + 1] - i - 1; later > 0; i++, later--) {
          tails.items[indices[i]] += later + 2;
          tails.sets[indices[i]] += setsStarted(later, order);
        }
      }
    }
    return tails;
  },
);

async function measureAllTails(job: Job, lists: Samples, order: number): Promise<Tails> {
  const total = noTails(lists.columns);
  const inputs = job.split(countBatches(lists)).map((range) => ({ lists, order, ...range }));
  for await (const { items, sets, longest } of job.stream(measureTails, inputs)) {
    total.longest = Math.max(total.longest, longest);
    for (let node = 0; node < lists.columns; node++) {
      total.items[node] += items[node];
      total.sets[node] += sets[node];
    }
  }
  return total;
}

/** Cuts the nodes into shards of about equal work and of bounded memory. `lists` holds `ones` ones. */
export async function planShards(
  job: Job,
  lists: Samples,
  { ones, order, minCount, budget }: { ones: number; order: number; minCount: number; budget: Budget },
): Promise<Shard[]> {
  const { items, sets, longest } = await measureAllTails(job, lists, order);
  if (minCount === 1) checkSetCount((longest * setsStarted(longest - 1, order)) / order, budget);
  const affordable = Math.max(MIN_PER_SHARD, (BUDGET_IN_SHARDS * budget.sets) / job.threads);
  // An item in the arena takes about a quarter of what a set does with its copies.
  const [maxItems, maxSets] = [
    Math.min(ITEMS_PER_SHARD, 4 * affordable),
    Math.min(SETS_PER_SHARD, affordable),
  ];
  const nodes = lists.columns;
  const allItems = ones + lists.rows;
  const evenWork = (sets.reduce((sum, work) => sum + work, 0) + 1) / (SHARDS_PER_THREAD * job.threads);
  const shards: Shard[] = [];
  for (let node = 0; node < nodes; ) {
    const start = node;
    let [work, room, found] = [0, 0, 0];
    do {
      if (items[node] > MAX_ITEMS_PER_NODE) throw tooManyOnes(lists);
      work += sets[node];
      room = Math.min(room + items[node], allItems);
      found += Math.min(sets[node] / minCount, setsStarted(nodes - node - 1, order));
      node++;
    } while (node < nodes && work < evenWork && room < maxItems && found < maxSets);
    if (work > 0) shards.push({ start, end: node, room });
  }
  return shards;
}

function tooManyOnes({ name }: Samples): CofireError {
  const limit = whole(MAX_ITEMS_PER_NODE);
  return new CofireError(
    "TOO_LARGE",
    `${name}: the samples in which one node fires hold more than ${limit} ones: count in fewer samples`,
  );
}
