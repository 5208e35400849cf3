/* The last flaws of a layer that explains nearly every 1. What is left there is too rare to be noise. */

import { countItems, evenPicks } from "../../matrix/lists.js";
import { CANCELLED, DRIVEN, IDLE } from "../../net/encode/cells.js";
import { layerTotals } from "./cost.js";
import { type Description, missesIn, type View } from "./description.js";
import { encode } from "./encode.js";
import { addLoneUnits } from "./lone.js";
import { nodesWhere, refit } from "./refit.js";
import { Screen } from "./suspects.js";
import { tidy } from "./tidy.js";

/** With more than this share of the ones unexplained, they are noise or the layer is rough. */
const MAX_UNEXPLAINED = 0.05;
/** Past this many misses, which lost ones can give, a polish would take longer than all the rounds. */
const MAX_MISSES = 2 ** 20;
/** A node stands out with this many times the mean number of misses in a class. */
const OUTLIER = 3;
const PROBE_UNITS = 16;
/** Units with fewer uses than this have companions by chance. */
const MIN_MEAN_USES = 16;

/** Whether most units fire in company, as those below another layer do. One can then stand in for another. */
function fireInCompany(view: View): boolean {
  if (countItems(view.uses) < MIN_MEAN_USES * view.units) return false;
  const screen = new Screen(view, 0);
  const probes = evenPicks(Int32Array.from(new Array(view.units).keys()), PROBE_UNITS);
  return 2 * probes.filter((unit) => screen.hasCompanions(unit)).length > probes.length;
}

/** The nodes whose parents may be a local optimum: those that miss many ones, and those that may have new stand-ins. */
function doubtfulNodes({ view, revisions }: Description, again: boolean): number[] {
  const { misses } = layerTotals(view);
  const doubtful = new Uint8Array(view.nodes);
  if (again || fireInCompany(view)) revisions.markChanged("edges", "polish", doubtful);
  const standsOut = (node: number): boolean =>
    [IDLE, CANCELLED].some((each) => missesIn(view, node, each) > (OUTLIER * misses[each]) / view.nodes);
  return nodesWhere(
    view,
    (node) => view.thresholds[node] === 0 && (doubtful[node] > 0 || (!again && standsOut(node))),
  );
}

/**
 * Adds lone units, rewires doubtful nodes and takes composites apart. Returns how many units came or went.
 *
 * @param again whether these samples have had a polish, so that only what it changed needs another
 */
export async function polish(description: Description, again: boolean): Promise<number> {
  const { misses, cells } = layerTotals(description.view);
  const unexplained = misses[IDLE] + misses[CANCELLED];
  if (unexplained >= MAX_UNEXPLAINED * (unexplained + cells[DRIVEN] - misses[DRIVEN])) return 0;
  if (countItems(description.view.misses) > MAX_MISSES) return 0;
  const newUses = again ? [] : await addLoneUnits(description);
  if (newUses.length > 0) {
    await encode(description, { newUses });
    await refit(description);
  }
  const doubtful = doubtfulNodes(description, again);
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
