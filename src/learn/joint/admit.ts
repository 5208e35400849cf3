/* Brings more samples into the stack, and finds their codes. */

import { readTask } from "../../fit/read.js";
import { countRows, emptyRows } from "../../matrix/lists.js";
import type { Samples } from "../../matrix/samples.js";
import { logit } from "../../net/logistic/levels.js";
import { draw } from "./draw.js";
import { SETTINGS } from "./settings.js";
import { type Level, meanWeight, type Stack } from "./stack.js";

/** Bounds the rows that one task returns. */
const BATCHES_PER_TASK = 16;

/** Adds these batches, with no unit on. */
export async function read(
  stack: Stack,
  samples: Samples,
  batches: Int32Array,
  inverted: number[],
): Promise<void> {
  const { job, levels } = stack;
  const inputs = job
    .split(batches.length, { max: BATCHES_PER_TASK })
    .map(({ start, end }) => ({ samples, inverted, batches: batches.slice(start, end) }));
  for await (const rows of job.stream(readTask, inputs, "read")) {
    for (const index of levels.keys())
      stack.bits(index).tail.append(index === 0 ? rows : emptyRows(countRows(rows)));
  }
  await stack.bits(0).index("rows", samples.columns);
}

/** A level part of the way from independent nodes to what it is, so that its mean weight is at most `weight`. */
function softened(level: Level, rates: Float32Array, weight: number): Level {
  const share = Math.min(1, weight / meanWeight(level));
  return {
    ...level,
    parents: { ...level.parents, weights: level.parents.weights.map((own) => share * own) },
    biases: level.biases.map((bias, node) => share * bias + (1 - share) * logit(rates[node])),
  };
}

/** Hard weights would freeze the codes of the samples from `first` on, so those are drawn while the net goes from soft back to hard. */
export async function thaw(stack: Stack, first: number): Promise<void> {
  const rates = stack.levels.map((_, index) =>
    Float32Array.from(
      stack.usesOf(index),
      (uses) => (uses + 0.5) / ((index > 0 ? first : stack.samples) + 1),
    ),
  );
  for (const weight of SETTINGS.thaw) {
    const levels = stack.levels.map((level, index) =>
      softened(level, rates[index], (index > 0 ? 1.5 : 1) * weight),
    );
    await draw(stack, [1, 1], { first, levels });
  }
  await draw(stack, [1], { first });
}
