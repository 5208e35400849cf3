/* Composites, fragments and patches may fit the samples well, but true units don't look as they do. */

import type { Job } from "../../engine/job.js";
import { type Context, defineTask } from "../../engine/task.js";
import { countItems, evenPicks, type Lists } from "../../matrix/lists.js";
import { countPositive, edgeTo, endOf, isNegative, MISS_ROWS } from "../../net/encode/cells.js";
import { hashOf } from "../../random.js";
import { Repeats } from "../../stats/counts/repeats.js";
import { poissonTail } from "../../stats/poisson.js";
import { median } from "../../stats/quantile.js";
import type { Description, View } from "./description.js";
import { usesToExpect } from "./inherit.js";
import { probeUnits } from "./probe.js";
import { TIDY, VERDICT } from "./settings.js";
import { positiveEdges } from "./suspects.js";

export interface Doubts {
  /** The units that share more children with another than chance would give. */
  readonly overlapping: number[];
  /** The others that are both smaller and far rarer than most. */
  readonly slight: number[];
}

/** Per node, 1 unless an earlier one has the same parents and as many misses, and so is the same column again. */
function distinctNodes({ nodes, parents, missed }: View): Uint8Array {
  const seen = new Set<number>();
  const hashAt = ({ indptr, indices }: Lists, first: number, rows: number): number =>
    hashOf(indices, indptr[first], indptr[first + rows]);
  return new Uint8Array(nodes).map((_, node) => {
    const misses = missed.indptr[MISS_ROWS * (node + 1)] - missed.indptr[MISS_ROWS * node];
    const hash =
      hashAt(parents, edgeTo(node, false), 1) - 3 * hashAt(parents, edgeTo(node, true), 1) + misses;
    return Number(!seen.has(hash) && Boolean(seen.add(hash)));
  });
}

function tablesOf(
  context: Context,
  view: View,
): {
  counted: Uint8Array;
  columns: number;
  sizes: Int32Array;
  small: number;
  repeats: Repeats;
} {
  const { units, children } = view;
  const counted = distinctNodes(view);
  const sizes = new Int32Array(units);
  for (let unit = 0; unit < units; unit++) {
    for (let i = children.indptr[unit]; i < children.indptr[unit + 1]; i++)
      if (!isNegative(children.indices[i])) sizes[unit] += counted[endOf(children.indices[i])];
  }
  const columns = counted.reduce((sum, one) => sum + one, 0);
  return {
    counted,
    columns,
    sizes,
    small: VERDICT.smallShare * median(sizes),
    repeats: new Repeats(context, units),
  };
}

export const doubtTask = defineTask(
  "threshold.doubt",
  ({ key, view, units }: { key: string; view: View; units: Int32Array }, context: Context): Doubts => {
    const { counted, columns, sizes, small, repeats } = context.keep(key, () => tablesOf(context, view));
    const rare = (TIDY.rareShare * countItems(view.uses)) / view.units;
    const doubts: Doubts = { overlapping: [], slight: [] };
    for (const unit of units) {
      const edges = positiveEdges(view, unit).filter((edge) => counted[endOf(edge)]);
      const isBeyondChance = (other: number, i: number): boolean =>
        other !== unit &&
        view.units * poissonTail(repeats.counts[i], (sizes[unit] * sizes[other]) / columns) <
          VERDICT.falseOverlap;
      if (repeats.among(view.parents, edges, 2).some(isBeyondChance)) doubts.overlapping.push(unit);
      else if (sizes[unit] <= small && usesToExpect(view, unit) < rare) doubts.slight.push(unit);
    }
    return doubts;
  },
);

/** The units that are in doubt, ascending. Of a wide layer's plain units, only a probe's, unless those are many. */
export async function doubtfulUnits(job: Job, view: View): Promise<number[]> {
  const key = job.key();
  const examine = async (units: Int32Array): Promise<number[]> => {
    const inputs = job
      .split(units.length, { min: 2 ** 13 })
      .map(({ start, end }) => ({ key, view, units: units.slice(start, end) }));
    return (await job.map(doubtTask, inputs)).flatMap(({ overlapping, slight }) => [
      ...overlapping,
      ...slight,
    ]);
  };
  return (
    await probeUnits(view, VERDICT.probes.atLast, examine, (share) => share > 2 * VERDICT.falseOverlap)
  ).sort((a, b) => a - b);
}

/** The share of the units with at most half the usual children, less the share that random wiring gives. */
export function surplusOfSmall({ children, units }: View): number {
  const sizes = countPositive(children);
  const usual = median(sizes);
  let chance = 0;
  for (let size = 0, term = Math.exp(-usual); size <= usual / 2; term *= usual / ++size) chance += term;
  return sizes.filter((size) => size <= usual / 2).length / units - chance;
}

/** About what share of the units overlap another, and what share are in doubt for any reason. */
export async function probeDoubts(job: Job, view: View): Promise<{ overlapping: number; doubtful: number }> {
  const units = evenPicks(
    new Int32Array(view.units).map((_, unit) => unit),
    VERDICT.probes.early,
  );
  const { overlapping, slight } = await job.run(doubtTask, { key: job.key(), view, units });
  return {
    overlapping: overlapping.length / units.length,
    doubtful: (overlapping.length + slight.length) / units.length,
  };
}

/** The share of the units that are in doubt, if that makes the layer rough and its many misses make each round slow. Else 0. */
export async function lostShare({ job, view }: Description): Promise<number> {
  if (view.units === 0 || view.heritage || countItems(view.misses) <= VERDICT.manyMisses) return 0;
  const { doubtful } = await probeDoubts(job, view);
  return doubtful > VERDICT.maxDoubtful ? doubtful : 0;
}
