import { type Context, defineTask, type Range } from "../../engine/task.js";
import type { FitSettings } from "../../fit/fitted.js";
import { countRows, type Lists, rowOf } from "../../matrix/lists.js";
import { Chains } from "../../net/logistic/chains.js";
import type { Level } from "../../net/logistic/levels.js";
import { shareLevels } from "./state.js";

interface JudgeInput extends Range {
  readonly key: string;
  readonly levels: readonly Level[];
  readonly rows: Lists;
  readonly steps: number;
}

export const judgeTask = defineTask("soft.judge", (input: JudgeInput, context: Context): Float64Array => {
  const { key, levels, rows, start, end, steps } = input;
  const chains = context.keep(key, () => new Chains(context, levels));
  return Float64Array.from(
    { length: end - start },
    (_, i) => chains.anneal(rowOf(rows, start + i), steps).pooled,
  );
});

/** The log-likelihood of each of the shared `rows`, by annealing in `steps`. */
export async function judge(
  { job, stopwatch }: FitSettings,
  levels: readonly Level[],
  rows: Lists,
  steps: number,
): Promise<Float64Array> {
  const shared = { key: job.key(), levels: shareLevels(job, levels), rows, steps };
  const inputs = job.split(countRows(rows)).map((range) => ({ ...shared, ...range }));
  const values = new Float64Array(countRows(rows));
  const parts = await stopwatch.time("judge", () => job.map(judgeTask, inputs, "judge"));
  for (const [i, part] of parts.entries()) values.set(part, inputs[i].start);
  return values;
}

export function mean(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Whether the first figures, row for row, are higher than the second by more than so many standard `errors`. */
export function beats(first: Float64Array, second: Float64Array, errors = 1): boolean {
  const gains = first.map((value, row) => value - second[row]);
  const gain = mean(gains);
  return gain > errors * Math.sqrt(mean(gains.map((own) => (own - gain) ** 2)) / (gains.length - 1));
}
