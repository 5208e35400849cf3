/* Turns one layer of the stack into a description with exact thresholds. Its codes stay those of the whole net's draw. */

import type { FitSettings, Proposal } from "../../fit/fitted.js";
import { countItems, emptyRows, listsFrom } from "../../matrix/lists.js";
import type { WeightedLists } from "../../matrix/weighted.js";
import { CANCELLED, edgeTo, IDLE, isNegative } from "../../net/encode/cells.js";
import { median } from "../../stats/quantile.js";
import { missShare, pricesOf } from "../threshold/cost.js";
import { Description, isOftenRaised } from "../threshold/description.js";
import { refit, type Search, type Start } from "../threshold/refit.js";
import { SETTINGS } from "./settings.js";
import {
  childrenOf,
  countNodes,
  type Edge,
  type Level,
  packEdges,
  type Stack,
  unpackEdges,
} from "./stack.js";

/** Each weight's sign, and how many usual parents it takes to pass the bias. */
function rounded({ parents, biases }: Level): Start {
  const edges = unpackEdges(parents);
  return {
    parents: listsFrom(edges.map((own) => own.map(({ end, weight }) => edgeTo(end, weight < 0)))),
    thresholds: Int32Array.from(edges, (own, node) => {
      const usual = median(own.flatMap(({ weight }) => (weight > 0 ? weight : [])));
      return usual && Math.max(0, Math.floor(-biases[node] / usual));
    }),
  };
}

/** Weights for a threshold of 0. Where they decide a node, about three parents are on, so each takes a third of its bias. */
export function withoutBiases({ parents, biases }: Level): WeightedLists {
  const shifted = (edge: Edge, bias: number): Edge => {
    const room = Math.abs(edge.weight) / 2;
    return { ...edge, weight: edge.weight + Math.max(-room, Math.min(room, bias / 3)) };
  };
  return packEdges(unpackEdges(parents).map((own, node) => own.map((edge) => shifted(edge, biases[node]))));
}

/** The layers from this one up, rounded, for the exact steps to start from. */
export function proposalsFrom(stack: Stack, first: number): Proposal[] {
  return stack.levels.slice(first, -1).map((level, i) => {
    const units = stack.usesOf(first + i + 1);
    const children = childrenOf(level.parents, units.length).map((own) =>
      own.map(({ end, weight }) => edgeTo(end, weight < 0)),
    );
    return {
      children: listsFrom(children),
      thresholds: rounded(level).thresholds,
      rates: Float32Array.from(units, (uses) => uses / stack.samples),
    };
  });
}

function refitAll(
  description: Description,
  { stopwatch }: FitSettings,
  search: Search,
  start?: Start,
): Promise<void> {
  description.revisions.touch("cells", description.thresholds.keys());
  return stopwatch.time("refit", () => refit(description, { search, start }));
}

/** The layer above a level with its weights rounded, and nothing else changed. It inherits what `alone` does. */
export async function describe(
  stack: Stack,
  index: number,
  settings: FitSettings,
  alone?: Description,
): Promise<Description> {
  const { job, samples, negative } = stack;
  const units = countNodes(stack.levels[index + 1]);
  const description = await Description.ofOnes(job, stack.bits(index).columns, samples, negative);
  description.heritage = alone?.heritage;
  description.inverted.set(alone?.inverted ?? []);
  await description.addUnits(emptyRows(units));
  description.codes.draft("rows").append(stack.bits(index + 1).rows);
  await description.codes.commit("rows", units);
  await refitAll(description, settings, "none", rounded(stack.levels[index]));
  return description;
}

/** Under ±1 weights a cancelled node is on only by noise. A few negative edges may only patch flaws, and say nothing. */
export function hasRealWeights({ view }: Description, { weights }: FitSettings): boolean {
  if (weights !== undefined) return weights === "real";
  const { errorRates } = pricesOf(view);
  const negative = view.children.indices.filter(isNegative).length / countItems(view.children);
  return negative > SETTINGS.signed && errorRates[CANCELLED] > errorRates[IDLE] + SETTINGS.contested;
}

/**
 * Whether a rounded layer may go on alone. Under real weights or noise, or if they are `doubtful`, its codes need the layers
 * above. But thresholds make many units rare, and only the exact steps find those.
 */
export function suitsExactSteps(description: Description, settings: FitSettings, doubtful: boolean): boolean {
  const { view } = description;
  if (hasRealWeights(description, settings)) return false;
  return isOftenRaised(view) || (!doubtful && missShare(view) < SETTINGS.noisy);
}

/** Gives each node of a rounded layer its cheapest threshold and ±1 edges. */
export async function fitSigns(description: Description, settings: FitSettings): Promise<void> {
  await refitAll(description, settings, "near");
  // That refit still had the prices from before.
  await refitAll(description, settings, missShare(description.view) < SETTINGS.exact ? "cover" : "edges");
  description.revisions.touch("edges", description.thresholds.keys());
}
