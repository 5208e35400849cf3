import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { BATCH_ROWS, type SparseBatch, toSparse } from "../../matrix/batch.js";
import { countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { Random } from "../../random.js";
import { stackDecoder } from "../decoder.js";
import type { Layer, Net } from "../net.js";
import { drawTop, type Prior, priorOf } from "../prior.js";
import { WEIGHT_TOLERANCE } from "./differences.js";

/** 2,048 inputs put the share's standard error at about 0.01 or less. */
const BATCHES = 16;
/** A value is a sum of a few weights, each of which may be a little off. */
const VALUE_TOLERANCE = 2 * WEIGHT_TOLERANCE;

interface Trial {
  readonly truth: readonly Layer[];
  readonly learned: readonly Layer[];
  /** Per true top unit, its learned unit or -1. */
  readonly learnedUnits: Int32Array;
  readonly prior: Prior;
  readonly seed: number;
}

/** The share of fresh top inputs on which two shared nets of one depth give the same whole output. */
export async function measureAgreement(
  job: Job,
  truth: Net,
  learned: Net,
  learnedUnits: Int32Array,
  seed: number,
): Promise<number> {
  // A net that doesn't say how its top units fire is tried on one at a time.
  const prior = priorOf(truth.layers.at(-1)?.rates ? truth : { ...truth, topActive: truth.topActive ?? 1 });
  const trial = { truth: truth.layers, learned: learned.layers, learnedUnits, prior, seed };
  const inputs = job.split(BATCHES).map((range) => ({ ...trial, ...range }));
  const counts = await job.map(countAgreeing, inputs, "compare");
  return counts.reduce((sum, count) => sum + count) / (BATCHES * BATCH_ROWS);
}

export const countAgreeing = defineTask(
  "countAgreeing",
  ({ truth, learned, learnedUnits, prior, seed, start, end }: Trial & Range, context): number => {
    const runTruth = stackDecoder(context, truth);
    const runLearned = stackDecoder(context, learned);
    let agreeing = 0;
    for (let batch = start; batch < end; batch++) {
      const top = drawTop(prior, BATCH_ROWS, new Random(seed, "agreement", batch));
      agreeing += countSameRows(
        toSparse(runTruth(top)),
        toSparse(runLearned(renameUnits(top, learnedUnits))),
      );
    }
    return agreeing;
  },
);

function renameUnits(codes: Lists, names: Int32Array): Lists {
  const rows = Array.from({ length: countRows(codes) }, (_, row) =>
    rowOf(codes, row).map((unit) => names[unit]),
  );
  return listsFrom(rows.map((row) => row.filter((unit) => unit >= 0).sort()));
}

function countSameRows(first: SparseBatch, second: SparseBatch): number {
  const gaps = new Float32Array(first.columns);
  let same = 0;
  for (let row = 0; row < first.rows; row++) {
    addRow(gaps, first, row, 1);
    addRow(gaps, second, row, -1);
    const nodes = [rowOf(first, row), rowOf(second, row)];
    if (nodes.every((list) => list.every((node) => Math.abs(gaps[node]) <= VALUE_TOLERANCE))) same++;
    for (const list of nodes) for (const node of list) gaps[node] = 0;
  }
  return same;
}

function addRow(
  sums: Float32Array,
  { indptr, indices, values }: SparseBatch,
  row: number,
  factor: number,
): void {
  for (let i = indptr[row]; i < indptr[row + 1]; i++) sums[indices[i]] += factor * (values?.[i] ?? 1);
}
