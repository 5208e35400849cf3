/* Runs samples through a layer and back, as `encode` and `decode` will, to see what it leaves uncovered. */

import { splitBatches } from "../../engine/batches.js";
import type { Job } from "../../engine/job.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { CofireError } from "../../errors.js";
import { BATCH_ROWS, toSparse } from "../../matrix/batch.js";
import { countItems, countRows, ListsBuilder, rowLength, rowOf } from "../../matrix/lists.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { toShared } from "../../matrix/typed.js";
import { layerDecoder } from "../../net/decoder.js";
import { stackEncoder } from "../../net/encode/layer.js";
import { shareLayer } from "../../net/layers.js";
import type { Layer } from "../../net/net.js";
import type { Remainder } from "./cover.js";

/** A cover holds a few copies of its table, each by rows and by columns, and arrays of rows besides. */
const BYTES = { perOne: 56, perRow: 120 };
/** Offsets into the table have 31 bits. */
const MAX_ONES = 2 ** 31 - 1;
/** Batches that are read to estimate the size of the remainder. */
const PROBE_BATCHES = 8;

interface SurveyInput extends Range {
  readonly key: string;
  readonly layer: Layer;
  readonly samples: Samples;
}

interface Surveyed {
  /** The samples that their codes do not reproduce. */
  readonly remainder: Remainder;
  /** All the codes, end to end. */
  readonly active: Int32Array;
}

export const surveyTask = defineTask(
  "exact.survey",
  ({ key, layer, samples, start, end }: SurveyInput, context: Context): Surveyed => {
    const encode = context.keep(key, () => stackEncoder(context, [layer]));
    const decode = layerDecoder(context, layer);
    const read = context.open(samples);
    const rows = new ListsBuilder();
    const active = new ListsBuilder();
    const open: Uint8Array[] = [];
    for (let index = start; index < end; index++) {
      const batch = toSparse(read(index));
      const codes = toSparse(encode(batch));
      const rebuilt = toSparse(decode(codes));
      active.addRow(codes.indices);
      for (let row = 0; row < batch.rows; row++) {
        // A code turns on nothing that its sample lacks, so equal counts mean equal rows.
        if (rowLength(rebuilt, row) === rowLength(batch, row)) continue;
        const covered = rowOf(rebuilt, row);
        let next = 0;
        rows.copyRow(batch, row);
        open.push(
          Uint8Array.from(rowOf(batch, row), (node) => {
            if (covered[next] !== node) return 1;
            next++;
            return 0;
          }),
        );
      }
    }
    return {
      remainder: { ...rows.finish(), open: Uint8Array.from(Buffer.concat(open)) },
      active: active.finish().indices,
    };
  },
);

function inputsFor(job: Job, layer: Layer, samples: Samples, ranges: readonly Range[]): SurveyInput[] {
  const common = { key: job.key(), layer: { ...shareLayer(layer), exact: true }, samples };
  return ranges.map((range) => ({ ...common, ...range }));
}

function requireRoom(job: Job, samples: Samples, rows: number, ones: number): void {
  const what = `an exact cover of ${samples.name}`;
  job.requireMemory(BYTES.perRow * rows + BYTES.perOne * ones, what);
  if (ones > MAX_ONES) throw new CofireError("TOO_LARGE", `${what} would hold over ${MAX_ONES} ones`);
}

/** Refuses samples of which `layer`, judged by a few batches, leaves more uncovered than fits in memory. */
export async function checkRoom(job: Job, layer: Layer, samples: Samples): Promise<void> {
  const total = countBatches(samples);
  const count = Math.min(PROBE_BATCHES, total);
  const ranges = Array.from({ length: count }, (_, i) => Math.floor((i * total) / count)).map((start) => ({
    start,
    end: start + 1,
  }));
  const parts = await job.map(surveyTask, inputsFor(job, layer, samples, ranges));
  const scale = Math.max(1, samples.rows / (count * BATCH_ROWS));
  const sum = (size: typeof countRows): number =>
    scale * parts.reduce((all, { remainder }) => all + size(remainder), 0);
  requireRoom(job, samples, sum(countRows), sum(countItems));
}

export interface Survey {
  /** The samples that are not reproduced, in shared memory, and how many they are. */
  readonly parts: readonly Remainder[];
  readonly inexact: number;
  /** Per unit, the samples that use it. */
  readonly uses: Float64Array;
}

export async function survey(job: Job, layer: Layer, samples: Samples): Promise<Survey> {
  const parts: Remainder[] = [];
  const uses = new Float64Array(layer.units);
  let inexact = 0;
  let ones = 0;
  const inputs = inputsFor(job, layer, samples, splitBatches(job, samples));
  for await (const { remainder, active } of job.stream(surveyTask, inputs, "cover")) {
    for (let i = 0; i < active.length; i++) uses[active[i]]++;
    inexact += countRows(remainder);
    ones += countItems(remainder);
    requireRoom(job, samples, inexact, ones);
    const { indptr, indices, open } = remainder;
    if (open.length > 0)
      parts.push({ indptr: toShared(indptr), indices: toShared(indices), open: toShared(open) });
  }
  return { parts, inexact, uses };
}
