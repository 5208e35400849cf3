/* Prices new units that take edges over from others. */

import { type Context, defineTask } from "../../engine/task.js";
import { Plan } from "../../fit/plan.js";
import { concatLists, countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { sharedArray } from "../../matrix/typed.js";
import { aboveOf, nodeOf } from "./refit.js";
import { type Above, type Node, Regression } from "./regress.js";
import type { Level, Newborn, Stack } from "./stack.js";

/** New units that come together. */
export interface Candidate {
  readonly born: readonly Newborn[];
  /** About what more the layer above will need to say when they are on. */
  readonly cost: number;
}

interface TrialsInput {
  readonly key: string;
  readonly level: Level;
  readonly ones: Lists;
  /** Its uses end with those of the candidates. */
  readonly above: Above;
  readonly candidates: readonly (Omit<Newborn, "uses"> & { unit: number })[][];
}

/** What each would save of its children's costs, once they have dropped the edges that it makes needless. */
export const trialsTask = defineTask("joint.trials", (input: TrialsInput, context: Context): number[] => {
  const { key, level, ones, above, candidates } = input;
  const { regression, costs } = context.keep(key, () => ({
    regression: new Regression(context, above),
    costs: new Array<number | undefined>(countRows(ones)),
  }));
  const costOf = (node: Node, at: number): number => regression.costOf(node, rowOf(ones, at));
  return candidates.map((born) => {
    const changed = new Map<number, Node>();
    for (const { unit, from, children } of born) {
      for (const edge of children) {
        const node = changed.get(edge.end) ?? nodeOf(level, edge.end);
        node.edges = [...node.edges.filter(({ end }) => !from?.includes(end)), { ...edge, end: unit }];
        changed.set(edge.end, node);
      }
    }
    return [...changed].reduce((sum, [at, node]) => {
      costs[at] ??= costOf(nodeOf(level, at), at);
      return sum + costs[at] - costOf(node, at);
    }, 0);
  });
});

/** Those of the candidates above a level that save more than they cost. */
export async function paying(stack: Stack, index: number, found: readonly Candidate[]): Promise<Newborn[]> {
  const { job } = stack;
  const [level, ones, above] = [stack.share(index), stack.bits(index).columns, aboveOf(stack, index, false)];
  const uses = concatLists(
    [above.uses, listsFrom(found.flatMap(({ born }) => born.map((own) => own.uses)))],
    (length) => sharedArray(Int32Array, length),
  );
  const prices = Float32Array.from(
    { length: countRows(uses) },
    (_, unit) => above.prices[unit] ?? above.price,
  );
  const shared = { key: job.key(), level, ones, above: { ...above, uses, prices } };
  let next = above.prices.length;
  const candidates = found.map(({ born }) =>
    born.map(({ from, children }) => ({ unit: next++, from, children })),
  );
  const inputs = job
    .split(found.length)
    .map(({ start, end }) => ({ ...shared, candidates: candidates.slice(start, end) }));
  const savings = (await job.map(trialsTask, inputs, "discover")).flat();
  const gains = found.map(({ born, cost }, i) => ({ born, gain: savings[i] - cost }));
  const plan = new Plan();
  return gains
    .sort((a, b) => b.gain - a.gain)
    .flatMap(({ born, gain }) =>
      gain > 0 && plan.accept(born.flatMap(({ from }) => from ?? [])) ? born : [],
    );
}
