/*
 * The one cost model: the length, in nats, of the description of the working samples. Every step of the
 * learner keeps a change only if it lowers this.
 */

import type { Job } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { countItems, rowLength } from "../../matrix/lists.js";
import { CANCELLED, CLASSES, countPositive, DRIVEN, IDLE, missAt } from "../../net/encode/cells.js";
import { entropy } from "../../stats/entropy.js";
import { median } from "../../stats/quantile.js";
import { cellsIn, isOftenRaised, missesIn, onesAt, type View } from "./description.js";
import { countNewEdges } from "./inherit.js";
import { COST } from "./settings.js";

/** Beta(½, β) over a node's error rate in one class, with the logarithm of its normalizer. */
interface Prior {
  readonly beta: number;
  readonly logNorm: number;
}

/** What the whole layer says about any one part of it. A step holds these fixed. */
export interface Prices {
  /** Per class, the share of cells that are misses. */
  readonly errorRates: readonly number[];
  readonly priors: readonly Prior[];
  /** What one more edge costs. */
  readonly edge: number;
}

/** Nodes that the caller's thread prices between two pauses. */
const NODES_PER_PAUSE = 2 ** 13;

/** Per class, the misses and the cells of the whole layer. */
export function layerTotals(view: View): { misses: number[]; cells: number[] } {
  const { nodes, samples, cells } = view;
  const { indptr } = view.missed;
  let [cancelled, driven, cancelledMisses, drivenMisses] = [0, 0, 0, 0];
  for (let node = 0; node < nodes; node++) {
    cancelled += cells[CLASSES * node + CANCELLED];
    driven += cells[CLASSES * node + DRIVEN];
    const at = missAt(node, CANCELLED);
    cancelledMisses += indptr[at + 1] - indptr[at];
    drivenMisses += indptr[at + 2] - indptr[at + 1];
  }
  return {
    misses: [countItems(view.missed) - cancelledMisses - drivenMisses, cancelledMisses, drivenMisses],
    cells: [nodes * samples - cancelled - driven, cancelled, driven],
  };
}

function countOnes(view: View): { explained: number; unexplained: number; lost: number } {
  const { misses, cells } = layerTotals(view);
  return {
    explained: cells[DRIVEN] - misses[DRIVEN],
    unexplained: misses[IDLE] + misses[CANCELLED],
    lost: misses[DRIVEN],
  };
}

/** The ones by which the usual unit shows. Under thresholds, many of its children need a second parent. */
export function onesPerUse(view: View): number {
  const size = median(countPositive(view.children));
  if (!isOftenRaised(view)) return size;
  return Math.min(size, countOnes(view).explained / Math.max(1, countItems(view.codes)));
}

/** The misses for each 1 of the samples. */
export function missShare(view: View): number {
  const { explained, unexplained, lost } = countOnes(view);
  return (unexplained + lost) / Math.max(1, explained + unexplained);
}

export function explainedShare(view: View): number {
  const { explained, unexplained } = countOnes(view);
  return explained / Math.max(1, explained + unexplained);
}

function priorWithMean(errorRate: number): Prior {
  const beta = (1 - errorRate) / (2 * errorRate);
  return { beta, logNorm: logBeta(0.5, beta) };
}

/** @param clean whether to price as if no 1 were left unexplained, so that the last few don't excuse each other */
export function pricesOf(view: View, clean = false): Prices {
  const { misses, cells } = layerTotals(view);
  if (clean) misses[IDLE] = 0;
  const errorRates = misses.map((count, cellClass) => (count + 0.5) / (cells[cellClass] + COST.priorCells));
  return {
    errorRates,
    priors: errorRates.map(priorWithMean),
    edge: edgeCost(view.nodes, Math.max(2, countItems(view.children) / Math.max(1, view.units))),
  };
}

/** Naming a child and its sign, for a unit with `degree` children. */
export function edgeCost(nodes: number, degree: number): number {
  return Math.log((2 * nodes) / Math.min(nodes, degree)) + 1;
}

/** Saying which samples use a unit, and how many do. */
export function unitCost(uses: number, samples: number): number {
  return uses === 0 ? 0 : entropy(uses, samples) + 0.5 * Math.log(samples);
}

/**
 * Saying which of a node's cells in one class are misses: the beta-binomial code whose prior, Beta(½, β), has
 * the layer's error rate for its mean. A node may differ from the layer, at a price.
 */
export function missCost(misses: number, cells: number, { beta, logNorm }: Prior): number {
  return cells === 0 ? 0 : logNorm - logBeta(misses + 0.5, cells - misses + beta);
}

/** The same, from a class's zeros and ones. */
function classCost(cellClass: number, zeros: number, ones: number, { priors }: Prices): number {
  return missCost(cellClass === DRIVEN ? zeros : ones, zeros + ones, priors[cellClass]);
}

/** The same for all of a node's classes, from its cells per class and bit. */
export function tallyCost(tally: Int32Array, prices: Prices): number {
  return prices.priors.reduce(
    (sum, _, each) => sum + classCost(each, tally[2 * each], tally[2 * each + 1], prices),
    0,
  );
}

/** The mean of a node's error rate under that same prior. */
export function nodeErrorRate(misses: number, cells: number, errorRate: number): number {
  return (misses + 0.5) / (cells + 0.5 / errorRate);
}

/** What the edges and the codes cost. */
function netCost(view: View, { edge }: Prices): number {
  let cost = edge * countNewEdges(view);
  for (let unit = 0; unit < view.units; unit++) cost += unitCost(rowLength(view.uses, unit), view.samples);
  return cost;
}

export async function totalCost(job: Job, view: View): Promise<number> {
  const prices = pricesOf(view);
  const { priors } = prices;
  let total = netCost(view, prices);
  for (const { start, end } of ranges(view.nodes, NODES_PER_PAUSE)) {
    for (let node = start; node < end; node++) {
      for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
        const misses = missesIn(view, node, cellClass);
        total += missCost(misses, cellsIn(view, node, cellClass), priors[cellClass]);
      }
    }
    await job.pause();
  }
  return total;
}

/** The cost of the samples with no units at all. */
function independentCost(view: View): number {
  let cost = 0;
  for (let node = 0; node < view.nodes; node++) cost += entropy(onesAt(view, node), view.samples);
  return cost;
}

export interface Payoff {
  readonly cost: number;
  /** The part of that which goes to the misses. */
  readonly missCost: number;
  /** And the part that goes to the codes. */
  readonly codeCost: number;
  /** The share of the cost with no units that the units save. */
  readonly saving: number;
  /** What they save, for each nat that they cost themselves. True units save about as much again, or more. */
  readonly yield: number;
  /** Whether they save so little beside their own cost that they can only be chance. */
  readonly barelyPays: boolean;
}

export async function payoffOf(job: Job, view: View): Promise<Payoff> {
  const baseline = independentCost(view);
  const cost = await totalCost(job, view);
  const prices = pricesOf(view);
  const own = netCost(view, prices);
  return {
    cost,
    missCost: cost - own,
    codeCost: own - prices.edge * countNewEdges(view),
    saving: baseline === 0 ? 0 : 1 - cost / baseline,
    yield: own && (baseline - cost) / own,
    barelyPays: view.units > 0 && baseline - cost < COST.leastReturn * own,
  };
}

function logBeta(a: number, b: number): number {
  return logGamma(a) + logGamma(b) - logGamma(a + b);
}

/** ln Γ(x), less a constant ½ ln 2π that cancels in every cost. Stirling's series is good to 10⁻⁷ from 6 on. */
function logGamma(x: number): number {
  let shifted = x;
  let product = 1;
  while (shifted < 6) product *= shifted++;
  const inverse = 1 / shifted;
  const series =
    (shifted - 0.5) * Math.log(shifted) - shifted + inverse * (1 / 12 - (inverse * inverse) / 360);
  return product === 1 ? series : series - Math.log(product);
}
