/* The last step: where ±1 weights are not enough, fit real ones. */

import { type Context, defineTask } from "../../engine/task.js";
import type { WeightKind } from "../../fit/fitted.js";
import { loadSolver } from "../../fit/margin.js";
import { type Lists, ListsBuilder, rowLength } from "../../matrix/lists.js";
import type { WeightedLists } from "../../matrix/weighted.js";
import { CANCELLED, CLASSES, DRIVEN, edgeTo, endOf, IDLE, isNegative } from "../../net/encode/cells.js";
import { layerTotals, missCost, type Prices, pricesOf } from "./cost.js";
import { cellsIn, type Description, isOftenRaised, missesIn, type View } from "./description.js";
import { WEIGHTS } from "./settings.js";
import { WeightFit } from "./weights.js";

const NODES_PER_TASK = 2 ** 10;

interface WeighInput {
  readonly key: string;
  readonly view: View;
  readonly prices: Prices;
  readonly nodes: number[];
  readonly start?: WeightedLists;
}

interface Weighed {
  readonly parents: Lists;
  readonly weights: Float32Array;
  readonly missed: Lists;
  /** Per node, its cancelled and its driven cells. */
  readonly cells: number[];
  readonly savings: number[];
}

export const weighTask = defineTask(
  "threshold.weigh",
  (input: WeighInput, context: Context): Weighed => {
    const { key, view, prices, nodes, start } = input;
    const fit = context.keep(key, () => new WeightFit(context, view, prices, start));
    const parents = new ListsBuilder();
    const missed = new ListsBuilder();
    const weights: number[] = [];
    const cells: number[] = [];
    const savings: number[] = [];
    for (const node of nodes) {
      const fitted = fit.fit(node);
      for (const negative of [false, true]) {
        for (const [place, edge] of fitted.edges.entries()) {
          if (isNegative(edge) !== negative) continue;
          parents.push(endOf(edge));
          weights.push(fitted.weights[place]);
        }
        parents.endRow();
      }
      for (const samples of fitted.missed) missed.addRow(samples);
      for (const each of [CANCELLED, DRIVEN]) cells.push(fitted.tally[2 * each] + fitted.tally[2 * each + 1]);
      savings.push(fitted.saving);
    }
    return {
      parents: parents.finish(),
      weights: Float32Array.from(weights),
      missed: missed.finish(),
      cells,
      savings,
    };
  },
  loadSolver,
);

export function hintsAtRealWeights(view: View): boolean {
  if (view.units === 0 || isOftenRaised(view)) return false;
  const { errorRates } = pricesOf(view);
  return (
    errorRates[CANCELLED] > WEIGHTS.hint.overIdle * errorRates[IDLE] + WEIGHTS.hint.atLeast &&
    layerTotals(view).misses[CANCELLED] > 0
  );
}

/**
 * Whether real weights pay on a few nodes. What samples can tell of a weight is mostly its rank among the node's. Few
 * samples tell less, so the weights never cost more than half of what the cancelled ones do.
 */
async function realWeightsPay({ job, view }: Description): Promise<boolean> {
  const count = Math.min(WEIGHTS.trialNodes, view.nodes);
  const nodes = Array.from({ length: count }, (_, i) => Math.floor((i * view.nodes) / count));
  const prices = pricesOf(view);
  const shared = { key: job.key(), view, prices };
  const inputs = job.split(count).map(({ start, end }) => ({ ...shared, nodes: nodes.slice(start, end) }));
  const savings = (await job.map(weighTask, inputs, "weigh")).flatMap((part) => part.savings);
  const surplusAt = (node: number, i: number): number => {
    const edges = rowLength(view.parents, edgeTo(node, false)) + rowLength(view.parents, edgeTo(node, true));
    const cancelled = missCost(
      missesIn(view, node, CANCELLED),
      cellsIn(view, node, CANCELLED),
      prices.priors[CANCELLED],
    );
    return savings[i] - Math.min(edges * Math.log(edges + 1), cancelled / 2);
  };
  return nodes.map(surplusAt).reduce((sum, surplus) => sum + surplus) > 0;
}

/** Whether real weights were asked for or, where nothing was, the samples call for them. */
export async function wantsRealWeights(description: Description, asked?: WeightKind): Promise<boolean> {
  const { view } = description;
  if (view.units === 0) return false;
  if (asked) return asked === "real";
  return hintsAtRealWeights(view) && realWeightsPay(description);
}

/**
 * Gives the edges real weights, and every node a threshold of 0.
 *
 * @param fitted per node, weights that nearly fit already, which can spare it the linear program
 */
export async function weigh(description: Description, fitted?: WeightedLists): Promise<void> {
  const { job, view } = description;
  const shared = { key: job.key(), view, prices: pricesOf(view), start: fitted };
  const inputs = job.split(view.nodes, { max: NODES_PER_TASK }).map(({ start, end }) => ({
    ...shared,
    nodes: Array.from({ length: end - start }, (_, i) => start + i),
  }));
  const parents = description.edges.draft("columns");
  const missed = description.misses.draft("columns");
  const weights: Float32Array[] = [];
  let node = 0;
  for await (const part of job.stream(weighTask, inputs, "weigh")) {
    parents.append(part.parents);
    missed.append(part.missed);
    weights.push(part.weights);
    for (let i = 0; i < part.cells.length; i += 2)
      view.cells.set(part.cells.slice(i, i + 2), CLASSES * node++ + CANCELLED);
  }
  await description.edges.commit("columns", view.units);
  await description.misses.commit("columns", view.samples);
  description.thresholds.fill(0);
  description.weights = weights;
}
