import { collect, streamBatches } from "../../engine/batches.js";
import { Job, type RunOptions } from "../../engine/job.js";
import { memoryReader } from "../../matrix/memory.js";
import { checkSamples, type Samples } from "../../matrix/samples.js";
import { badOption } from "../../options.js";
import { checkFinite, checkRoom } from "./tables.js";
import { triplesFrom } from "./tasks.js";

/** Some triples of nodes, with their trilinear moments. */
export interface Triples {
  /** Three ascending nodes per triple. */
  readonly nodes: Int32Array;
  readonly moments: Float64Array;
}

/**
 * Lists every triple of distinct nodes whose moment E[y_u y_v y_s] is at least `minMoment` in size, in ascending
 * order and a group at a time. It holds the samples in memory, and never the n³ moments.
 *
 * @example
 * for await (const { nodes, moments } of strongTriples(samples, { minMoment: 0.02 })) {
 *   console.log(nodes.subarray(0, 3), moments[0]);
 * }
 */
export async function* strongTriples(
  samples: Samples,
  options: RunOptions & { minMoment: number },
): AsyncGenerator<Triples> {
  checkSamples(samples);
  const minMoment = options?.minMoment;
  if (typeof minMoment !== "number" || !(minMoment > 0)) throw badOption("minMoment", "above 0", minMoment);
  const { rows, columns } = samples;
  const job = new Job(options, rows * columns ** 2);
  const inMemory = samples.origin.reader === memoryReader.name;
  checkRoom(
    job,
    samples,
    inMemory ? 0 : 4 * rows * columns,
    `listing the triples of ${rows} × ${columns} samples`,
  );
  const held = inMemory ? samples : await collect(streamBatches(job, samples, "read"), samples);
  const inputs = Array.from({ length: Math.max(0, columns - 2) }, (_, anchor) => ({
    samples: held,
    anchor,
    minMoment,
  }));
  for await (const triples of job.stream(triplesFrom, inputs, "moments")) {
    for (const moment of triples.moments) checkFinite(samples, moment);
    if (triples.moments.length > 0) yield triples;
  }
}
