/* With the codes fixed, move every node's edges, bias and floors toward their best. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import {
  concatLists,
  countItems,
  countRows,
  emptyRows,
  type Lists,
  ListsBuilder,
  rowOf,
} from "../../matrix/lists.js";
import { concatFloats } from "../../matrix/weighted.js";
import { Random } from "../../random.js";
import type { LogisticNode } from "./node.js";
import { type Above, type Node, Regression } from "./regress.js";
import { RULES, type Rules, SETTINGS } from "./settings.js";
import {
  countNodes,
  type Edge,
  type Edges,
  edgePrice,
  edgesOf,
  freshLevel,
  isWarm,
  type Level,
  packEdges,
  type Stack,
} from "./stack.js";

interface RefitInput extends Range {
  readonly key: string;
  readonly level: Level;
  /** Per node, its samples. */
  readonly ones: Lists;
  readonly above: Above;
  readonly seed: number;
  /** How many draws of each node to list the misses of. */
  readonly draws: number;
}

/** Per node, a row of its unexplained ones and one of its unexplained zeros. Each draw has the samples over again. */
export interface Misses {
  readonly lists: Lists;
  readonly draws: number;
}

const RESULTS = ["biases", "strays", "losses", "costs", "lost", "driven"] as const;

type Refitted = Record<(typeof RESULTS)[number], Float32Array> & { parents: Edges; misses: Lists };

export function nodeOf({ parents, biases, strays, losses }: Level, node: number): Node {
  return { edges: edgesOf(parents, node), bias: biases[node], stray: strays[node], lost: losses[node] };
}

function pushShifted(builder: ListsBuilder, items: Int32Array, shift: number): void {
  for (let i = 0; i < items.length; i++) builder.push(shift + items[i]);
}

/** Adds a node's two rows of `Misses`. */
function listMisses(
  cells: LogisticNode,
  seed: number,
  { above, draws }: RefitInput,
  misses: ListsBuilder,
): void {
  const zeros = new ListsBuilder();
  for (let draw = 0; draw < draws; draw++) {
    const first = draw * countRows(above.codes);
    const { over, under } = cells.drawMisses(Math.imul(seed + draw + 1, 0x9e3779b1));
    pushShifted(misses, over, first);
    pushShifted(zeros, under, first);
  }
  misses.endRow();
  misses.addRow(zeros.take());
}

export const refitTask = defineTask("joint.refit", (input: RefitInput, context: Context): Refitted => {
  const { key, level, ones, above, seed, draws, start, end } = input;
  const regression = context.keep(key, () => new Regression(context, above));
  const [biases, strays, losses, costs, lost, driven] = RESULTS.map(() => new Float32Array(end - start));
  const parents: Edge[][] = [];
  const misses = new ListsBuilder();
  for (let at = start, i = 0; at < end; at++, i++) {
    const node = nodeOf(level, at);
    const own = Math.imul(seed + at, 0x2c1b3c6d);
    const totals = regression.refit(
      node,
      rowOf(ones, at),
      own,
      draws > 0 ? (cells) => listMisses(cells, own, input, misses) : undefined,
    );
    parents.push(node.edges);
    [biases[i], strays[i], losses[i]] = [node.bias, node.stray, node.lost];
    costs[i] = totals.cost + above.price * node.edges.length;
    if (node.edges.length > 0) [lost[i], driven[i]] = [totals.losses, totals.driven];
  }
  return {
    biases,
    strays,
    losses,
    costs,
    lost,
    driven,
    parents: packEdges(parents),
    misses: misses.finish(),
  };
});

/** A young unit takes only edges that save a good share of what its third best does. */
function pricesOf(
  { indices, weights, worths }: Edges,
  { ages, costs, entropies }: Level,
  price: number,
  { fair, needy }: Rules,
): Float32Array {
  const savings = new Float32Array(ages.length);
  const best = new Float32Array(3 * ages.length);
  for (let i = 0; i < indices.length; i++) {
    savings[indices[i]] += worths[i] - price;
    let worth = weights[i] > 0 ? worths[i] : 0;
    for (let at = 3 * indices[i]; at < 3 * indices[i] + 3; at++)
      if (worth > best[at]) [best[at], worth] = [worth, best[at]];
  }
  return ages.map((age, unit) => {
    const third = best[3 * unit + 2] || best[3 * unit + 1] || best[3 * unit];
    const gain = savings[unit] / Math.max(1, costs[unit] - entropies[unit]) - 1;
    const share = Math.min(1, Math.max(needy, gain / fair));
    return age === 0 ? 0 : Math.max(price, share * SETTINGS.young * SETTINGS.ageing ** age * third);
  });
}

export function aboveOf(stack: Stack, index: number, growing: boolean): Above {
  const level = stack.levels[index];
  const units: Level | undefined = stack.levels[index + 1];
  const price = edgePrice(countNodes(level));
  const rules = index === 0 && stack.isFaint ? RULES.faint : RULES.usual;
  return {
    codes: units ? stack.bits(index + 1).rows : emptyRows(stack.samples),
    uses: units ? stack.bits(index + 1).columns : emptyRows(0),
    prices: pricesOf(level.parents, units ?? freshLevel(0), price, rules),
    price,
    usualLoss: level.usualLoss,
    rules,
    negative: stack.negative,
    growing,
  };
}

/** Refits the levels from `first` up. Returns each one's misses as they were before, if it is `listing` them. */
export async function refit(stack: Stack, { first = 0, listing = false } = {}): Promise<Misses[]> {
  const draws = stack.levels.map((level, index) => {
    const pooled = Math.min(SETTINGS.draws, Math.ceil(SETTINGS.drawnNodes / countNodes(level)));
    return listing ? (index === 0 && isWarm(level) ? pooled : 1) : 0;
  });
  const { job } = stack;
  const indices = [...stack.levels.keys()].slice(first);
  const inputs = indices.flatMap((index) => {
    const level = stack.levels[index];
    const shared = {
      index,
      key: job.key(),
      level: stack.share(index),
      ones: stack.bits(index).columns,
      above: aboveOf(stack, index, true),
      seed: new Random(stack.seed, "misses", stack.steps++).below(2 ** 31),
      draws: draws[index],
    };
    const min = Math.ceil((2 ** 16 * countNodes(level)) / (countItems(shared.ones) + 1));
    return job.split(countNodes(level), { min }).map((range) => ({ ...shared, ...range }));
  });
  const outputs = await job.map(refitTask, inputs, "refit");
  return indices.map((index) => {
    const level = stack.levels[index];
    const parts = outputs.filter((_, i) => inputs[i].index === index);
    const [biases, strays, losses, costs, lost, driven] = RESULTS.map((name) =>
      concatFloats(parts.map((part) => part[name])),
    );
    const edges = parts.map(({ parents }) => parents);
    const parents = {
      ...concatLists(edges),
      weights: concatFloats(edges.map(({ weights }) => weights)),
      worths: concatFloats(edges.map(({ worths }) => worths)),
    };
    const total = (values: Float32Array): number => values.reduce((sum, value) => sum + value, 0);
    const usualLoss = total(driven) > 0 ? total(lost) / total(driven) : level.usualLoss;
    stack.levels[index] = { ...level, parents, biases, strays, losses, costs, usualLoss };
    return { lists: concatLists(parts.map(({ misses }) => misses)), draws: draws[index] };
  });
}
