/* Samples that only this process has, in its memory. Each share takes its own batches of them along. */

import { defineTask } from "../engine/task.js";
import { replacing } from "../io/pack.js";
import type { Batch } from "../matrix/batch.js";
import { originOf, type Reader, type Samples } from "../matrix/samples.js";
import type { TypedArray } from "../matrix/typed.js";
import { simulationReader } from "../net/simulate.js";

/** By their numbers. */
export type SentBatches = Readonly<Record<number, Batch>>;

export const sentReader: Reader<SentBatches> = { name: "sent", open: (batches) => (index) => batches[index] };

export const pickBatches = defineTask(
  "pickBatches",
  ({ samples, batches }: { samples: Samples; batches: Int32Array }, context): SentBatches => {
    const read = context.open(samples);
    const own = (part: object): unknown =>
      ArrayBuffer.isView(part) ? (part as TypedArray).slice() : undefined;
    return Object.fromEntries(Array.from(batches, (index) => [index, replacing(read(index), own) as Batch]));
  },
);

/** The source of `samples`, under any encoders and conversions, unless another machine can draw or read it. */
export function heldSource(samples: Samples): Samples | undefined {
  const source = sourceOf(samples);
  const { reader, input } = source.origin;
  const streamed = find(input, "path") !== undefined && find(input, "pages") === undefined;
  return streamed || reader === simulationReader.name ? undefined : source;
}

/** The same samples, with `batches` in place of their source. */
export function withBatches(samples: Samples, batches: SentBatches): Samples {
  const source = sourceOf(samples);
  const sent = { ...source, origin: originOf(sentReader, batches) };
  return replacing(samples, (part) => (part === source ? sent : undefined)) as Samples;
}

function sourceOf(samples: Samples): Samples {
  const inner = find(samples.origin.input, "origin");
  return inner === undefined ? samples : sourceOf(inner as Samples);
}

/** An object within `value` that has this field. */
function find(value: unknown, field: string): object | undefined {
  let found: object | undefined;
  replacing(value, (part) => {
    if (field in part) found ??= part;
    return found;
  });
  return found;
}
