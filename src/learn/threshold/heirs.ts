/* A quick search for the units that repeat others. Under noise they differ a little, and look like any other unit. */

import type { Job } from "../../engine/job.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countCommon, evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { Repeats } from "../../stats/counts/repeats.js";
import type { View } from "./description.js";
import { TIDY } from "./settings.js";

type Wiring = Pick<View, "children" | "parents" | "units">;
type HeirsInput = Range & Wiring & { key: string; heirs: Int32Array };

export const heirsTask = defineTask("threshold.heirs", (input: HeirsInput, context: Context): void => {
  const { key, children, parents, units, heirs, start, end } = input;
  const repeats = context.keep(key, () => new Repeats(context, units));
  for (let unit = start; unit < end; unit++) {
    const own = rowOf(children, unit);
    const isHeir = (other: number): boolean =>
      (rowLength(children, other) - own.length || unit - other) > 0 &&
      2 * countCommon(own, rowOf(children, other)) > own.length;
    heirs[unit] =
      repeats.among(parents, evenPicks(own, TIDY.heirs.children), TIDY.heirs.shared).find(isHeir) ?? unit;
  }
});

/** Per unit, a larger or earlier one that has most of its children, or else itself. */
export async function heirsOf(job: Job, { children, parents, units }: Wiring): Promise<Int32Array> {
  const heirs = job.shared("heirs", Int32Array, units);
  const shared = { key: job.key(), children, parents, units, heirs };
  const inputs = job.split(units).map((range) => ({ ...shared, ...range }));
  await job.map(heirsTask, inputs, "discover");
  return heirs;
}
