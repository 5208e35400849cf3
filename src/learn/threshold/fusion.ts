/* Spots a fusion: one unit that stands for two, and fires whenever either does. */

import { countBits } from "../../matrix/bits.js";
import { evenPicks, fetchRows, rowOf } from "../../matrix/lists.js";
import { classOf, DRIVEN, edgeTo, nodeOf } from "../../net/encode/cells.js";
import type { View } from "./description.js";

/** The samples that are looked at, a bit each in one word. */
const PROBES = 32;
/** In a fusion, a good share of the children are off in every sample. */
const MIN_OFF_SHARE = 0.15;
/** A split must leave at most this share of those misses. Noise that is independent per child leaves over half. */
const MAX_LEFT = 1 / 3;
/** Each half needs this many samples, and this many children of its own. */
const MIN_HALF = { samples: 3, children: 2 };

/** Per positive edge of the unit, the probes in which that child is driven but off. */
function offMasks({ misses }: View, positive: readonly number[], probes: Int32Array): number[] {
  const masks = new Array<number>(positive.length).fill(0);
  fetchRows(misses.indptr, misses.indices, probes);
  for (let probe = 0; probe < probes.length; probe++) {
    for (let i = misses.indptr[probes[probe]], end = misses.indptr[probes[probe] + 1]; i < end; i++) {
      if (classOf(misses.indices[i]) !== DRIVEN) continue;
      const place = positive.indexOf(edgeTo(nodeOf(misses.indices[i]), false));
      if (place >= 0) masks[place] |= 1 << probe;
    }
  }
  return masks;
}

/** The edges of the two units that `unit` stands for, or nothing if its children are off independently. */
export function splitFusion(view: View, unit: number, positive: readonly number[]): number[][] {
  const probes = evenPicks(rowOf(view.uses, unit), PROBES);
  const masks = offMasks(view, positive, probes);
  const before = masks.reduce((sum, mask) => sum + countBits(mask), 0);
  if (before < MIN_OFF_SHARE * probes.length * positive.length) return [];
  const all = -1 >>> (PROBES - probes.length);
  let best: number[][] = [];
  let fewest = MAX_LEFT * before;
  // Each child in turn tells the two halves of the samples apart.
  for (const pivot of masks) {
    const sides = [pivot, all & ~pivot];
    if (sides.some((side) => countBits(side) < MIN_HALF.samples)) continue;
    let left = 0;
    const halves = sides.map((side) =>
      positive.filter((_, i) => {
        const off = countBits(masks[i] & side);
        const on = countBits(side) - off;
        left += Math.min(off, on);
        return on > off;
      }),
    );
    const own = halves.map((half, i) => half.filter((edge) => !halves[1 - i].includes(edge)).length);
    if (left >= fewest || Math.min(...own) < MIN_HALF.children) continue;
    best = halves;
    fewest = left;
  }
  return best;
}
