/* New units for every level at once, from its misses. */

import type { FitSettings } from "../../fit/fitted.js";
import { countRows, emptyRows, ListsBuilder, rowOf } from "../../matrix/lists.js";
import { endOf, isNegative } from "../../net/encode/cells.js";
import { Description } from "../threshold/description.js";
import { Sweep } from "../threshold/discover.js";
import { goesAstray } from "../threshold/rounds.js";
import { loneUnits, quietStrays } from "./lone.js";
import { fromPairs } from "./pairs.js";
import type { Misses } from "./refit.js";
import { regroupings } from "./regroup.js";
import { GROWN, isWarm, type Level, type Newborn, type NewUnits, type Stack } from "./stack.js";
import { paying } from "./trial.js";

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

/** With weights that are just enough to turn a child on. */
function asSeeds({ biases }: Level, { children, uses }: NewUnits): Newborn[] {
  return Array.from({ length: countRows(children) }, (_, unit) => ({
    children: Array.from(rowOf(children, unit), (edge) => ({
      end: endOf(edge),
      weight: (isNegative(edge) ? -1 : 1) * Math.max(2, 1 - biases[endOf(edge)]),
      worth: 0,
    })),
    uses: rowOf(uses, unit),
  }));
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
    const { scratch, samples } = stack;
    scratch.draft("columns").append(misses[index].lists);
    await scratch.commit("columns", misses[index].draws * samples);
    await settings.stopwatch.time("discover", async () => {
      const paired = await fromPairs(stack, index, found.children);
      const seeds = [found, paired].flatMap((units) => asSeeds(stack.levels[index], units));
      if (index + 1 < stack.levels.length && !isWarm(stack.levels[index])) {
        const parts = await regroupings(stack, index);
        const lone = await loneUnits(stack, index, seeds);
        const pay = await paying(stack, index, [...parts, ...lone]);
        quietStrays(stack, index, pay);
        await stack.addUnits(index, pay, GROWN);
      }
      await stack.addUnits(index, seeds, 0);
    });
  }
}
