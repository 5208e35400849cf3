/* Step 3: with the codes fixed, give each node its cheapest set of parents. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countItems, type Lists, ListsBuilder, rowLength, rowOf } from "../../matrix/lists.js";
import { CANCELLED, CLASSES, DRIVEN, edgeTo, endOf, MISS_ROWS, missAt } from "../../net/encode/cells.js";
import { type Prices, pricesOf } from "./cost.js";
import { type Degrees, degreesOf } from "./degrees.js";
import type { Description, View } from "./description.js";
import { type Allowed, NodeFit } from "./node.js";

/** A node with this many misses, plus that many times the mean, may have stand-ins for its true parents. */
const STUCK = { misses: 4, means: 3 };
/** Bounds the lists that one task returns. */
const NODES_PER_TASK = 2 ** 12;

export interface RefitOptions {
  /** Units that are to lose all their edges. */
  readonly retired?: readonly number[];
  /** Given once no more samples will come. Then thin edges get a second look. */
  readonly degrees?: Degrees;
}

interface RefitInput extends Range {
  readonly key: string;
  readonly view: View;
  readonly prices: Prices;
  readonly allowed: Allowed;
  readonly degrees: Degrees | undefined;
  readonly stale: Uint8Array;
  readonly thin: Int32Array;
  readonly rewired: Uint8Array;
}

interface Refitted {
  readonly parents: Lists;
  readonly missed: Lists;
}

function refitNode(fit: NodeFit, node: number, { view, allowed, degrees, thin, rewired }: RefitInput): void {
  const { column } = fit;
  fit.load(node);
  fit.improve(allowed);
  if (column.misses > STUCK.misses + (STUCK.means * countItems(view.missed)) / view.nodes) {
    fit.retryFrom([], allowed);
  } else if (degrees && fit.thin.length > 0) {
    // One true edge may do the work of several that each mend a cell by chance, or be likelier than its rival.
    const { thin: doubtful } = fit;
    fit.retryFrom(
      column.edges.filter((edge) => !doubtful.includes(edge)),
      allowed,
    );
  }
  thin[node] = fit.thin.length;
  for (const cellClass of [CANCELLED, DRIVEN]) {
    view.cells[CLASSES * node + cellClass] = column.tally[2 * cellClass] + column.tally[2 * cellClass + 1];
  }
  if (fit.changed) rewired[node] = 1;
}

export const refitTask = defineTask("threshold.refit", (input: RefitInput, context: Context): Refitted => {
  const { key, view, prices, degrees, stale, start, end } = input;
  const fit = context.keep(key, () => new NodeFit(view, prices, degrees));
  const parents = new ListsBuilder();
  const missed = new ListsBuilder();
  for (let node = start; node < end; node++) {
    if (stale[node]) {
      refitNode(fit, node, input);
      fit.column.write(parents, missed);
    } else {
      for (const negative of [false, true]) parents.copyRow(view.parents, edgeTo(node, negative));
      for (let row = 0; row < MISS_ROWS; row++) missed.copyRow(view.missed, missAt(node, row));
    }
  }
  return { parents: parents.finish(), missed: missed.finish() };
});

function countPositiveEdges({ parents, nodes }: View): number {
  let count = 0;
  for (let node = 0; node < nodes; node++) count += rowLength(parents, edgeTo(node, false));
  return count;
}

/** Refits the stale nodes. */
export async function refit(
  description: Description,
  { retired = [], degrees }: RefitOptions = {},
): Promise<void> {
  const { job, view, stale, thin, rewired } = description;
  const allowed = { negative: view.negative, retired: job.shared("retired", Uint8Array, view.units) };
  for (const unit of retired) {
    allowed.retired[unit] = 1;
    for (const edge of rowOf(view.children, unit)) stale[endOf(edge)] = 1;
  }
  if (view.units === 0 || !stale.includes(1)) return;
  const shared = { key: job.key(), view, prices: pricesOf(view), allowed, degrees, stale, thin, rewired };
  const inputs = job.split(view.nodes, { max: NODES_PER_TASK }).map((range) => ({ ...shared, ...range }));
  const positiveEdges = countPositiveEdges(view);
  const parents = description.edges.draft("columns");
  const missed = description.misses.draft("columns");
  for await (const part of job.stream(refitTask, inputs, "refit")) {
    parents.append(part.parents);
    missed.append(part.missed);
  }
  stale.fill(0);
  if (rewired.includes(1)) description.tidy = false;
  await description.edges.commit("columns", view.units);
  await description.misses.commit("columns", view.samples);
  if (countPositiveEdges(description.view) !== positiveEdges) description.clear = false;
}

/** Marks as stale the nodes that have misses or thin edges, which new samples or new units could change. */
export function reopenNodes({ view, stale, thin }: Description): void {
  const { indptr } = view.missed;
  for (let node = 0; node < view.nodes; node++) {
    if (thin[node] > 0 || indptr[missAt(node + 1, 0)] > indptr[missAt(node, 0)]) stale[node] = 1;
  }
}

/** The last refit, of the nodes with thin edges. */
export async function refitThinEdges(description: Description): Promise<void> {
  const { job, view, stale, thin } = description;
  for (let node = 0; node < view.nodes; node++) if (thin[node] > 0) stale[node] = 1;
  if (stale.includes(1)) await refit(description, { degrees: await degreesOf(job, view) });
  await description.dropIdleUnits();
}
