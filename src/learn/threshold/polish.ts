/* The last flaws of a layer that explains nearly every 1. What is left there is too rare to be noise. */

import { countItems, evenPicks, rowOf } from "../../matrix/lists.js";
import { CANCELLED, classOf, countPositive, DRIVEN, IDLE, nodeOf } from "../../net/encode/cells.js";
import { layerTotals, missCost, pricesOf, unitCost } from "./cost.js";
import { cellsIn, type Description, missesIn, type View } from "./description.js";
import { addFinds } from "./discover.js";
import { encode } from "./encode.js";
import type { Find } from "./find.js";
import { nodesWhere, refit } from "./refit.js";
import { Screen } from "./suspects.js";
import { tidy } from "./tidy.js";

/** With more than this share of the ones unexplained, they are noise or the layer is rough. */
const MAX_UNEXPLAINED = 0.05;
/** A node stands out with this many times the mean number of misses in a class. */
const OUTLIER = 3;
/** A unit with one use is believed where the others' uses give at least this chance that there is such a unit. */
const MIN_LONE_CHANCE = 0.01;
const PROBE_UNITS = 16;
/** Units with fewer uses than this have companions by chance. */
const MIN_MEAN_USES = 16;

/** The units that one sample alone shows, as its unexplained ones. */
function loneFinds(view: View): Find[] {
  const meanUses = countItems(view.uses) / view.units;
  if (view.units * meanUses * Math.exp(-meanUses) < MIN_LONE_CHANCE) return [];
  const { priors, edge } = pricesOf(view);
  const savingAt = (node: number): number => {
    const [misses, cells] = [missesIn(view, node, IDLE), cellsIn(view, node, IDLE)];
    return missCost(misses, cells, priors[IDLE]) - missCost(misses - 1, cells - 1, priors[IDLE]) - edge;
  };
  // A few ones are likelier the rare children of a unit that is on.
  const fewest = countPositive(view.children).reduce((sum, size) => sum + size) / view.units / 2;
  const finds: Find[] = [];
  for (let sample = 0; sample < view.samples; sample++) {
    const children = [...rowOf(view.misses, sample)].filter((miss) => classOf(miss) === IDLE).map(nodeOf);
    const saving = children.reduce((sum, node) => sum + savingAt(node), -unitCost(1, view.samples));
    if (saving > 0 && children.length >= fewest)
      finds.push({ children: children.sort((a, b) => a - b), uses: 1 });
  }
  return finds;
}

/** Whether most units fire in company, as those below another layer do. One can then stand in for another. */
function fireInCompany(view: View): boolean {
  if (countItems(view.uses) < MIN_MEAN_USES * view.units) return false;
  const screen = new Screen(view, 0);
  const probes = evenPicks(Int32Array.from(new Array(view.units).keys()), PROBE_UNITS);
  return 2 * probes.filter((unit) => screen.hasCompanions(unit)).length > probes.length;
}

/** The nodes whose parents may be a local optimum: those with many misses, and those that may have new stand-ins. */
function doubtfulNodes({ view, revisions }: Description): number[] {
  const { misses } = layerTotals(view);
  const doubtful = new Uint8Array(view.nodes);
  if (fireInCompany(view)) revisions.markChanged("edges", "polish", doubtful);
  const standsOut = (node: number): boolean =>
    misses.some((all, cellClass) => missesIn(view, node, cellClass) > (OUTLIER * all) / view.nodes);
  return nodesWhere(view, (node) => view.thresholds[node] === 0 && (doubtful[node] > 0 || standsOut(node)));
}

/** Adds lone units, rewires doubtful nodes and takes composites apart. Returns how many units came or went. */
export async function polish(description: Description): Promise<number> {
  const { misses, cells } = layerTotals(description.view);
  const unexplained = misses[IDLE] + misses[CANCELLED];
  if (unexplained >= MAX_UNEXPLAINED * (unexplained + cells[DRIVEN] - misses[DRIVEN])) return 0;
  const newUses = await addFinds(description, loneFinds(description.view));
  if (newUses.length > 0) await encode(description, { newUses });
  const doubtful = doubtfulNodes(description);
  if (doubtful.length === 0) return newUses.length;
  description.revisions.touch("cells", doubtful);
  await refit(description, { rewiring: true });
  description.revisions.markDone("polish");
  await encode(description);
  await refit(description);
  await description.dropIdleUnits();
  const flawed = countItems(description.view.misses) > 0;
  return newUses.length + (flawed ? await tidy(description, { settled: true }) : 0);
}
