/* Spots a fusion: one unit that stands for two, and fires whenever either does. */

import { blockOf, MOST_EDGES } from "../../fit/block.js";
import { evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { classOf, DRIVEN, edgeTo, endOf, nodeOf } from "../../net/encode/cells.js";
import type { Prices } from "./cost.js";
import { cellsIn, missesIn, type View } from "./description.js";
import { TIDY } from "./settings.js";

/** The edges of the two units that `unit` stands for, or nothing if its children are off independently. */
export function splitFusion(
  view: View,
  prices: Prices,
  unit: number,
  positive: readonly number[],
): number[][] {
  const isOftenOff = (edge: number): boolean => {
    const usual = prices.errorRates[DRIVEN] * cellsIn(view, endOf(edge), DRIVEN);
    const surplus = missesIn(view, endOf(edge), DRIVEN) - usual;
    return surplus > Math.max(TIDY.half.off * rowLength(view.uses, unit), 2 * Math.sqrt(usual));
  };
  const often = positive.filter(isOftenOff).slice(0, MOST_EDGES);
  if (often.length < 2 * TIDY.half.children) return [];
  const failures = evenPicks(rowOf(view.uses, unit), TIDY.halfProbes).map((sample) =>
    rowOf(view.misses, sample).reduce((bits, miss) => {
      const place = classOf(miss) === DRIVEN ? often.indexOf(edgeTo(nodeOf(miss), false)) : -1;
      return place < 0 ? bits : bits | (1 << place);
    }, 0),
  );
  const { edges, isOff, saving } = blockOf(failures);
  const half = often.filter((_, place) => (edges >> place) & 1);
  const isWhole = Math.min(half.length, often.length - half.length) < TIDY.half.children;
  if (
    isWhole ||
    saving < prices.edge * half.length ||
    failures.filter(isOff).length < TIDY.half.off * failures.length
  )
    return [];
  const all = [...rowOf(view.children, unit)];
  // A child that is seldom off belongs to both.
  return [
    all.filter((edge) => half.includes(edge) || !often.includes(edge)),
    all.filter((edge) => !half.includes(edge)),
  ];
}
