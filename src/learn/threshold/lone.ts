/* Discovery needs two samples that share two ones. These are the units that have one use, or one positive child. */

import { countItems, listsFrom, rowLength, rowOf } from "../../matrix/lists.js";
import { classOf, DRIVEN, edgeTo, IDLE, missAt, nodeOf } from "../../net/encode/cells.js";
import { entropy } from "../../stats/entropy.js";
import { missCost, onesPerUse, type Prices, pricesOf, unitCost } from "./cost.js";
import { cellsIn, type Description, isOftenRaised, missesIn, type View } from "./description.js";
import { addFinds } from "./discover.js";
import type { Find } from "./find.js";
import { RARE, TIDY } from "./settings.js";
import { mayHaveOneChild } from "./suspects.js";

/** What an edge saves that mends so many of a node's misses in one class, and changes no other cell. */
function savingAt(
  view: View,
  { priors, edge }: Prices,
  node: number,
  cellClass: number,
  mended: number,
): number {
  const [misses, cells] = [missesIn(view, node, cellClass), cellsIn(view, node, cellClass)];
  const prior = priors[cellClass];
  return missCost(misses, cells, prior) - missCost(misses - mended, cells - mended, prior) - edge;
}

/** Whether the units' uses suggest that some unit has only one. Thresholds spread them far more than chance does. */
function expectsOneUse(view: View): boolean {
  const meanUses = countItems(view.uses) / view.units;
  if (view.units * meanUses * Math.exp(-meanUses) >= RARE.minLoneChance) return true;
  let rare = 0;
  for (let unit = 0; unit < view.units; unit++) rare += Number(rowLength(view.uses, unit) <= TIDY.fewUses);
  return rare > RARE.manyRare * view.units && isOftenRaised(view);
}

/** The units that one sample alone shows, as its unexplained ones. */
function onceUsed(view: View, prices: Prices): Find[] {
  if (!expectsOneUse(view)) return [];
  // A few ones are likelier the rare children of a unit that is on.
  const fewest = onesPerUse(view) / 2;
  const finds: Find[] = [];
  for (let sample = 0; sample < view.samples; sample++) {
    const children = [...rowOf(view.misses, sample)].filter((miss) => classOf(miss) === IDLE).map(nodeOf);
    const saving = children.reduce(
      (sum, node) => sum + savingAt(view, prices, node, IDLE, 1),
      -unitCost(1, view.samples),
    );
    if (saving > 0 && children.length >= fewest)
      finds.push({ children: children.sort((a, b) => a - b), uses: 1 });
  }
  return finds;
}

/**
 * The edges of a unit that is on wherever this node is an unexplained 1, if it pays. Alone it would only rename those
 * ones, so it has to earn its place by the zeros that it cancels.
 */
function withOneChild(view: View, child: number, prices: Prices): number[] | undefined {
  const samples = rowOf(view.missed, missAt(child, IDLE));
  const zeros = new Map<number, number>();
  for (const sample of samples) {
    for (const miss of rowOf(view.misses, sample))
      if (classOf(miss) === DRIVEN) zeros.set(nodeOf(miss), (zeros.get(nodeOf(miss)) ?? 0) + 1);
  }
  const edges = [edgeTo(child, false)];
  let saving = savingAt(view, prices, child, IDLE, samples.length) - unitCost(samples.length, view.samples);
  for (const [node, mended] of zeros) {
    // Of these samples, the node is driven in about its usual share, and the edge would cancel it in all of those.
    const reached = Math.max(mended, (samples.length * cellsIn(view, node, DRIVEN)) / view.samples);
    const own = savingAt(view, prices, node, DRIVEN, mended) - entropy(mended, reached);
    if (own <= 0 || 2 * mended < reached) continue;
    saving += own;
    edges.push(edgeTo(node, true));
  }
  return saving > 0 && edges.length > 1 ? edges.sort((a, b) => a - b) : undefined;
}

/** Adds the units of both kinds, and returns their expected uses. */
export async function addLoneUnits(description: Description): Promise<number[]> {
  const { view, job } = description;
  const prices = pricesOf(view);
  const units: number[][] = [];
  const uses: number[] = [];
  for (let node = 0; view.negative && node < view.nodes; node++) {
    const expected = (missesIn(view, node, IDLE) * view.samples) / (cellsIn(view, node, IDLE) + 1);
    if (!mayHaveOneChild(view, expected)) continue;
    const edges = withOneChild(view, node, prices);
    await job.pause();
    if (edges === undefined) continue;
    units.push(edges);
    uses.push(expected);
  }
  const once = onceUsed(view, prices);
  if (units.length > 0) await description.addUnits(listsFrom(units));
  return [...uses, ...(await addFinds(description, once))];
}
