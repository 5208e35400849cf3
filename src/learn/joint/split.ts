/*
 * One unit can pass for two that share some children, or for siblings that differ only where a negative parent is on.
 * It gives itself away by a block of edges that fail together.
 */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { blockOf, MOST_EDGES } from "../../fit/block.js";
import { concatLists, countRows, type Lists, listsFrom, rowLength, rowOf } from "../../matrix/lists.js";
import { sharedArray } from "../../matrix/typed.js";
import { entropy } from "../../stats/entropy.js";
import { aboveOf, nodeOf } from "./refit.js";
import { type Above, Regression } from "./regress.js";
import { SETTINGS } from "./settings.js";
import { childrenOf, type Edge, type Edges, type Level, type Newborn, type Stack } from "./stack.js";

type Part = Required<Newborn>;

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

export const splitTask = defineTask("joint.split", (input: SplitInput, context: Context): Part[] => {
  const { key, parents, uses, missed, samples, bar, start, end } = input;
  const children = context.keep(key, () => childrenOf(parents, countRows(uses)));
  const failures = new Int32Array(samples);
  const parts: Part[] = [];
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
    if (block.saving > bar && [inside, outside].every((side) => side.some(({ weight }) => weight > 0)))
      parts.push({
        children: inside,
        uses: own.filter((sample) => !block.isOff(failures[sample])),
        from: unit,
      });
  }
  return parts;
});

interface TrialsInput {
  readonly key: string;
  readonly level: Level;
  readonly ones: Lists;
  /** Its uses end with those of the parts. */
  readonly above: Above;
  readonly parts: readonly { unit: number; from: number; children: Edge[] }[];
}

/** What each part would save of its children's costs, once they have dropped the edges that it makes needless. */
export const partTrialsTask = defineTask(
  "joint.partTrials",
  (input: TrialsInput, context: Context): number[] => {
    const { key, level, ones, above, parts } = input;
    const regression = context.keep(key, () => new Regression(context, above));
    const costOf = (child: number, from: number, unit: number): number => {
      const node = nodeOf(level, child);
      for (const edge of node.edges) if (edge.end === from) edge.end = unit;
      return regression.refit(node, rowOf(ones, child), 0).cost + above.price * node.edges.length;
    };
    return parts.map(({ unit, from, children }) =>
      children.reduce((sum, { end }) => sum + costOf(end, from, from) - costOf(end, from, unit), 0),
    );
  },
);

/** From the misses in `stack.scratch`, the parts of the units above a level that save more than it costs to say where they are off. */
export async function findParts(stack: Stack, index: number): Promise<Newborn[]> {
  const { job, samples } = stack;
  const [level, ones, above] = [stack.share(index), stack.bits(index).columns, aboveOf(stack, index, false)];
  const [units, bar] = [countRows(above.uses), SETTINGS.splitEdges * above.price];
  const searching = {
    key: job.key(),
    parents: level.parents,
    uses: above.uses,
    missed: stack.scratch.columns,
    samples,
    bar,
  };
  const searches = job.split(units).map((range) => ({ ...searching, ...range }));
  const found = (await job.map(splitTask, searches, "discover"))
    .flat()
    .filter(({ from }) => from >= stack.fixedIn(index + 1));
  const uses = concatLists([above.uses, listsFrom(found.map((part) => part.uses))], (length) =>
    sharedArray(Int32Array, length),
  );
  const prices = Float32Array.from(
    { length: countRows(uses) },
    (_, unit) => above.prices[unit] ?? above.price,
  );
  const trying = { key: job.key(), level, ones, above: { ...above, uses, prices } };
  const parts = found.map(({ from, children }, i) => ({ unit: units + i, from, children }));
  const trials = job
    .split(parts.length)
    .map(({ start, end }) => ({ ...trying, parts: parts.slice(start, end) }));
  const savings = (await job.map(partTrialsTask, trials, "discover")).flat();
  return found.filter(
    ({ from, uses: own }, i) => savings[i] > entropy(own.length, rowLength(above.uses, from)) + bar,
  );
}
