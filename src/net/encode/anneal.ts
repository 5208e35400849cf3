/*
 * First codes for a crowded layer. There a unit's children are often cancelled, and it pays only once the units that
 * cancel them are on too, so single switches get stuck. Gibbs sweeps under a softer cost don't.
 */

import { SUMS } from "../../engine/kernels/warm.js";
import type { Context } from "../../engine/task.js";
import { concatLists, type Lists, ListsBuilder, rowLength } from "../../matrix/lists.js";
import { chainOf, type SoftLayer, toByte } from "../gibbs/chain.js";
import { planesOf, rowsOf, sliceBlocks } from "../gibbs/planes.js";
import { logistic, logit } from "../logistic/levels.js";
import { CLASSES, DRIVEN, endOf, IDLE, isNegative } from "./cells.js";
import type { CodeModel } from "./threshold.js";

/** The log-odds that one parent adds to a node. */
const SLOPE = 8;
/** The temperature of each sweep. */
const HEATS = [...new Array<number>(10).fill(1), 0.5, 0];
/** A layer is crowded with this many active parents to a node. Sweeps visit every edge, so they also need this share of them active. */
const CROWDED = { parents: 0.6, share: 0.01 };

export function isCrowded({ nodes, children, rates, weights, thresholds }: CodeModel): boolean {
  const active = rates.reduce((sum, rate, unit) => sum + rate * rowLength(children, unit), 0);
  const fits = !(weights && thresholds);
  return fits && active > Math.max(CROWDED.parents * nodes, CROWDED.share * children.indices.length);
}

/** The layer with each edge's sign for its weight, and a logistic step for each threshold. */
function soften({ nodes, children, rates, noise, thresholds }: CodeModel): SoftLayer {
  const bySign = new ListsBuilder();
  for (let unit = 0; unit < rates.length; unit++) {
    for (const negative of [false, true]) {
      for (let i = children.indptr[unit]; i < children.indptr[unit + 1]; i++)
        if (isNegative(children.indices[i]) === negative) bySign.push(endOf(children.indices[i]));
      bySign.endRow();
    }
  }
  const rises = new Uint8Array(2 * SUMS.count * nodes);
  for (let node = 0, at = 0; node < nodes; node++) {
    const [least, most] = [noise[CLASSES * node + IDLE], 1 - noise[CLASSES * node + DRIVEN]];
    const chanceAt = (sum: number): number =>
      least + (most - least) * logistic(SLOPE * (sum - (thresholds?.[node] ?? 0) - 0.5));
    for (let sum = SUMS.lowest; sum < SUMS.lowest + SUMS.count; sum++) {
      const [before, after] = [chanceAt(sum), chanceAt(sum + 1)];
      rises[at++] = toByte(Math.log((1 - after) / (1 - before)));
      rises[at++] = toByte(Math.log(after / before));
    }
  }
  return { children: bySign.finish(), priors: Uint8Array.from(rates, (rate) => toByte(logit(rate))), rises };
}

/** From rows of ones to their first codes. Empty rows fill up the last block. */
export function annealer(context: Context, model: CodeModel): (ones: Lists) => Lists {
  const { record, bits, codes } = chainOf(context, soften(model), model.nodes, HEATS, true);
  return (ones) => {
    const planes = planesOf(ones, model.nodes, (node) => node);
    return concatLists(
      Array.from({ length: planes.blocks }, (_, block) => {
        bits.set(sliceBlocks(planes, block, block + 1).words);
        codes.fill(0);
        context.kernels.drawBlock(record, 0);
        return rowsOf({ blocks: 1, columns: model.rates.length, words: codes }, 0);
      }),
    );
  };
}
