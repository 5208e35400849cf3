/* A row of random bits fits any unit by half, and a few such rows would earn edges that the others never test. */

import { countItems, type Lists, listsFrom, rowLength, rowOf } from "../../matrix/lists.js";
import { CLASSES, classAt, endOf, isNegative, MISS_ROWS } from "../../net/encode/cells.js";
import type { Description, Tallies, View } from "./description.js";
import type { Relation } from "./relation.js";
import { ROUNDS } from "./settings.js";

const EMPTY_ROW = listsFrom([[]]);

/** Takes a sample's cells out of the tallies. */
function withoutCells({ codes, children, thresholds }: View, sample: number): Tallies {
  const sums = new Map<number, number>();
  const reached = new Set<number>();
  for (const unit of rowOf(codes, sample)) {
    for (const edge of rowOf(children, unit)) {
      sums.set(endOf(edge), (sums.get(endOf(edge)) ?? 0) + (isNegative(edge) ? -1 : 1));
      if (!isNegative(edge)) reached.add(endOf(edge));
    }
  }
  const classOf = (node: number): number => classAt(sums.get(node) ?? 0, 1, thresholds[node]);
  return Int32Array.from([...reached].flatMap((node) => [CLASSES * node + classOf(node), -1]));
}

async function blank(relation: Relation, rows: Lists, wild: readonly number[], width: number): Promise<void> {
  const draft = relation.draft("rows");
  let start = 0;
  for (const sample of wild) {
    draft.append(rows, start, sample);
    draft.append(EMPTY_ROW);
    start = sample + 1;
  }
  draft.append(rows, start);
  await relation.commit("rows", width);
}

/** Replaces each wild row by an empty one, and counts it. */
export async function blankWildRows(description: Description): Promise<void> {
  const { view } = description;
  const { misses, samples, nodes, units } = view;
  const limit = Math.max(
    ROUNDS.fewestWild,
    ROUNDS.wild.share * nodes,
    (ROUNDS.wild.times * countItems(misses)) / samples,
  );
  const wild: number[] = [];
  for (let sample = 0; sample < samples; sample++) if (rowLength(misses, sample) > limit) wild.push(sample);
  if (wild.length === 0 || units === 0) return;
  for (const sample of wild) description.addTallies(withoutCells(view, sample));
  await blank(description.codes, view.codes, wild, units);
  await blank(description.misses, misses, wild, MISS_ROWS * nodes);
  description.wildRows += wild.length;
  description.revisions.touch("cells", view.thresholds.keys());
}
