/* Prices a new unit that takes edges over from others. */

import { type Context, defineTask } from "../../engine/task.js";
import { concatLists, countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { sharedArray } from "../../matrix/typed.js";
import { aboveOf, nodeOf } from "./refit.js";
import { type Above, type Node, Regression } from "./regress.js";
import type { Level, Newborn, Stack } from "./stack.js";

export interface Candidate extends Required<Newborn> {
  /** About what the layer above will need to say when it is on. */
  readonly cost: number;
}

interface TrialsInput {
  readonly key: string;
  readonly level: Level;
  readonly ones: Lists;
  /** Its uses end with those of the candidates. */
  readonly above: Above;
  readonly candidates: readonly (Pick<Candidate, "children" | "from"> & { unit: number })[];
}

/** What each would save of its children's costs, once they have dropped the edges that it makes needless. */
export const trialsTask = defineTask("joint.trials", (input: TrialsInput, context: Context): number[] => {
  const { key, level, ones, above, candidates } = input;
  const regression = context.keep(key, () => new Regression(context, above));
  const costOf = (node: Node, at: number): number =>
    regression.refit(node, rowOf(ones, at), 0).cost + above.price * node.edges.length;
  return candidates.map(({ unit, from, children }) =>
    children.reduce((sum, edge) => {
      const changed = nodeOf(level, edge.end);
      changed.edges = [...changed.edges.filter(({ end }) => !from.includes(end)), { ...edge, end: unit }];
      return sum + costOf(nodeOf(level, edge.end), edge.end) - costOf(changed, edge.end);
    }, 0),
  );
});

/** Those of the candidates above a level that save more than they cost. */
export async function paying(stack: Stack, index: number, found: readonly Candidate[]): Promise<Candidate[]> {
  const { job } = stack;
  const [level, ones, above] = [stack.share(index), stack.bits(index).columns, aboveOf(stack, index, false)];
  const uses = concatLists([above.uses, listsFrom(found.map((own) => own.uses))], (length) =>
    sharedArray(Int32Array, length),
  );
  const prices = Float32Array.from(
    { length: countRows(uses) },
    (_, unit) => above.prices[unit] ?? above.price,
  );
  const shared = { key: job.key(), level, ones, above: { ...above, uses, prices } };
  const candidates = found.map(({ from, children }, i) => ({
    unit: above.prices.length + i,
    from,
    children,
  }));
  const inputs = job
    .split(found.length)
    .map(({ start, end }) => ({ ...shared, candidates: candidates.slice(start, end) }));
  const savings = (await job.map(trialsTask, inputs, "discover")).flat();
  return found.filter(({ cost }, i) => savings[i] > cost);
}
