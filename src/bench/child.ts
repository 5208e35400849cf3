/* The program of a process that takes one measurement. */

import { CofireError } from "../errors.js";
import { measureCase } from "./kernels/measure.js";
import { measurePoint } from "./point.js";

const MEASUREMENTS = { point: measurePoint, kernel: measureCase };

export type Measurements = typeof MEASUREMENTS;

process.once("disconnect", () => process.exit());
process.once("message", async ({ kind, input }: { kind: keyof Measurements; input: never }) => {
  const reply = await MEASUREMENTS[kind](input).then(
    (output) => ({ output }),
    (error) => ({
      code: error instanceof CofireError ? error.code : "WORKER_FAILED",
      message: error.message,
    }),
  );
  process.send?.(reply);
});
