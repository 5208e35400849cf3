import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { BATCH_ROWS, type Batch, binaryBatch, toSparse } from "../../matrix/batch.js";
import { type Lists, rowOf } from "../../matrix/lists.js";
import { SamplesBuilder } from "../../matrix/memory.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { readingOf } from "../../net/encode/linear.js";
import { linearCoder } from "../../net/encode/linear-coder.js";
import { shareLayer } from "../../net/layers.js";
import type { Layer } from "../../net/net.js";
import { bitsOf, mix } from "./copies.js";
import { MIN_CHILDREN, sum } from "./model.js";
import { ROWS } from "./settings.js";
import type { WorkingSet } from "./working-set.js";

/** Bounds the codes that one task returns, and the work that is wasted when a census ends early. */
const BATCHES_PER_TASK = 16;

/** The codes are kept for the layer above up to this many active units, and else are left to be encoded again. */
const KEPT_CODES = 2 ** 25;

/** Rows are checked for repeats against this many distinct ones. */
const REMEMBERED_ROWS = 2 ** 18;

/** What encoding the source's rows showed. */
export interface Census {
  readonly rows: number;
  /** Per unit, the rows in which it fires. */
  readonly uses: Float64Array;
  /** The same two counts, with a row that repeats counted once. */
  readonly distinct: { readonly rows: number; readonly uses: Float64Array };
  readonly exactRows: number;
  /** Rows outside the working set that the layer fails to explain: they hold the rare units. */
  readonly missed: readonly number[];
  readonly codes: Samples | undefined;
}

/** Encodes the whole source as a stream, or as much as it takes to find `quota` missed rows, if that is not 0. */
export async function takeCensus(job: Job, set: WorkingSet, layer: Layer, quota: number): Promise<Census> {
  const { samples } = set;
  const orphans = set.focus && quota > 0 ? orphansOf(job, layer, set.focus.columns) : undefined;
  const input = { key: job.key(), samples, orphans, layer: { ...layer, ...shareLayer(layer) } };
  const inputs = job
    .split(countBatches(samples), { max: BATCHES_PER_TASK })
    .map((range) => ({ ...input, ...range }));
  const census = { rows: 0, uses: new Float64Array(layer.units), exactRows: 0, missed: [] as number[] };
  let kept: SamplesBuilder | undefined = new SamplesBuilder({ columns: layer.units, name: "codes" });
  let active = 0;
  const distinct = { rows: 0, uses: new Float64Array(layer.units) };
  const seen = new Set<number>();
  for await (const { codes, hashes, exactRows, missed } of job.stream(surveyBatches, inputs, "encode")) {
    for (const [batch, { indptr, indices }] of codes.entries()) {
      for (const [row, hash] of hashes[batch].entries()) {
        if (seen.has(hash)) continue;
        if (seen.size < REMEMBERED_ROWS) seen.add(hash);
        distinct.rows++;
        for (let i = indptr[row]; i < indptr[row + 1]; i++) distinct.uses[indices[i]]++;
      }
      for (let i = 0; i < indices.length; i++) census.uses[indices[i]]++;
      census.rows += indptr.length - 1;
      active += indices.length;
      if (active > KEPT_CODES) kept = undefined;
      kept?.append(binaryBatch({ indptr, indices }, layer.units));
    }
    census.exactRows += exactRows;
    for (const row of missed) if (census.missed.length < quota && !set.has(row)) census.missed.push(row);
    if (quota > 0 && census.missed.length === quota) break;
  }
  return { ...census, distinct, codes: kept?.finish() };
}

/** Marks those of the `columns` that have no parent. The coder does not hear them, so they never raise a misfit. */
function orphansOf(job: Job, layer: Layer, columns: Int32Array): Uint8Array {
  const marks = job.shared("linear orphans", Uint8Array, layer.nodes);
  for (const column of columns) marks[column] = 1;
  for (const child of layer.indices) marks[child] = 0;
  return marks;
}

/** Per row, its values in the marked columns. */
function countMarked(batch: Batch, marks: Uint8Array): Int32Array {
  const { rows, indptr, indices } = toSparse(batch);
  const counts = new Int32Array(rows);
  for (let row = 0; row < rows; row++)
    for (let i = indptr[row]; i < indptr[row + 1]; i++) counts[row] += marks[indices[i]];
  return counts;
}

interface SurveyInput extends Range {
  readonly key: string;
  readonly samples: Samples;
  readonly layer: Layer;
  readonly orphans: Uint8Array | undefined;
}

export const surveyBatches = defineTask(
  "surveyLinearBatches",
  ({ key, samples, layer, orphans, start, end }: SurveyInput, context) => {
    const { coder, missedMisfit } = context.keep(key, () => {
      const reading = readingOf(layer);
      const expected = sum(
        Array.from(reading.scales, (scale, node) => (scale * (layer.noise?.[node] ?? 0)) ** 2),
      );
      return { coder: linearCoder(context, layer, reading), missedMisfit: 1 + ROWS.missedMisfit * expected };
    });
    const read = context.open(samples);
    const part = { codes: [] as Lists[], hashes: [] as Int32Array[], exactRows: 0, missed: [] as number[] };
    for (let index = start; index < end; index++) {
      const batch = read(index);
      const { codes, misfits } = coder(batch);
      const unheard = orphans && countMarked(batch, orphans);
      part.codes.push(codes);
      // Only copies have both the same code and the same misfit, and those are quicker to hash than the row.
      part.hashes.push(bitsOf(misfits).map((misfit, row) => rowOf(codes, row).reduce(mix, mix(1, misfit))));
      for (let row = 0; row < misfits.length; row++) {
        if (misfits[row] <= ROWS.exactMisfit) part.exactRows++;
        if (misfits[row] > missedMisfit || (unheard && unheard[row] >= MIN_CHILDREN))
          part.missed.push(index * BATCH_ROWS + row);
      }
    }
    return part;
  },
);
