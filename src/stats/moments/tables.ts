import { Job, type RunOptions } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { badInput, CofireError, formatBytes } from "../../errors.js";
import { checkSamples, countBatches, type Samples } from "../../matrix/samples.js";
import { toShared } from "../../matrix/typed.js";
import { badOption, checkInteger } from "../../options.js";
import { accumulatorBytes, type Factors } from "./accumulator.js";
import { sumNodes, sumProducts } from "./tasks.js";

/** Batches per task. It is fixed, so that floats are added in one order at any thread count. */
const BATCHES_PER_TASK = 64;
/** Bounds the sums that one task returns. */
const SUMS_PER_TASK = 2 ** 19;
/** With fewer factors than this, a task spends longer on reading the samples than on multiplying. */
const MIN_FACTORS_PER_TASK = 256;
/** The longest typed array that every supported Node.js can make. */
const MAX_MOMENTS = 2 ** 32;

export interface MomentOptions extends RunOptions {
  /** Subtracts each node's mean first, which turns pair moments into covariances. False by default. */
  centered?: boolean;
}

/** Moments with a row per node or pair that was asked for, and a column per node. */
export interface MomentTable {
  readonly rows: number;
  readonly columns: number;
  /** Row after row. */
  readonly values: Float64Array;
}

/**
 * The pair moments E[y_u y_v] of each node u in `nodes`, by default all, with every node v.
 *
 * @example
 * const { values, columns } = await pairMoments(samples, { nodes: [3, 8], centered: true });
 * console.log(values[columns + 5]); // the covariance of nodes 8 and 5
 */
export async function pairMoments(
  samples: Samples,
  options: MomentOptions & { nodes?: readonly number[] | Int32Array } = {},
): Promise<MomentTable> {
  checkSamples(samples);
  const { nodes = new Int32Array(samples.columns).map((_, node) => node) } = options;
  if (!Array.isArray(nodes) && !ArrayBuffer.isView(nodes)) throw badOption("nodes", "a list of nodes", nodes);
  const first = Int32Array.from(nodes, (node) => checkInteger("each of nodes", node, 0, samples.columns - 1));
  return momentTable(samples, { first }, options);
}

/**
 * The trilinear moments E[y_u y_v y_s] of each pair (u, v) in `pairs` with every node s.
 *
 * @example
 * const { values } = await tripleMoments(samples, { pairs: [[3, 8]] });
 * console.log(values[5]); // E[y_3 y_8 y_5]
 */
export async function tripleMoments(
  samples: Samples,
  options: MomentOptions & { pairs: readonly (readonly [number, number])[] },
): Promise<MomentTable> {
  checkSamples(samples);
  const pairs = options?.pairs;
  if (!Array.isArray(pairs) || pairs.some((pair) => pair?.length !== 2)) {
    throw badOption("pairs", "a list of pairs of nodes", pairs);
  }
  const side = (index: number): Int32Array =>
    Int32Array.from(pairs, (pair) => checkInteger("each node in pairs", pair[index], 0, samples.columns - 1));
  return momentTable(samples, { first: side(0), second: side(1) }, options);
}

/** Refuses samples that have no moments, and a job whose threads and `resultBytes` would not fit. */
export function checkRoom(job: Job, samples: Samples, resultBytes: number, what: string): void {
  if (samples.rows === 0) throw badInput(samples.name, "there are no rows to average over");
  job.requireMemory(resultBytes + job.threads * accumulatorBytes(samples.columns), what);
}

/** Refuses a moment that overflowed. */
export function checkFinite(samples: Samples, moment: number): number {
  if (Number.isFinite(moment)) return moment;
  throw badInput(
    samples.name,
    "the values are so large that their products overflow float32; scale them down",
  );
}

async function momentTable(samples: Samples, factors: Factors, options: MomentOptions): Promise<MomentTable> {
  const { columns } = samples;
  const rows = factors.first.length;
  // The kernels make some 32 products in the time that it takes to read a cell.
  const job = new Job(options, samples.rows * columns * (1 + rows / 32));
  const what = `a table of ${rows} × ${columns} moments`;
  checkRoom(job, samples, 8 * rows * columns, what);
  if (rows * columns > MAX_MOMENTS) {
    throw new CofireError("TOO_LARGE", `${what} is past the limit of ${formatBytes(8 * MAX_MOMENTS)}`);
  }

  const means = options.centered ? await nodeMeans(job, samples) : undefined;
  const groups = job.split(rows, { min: MIN_FACTORS_PER_TASK, max: Math.ceil(SUMS_PER_TASK / columns) });
  const inputs = groups.flatMap(({ start, end }) => {
    const group = { first: factors.first.slice(start, end), second: factors.second?.slice(start, end) };
    const offset = start * columns;
    const parts = ranges(countBatches(samples), BATCHES_PER_TASK);
    return parts.map((part) => ({ samples, factors: group, means, offset, ...part }));
  });

  const values = new Float64Array(rows * columns);
  let done = 0;
  for await (const sums of job.stream(sumProducts, inputs, "moments")) {
    const { offset, end } = inputs[done++];
    const divisor = end === countBatches(samples) ? samples.rows : 1;
    for (let i = 0; i < sums.length; i++) {
      values[offset + i] = checkFinite(samples, (values[offset + i] + sums[i]) / divisor);
    }
    await job.pause();
  }
  return { rows, columns, values };
}

async function nodeMeans(job: Job, samples: Samples): Promise<Float64Array> {
  const inputs = ranges(countBatches(samples), BATCHES_PER_TASK).map((part) => ({ samples, ...part }));
  const totals = new Float64Array(samples.columns);
  for await (const sums of job.stream(sumNodes, inputs, "means")) {
    for (let node = 0; node < sums.length; node++) totals[node] += sums[node];
  }
  return toShared(totals.map((total) => total / samples.rows));
}
