/* Deletes each unit on trial, and lets its children take other parents. It stays deleted if the net then costs less. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { type Lists, rowOf } from "../../matrix/lists.js";
import { aboveOf, nodeOf } from "./refit.js";
import { type Above, Regression } from "./regress.js";
import { childrenOf, countNodes, type Edge, type Level, type Stack, unpackEdges } from "./stack.js";

interface TrialsInput extends Range {
  readonly key: string;
  readonly level: Level;
  readonly units: Level;
  readonly ones: Lists;
  readonly above: Above;
}

/** A unit that the net is cheaper without, and the edges that take the place of its own. */
interface Dissolved {
  readonly unit: number;
  readonly saving: number;
  readonly heirs: { node: number; edge: Edge }[];
}

export const dissolveTask = defineTask(
  "joint.dissolve",
  (input: TrialsInput, context: Context): Dissolved[] => {
    const { key, level, units, ones, above, start, end } = input;
    const { regression, children } = context.keep(key, () => ({
      regression: new Regression(context, above),
      children: childrenOf(level.parents, countNodes(units)),
    }));
    const found: Dissolved[] = [];
    for (let unit = start; unit < end; unit++) {
      if (units.ages[unit] <= 1) continue;
      const heirs: Dissolved["heirs"] = [];
      let saving = units.costs[unit] - units.entropies[unit];
      // Most units are cleared by their first child or two.
      for (const { end: node } of children[unit].toSorted((a, b) => b.worth - a.worth)) {
        const { rise, edges } = regression.without(nodeOf(level, node), rowOf(ones, node), unit);
        heirs.push(...edges.map((edge) => ({ node, edge })));
        saving -= rise;
        if (saving < -2 * above.price) break;
      }
      if (saving > 0) found.push({ unit, saving, heirs });
    }
    return found;
  },
);

export async function dissolve(stack: Stack, index: number): Promise<void> {
  const { job } = stack;
  const [level, units] = [stack.share(index - 1), stack.share(index)];
  const shared = {
    key: job.key(),
    level,
    units,
    ones: stack.bits(index - 1).columns,
    above: aboveOf(stack, index - 1, true),
  };
  const inputs = job.split(countNodes(units)).map((range) => ({ ...shared, ...range }));
  const found = (await job.map(dissolveTask, inputs, "tidy")).flat();
  const parents = unpackEdges(level.parents);
  const [leaving, staying] = [new Set<number>(), new Set<number>()];
  // Each trial took every other unit to stay.
  for (const { unit, heirs } of found.sort((a, b) => b.saving - a.saving)) {
    if (unit < stack.fixedIn(index) || staying.has(unit) || heirs.some(({ edge }) => leaving.has(edge.end)))
      continue;
    leaving.add(unit);
    for (const { node, edge } of heirs) {
      staying.add(edge.end);
      if (parents[node].every(({ end }) => end !== edge.end)) parents[node].push(edge);
    }
  }
  if (leaving.size > 0) await stack.remove(index, leaving, parents);
}
