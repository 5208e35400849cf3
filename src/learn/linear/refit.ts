import type { Job } from "../../engine/job.js";
import { LANES } from "../../engine/kernels/linear.js";
import { defineTask, type Range } from "../../engine/task.js";
import type { Lists } from "../../matrix/lists.js";
import { concatWeighted, transposeWeighted } from "../../matrix/weighted.js";
import { type Fit, type Model, type Rows, shareModel, sum } from "./model.js";
import { type Bar, NodeFitter, type RefitInput } from "./node-fitter.js";

/** Lets through a false edge in 16,000 tries, which the finish removes, and finds true ones early. */
const ROUND_CUT = 4;
export const ALL_EDGES: Bar = { cut: ROUND_CUT, share: 0, steady: true, dense: false };
/**
 * Where units fire together, many weak edges from the others can stand in for a unit that is missing or wrong, and
 * hide it from discovery. So weak edges wait until the units have settled.
 */
export const STRONG_EDGES: Bar = { cut: ROUND_CUT, share: 1 / 3, steady: true, dense: false };
/** Among units that fire together, a true edge may look unsteady until a second one has entered. This lets both in. */
export const PLAIN_FIT: Bar = { cut: ROUND_CUT, share: 0, steady: false, dense: false };
/** Dense units have weights of every size, and a false edge does them less harm than a lost one. */
export const DENSE_EDGES: Bar = { cut: ROUND_CUT / 2, share: 0, steady: false, dense: true };
/** A task copies its nodes' columns at once. This many make the copy quick, and keep it small. */
const TILES_PER_TASK = 8;

/** Refits every node's edges to the codes, keeping those that pass the `bar`. */
export async function refit(job: Job, rows: Rows, model: Model, codes: Lists, bar: Bar): Promise<Fit> {
  const { units, nodes } = model.layer;
  const input = { key: job.key(), rows, model: shareModel(job, model), codes, bar };
  const inputs = job
    .split(Math.ceil(nodes / LANES), { max: TILES_PER_TASK })
    .map((tiles) => ({ ...input, ...tiles }));
  const parts = await job.map(refitNodes, inputs, "refit");
  const joined = (name: "means" | "variances"): Float64Array => {
    const whole = new Float64Array(sum(parts.map((part) => part[name].length)));
    parts.reduce((start, part) => {
      whole.set(part[name], start);
      return start + part[name].length;
    }, 0);
    return whole;
  };
  const edges = transposeWeighted(concatWeighted(parts), units);
  const rates = parts[0].rates as Float32Array;
  return {
    layer: { ...model.layer, ...edges, rates },
    means: joined("means"),
    variances: joined("variances"),
    codes,
  };
}

/** Refits a range of tiles. The first one also reports the units' rates. */
export const refitNodes = defineTask(
  "refitLinearNodes",
  (input: RefitInput & Range & { key: string }, context) => {
    const fitter = context.keep(input.key, () => new NodeFitter(context, input));
    return {
      ...fitter.fit(input.start * LANES, Math.min(input.end * LANES, input.rows.nodes)),
      rates: input.start === 0 ? Float32Array.from(fitter.rates) : undefined,
    };
  },
);
