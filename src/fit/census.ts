/* Counts what `encode` leaves unexplained. A learner's own codes will not do: `encode` may find others. */

import type { Job } from "../engine/job.js";
import { type Context, defineTask, type Range } from "../engine/task.js";
import { BATCH_ROWS, binaryBatch, toSparse } from "../matrix/batch.js";
import { countItems, countRows, type Lists, rowLength, rowOf } from "../matrix/lists.js";
import { descending } from "../matrix/order.js";
import { countBatches, type Samples } from "../matrix/samples.js";
import { layerDecoder } from "../net/decoder.js";
import { CLASSES, IDLE } from "../net/encode/cells.js";
import { layerEncoder } from "../net/encode/layer.js";
import type { Layer, Net } from "../net/net.js";
import { shareLayers } from "../net/ready.js";
import type { Census, NetReport } from "../net/report.js";

/** Bounds the work to a small part of learning. Under thresholds, a noisy sample costs a long search. */
const MAX_ONES = { plain: 2 ** 19, raised: 2 ** 15 };
const WORST_NODES = 24;

/** What some rows of one layer came to. */
interface Tally {
  ones: number;
  inexact: number;
  missing: number;
  /** The node of each unexplained 1. */
  readonly strays: number[];
}

function compare(rows: Lists, rebuilt: Lists, tally: Tally): void {
  tally.ones += countItems(rows);
  for (let row = 0; row < countRows(rows); row++) {
    const expected = rowOf(rebuilt, row);
    let found = 0;
    let next = 0;
    for (const node of rowOf(rows, row)) {
      while (next < expected.length && expected[next] < node) next++;
      if (expected[next] === node) found++;
      else tally.strays.push(node);
    }
    tally.missing += expected.length - found;
    tally.inexact += Number(found < Math.max(expected.length, rowLength(rows, row)));
  }
}

export const censusTask = defineTask(
  "census",
  (input: { key: string; layers: Layer[]; samples: Samples } & Range, context: Context): Tally[] => {
    const { key, layers, samples, start, end } = input;
    const encoders = context.keep(key, () => layers.map((layer) => layerEncoder(context, layer)));
    const decoders = layers.map((layer) => layerDecoder(context, layer));
    const read = context.open(samples);
    const tallies = layers.map((): Tally => ({ ones: 0, inexact: 0, missing: 0, strays: [] }));
    for (let index = start; index < end; index++) {
      let rows = toSparse(read(index));
      for (const [i, { units }] of layers.entries()) {
        const codes = binaryBatch(encoders[i](rows), units);
        compare(rows, toSparse(decoders[i](codes)), tallies[i]);
        rows = codes;
      }
    }
    return tallies;
  },
);

function censusOf(tallies: readonly Tally[], nodes: number, samples: number): Census {
  const sum = (count: (tally: Tally) => number): number => tallies.reduce((all, own) => all + count(own), 0);
  const counts = new Int32Array(nodes);
  for (const { strays } of tallies) for (const node of strays) counts[node]++;
  const worst = descending(nodes, (node) => counts[node]).filter((node) => counts[node] > 0);
  return {
    samples,
    inexact: sum(({ inexact }) => inexact),
    ones: sum(({ ones }) => ones),
    unexplained: sum(({ strays }) => strays.length),
    missing: sum(({ missing }) => missing),
    worst: Array.from(worst.subarray(0, WORST_NODES), (node) => ({ node, count: counts[node] })),
  };
}

/** About how many ones a sample has, on the high side. */
function onesPerSample({ indptr, rates = new Float32Array(), noise }: Layer): number {
  const driven = rates.reduce((sum, rate, unit) => sum + rate * (indptr[unit + 1] - indptr[unit]), 0);
  return 1 + driven + (noise?.reduce((sum, rate, i) => sum + (i % CLASSES === IDLE ? rate : 0), 0) ?? 0);
}

/** A net of threshold layers with a census in their reports, up to the last that leaves anything. */
export async function withCensus<Learned extends Net & { report: NetReport }>(
  job: Job,
  net: Learned,
  given: Samples,
): Promise<Learned> {
  const { report } = net;
  const depth = report.layers.findLastIndex(({ exactShare }) => exactShare < 1) + 1;
  if (depth === 0 || net.layers[0].activation !== "threshold") return net;
  const layers = await shareLayers(job, { layers: net.layers.slice(0, depth), topActive: null });
  const most = layers.some(({ thresholds }) => thresholds) ? MAX_ONES.raised : MAX_ONES.plain;
  const batches = Math.min(countBatches(given), Math.ceil(most / (BATCH_ROWS * onesPerSample(layers[0]))));
  const { labels: _, ...samples } = given;
  const shared = { key: job.key(), layers, samples };
  const parts = await job.map(
    censusTask,
    job.split(batches).map((range) => ({ ...shared, ...range })),
  );
  const counted = Math.min(samples.rows, BATCH_ROWS * batches);
  const reports = report.layers.map((own, i) => {
    if (i >= depth) return own;
    const tallies = parts.map((part) => part[i]);
    const census = censusOf(tallies, layers[i].nodes, counted);
    if (counted < samples.rows) return { ...own, census };
    const explainedShare = 1 - census.unexplained / Math.max(1, census.ones);
    return { ...own, census, exactShare: 1 - census.inexact / counted, explainedShare };
  });
  return { ...net, report: { ...report, layers: reports } };
}
