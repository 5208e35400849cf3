/*
 * One unit can pass for two that share some children, or for siblings that differ only where a negative parent is on.
 * It gives itself away by a block of edges that fail together.
 */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { blockOf, MOST_EDGES } from "../../fit/block.js";
import { countRows, type Lists, rowOf } from "../../matrix/lists.js";
import { entropy } from "../../stats/entropy.js";
import { SETTINGS } from "./settings.js";
import { childrenOf, countNodes, type Edges, edgePrice, type Stack } from "./stack.js";
import type { Candidate } from "./trial.js";

interface SplitInput extends Range {
  readonly key: string;
  readonly parents: Edges;
  /** Per unit its samples, and per node its unexplained ones and then its zeros. */
  readonly uses: Lists;
  readonly missed: Lists;
  readonly samples: number;
  /** What a block must save. */
  readonly bar: number;
}

export const splitTask = defineTask("joint.split", (input: SplitInput, context: Context): Candidate[] => {
  const { key, parents, uses, missed, samples, bar, start, end } = input;
  const children = context.keep(key, () => childrenOf(parents, countRows(uses)));
  const failures = new Int32Array(samples);
  const parts: Candidate[] = [];
  for (let unit = start; unit < end; unit++) {
    const edges = children[unit].toSorted((a, b) => b.worth - a.worth).slice(0, MOST_EDGES);
    const own = rowOf(uses, unit);
    for (let i = 0; i < own.length; i++) failures[own[i]] = 0;
    for (const [place, { end: node, weight }] of edges.entries()) {
      const failed = rowOf(missed, 2 * node + Number(weight > 0));
      for (let i = 0; i < failed.length; i++) failures[failed[i]] |= 1 << place;
    }
    const block = blockOf(own.map((sample) => failures[sample]));
    const [inside, outside] = [1, 0].map((side) =>
      edges.filter((_, place) => ((block.edges >> place) & 1) === side),
    );
    if (block.saving <= bar || [inside, outside].some((side) => side.every(({ weight }) => weight <= 0)))
      continue;
    const kept = own.filter((sample) => !block.isOff(failures[sample]));
    parts.push({ children: inside, uses: kept, from: [unit], cost: entropy(kept.length, own.length) + bar });
  }
  return parts;
});

/** Parts of the units above a level, from the misses in `stack.scratch`. */
export async function findParts(stack: Stack, index: number): Promise<Candidate[]> {
  const { job, samples, scratch } = stack;
  const [level, uses] = [stack.share(index), stack.bits(index + 1).columns];
  const bar = SETTINGS.splitEdges * edgePrice(countNodes(level));
  const shared = { key: job.key(), parents: level.parents, uses, missed: scratch.columns, samples, bar };
  const inputs = job.split(countRows(uses)).map((range) => ({ ...shared, ...range }));
  const parts = (await job.map(splitTask, inputs, "discover")).flat();
  return parts.filter(({ from: [whole] }) => whole >= stack.fixedIn(index + 1));
}
