/* New units for every level at once, from its misses. */

import type { FitSettings } from "../../fit/fitted.js";
import { countRows, emptyRows, ListsBuilder, rowOf } from "../../matrix/lists.js";
import { Description } from "../threshold/description.js";
import { Sweep } from "../threshold/discover.js";
import { goesAstray } from "../threshold/rounds.js";
import { fromPairs } from "./pairs.js";
import type { Misses } from "./refit.js";
import { isWarm, type NewUnits, type Stack } from "./stack.js";

export const NO_UNITS: NewUnits = { children: emptyRows(0), uses: emptyRows(0) };

/** The search of a single layer finds whole units in one go, where they stand out and don't fire in groups. */
async function fromAnchors(stack: Stack, { lists }: Misses, settings: FitSettings): Promise<NewUnits> {
  const { job, samples } = stack;
  const ones = new ListsBuilder();
  for (let row = 0; row < countRows(lists); row += 2) {
    const drawn = rowOf(lists, row);
    ones.addRow(drawn.subarray(0, drawn.findLastIndex((sample) => sample < samples) + 1));
  }
  const bare = await Description.ofOnes(job, ones.finish(), samples, false);
  if (await goesAstray(bare, new Sweep(bare), settings)) return NO_UNITS;
  await bare.dropIdleUnits();
  return bare.view;
}

/** @param given the units that anchors have found above the first level, if they have been tried there */
export async function propose(
  stack: Stack,
  misses: readonly Misses[],
  settings: FitSettings,
  given?: NewUnits,
): Promise<void> {
  for (let index = misses.length - 1; index >= 0; index--) {
    const isTried = index === 0 && (given !== undefined || isWarm(stack.levels[0]));
    const found = isTried ? (given ?? NO_UNITS) : await fromAnchors(stack, misses[index], settings);
    const seeds = await settings.stopwatch.time("discover", () =>
      fromPairs(stack, index, misses[index], found.children),
    );
    for (const units of [found, seeds]) await stack.addUnits(index, units);
  }
}
