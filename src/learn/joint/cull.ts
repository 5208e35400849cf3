/*
 * With a layer above to drive it, a small unit can stand in for a node's missing edges, and then no miss votes for those.
 * So where small units are far more common than chance would make them, they go. A true one is seeded again.
 */

import { SETTINGS } from "./settings.js";
import { sizesAbove } from "./sizes.js";
import { countNodes, type Stack } from "./stack.js";

/** If it deletes any, it returns a function that brings the stack back to what it was. */
export async function cull(stack: Stack): Promise<(() => Promise<void>) | undefined> {
  let undo: (() => Promise<void>) | undefined;
  for (let index = 1; index + 1 < stack.levels.length; index++) {
    const { sizes, small } = sizesAbove(stack.levels[index - 1], countNodes(stack.levels[index]));
    const leaving = new Set(
      [...sizes.keys()].filter((unit) => unit >= stack.fixedIn(index) && sizes[unit] < small),
    );
    const isDriven = stack.levels[index].parents.indices.length >= sizes.length;
    if (!isDriven || leaving.size < SETTINGS.fewSmall * sizes.length) continue;
    undo ??= stack.mark();
    await stack.remove(index, leaving);
  }
  return undo;
}
