import type { Job } from "../../engine/job.js";
import { LANES } from "../../engine/kernels/linear.js";
import { defineTask, type Range } from "../../engine/task.js";
import { concatLists, type Lists, listsFrom } from "../../matrix/lists.js";
import { type Fit, type Model, type Rows, shareModel, sum, turnOver } from "./model.js";
import { NodeFitter, type RefitInput } from "./node-fitter.js";

/** Lets through a false edge in 16,000 tries, which the finish removes, and finds true ones early. */
const ROUND_CUT = 4;
/** A task copies its nodes' columns at once. This many make the copy quick, and keep it small. */
const TILES_PER_TASK = 8;

/** Refits every node's edges to the codes, keeping those of at least `cut` standard errors. */
export async function refit(job: Job, rows: Rows, model: Model, codes: Lists, cut = ROUND_CUT): Promise<Fit> {
  const { units, nodes } = model.layer;
  const input = { key: job.key(), rows, model: shareModel(job, model), codes, cut };
  const inputs = job
    .split(Math.ceil(nodes / LANES), { max: TILES_PER_TASK })
    .map((tiles) => ({ ...input, ...tiles }));
  const parts = await job.map(refitNodes, inputs, "refit");
  const joined = (name: "weights" | "means" | "variances"): Float64Array => {
    const whole = new Float64Array(sum(parts.map((part) => part[name].length)));
    parts.reduce((start, part) => {
      whole.set(part[name], start);
      return start + part[name].length;
    }, 0);
    return whole;
  };
  const edges = turnOver(concatLists(parts), joined("weights"), units);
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
    const nodes = fitter.fit(input.start * LANES, Math.min(input.end * LANES, input.rows.nodes));
    return {
      ...listsFrom(nodes.map(({ parents }) => parents.units)),
      weights: Float32Array.from(nodes.flatMap(({ parents }) => parents.weights)),
      means: Float64Array.from(nodes, ({ mean }) => mean),
      variances: Float64Array.from(nodes, ({ variance }) => variance),
      rates: input.start === 0 ? Float32Array.from(fitter.rates) : undefined,
    };
  },
);
