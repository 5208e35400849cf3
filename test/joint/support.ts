import { Job } from "../../src/engine/job.js";
import { Stopwatch } from "../../src/fit/stopwatch.js";
import {
  childrenOf,
  edgePrice,
  freshLevel,
  packEdges,
  Stack,
  unpackEdges,
} from "../../src/learn/joint/stack.js";
import { listsFrom, rowOf } from "../../src/matrix/lists.js";

export const upTo = (count) => Array.from({ length: count }, (_, i) => i);
export const logistic = (odds) => 1 / (1 + Math.exp(-odds));

const nodeOf = (child) => (child < 0 ? ~child : child);

/** The nodes that these units turn on. A unit is its children, with `~node` for a negative edge. */
export function output(units, code, nodes) {
  const sums = new Array(nodes).fill(0);
  for (const child of code.flatMap((unit) => units[unit])) sums[nodeOf(child)] += child < 0 ? -1 : 1;
  return upTo(nodes).filter((node) => sums[node] > 0);
}

/** A hard stack with these layers of units, from the bottom up, and these rows at each level. */
export async function stackOf(nodes, layers, rows) {
  const stack = new Stack(new Job({}, 1), 1, true);
  for (const [index, width] of [nodes, ...layers.map(({ length }) => length)].entries()) {
    const parents = upTo(width).map(() => []);
    for (const [end, children] of (layers[index] ?? []).entries())
      for (const child of children)
        parents[nodeOf(child)].push({ end, weight: child < 0 ? -14 : 14, worth: 0 });
    const level = freshLevel(width);
    stack.levels.push({
      ...level,
      parents: packEdges(parents),
      biases: level.biases.fill(-7),
      ages: level.ages.fill(99),
    });
    stack.bits(index).tail.append(listsFrom(rows[index]));
    await stack.bits(index).index("rows", width);
  }
  return stack;
}

export function settingsOf({ job }) {
  return { job, seed: 1, stopwatch: new Stopwatch() };
}

/** A layer's units, as `stackOf` takes them. */
export function unitsIn({ levels }, index) {
  return childrenOf(levels[index].parents, levels[index + 1].biases.length).map((edges) =>
    edges.map(({ end, weight }) => (weight < 0 ? ~end : end)),
  );
}

/** The edges, and every level's bits given the codes, by the definition. */
export function costOf(stack) {
  let cost = 0;
  for (const [index, { parents, biases, strays, losses }] of stack.levels.entries()) {
    const edges = unpackEdges(parents);
    cost += edgePrice(biases.length) * parents.indices.length;
    for (const sample of upTo(stack.samples)) {
      const [ones, code] = [index, index + 1].map(
        (at) => new Set(stack.levels[at] ? rowOf(stack.bits(at).rows, sample) : []),
      );
      for (const [node, own] of edges.entries()) {
        const odds = own.reduce((sum, { end, weight }) => sum + weight * code.has(end), biases[node]);
        const chance = strays[node] + (1 - strays[node] - losses[node]) * logistic(odds);
        cost -= Math.log(ones.has(node) ? chance : 1 - chance);
      }
    }
  }
  return cost;
}
