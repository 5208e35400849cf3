/* Proposes other ways to share the same edges and samples out among units. Each is priced with the layer above as it is. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countRows, type Lists } from "../../matrix/lists.js";
import { absorb } from "./absorb.js";
import { aboveOf, nodeOf } from "./refit.js";
import { type Above, Regression } from "./regress.js";
import { SETTINGS } from "./settings.js";
import { split } from "./split.js";
import { countNodes, edgePrice, type Level, type Stack } from "./stack.js";
import type { Candidate } from "./trial.js";
import { companionsIn, type Unit, unitsOf } from "./units.js";

interface RegroupInput extends Range {
  readonly key: string;
  readonly below: Level;
  readonly level: Level;
  /** Per sample its units, and per unit its samples. */
  readonly codes: Lists;
  readonly uses: Lists;
  /** Per node its samples, and its unexplained ones and then its zeros. */
  readonly ones: Lists;
  readonly missed: Lists;
  /** What the units are refitted against. */
  readonly above: Above;
  /** The units that must stay as they are. */
  readonly fixed: number;
}

/** What a proposer sees of a layer. */
export interface Scene extends Pick<RegroupInput, "ones" | "missed" | "fixed"> {
  readonly units: readonly Unit[];
  readonly price: number;
  /** Scratch, with a word for each sample. */
  readonly words: Int32Array;
  /** The units that are on in most of its samples. */
  companionsOf(unit: Unit): Unit[];
  /** What it would cost the layer above to say that a unit is on in these samples. */
  costAbove(unit: Unit, samples: Int32Array): number;
}

function sceneOf(input: RegroupInput, context: Context): Scene {
  const { below, level, uses, codes, above } = input;
  const units = unitsOf(below, level, uses);
  const regression = new Regression(context, above);
  return {
    ...input,
    units,
    companionsOf: companionsIn(context, codes, units, SETTINGS.within),
    price: edgePrice(countNodes(below)),
    words: new Int32Array(countRows(codes)),
    costAbove: ({ number }, samples) => regression.costOf(nodeOf(level, number), samples),
  };
}

export const regroupTask = defineTask(
  "joint.regroup",
  (input: RegroupInput, context: Context): Candidate[] => {
    const scene = context.keep(input.key, () => sceneOf(input, context));
    return scene.units
      .slice(Math.max(input.fixed, input.start), input.end)
      .flatMap((unit) => [split(scene, unit) ?? [], absorb(scene, unit)].flat());
  },
);

/** For the units above a level, from the misses in `stack.scratch`. */
export async function regroupings(stack: Stack, index: number): Promise<Candidate[]> {
  const { job, scratch } = stack;
  const { rows: codes, columns: uses } = stack.bits(index + 1);
  const shared = {
    key: job.key(),
    below: stack.share(index),
    level: stack.share(index + 1),
    codes,
    uses,
    ones: stack.bits(index).columns,
    missed: scratch.columns,
    above: aboveOf(stack, index + 1, true),
    fixed: stack.fixedIn(index + 1),
  };
  const inputs = job.split(countRows(uses)).map((range) => ({ ...shared, ...range }));
  return (await job.map(regroupTask, inputs, "discover")).flat();
}
