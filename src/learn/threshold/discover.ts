/* Step 1: find new units among the ones that nothing explains yet. */

import { type Context, defineTask } from "../../engine/task.js";
import { countItems } from "../../matrix/lists.js";
import { IDLE } from "../../net/encode/cells.js";
import { AnchorSearch } from "./anchor.js";
import { type Description, missesIn, type View } from "./description.js";
import type { Find } from "./find.js";
import { Harvest } from "./harvest.js";
import { SWEEP } from "./settings.js";
import { MAX_SAMPLES, Tile } from "./tile.js";

/** Bounds the finds that one task returns. */
const ANCHORS_PER_TASK = 256;
const FINDS_PER_PAUSE = 256;

export const searchTask = defineTask(
  "threshold.search",
  (input: { key: string; view: View; anchors: Int32Array; refitted: number }, context: Context): Find[][] => {
    const { key, view, anchors, refitted } = input;
    const search = context.keep(key, () => new AnchorSearch(new Tile(context, view), refitted));
    return Array.from(anchors, (anchor) => search.findParents(anchor));
  },
);

/** The nodes that are worth a search, those with the most unexplained ones first. */
function rankAnchors(view: View, spent?: Uint8Array): Int32Array {
  const { nodes } = view;
  const keys = new Float64Array(nodes);
  let count = 0;
  for (let node = 0; node < nodes; node++) {
    const unexplained = missesIn(view, node, IDLE);
    if (unexplained >= SWEEP.minUnexplained && !spent?.[node]) keys[count++] = unexplained * nodes + node;
  }
  keys.subarray(0, count).sort();
  return new Int32Array(count).map((_, i) => keys[count - 1 - i] % nodes);
}

/** How many of these anchors, from the first on, one wave may take. */
function countAffordable(view: View, anchors: Int32Array): number {
  let count = 0;
  for (let visits = 0; count < anchors.length && visits < SWEEP.maxVisits * view.samples; count++)
    visits += Math.min(MAX_SAMPLES, missesIn(view, anchors[count], IDLE));
  return count;
}

/** Each anchor's finds. */
async function search(
  { job, view }: Description,
  anchors: Int32Array,
  refitted = view.units,
): Promise<Find[][]> {
  const key = job.key();
  const inputs = job
    .split(anchors.length, { max: ANCHORS_PER_TASK })
    .map(({ start, end }) => ({ key, view, refitted, anchors: anchors.slice(start, end) }));
  return (await job.map(searchTask, inputs, "discover")).flat();
}

/** Whether any of a few anchors, spread over the ones, has a parent. A layer that explains much can't hide from that. */
export async function hasWideStructure(description: Description): Promise<boolean> {
  const { view } = description;
  const ranked = rankAnchors(view);
  const step = countItems(view.missed) / SWEEP.probeAnchors;
  let ones = 0;
  const anchors = ranked.filter((node) => {
    const before = Math.floor(ones / step);
    ones += missesIn(view, node, IDLE);
    return Math.floor(ones / step) > before;
  });
  return (await search(description, anchors)).some((finds) => finds.length > 0);
}

/** The finds of all the nodes, without adding them. */
export async function searchEverywhere(description: Description): Promise<Find[]> {
  return (await search(description, rankAnchors(description.view))).flat();
}

/**
 * The common finds, the commonest first. Rare ones are often composites or flaws of common ones, so they wait
 * until those are in place, and the true ones among them are found again.
 */
function commonest(finds: Find[]): Find[] {
  finds.sort((a, b) => b.uses - a.uses);
  const typical = finds[Math.floor(SWEEP.common.rank * finds.length)];
  return finds.filter(({ uses }) => uses >= SWEEP.common.share * typical.uses);
}

/** Adds the common finds as units, and returns their expected uses. */
export async function addFinds(description: Description, finds: Find[]): Promise<number[]> {
  const harvest = new Harvest(description.nodes);
  for (const [i, find] of commonest(finds).entries()) {
    harvest.add(find);
    if (i % FINDS_PER_PAUSE === 0) await description.job.pause();
  }
  if (harvest.uses.length > 0) await description.addUnits(harvest.children.finish());
  return harvest.uses;
}

/**
 * One pass of discovery over the nodes, in waves of anchors. A wave searches a frozen description and its finds
 * are taken in a fixed order, so the result does not depend on the threads.
 */
export class Sweep {
  done = false;
  /** The units that there were before it. */
  readonly oldUnits: number;
  /** Per node, 1 once it has been searched in vain. */
  readonly #spent: Uint8Array;
  #waveSize: number;

  constructor(private readonly description: Description) {
    this.#spent = new Uint8Array(description.nodes);
    this.oldUnits = description.units;
    this.#waveSize = Math.ceil(SWEEP.firstWaveShare * description.nodes);
  }

  /** Adds the next wave's units, and returns their expected uses. */
  async wave(): Promise<number[]> {
    const { description } = this;
    const ranked = rankAnchors(description.view, this.#spent);
    const affordable = countAffordable(description.view, ranked);
    const anchors = ranked.subarray(0, Math.min(this.#waveSize, affordable));
    const found = await search(description, anchors, this.oldUnits);
    for (const [i, own] of found.entries()) if (own.length === 0) this.#spent[anchors[i]] = 1;
    const finds = found.flat();
    // Once a wave holds every node that is left, each has had its turn.
    this.done = anchors.length === ranked.length || (anchors.length === affordable && finds.length === 0);
    this.#waveSize *= 2;
    return addFinds(description, finds);
  }
}
