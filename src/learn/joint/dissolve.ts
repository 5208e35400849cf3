/*
 * Deletes each unit on trial. Its children may take other parents, and the units that lie within it may take over its samples.
 * It stays deleted if the net then costs less.
 */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { Plan } from "../../fit/plan.js";
import { type Lists, merged, rowOf } from "../../matrix/lists.js";
import { aboveOf, nodeOf } from "./refit.js";
import { type Above, Regression } from "./regress.js";
import { SETTINGS } from "./settings.js";
import { countNodes, type Edge, type Level, type Stack, unpackEdges } from "./stack.js";
import { type Unit, unitsOf } from "./units.js";
import { Wiring } from "./wiring.js";

interface DissolveInput extends Range {
  readonly key: string;
  readonly level: Level;
  readonly units: Level;
  readonly ones: Lists;
  readonly above: Above;
}

/** A unit that the net is cheaper without, the edges that take the place of its own, and the units that take its samples. */
interface Dissolved {
  readonly unit: number;
  readonly saving: number;
  readonly heirs: { node: number; edge: Edge }[];
  readonly successors: number[];
}

function withoutUnit(
  { level, units, ones, above }: DissolveInput,
  regression: Regression,
  { number: unit, children }: Unit,
  successors: readonly Unit[],
): Dissolved | undefined {
  const instead = new Map<number, number>();
  for (const { end, weight } of successors.flatMap((other) => other.children))
    instead.set(end, (instead.get(end) ?? 0) + weight);
  const heirs: Dissolved["heirs"] = [];
  // Each successor will cost the layer above as much more as the unit did.
  let saving = (1 - successors.length) * (units.costs[unit] - units.entropies[unit]);
  // Most units are cleared by their first child or two.
  const own = children.toSorted((a, b) => b.worth - a.worth).map(({ end }) => end);
  const hope = 2 + (successors.length > 0 ? own.length : 0);
  for (const node of new Set([...own.filter((end) => instead.has(end)), ...instead.keys(), ...own])) {
    const { rise, edges } = regression.without(
      nodeOf(level, node),
      rowOf(ones, node),
      unit,
      instead.get(node),
    );
    heirs.push(...edges.map((edge) => ({ node, edge })));
    saving -= rise;
    if (saving + hope * above.price < 0) break;
  }
  return saving > 0 ? { unit, saving, heirs, successors: successors.map(({ number }) => number) } : undefined;
}

export const dissolveTask = defineTask(
  "joint.dissolve",
  (input: DissolveInput, context: Context): Dissolved[] => {
    const { key, level, above, start, end } = input;
    const { regression, units, wiring } = context.keep(key, () => ({
      regression: new Regression(context, above),
      units: unitsOf(level, input.units, above.uses),
      wiring: new Wiring(level.parents, countNodes(input.units)),
    }));
    const successorsOf = (unit: Unit): Unit[] =>
      wiring
        .overlapping(unit, { fewest: 1 })
        .map((other) => units[other])
        .filter(
          ({ number, size, uses, age }) =>
            age > 1 && uses.length > unit.uses.length && wiring.positive[number] >= SETTINGS.succeeds * size,
        );
    return units.slice(start, end).flatMap((unit) => {
      if (unit.age <= 1) return [];
      const all = successorsOf(unit);
      for (const successors of [[], ...all.map((other) => [other]), ...(all.length > 1 ? [all] : [])]) {
        const dissolved = withoutUnit(input, regression, unit, successors);
        if (dissolved) return dissolved;
      }
      return [];
    });
  },
);

export async function dissolve(stack: Stack, index: number): Promise<void> {
  const { job } = stack;
  const [level, units] = [stack.share(index - 1), stack.share(index)];
  const above = aboveOf(stack, index - 1, true);
  const shared = { key: job.key(), level, units, ones: stack.bits(index - 1).columns, above };
  const inputs = job.split(countNodes(units)).map((range) => ({ ...shared, ...range }));
  const found = (await job.map(dissolveTask, inputs, "tidy")).flat();
  const parents = unpackEdges(level.parents);
  const uses = stack.samplesOf(index);
  const [plan, gone] = [new Plan(), new Set<number>()];
  for (const { unit, heirs, successors } of found.sort((a, b) => b.saving - a.saving)) {
    const needed = [...heirs.map(({ edge }) => edge.end), ...successors];
    if (unit < stack.fixedIn(index) || !plan.accept([unit], needed)) continue;
    for (const { node, edge } of heirs)
      if (parents[node].every(({ end }) => end !== edge.end)) parents[node].push(edge);
    for (const other of successors) uses[other] = merged(uses[other], uses[unit]);
    gone.add(unit);
  }
  const left = uses.map((own, unit) => (gone.has(unit) ? undefined : own));
  if (gone.size > 0) await stack.rewrite(index, parents, left);
}
