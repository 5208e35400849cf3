/*
 * An update takes the samples' word against the model's. So samples that are another table, such as this one with its
 * columns shuffled or only its latest events, would ruin the model, and are refused.
 */

import { readBatches } from "../../engine/batches.js";
import { Job, type RunOptions } from "../../engine/job.js";
import { badInput } from "../../errors.js";
import { percent } from "../../format.js";
import { BATCH_ROWS, toSparse } from "../../matrix/batch.js";
import {
  concatLists,
  countItems,
  countRows,
  evenPicks,
  type Lists,
  rowLength,
  rowOf,
} from "../../matrix/lists.js";
import { SamplesBuilder } from "../../matrix/memory.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { moveColumns } from "../../net/encode/columns.js";
import { encode } from "../../net/encode/encode.js";
import { logistic } from "../../net/logistic/levels.js";
import type { Net } from "../../net/net.js";
import { sample } from "../../net/simulate.js";
import { type Alignment, moveOnto } from "./columns.js";

const PROBED_BATCHES = 8;
/** The model must account for this much of the share of the ones that it does in its own samples. */
const LEAST_SHARE = 1 / 2;
/** A row's ones stand or fall together, so the share says little until this many rows' worth should be explained. */
const LEAST_ROWS = 10;

const ADVICE = "Check that they are the same kind of table; --force updates the model anyway";

/** @param options the call's, of which `engine` and `signal` are used */
export async function checkDescribed(from: Net, alignment: Alignment, options: RunOptions): Promise<void> {
  const { samples, nodeOf, measured } = alignment;
  const [bottom] = from.layers;
  const shared = nodeOf.subarray(0, measured).filter((node) => node < bottom.nodes);
  if (bottom.units === 0 || shared.length === 0) return;
  const run = { engine: options.engine, signal: options.signal };
  const net = { layers: from.layers.with(0, moveOnto(bottom, shared).layer), topActive: from.topActive };
  let next = 0;
  const places = nodeOf.map((node, column) => (column < measured && node < bottom.nodes ? next++ : -1));
  const probe = await probeOf(samples, places, shared.length, run);
  const { explainedShare = 1, noise } = from.report?.layers[0] ?? {};
  const found = await explainedIn(net, probe, noise?.falseOff ?? 0, run);
  const usual =
    bottom.activation === "logistic"
      ? (await explainedIn(net, await sample(net, { count: PROBED_BATCHES * BATCH_ROWS, ...run }), 0, run))
          .share
      : explainedShare;
  if (found.share >= LEAST_SHARE * usual || found.rows * usual < LEAST_ROWS) return;
  throw badInput(
    samples.name,
    `the net of --from does not describe these samples: its units account for ${percent(found.share)} of their ones, and for ${percent(usual)} in its own. ${ADVICE}`,
  );
}

/** Some batches from all over the samples, with each column moved to its place or left out. */
async function probeOf(
  samples: Samples,
  places: Int32Array,
  columns: number,
  run: RunOptions,
): Promise<Samples> {
  const all = new Int32Array(countBatches(samples)).map((_, batch) => batch);
  const inputs = Array.from(evenPicks(all, PROBED_BATCHES), (start) => ({ samples, start, end: start + 1 }));
  const builder = new SamplesBuilder({ columns, name: samples.name });
  for (const [batch] of await new Job(run).map(readBatches, inputs))
    builder.append(moveColumns(batch, places, columns));
  return builder.finish();
}

async function listsOf(samples: Samples, run: RunOptions): Promise<Lists> {
  const batches = await new Job(run).run(readBatches, { samples, start: 0, end: countBatches(samples) });
  return concatLists(batches.map(toSparse));
}

/**
 * The share of the ones that layer 0's codes account for, each by the chance that they give it, and the rows that have
 * any ones. A one that the codes expect and the row lacks takes one back, beyond the share that is usually `lost`.
 */
async function explainedIn(
  net: Net,
  samples: Samples,
  lost: number,
  run: RunOptions,
): Promise<{ share: number; rows: number }> {
  const [{ activation, indptr, indices, weights, thresholds }] = net.layers;
  const ones = await listsOf(samples, run);
  const codes = await listsOf(await encode(net, samples, { layer: 0, ...run }), run);
  const tally = { rows: 0, hits: 0, expected: 0 };
  for (let row = 0; row < countRows(ones); row++) {
    const sums = new Map<number, number>();
    for (const unit of rowOf(codes, row)) {
      for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++)
        sums.set(indices[edge], (sums.get(indices[edge]) ?? 0) + weights[edge]);
    }
    const chanceOf = (node: number): number => {
      const [sum, threshold] = [sums.get(node) ?? 0, thresholds?.[node] ?? 0];
      return activation === "logistic"
        ? Number(sum > 0) * logistic(sum - threshold)
        : Number(sum > threshold);
    };
    tally.rows += Number(rowLength(ones, row) > 0);
    for (const node of rowOf(ones, row)) tally.hits += chanceOf(node);
    for (const node of sums.keys()) tally.expected += (1 - lost) * chanceOf(node) ** 2;
  }
  const { rows, hits, expected } = tally;
  const excess = Math.max(0, expected - hits);
  return { share: Math.max(0, hits - excess) / Math.max(1, countItems(ones)), rows };
}
