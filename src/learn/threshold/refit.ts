/* Step 3: with the codes fixed, give each node its cheapest set of parents. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countItems, type Lists, ListsBuilder, rowLength, rowOf } from "../../matrix/lists.js";
import { CANCELLED, CLASSES, DRIVEN, edgeTo, endOf, MISS_ROWS, missAt } from "../../net/encode/cells.js";
import { type Prices, pricesOf } from "./cost.js";
import { type Degrees, degreesOf } from "./degrees.js";
import type { Description, Tallies, View } from "./description.js";
import { nodeFitOf } from "./loyal.js";
import type { NodeFit } from "./node.js";
import { fitThreshold, restart, thresholdsPay } from "./raise.js";
import { rewire } from "./rewire.js";

/** Where negative edges are under this share of all, most of them only patch flaws. */
const RARE_NEGATIVE = 0.01;
/** Bounds the lists that one task returns. */
const NODES_PER_TASK = 2 ** 12;

interface Start {
  readonly parents: Lists;
  readonly thresholds: Int32Array;
}

export interface RefitOptions {
  /** Units that are to lose all their edges. */
  readonly retired?: readonly number[];
  /** Whether nodes also start again from a cover of their ones, and no 1 is put down to noise. */
  readonly rewiring?: boolean;
  /** Given once no more samples will come. Then thin edges get a second look. */
  readonly degrees?: Degrees;
  /** Whether thresholds may change too. */
  readonly raising?: boolean;
  /** A new weight for the negative edges. Every node must be open. */
  readonly inhibition?: number;
  /** Per node, edges and a threshold to start from. */
  readonly start?: Start;
}

interface RefitInput extends Range {
  readonly key: string;
  readonly view: View;
  readonly prices: Prices;
  /** Per unit, 1 if it is to lose its edges. */
  readonly retired: Uint8Array;
  readonly rewiring: boolean;
  /** Whether negative edges are rare. Rewiring then distrusts them, and the last refit drops the thin ones. */
  readonly unsigned: boolean;
  readonly degrees: Degrees | undefined;
  readonly raising: boolean;
  readonly inhibition: number;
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
}

function hasRareNegatives({ parents, nodes, heritage }: View): boolean {
  let negatives = 0;
  for (let node = 0; node < nodes; node++) negatives += rowLength(parents, edgeTo(node, true));
  return !heritage && negatives < RARE_NEGATIVE * countItems(parents);
}

function refitNode(fit: NodeFit, node: number, input: RefitInput): void {
  const { view, degrees, raising, inhibition, from, unsigned } = input;
  const allowed = { negative: view.negative };
  const { column } = fit;
  fit.load(node);
  if (inhibition !== view.inhibition) column.inhibit(inhibition);
  if (from) column.moveTo([...rowOf(from.parents, node)], from.thresholds[node]);
  fit.improve(allowed);
  // A node whose one parent was found late may have come to stand for that parent's siblings together.
  if (from && column.threshold > 0) restart(fit, allowed);
  else if (raising) fitThreshold(fit, allowed);
  if (!degrees || fit.thin.length === 0) return;
  const { thin } = fit;
  if (unsigned) fit.dropNegative(thin);
  // One true edge may do the work of several that each mend a cell by chance, or be likelier than its rival.
  const solid = column.edges.filter((edge) => !thin.includes(edge));
  fit.retryFrom(solid, { negative: view.negative && !unsigned });
}

export const refitTask = defineTask("threshold.refit", (input: RefitInput, context: Context): Refitted => {
  const { key, view, prices, degrees, stale, start, end } = input;
  const fit = context.keep(key, () => nodeFitOf(context, view, prices, degrees));
  fit.retired.set(input.retired);
  const parents = new ListsBuilder();
  const missed = new ListsBuilder();
  const tallies: number[] = [];
  const thin: number[] = [];
  const rewired: number[] = [];
  for (let node = start; node < end; node++) {
    if (stale[node]) {
      refitNode(fit, node, input);
      if (input.rewiring) rewire(fit, { negative: view.negative }, input.unsigned);
      fit.column.write(parents, missed);
      thin.push(node, fit.thin.length);
      if (fit.changed) rewired.push(node, fit.column.threshold);
      for (const cellClass of [CANCELLED, DRIVEN]) {
        const place = CLASSES * node + cellClass;
        tallies.push(place, fit.column.cellsIn(cellClass) - view.cells[place]);
      }
    } else {
      for (const negative of [false, true]) parents.copyRow(view.parents, edgeTo(node, negative));
      for (let row = 0; row < MISS_ROWS; row++) missed.copyRow(view.missed, missAt(node, row));
    }
  }
  return {
    parents: parents.finish(),
    missed: missed.finish(),
    tallies: Int32Array.from(tallies),
    thin,
    rewired,
  };
});

/** Refits the nodes whose cells have changed. */
export async function refit(
  description: Description,
  {
    retired = [],
    degrees,
    raising = false,
    rewiring = false,
    inhibition = description.inhibition,
    start,
  }: RefitOptions = {},
): Promise<void> {
  const { job, view, thin, revisions } = description;
  const isRetired = job.shared("retired", Uint8Array, view.units);
  for (const unit of retired) {
    isRetired[unit] = 1;
    revisions.touch("cells", rowOf(view.children, unit).map(endOf));
  }
  const stale = job.shared("stale", Uint8Array, view.nodes);
  if (view.units === 0 || !revisions.markChanged("cells", "refit", stale)) return;
  const shared = {
    key: job.key(),
    view,
    prices: pricesOf(view, rewiring),
    retired: isRetired,
    rewiring,
    unsigned: (rewiring || degrees !== undefined) && hasRareNegatives(view),
    degrees,
    raising,
    inhibition,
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
    for (let i = 0; i < part.thin.length; i += 2) thin[part.thin[i]] = part.thin[i + 1];
    for (let i = 0; i < part.rewired.length; i += 2) {
      view.thresholds[part.rewired[i]] = part.rewired[i + 1];
      revisions.touch("edges", [part.rewired[i]]);
    }
  }
  revisions.markDone("refit");
  description.inhibition = inhibition;
  await description.edges.commit("columns", view.units);
  await description.misses.commit("columns", view.samples);
}

export function nodesWhere({ nodes }: View, test: (node: number) => boolean): number[] {
  const found: number[] = [];
  for (let node = 0; node < nodes; node++) if (test(node)) found.push(node);
  return found;
}

/** Has the next refit look at the nodes with misses or thin edges, which new samples or new units could change. */
export function reopenNodes({ view, thin, revisions }: Description): void {
  const { indptr } = view.missed;
  const isOpen = (node: number): boolean =>
    thin[node] > 0 || indptr[missAt(node + 1, 0)] > indptr[missAt(node, 0)];
  revisions.touch("cells", nodesWhere(view, isOpen));
}

/** The last refit, of the nodes with thin edges. */
export async function refitThinEdges(description: Description): Promise<void> {
  const { job, view, thin, revisions } = description;
  revisions.touch(
    "cells",
    nodesWhere(view, (node) => thin[node] > 0),
  );
  await refit(description, { degrees: await degreesOf(job, view) });
  await description.dropIdleUnits();
}

/** Refits the thresholds of the nodes that have misses, if this is a layer with thresholds. */
export async function refitThresholds(description: Description): Promise<void> {
  if (!(await thresholdsPay(description))) return;
  reopenNodes(description);
  await refit(description, { raising: true });
}
