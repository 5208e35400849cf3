/* Step 3: with the codes fixed, give each node its cheapest set of parents. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countItems, type Lists, ListsBuilder, rowLength, rowOf } from "../../matrix/lists.js";
import { CANCELLED, CLASSES, DRIVEN, edgeTo, endOf, IDLE, missAt } from "../../net/encode/cells.js";
import { missCost, type Prices, pricesOf } from "./cost.js";
import { type Degrees, degreesOf } from "./degrees.js";
import { cellsIn, type Description, missesIn, nodesWhere, type Tallies, type View } from "./description.js";
import { nodeFitOf } from "./loyal.js";
import { thresholdsPay } from "./raise.js";
import { SEARCHES } from "./searches.js";
import { REFIT } from "./settings.js";

/** Bounds the lists that one task returns. */
const NODES_PER_TASK = 2 ** 12;

/** A search for one node's parents. */
export type Search = keyof typeof SEARCHES;

/** Per node, its edges as it sees them, and its threshold. */
export interface Start {
  readonly parents: Lists;
  readonly thresholds: Int32Array;
}

export interface RefitOptions {
  /** Units that are to lose all their edges. */
  readonly retired?: readonly number[];
  /** By default, single edges are added and removed. */
  readonly search?: Search;
  /** Given once no more samples will come, to break ties between thin edges. */
  readonly degrees?: Degrees;
  /** Where the nodes start, in place of the edges that they have. */
  readonly start?: Start;
}

interface RefitInput extends Range {
  readonly key: string;
  readonly view: View;
  readonly prices: Prices;
  /** Per unit, 1 if it is to lose its edges. */
  readonly retired: Uint8Array;
  readonly search: Search;
  /** Whether negative edges are rare. Some searches then distrust them. */
  readonly unsigned: boolean;
  readonly degrees: Degrees | undefined;
  readonly from: Start | undefined;
  readonly stale: Uint8Array;
}

interface Refitted {
  readonly parents: Lists;
  readonly missed: Lists;
  readonly tallies: Tallies;
  /** In pairs, each refitted node and its thin edges. */
  readonly thin: number[];
  /** In pairs, each node whose edges or threshold changed, and its threshold. */
  readonly rewired: number[];
  readonly inverted: number[];
}

function hasRareNegatives({ parents, nodes, heritage }: View): boolean {
  let negatives = 0;
  for (let node = 0; node < nodes; node++) negatives += rowLength(parents, edgeTo(node, true));
  return !heritage && negatives < REFIT.rareNegative * countItems(parents);
}

export const refitTask = defineTask("threshold.refit", (input: RefitInput, context: Context): Refitted => {
  const { key, view, prices, degrees, stale, search, from, unsigned, start, end } = input;
  const fit = context.keep(key, () => nodeFitOf(context, view, prices, degrees));
  fit.retired.set(input.retired);
  const parents = new ListsBuilder();
  const missed = new ListsBuilder();
  const tallies: number[] = [];
  const thin: number[] = [];
  const rewired: number[] = [];
  const inverted: number[] = [];
  for (let node = start; node < end; node++) {
    if (stale[node]) {
      fit.load(node);
      if (from) fit.column.moveTo([...rowOf(from.parents, node)], from.thresholds[node]);
      const { ones } = fit.column;
      SEARCHES[search](fit, { negative: view.negative }, unsigned);
      if (fit.column.ones !== ones) inverted.push(node);
      fit.column.write(parents, missed);
      thin.push(node, fit.thin.length);
      if (fit.changed) rewired.push(node, fit.column.threshold);
      for (const cellClass of [CANCELLED, DRIVEN]) {
        const place = CLASSES * node + cellClass;
        tallies.push(place, fit.column.cellsIn(cellClass) - view.cells[place]);
      }
    } else {
      parents.copyRows(view.parents, edgeTo(node, false), edgeTo(node + 1, false));
      missed.copyRows(view.missed, missAt(node, 0), missAt(node + 1, 0));
    }
  }
  return {
    parents: parents.finish(),
    missed: missed.finish(),
    tallies: Int32Array.from(tallies),
    thin,
    rewired,
    inverted,
  };
});

/** Refits the nodes whose cells have changed. */
export async function refit(
  description: Description,
  { retired = [], search = "edges", degrees, start }: RefitOptions = {},
): Promise<void> {
  const { job, view, thin, revisions } = description;
  const isRetired = job.shared("retired", Uint8Array, view.units);
  for (const unit of retired) {
    isRetired[unit] = 1;
    revisions.touch("cells", rowOf(view.children, unit).map(endOf));
  }
  const stale = job.shared("stale", Uint8Array, view.nodes);
  if ((view.units === 0 && search === "edges") || !revisions.markChanged("cells", "refit", stale)) return;
  const shared = {
    key: job.key(),
    view,
    prices: pricesOf(view, search === "cover"),
    retired: isRetired,
    search,
    unsigned: hasRareNegatives(view),
    degrees,
    from: start,
    stale,
  };
  const inputs = job.split(view.nodes, { max: NODES_PER_TASK }).map((range) => ({ ...shared, ...range }));
  const parents = description.edges.draft("columns");
  const missed = description.misses.draft("columns");
  for await (const part of job.stream(refitTask, inputs, "refit")) {
    parents.append(part.parents);
    missed.append(part.missed);
    description.addTallies(part.tallies);
    for (const node of part.inverted) description.inverted[node] ^= 1;
    for (let i = 0; i < part.thin.length; i += 2) thin[part.thin[i]] = part.thin[i + 1];
    for (let i = 0; i < part.rewired.length; i += 2) {
      view.thresholds[part.rewired[i]] = part.rewired[i + 1];
      revisions.touch("edges", [part.rewired[i]]);
    }
  }
  revisions.markDone("refit");
  await description.edges.commit("columns", view.units);
  await description.misses.commit("columns", view.samples);
}

/**
 * Whether more samples or other codes could give a node another edge: it has thin ones, or misses that would pay for one.
 * With `most`, that edge could mend no more misses of a class than so many.
 */
export function openness({ view, thin }: Description): (node: number, most?: number) => boolean {
  const { priors, edge } = pricesOf(view);
  return (node, most = view.samples) => {
    let saving = 0;
    for (let each = 0; each < CLASSES; each++) {
      const misses = missesIn(view, node, each);
      if (misses === 0) continue;
      const [cells, mended] = [cellsIn(view, node, each), Math.min(misses, most)];
      saving +=
        missCost(misses, cells, priors[each]) - missCost(misses - mended, cells - mended, priors[each]);
    }
    return thin[node] > 0 || saving > edge;
  };
}

/** Has the next refit look at the open nodes. */
export function reopenNodes(description: Description): void {
  description.revisions.touch("cells", nodesWhere(description, openness(description)));
}

/** The last refit, of the nodes with thin edges. */
export async function refitThinEdges(description: Description): Promise<void> {
  const { job, view, thin, revisions } = description;
  revisions.touch(
    "cells",
    nodesWhere(view, (node) => thin[node] > 0),
  );
  await refit(description, { search: "thin", degrees: await degreesOf(job, view) });
}

/** Refits the thresholds of the nodes that have misses, if this is a layer with thresholds. */
export async function refitThresholds(description: Description): Promise<void> {
  if (!(await thresholdsPay(description))) return;
  reopenNodes(description);
  await refit(description, { search: "thresholds" });
}

/** Tries each node that is mostly on, with no parent on or with nearly any, as the opposite of one that is mostly off. */
export async function refitInverted(description: Description): Promise<void> {
  const { view, revisions } = description;
  const nodes = nodesWhere(
    view,
    (node) =>
      2 * missesIn(view, node, IDLE) > cellsIn(view, node, IDLE) ||
      4 * cellsIn(view, node, DRIVEN) > 3 * view.samples,
  );
  revisions.touch("cells", nodes);
  if (nodes.length > 0) await refit(description, { search: "inverse" });
}
