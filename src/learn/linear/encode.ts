import type { Job } from "../../engine/job.js";
import { LANES } from "../../engine/kernels/linear.js";
import { defineTask, type Range } from "../../engine/task.js";
import { concatLists, type Lists } from "../../matrix/lists.js";
import { linearCoder } from "../../net/encode/linear-coder.js";
import { type Model, NOISE_FLOOR, offsetsOf, type Rows, shareModel } from "./model.js";

/** The code of each row, in the job's shared slots. */
export async function encode(job: Job, rows: Rows, model: Model): Promise<Lists> {
  const input = { key: job.key(), rows, model: shareModel(job, model) };
  const inputs = job.split(rows.count, { min: 8 * LANES }).map((range) => ({ ...input, ...range }));
  const slots = ["linear code starts", "linear codes"];
  const parts = await job.map(encodeRows, inputs, "encode");
  return concatLists(parts, (length) => job.shared(slots.shift() as string, Int32Array, length));
}

export const encodeRows = defineTask(
  "encodeLinearRows",
  ({ key, rows, model, start, end }: { key: string; rows: Rows; model: Model } & Range, context) => {
    const coder = context.keep(key, () => {
      const scales = model.variances.map((variance) => 1 / Math.sqrt(Math.max(variance, NOISE_FLOOR)));
      return linearCoder(context, model.layer, { offsets: offsetsOf(model), scales });
    });
    const values = rows.values.subarray(start * rows.nodes, end * rows.nodes);
    return coder({ layout: "dense", rows: end - start, columns: rows.nodes, values }).codes;
  },
);
