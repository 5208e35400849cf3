/*
 * Going on from an earlier layer toward an exact one. A unit of an exact layer is of use only in samples that have
 * all its children. So an earlier unit changes only if all its samples agree, and otherwise new units are added.
 */

import { splitBatches } from "../../engine/batches.js";
import type { Job } from "../../engine/job.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import type { Earlier, FitLayer, FittedLayer } from "../../fit/fitted.js";
import { toSparse } from "../../matrix/batch.js";
import { rowOf } from "../../matrix/lists.js";
import type { Samples } from "../../matrix/samples.js";
import { selectRows } from "../../matrix/weighted.js";
import type { Layer } from "../../net/net.js";
import { changedUnits } from "../from/changes.js";
import { positiveChildren, withRestored } from "../from/meaning.js";
import { checkRoom, survey } from "./survey.js";

/** Per set of nodes, the samples that have them all on. */
export const holdersTask = defineTask(
  "exact.holders",
  (
    { sets, samples, start, end }: { sets: number[][]; samples: Samples } & Range,
    context: Context,
  ): number[] => {
    const read = context.open(samples);
    const on = new Uint8Array(samples.columns);
    const holders = sets.map(() => 0);
    for (let index = start; index < end; index++) {
      const batch = toSparse(read(index));
      for (let row = 0; row < batch.rows; row++) {
        for (const node of rowOf(batch, row)) on[node] = 1;
        for (const [i, set] of sets.entries()) holders[i] += Number(set.every((node) => on[node]));
        for (const node of rowOf(batch, row)) on[node] = 0;
      }
    }
    return holders;
  },
);

async function countHolders(job: Job, samples: Samples, sets: number[][]): Promise<number[]> {
  const inputs =
    sets.length === 0 ? [] : splitBatches(job, samples).map((range) => ({ sets, samples, ...range }));
  const parts = await job.map(holdersTask, inputs, "cover");
  return sets.map((_, i) => parts.reduce((sum, part) => sum + part[i], 0));
}

/** The units whose changes some sample speaks against, or that would lose a column that was not measured. */
async function disputed(job: Job, samples: Samples, earlier: Earlier, later: Layer): Promise<number[]> {
  const { layer, measured = layer.nodes } = earlier;
  const changes = changedUnits(layer, later);
  // Under negative edges, a sample may lack some children of a unit that it uses.
  const plain = later.weights.every((weight) => weight === 1);
  const sets = (plain ? changes : []).flatMap(({ unit, gained }) => {
    const children = positiveChildren(layer, unit);
    return [children, [...children, ...gained], positiveChildren(later, unit)];
  });
  const holders = await countHolders(job, samples, sets);
  return changes
    .filter(({ lost }, i) => {
      if (lost.some((node) => node >= measured)) return true;
      const [before, withGains, after] = holders.slice(3 * i);
      return plain && (after === 0 || before > (lost.length > 0 ? 0 : withGains));
    })
    .map(({ unit }) => unit);
}

/** The layer with no edges for these units, so that they take no part. */
function without(layer: Layer, units: readonly number[]): Layer {
  const picks = new Int32Array(layer.units).map((_, unit) => unit);
  for (const unit of units) picks[unit] = layer.units;
  const indptr = Int32Array.from([...layer.indptr, layer.indices.length]);
  return { ...layer, ...selectRows({ ...layer, indptr }, picks) };
}

/** A learner that proposes what an earlier layer needs to be exact, and leaves one alone that already is. */
export function revising(fitLayer: FitLayer): FitLayer {
  return async (samples, settings) => {
    const { job, stopwatch, earlier } = settings;
    if (earlier === undefined) return fitLayer(samples, settings);
    const { layer } = earlier;
    // A unit for a single column would account for that column's part in any new cause.
    const patches = [...layer.indptr.keys()].filter(
      (unit) => unit < layer.units && positiveChildren(layer, unit).length < 2,
    );
    const fitted = await fitLayer(samples, {
      ...settings,
      earlier: { ...earlier, layer: without(layer, patches) },
    });
    const later = withRestored(fitted.layer, layer, patches);
    return stopwatch.time("cover", async (): Promise<FittedLayer> => {
      await checkRoom(job, layer, samples);
      if ((await survey(job, layer, samples)).inexact === 0) return { ...fitted, layer };
      return { ...fitted, layer: withRestored(later, layer, await disputed(job, samples, earlier, later)) };
    });
  };
}
