/* Deletes the units of one level that don't pay, and takes composites apart. */

import { defineTask } from "../../engine/task.js";
import { type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { isCommon } from "./lone.js";
import { factor, separate } from "./parts.js";
import { SETTINGS } from "./settings.js";
import { mayBeLone } from "./sizes.js";
import { type Level, meanWeight, packEdges, type Stack, unpackEdges } from "./stack.js";
import { type Unit, unitsOf } from "./units.js";

export interface Moment {
  readonly endsTurn: boolean;
  /** Whether the turns have begun to gain little. */
  readonly isSlow: boolean;
}

interface TidyInput extends Moment {
  readonly below: Level;
  readonly level: Level;
  readonly uses: Lists;
  /** The units that must stay. */
  readonly fixed: number;
}

export const tidyTask = defineTask("joint.tidy", (input: TidyInput) => {
  const { below, fixed, endsTurn, isSlow } = input;
  const units = unitsOf(input.below, input.level, input.uses);
  const parents = unpackEdges(below.parents);
  // A unit with one positive child is no more than a name for that child's noise, unless the layer above says when it is on.
  const keepsLone = mayBeLone(below, units.length) && input.level.parents.indices.length > 0;
  const fewest = ({ uses }: Unit): number => (keepsLone && isCommon(uses, input.uses) ? 1 : 2);
  for (const unit of units.slice(fixed))
    unit.dead =
      unit.age > 1 &&
      (unit.size < fewest(unit) || (unit.payoff < 0 && (endsTurn || unit.age > SETTINGS.warmPasses)));
  // These need passes after them, and a slow turn may be the last.
  const mayBeLast = isSlow && endsTurn;
  separate(units, parents, fixed, mayBeLast);
  if (!mayBeLast && meanWeight(below) > SETTINGS.hard) factor(units, parents, fixed);
  return {
    parents: packEdges(parents),
    uses: listsFrom(units.map(({ uses }) => uses)),
    dead: units.map(({ dead }) => dead),
  };
});

/** Drops the units that don't pay, and takes the composites apart. A new unit has until the end of its turn to pay. */
export async function tidy(stack: Stack, index: number, moment: Moment): Promise<void> {
  const [below, level] = stack.levels.slice(index - 1);
  const input = {
    below,
    level,
    uses: stack.bits(index).columns,
    fixed: stack.fixedIn(index),
    ...moment,
  };
  const { parents, uses, dead } = await stack.job.run(tidyTask, input);
  await stack.rewrite(
    index,
    unpackEdges(parents),
    dead.map((isDead, unit) => (isDead ? undefined : rowOf(uses, unit))),
  );
}
