import type { Job } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { edgeTo } from "../../net/encode/cells.js";
import type { View } from "./description.js";

const NODES_PER_PAUSE = 2 ** 14;

/**
 * A negative edge with one witness could belong to any unit that was on and that nothing contradicts. The other
 * units' degrees break that tie: where most have eight negative edges, the one with seven is the likely owner.
 */
export interface Degrees {
  /** Per unit, its negative edges. */
  readonly negative: Int32Array;
  /** Per degree, how likely such a unit is to have one more, as a logarithm. */
  readonly logOdds: readonly number[];
}

export async function degreesOf(job: Job, { parents, nodes, units }: View): Promise<Degrees> {
  const negative = job.shared("degrees", Int32Array, units);
  for (const { start, end } of ranges(nodes, NODES_PER_PAUSE)) {
    for (let node = start; node < end; node++) {
      const row = edgeTo(node, true);
      for (let i = parents.indptr[row]; i < parents.indptr[row + 1]; i++) negative[parents.indices[i]]++;
    }
    await job.pause();
  }
  const histogram = new Array<number>(negative.reduce((most, degree) => Math.max(most, degree), 0) + 2).fill(
    0.5,
  );
  for (const degree of negative) histogram[degree]++;
  // Robbins' formula. It is flat for Poisson degrees, where a degree says nothing.
  return {
    negative,
    logOdds: histogram.slice(1).map((above, degree) => Math.log(((degree + 1) * above) / histogram[degree])),
  };
}
