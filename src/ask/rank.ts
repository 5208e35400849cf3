/* `suggest` and `audit` rank cells by one figure: the chance that the node is on, given the rest of its sample. */

import { getHeapStatistics } from "node:v8";
import type { Job } from "../engine/job.js";
import { type Context, defineTask } from "../engine/task.js";
import { CofireError, formatBytes } from "../errors.js";
import { whole } from "../format.js";
import { checkNet } from "../net/layers.js";
import type { Net } from "../net/net.js";
import type { ApplyOptions } from "../net/ready.js";
import { badOption, checkChoice, checkInteger } from "../options.js";
import { type Basket, type Input, lookUp, warnOfUnknown } from "./basket.js";
import { Best } from "./best.js";
import { type Part, pose, type Question, samplesIn, tablesFor } from "./question.js";

export interface RankOptions extends ApplyOptions {
  /** How many to give: per sample for `suggest`, where it is 10 by default, and in all for `audit`, where it is 100. */
  top?: number | undefined;
}

export interface SuggestOptions extends RankOptions {
  /** What to rank by. `lift` favours what goes with this sample over what goes with any. By default, `probability`. */
  by?: "probability" | "lift" | undefined;
  /** Nodes that may not be suggested. */
  exclude?: Basket | undefined;
  /** The only nodes that may be. */
  among?: Basket | undefined;
}

export interface Cell {
  /** The sample's number, from 0. */
  readonly sample: number;
  /** Its name, if the samples have names. */
  readonly sampleName?: string;
  /** The node's name or, in a net without names, its number. */
  readonly node: string | number;
  /** The chance that the node is on, given the rest of its sample. It is 0 for a name that the net has never seen. */
  readonly probability: number;
}

export interface Suggestion extends Cell {
  /** The probability over the node's own rate under the net. */
  readonly lift: number;
}

export interface Ranking<Item extends Cell = Cell> {
  readonly cells: readonly Item[];
  /** The names that the net has never seen. */
  readonly unknown: readonly string[];
}

type Numbered = Cell & { readonly node: number };

interface SuggestInput extends Part {
  readonly top: number;
  readonly by: SuggestOptions["by"];
  readonly exclude: Int32Array;
  readonly among: Int32Array | undefined;
}

const DEFAULT_TOP = { suggest: 10, audit: 100 };
/** Of the process's memory, per cell of the result. `audit` holds up to twice as many while it sorts. */
const BYTES_PER_CELL = { suggest: 400, audit: 500 };

const oddestFirst = (a: Numbered, b: Numbered): number =>
  a.probability - b.probability || a.sample - b.sample || a.node - b.node;

/** It gives the four figures of each suggestion in one flat array, which crosses threads at little cost. */
export const suggestTask = defineTask("ask.suggest", (input: SuggestInput, context: Context) => {
  const { top, by, among } = input;
  const { oracle, rateOf } = tablesFor(context, input);
  const [excluded, allowed] = [new Set(input.exclude), among && new Set(among)];
  const cells: number[] = [];
  for (const { sample, ones } of samplesIn(context, input)) {
    const { moved, restingChance } = oracle.predict(ones, 0);
    const on = new Set(ones);
    const best = new Best<{ node: number; probability: number; score: number }>(
      top,
      (a, b) => b.score - a.score || a.node - b.node,
    );
    const offer = (node: number, probability: number): boolean => {
      if (on.has(node) || excluded.has(node) || allowed?.has(node) === false) return false;
      best.add({ node, probability, score: by === "lift" ? probability / rateOf(node) : probability });
      return true;
    };
    for (const [node, probability] of moved) offer(node, probability);
    // In the order of their resting chances, the first few of the others are the best.
    let wanted = by === "lift" || among ? Number.POSITIVE_INFINITY : top;
    for (const node of among ?? oracle.byRest) {
      if (!moved.has(node) && offer(node, restingChance(node)) && --wanted === 0) break;
    }
    for (const { node, probability } of best.items)
      cells.push(sample, node, probability, probability / rateOf(node));
  }
  return Float64Array.from(cells);
});

export const auditTask = defineTask("ask.audit", (input: Part & { top: number }, context: Context) => {
  const { oracle } = tablesFor(context, input);
  const best = new Best(input.top, oddestFirst);
  for (const { sample, ones, unknown } of samplesIn(context, input)) {
    for (const node of unknown) best.add({ sample, node, probability: 0 });
    if (ones.length === 0) continue;
    const { moved, restingChance } = oracle.predict(ones, 1);
    for (const node of ones) best.add({ sample, node, probability: moved.get(node) ?? restingChance(node) });
  }
  return best.items;
});

function named({ labels, layers }: Net, { names, unknown }: Question, cell: Numbered): Cell {
  const { sample, node, probability } = cell;
  const name = node < layers[0].nodes ? (labels?.[node] ?? node) : unknown[node - layers[0].nodes];
  return names
    ? { sample, sampleName: names.at(sample), node: name, probability }
    : { sample, node: name, probability };
}

/** Cells are objects, so they must also fit in the JavaScript heap, which is smaller than most machines. */
function requireCells(job: Job, question: keyof typeof BYTES_PER_CELL, count: number): void {
  const bytes = BYTES_PER_CELL[question] * count;
  const what = `a list of ${whole(count)} cells, which a lower top would shorten,`;
  job.requireMemory(bytes, what);
  if (bytes < 2 ** 24) return;
  const heap = getHeapStatistics().heap_size_limit;
  if (bytes > heap) {
    const sizes = `about ${formatBytes(bytes)} of memory, and Node's heap holds ${formatBytes(heap)}`;
    throw new CofireError("TOO_LARGE", `${what} needs ${sizes}`);
  }
}

function nodesIn(net: Net, option: "exclude" | "among", options: SuggestOptions): Int32Array | undefined {
  const names = options[option];
  if (names === undefined) return undefined;
  if (!Array.isArray(names)) throw badOption(option, "an array of names", names);
  const { nodes, unknown } = lookUp(net, names, option);
  warnOfUnknown(option, unknown, options.onWarning);
  return nodes;
}

/**
 * What is missing: for each sample in turn, or for one basket, the nodes that are off and likeliest to be on.
 *
 * @example
 * const { cells } = await suggest(net, ["flour", "eggs"], { top: 3, exclude: ["sugar"] });
 * for (const { node, probability, lift } of cells) console.log(node, probability, lift);
 */
export async function suggest(
  net: Net,
  input: Input,
  options: SuggestOptions = {},
): Promise<Ranking<Suggestion>> {
  checkNet("net", net);
  const top = checkInteger("top", options.top ?? DEFAULT_TOP.suggest, 1);
  const by = checkChoice("by", options.by ?? "probability", ["probability", "lift"]);
  const exclude = nodesIn(net, "exclude", options) ?? new Int32Array(0);
  const among = nodesIn(net, "among", options);
  const candidates = among?.length ?? net.layers[0].nodes;
  const each = Math.min(top, candidates);
  const ranked = by === "lift" || among ? candidates : each;
  const { job, parts, rows, names, unknown } = await pose(net, input, options, { ranked });
  requireCells(job, "suggest", rows * each);
  const cells: Suggestion[] = [];
  const inputs = parts.map((part) => ({ ...part, top, by, exclude, among }));
  for await (const part of job.stream(suggestTask, inputs, "suggest")) {
    for (let i = 0; i < part.length; i += 4) {
      const [sample, node, probability, lift] = part.subarray(i, i + 4);
      const name = net.labels?.[node] ?? node;
      cells.push(
        names
          ? { sample, sampleName: names.at(sample), node: name, probability, lift }
          : { sample, node: name, probability, lift },
      );
    }
  }
  return { cells, unknown };
}

/**
 * What is odd: over all the samples, or in one basket, the nodes that are on and least expected to be. Names that
 * the net has never seen come first.
 *
 * @example
 * const { cells } = await audit(net, await readSamples("access.csv"), { top: 20 });
 */
export async function audit(net: Net, input: Input, options: RankOptions = {}): Promise<Ranking> {
  const top = checkInteger("top", options.top ?? DEFAULT_TOP.audit, 1);
  const question = await pose(net, input, options, {});
  const { job, parts, unknown } = question;
  const best = new Best(top, oddestFirst);
  const inputs = parts.map((part) => ({ ...part, top }));
  let count = 0;
  for await (const part of job.stream(auditTask, inputs, "audit")) {
    // A large `top` is a way to ask for all the ones, and how many those are is not known in advance.
    count += part.length;
    requireCells(job, "audit", Math.min(top, count));
    for (const cell of part) best.add(cell);
  }
  return { cells: best.items.map((cell) => named(net, question, cell)), unknown };
}
