/* Deletes the units of one level that don't pay, and makes one of those that are the same. */

import { type Context, defineTask } from "../../engine/task.js";
import { countCommon, countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { entropy } from "../../stats/entropy.js";
import { disentangle } from "./absorb.js";
import { isCommon } from "./lone.js";
import { factor, separate } from "./parts.js";
import { SETTINGS } from "./settings.js";
import { mayBeLone } from "./sizes.js";
import { type Level, meanWeight, packEdges, type Stack, unpackEdges } from "./stack.js";
import { companionsIn, type Unit, unitsOf } from "./units.js";
import { Wiring } from "./wiring.js";

export interface Moment {
  readonly endsTurn: boolean;
  /** Whether the turns have begun to gain little. */
  readonly isSlow: boolean;
}

interface TidyInput extends Moment {
  readonly below: Level;
  readonly level: Level;
  readonly codes: Lists;
  readonly uses: Lists;
  /** The units that must stay. */
  readonly fixed: number;
}

/** Two units are one if they are nearly always on together, or mostly and for no reason that the layer above gives. */
function merge(units: readonly Unit[], wiring: Wiring, { codes, fixed }: TidyInput, context: Context): void {
  const companionsOf = companionsIn(context, codes, units, 1 / 2);
  const isGrown = ({ dead, age }: Unit): boolean => !dead && age > 1;
  const isLoose = ({ cost, uses }: Unit): boolean => cost > entropy(uses.length, countRows(codes)) / 2;
  for (const unit of units.slice(fixed).filter(isGrown)) {
    const twin = companionsOf(unit).find((other) => {
      if (!isGrown(other)) return false;
      const share = isLoose(unit) && isLoose(other) ? SETTINGS.twins : SETTINGS.sure;
      const [fewer, more] = [unit.uses.length, other.uses.length].sort((a, b) => a - b);
      return (
        fewer > share * more && (1 + share) * countCommon(unit.uses, other.uses) > share * (fewer + more)
      );
    });
    if (twin === undefined) continue;
    wiring.join(twin, unit.children);
    unit.dead = true;
  }
}

export const tidyTask = defineTask("joint.tidy", (input: TidyInput, context: Context) => {
  const { below, fixed, endsTurn, isSlow } = input;
  const units = unitsOf(input.below, input.level, input.uses);
  const wiring = new Wiring(below.parents, 2 * units.length);
  // A unit with one positive child is no more than a name for that child's noise, unless the layer above says when it is on.
  const keepsLone = mayBeLone(below, units.length) && input.level.parents.indices.length > 0;
  const fewest = ({ uses }: Unit): number => (keepsLone && isCommon(uses, input.uses) ? 1 : 2);
  for (const unit of units.slice(fixed))
    unit.dead =
      unit.age > 1 &&
      (unit.size < fewest(unit) || (unit.payoff < 0 && (endsTurn || unit.age > SETTINGS.warmPasses)));
  if (endsTurn) merge(units, wiring, input, context);
  // These need passes after them, and a slow turn may be the last.
  const mayBeLast = isSlow && endsTurn;
  separate(units, wiring, fixed, mayBeLast);
  if (!mayBeLast) {
    if (meanWeight(below) > SETTINGS.hard) factor(units, wiring, fixed);
    disentangle(units, wiring, fixed);
  }
  return {
    parents: packEdges(wiring.parents),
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
    codes: stack.bits(index).rows,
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
