/* `suggest` and `audit` rank cells by one figure: the chance that the node is on, given the rest of its sample. */

import { type Context, defineTask } from "../engine/task.js";
import type { NameList, Samples } from "../matrix/samples.js";
import type { Net } from "../net/net.js";
import type { ApplyOptions, Portion } from "../net/ready.js";
import { checkInteger } from "../options.js";
import type { Basket } from "./basket.js";
import { Best } from "./best.js";
import { forEachSample, pose } from "./question.js";

export interface RankOptions extends ApplyOptions {
  /** How many to give: per sample for `suggest`, where it is 10 by default, and in all for `audit`, where it is 100. */
  top?: number;
}

export interface Cell {
  /** The sample's number, from 0. */
  readonly sample: number;
  /** Its name, if the samples have names. */
  readonly sampleName?: string;
  /** The node's name or, in a net without names, its number. */
  readonly node: string | number;
  /** The chance that the node is on, given the rest of its sample. */
  readonly probability: number;
}

export interface Ranking {
  readonly cells: readonly Cell[];
  /** The names that the net has never seen. They count toward nothing. */
  readonly unknown: readonly string[];
}

type Numbered = Cell & { readonly node: number };
type RankInput = Portion & { readonly top: number };

const DEFAULT_TOP = { suggest: 10, audit: 100 };
const BYTES_PER_CELL = 64;

const likeliestFirst = (a: Numbered, b: Numbered): number => b.probability - a.probability || a.node - b.node;
const oddestFirst = (a: Numbered, b: Numbered): number =>
  a.probability - b.probability || a.sample - b.sample || a.node - b.node;

export const suggestTask = defineTask("ask.suggest", (input: RankInput, context: Context): Numbered[] => {
  const cells: Numbered[][] = [];
  forEachSample(context, input, (oracle, ones, sample) => {
    const { moved, restingChance } = oracle.predict(ones);
    const on = new Set(ones);
    const best = new Best(input.top, likeliestFirst);
    moved.forEach((probability, node) => {
      if (!on.has(node)) best.add({ sample, node, probability });
    });
    for (let i = 0, wanted = input.top; i < oracle.byRest.length && wanted > 0; i++) {
      const node = oracle.byRest[i];
      if (on.has(node) || moved.has(node)) continue;
      best.add({ sample, node, probability: restingChance(node) });
      wanted--;
    }
    cells.push(best.items);
  });
  return cells.flat();
});

export const auditTask = defineTask("ask.audit", (input: RankInput, context: Context): Numbered[] => {
  const best = new Best(input.top, oddestFirst);
  forEachSample(context, input, (oracle, ones, sample) => {
    if (ones.length === 0) return;
    const { moved, restingChance } = oracle.predict(ones);
    for (const node of ones) best.add({ sample, node, probability: moved.get(node) ?? restingChance(node) });
  });
  return best.items;
});

function named({ labels }: Net, names: NameList | undefined, { sample, node, probability }: Numbered): Cell {
  return {
    sample,
    ...(names && { sampleName: names.at(sample) }),
    node: labels?.[node] ?? node,
    probability,
  };
}

/**
 * What is missing: for each sample in turn, or for one basket, the nodes that are off and likeliest to be on.
 *
 * @example
 * const { cells, unknown } = await suggest(net, ["flour", "eggs"], { top: 3 });
 * for (const { node, probability } of cells) console.log(node, probability);
 */
export async function suggest(
  net: Net,
  input: Samples | Basket,
  options: RankOptions = {},
): Promise<Ranking> {
  const top = checkInteger("top", options.top ?? DEFAULT_TOP.suggest, 1);
  const { job, portions, rows, names, unknown } = await pose(net, input, options);
  const count = rows * Math.min(top, net.layers[0].nodes);
  job.requireMemory(BYTES_PER_CELL * count, `a list of ${count} suggestions`);
  const cells: Cell[] = [];
  const inputs = portions.map((portion) => ({ ...portion, top }));
  for await (const part of job.stream(suggestTask, inputs, "suggest")) {
    for (const cell of part) cells.push(named(net, names, cell));
  }
  return { cells, unknown };
}

/**
 * What is odd: over all the samples, or in one basket, the nodes that are on and least expected to be.
 *
 * @example
 * const { cells } = await audit(net, await readSamples("access.csv"), { top: 20 });
 */
export async function audit(net: Net, input: Samples | Basket, options: RankOptions = {}): Promise<Ranking> {
  const top = checkInteger("top", options.top ?? DEFAULT_TOP.audit, 1);
  const { job, portions, names, unknown } = await pose(net, input, options);
  const best = new Best(top, oddestFirst);
  const inputs = portions.map((portion) => ({ ...portion, top }));
  for await (const part of job.stream(auditTask, inputs, "audit")) for (const cell of part) best.add(cell);
  return { cells: best.items.map((cell) => named(net, names, cell)), unknown };
}
