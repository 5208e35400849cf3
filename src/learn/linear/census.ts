import { splitBatches } from "../../engine/batches.js";
import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { BATCH_ROWS } from "../../matrix/batch.js";
import type { Samples } from "../../matrix/samples.js";
import { readingOf } from "../../net/encode/linear.js";
import { linearCoder } from "../../net/encode/linear-coder.js";
import { shareLayer } from "../../net/layers.js";
import type { Layer } from "../../net/net.js";
import { sum } from "./model.js";
import type { WorkingSet } from "./working-set.js";

/** A row is reproduced exactly up to this misfit, which is one node off by under 1% of a weight. */
const EXACT_MISFIT = 1e-3;
/** A row is missed when its misfit passes 1 plus this many times what the noise accounts for. */
const MISSED_MISFIT = 4;

/** What encoding the source's rows showed. */
export interface Census {
  readonly rows: number;
  /** Per unit, the rows in which it fires. */
  readonly uses: Float64Array;
  readonly exactRows: number;
  /** Rows outside the working set that the layer fails to explain: they hold the rare units. */
  readonly missed: readonly number[];
}

/** Encodes the whole source as a stream, or as much as it takes to find `quota` missed rows, if that is not 0. */
export async function takeCensus(job: Job, set: WorkingSet, layer: Layer, quota: number): Promise<Census> {
  const { samples } = set;
  const input = { key: job.key(), samples, layer: { ...layer, ...shareLayer(layer) } };
  const inputs = splitBatches(job, samples).map((range) => ({ ...input, ...range }));
  const census = { rows: 0, uses: new Float64Array(layer.units), exactRows: 0, missed: [] as number[] };
  for await (const part of job.stream(surveyBatches, inputs, "encode")) {
    census.rows += part.rows;
    census.exactRows += part.exactRows;
    for (let unit = 0; unit < layer.units; unit++) census.uses[unit] += part.uses[unit];
    for (const row of part.missed) if (census.missed.length < quota && !set.has(row)) census.missed.push(row);
    if (quota > 0 && census.missed.length === quota) break;
  }
  return census;
}

export const surveyBatches = defineTask(
  "surveyLinearBatches",
  (
    { key, samples, layer, start, end }: { key: string; samples: Samples; layer: Layer } & Range,
    context,
  ): Census => {
    const { coder, missedMisfit } = context.keep(key, () => {
      const reading = readingOf(layer);
      const expected = sum(
        Array.from(reading.scales, (scale, node) => (scale * (layer.noise?.[node] ?? 0)) ** 2),
      );
      return { coder: linearCoder(context, layer, reading), missedMisfit: 1 + MISSED_MISFIT * expected };
    });
    const read = context.open(samples);
    const census = { rows: 0, uses: new Float64Array(layer.units), exactRows: 0, missed: [] as number[] };
    for (let index = start; index < end; index++) {
      const { codes, misfits } = coder(read(index));
      for (const unit of codes.indices) census.uses[unit]++;
      for (const [row, misfit] of misfits.entries()) {
        if (misfit <= EXACT_MISFIT) census.exactRows++;
        if (misfit > missedMisfit) census.missed.push(index * BATCH_ROWS + row);
      }
      census.rows += misfits.length;
    }
    return census;
  },
);
