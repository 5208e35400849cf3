/*
 * How far a threshold layer can be trusted. A layer can be wrong in two ways. Units that are missing or fused leave
 * the samples dependent. Composites, fragments and patches may fit the samples well, but true units don't look so.
 */

import type { Job } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import type { Leftovers } from "../../fit/leftovers.js";
import { percent } from "../../format.js";
import { countItems, evenPicks, rowOf } from "../../matrix/lists.js";
import { countPositive } from "../../net/encode/cells.js";
import type { Verdict } from "../../net/report.js";
import type { Payoff } from "./cost.js";
import type { Description, View } from "./description.js";
import { usesToExpect } from "./inherit.js";
import { positiveEdges, RARE_SHARE } from "./suspects.js";

/** The share of the dependence that is left, or of the units that are in doubt, up to which each verdict is given. */
export const FLAW: { readonly recovered: number; readonly partial: number } = {
  recovered: 0.04,
  partial: 0.25,
};
/** Only some false units look it. With more than this share in doubt, most may be false. */
const MAX_DOUBTFUL = 1 / 8;
const MANY_MISSES = 2 ** 18;
/** The units that are looked at. */
const PROBES = 512;
/** In a deep net true units may be very rare. One that only patches others also has under this share of the usual children. */
const SMALL_SHARE = 2 / 3;
/** A true unit is taken to overlap another beyond chance this often. */
const FALSE_ALARM = 0.01;

/** The chance, about, of `count` or more when `mean` are expected. */
function poissonTail(count: number, mean: number): number {
  let term = Math.exp(-mean);
  for (let k = 1; k <= count; k++) term *= mean / k;
  return count > mean ? term / (1 - mean / (count + 1)) : 1;
}

/** Whether the unit shares more children with another than chance would give. */
function overlapsAnother(view: View, sizes: Int32Array, unit: number): boolean {
  const { parents, units, nodes } = view;
  const shared = new Map<number, number>();
  for (const edge of positiveEdges(view, unit))
    for (const other of rowOf(parents, edge)) shared.set(other, (shared.get(other) ?? 0) + 1);
  return [...shared].some(
    ([other, count]) =>
      count > 1 &&
      other !== unit &&
      units * poissonTail(count, (sizes[unit] * sizes[other]) / nodes) < FALSE_ALARM,
  );
}

/** The share of the units that overlap another, and of those that do or are both smaller and far rarer than most. */
export const doubtTask = defineTask(
  "threshold.doubt",
  (view: View): { overlapping: number; doubtful: number } => {
    const { children, uses, units } = view;
    const probes = evenPicks(
      new Int32Array(units).map((_, unit) => unit),
      PROBES,
    );
    const sizes = countPositive(children);
    const apart = probes.filter((unit) => !overlapsAnother(view, sizes, unit));
    const small = SMALL_SHARE * sizes.toSorted()[units >> 1];
    const rare = (RARE_SHARE * countItems(uses)) / units;
    const sound = apart.filter((unit) => sizes[unit] > small || usesToExpect(view, unit) >= rare);
    return { overlapping: 1 - apart.length / probes.length, doubtful: 1 - sound.length / probes.length };
  },
);

/** The share of the units that are in doubt, if that makes the layer rough and its many misses make each round slow. Else 0. */
export async function lostShare({ job, view }: Description): Promise<number> {
  if (view.units === 0 || view.heritage || countItems(view.misses) <= MANY_MISSES) return 0;
  const { doubtful } = await job.run(doubtTask, view);
  return doubtful > MAX_DOUBTFUL ? doubtful : 0;
}

/** The verdict, with the notes that give its reasons. */
export async function judgeLayer(
  job: Job,
  view: View,
  { dependence, unevenRows }: Leftovers,
  { barelyPays }: Payoff,
): Promise<{ verdict: Verdict; notes: string[] }> {
  const uneven = unevenRows
    ? [
        "Some rows have far more unexplained ones than others. They are longer or noisier as a whole, and no unit stands for that.",
      ]
    : [];
  if (view.units === 0) {
    return {
      verdict: "none",
      notes: dependence > 0 ? ["The columns are correlated all the same.", ...uneven] : uneven,
    };
  }
  const { doubtful } = await job.run(doubtTask, view);
  const flaw = barelyPays || doubtful > MAX_DOUBTFUL ? 1 : Math.max(dependence, doubtful);
  const notes = [
    barelyPays && "The units barely pay for themselves, as scraps of larger causes do.",
    dependence > FLAW.recovered &&
      `The units leave ${percent(dependence)} of the correlation between the columns, so some are missing or fused.`,
    doubtful > FLAW.recovered &&
      `${percent(doubtful)} of the units are small and rare or overlap others, and may be composites, fragments or patches.`,
  ].filter((note) => note !== false);
  const verdict = flaw <= FLAW.recovered ? "recovered" : flaw <= FLAW.partial ? "partial" : "rough";
  return { verdict, notes: [...notes, ...uneven] };
}

/** Whether a layer that leaves this much is `rough`. */
export function leavesTooMuch({ dependence }: Leftovers): boolean {
  return dependence > FLAW.partial;
}
