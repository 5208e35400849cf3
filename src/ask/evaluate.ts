import { type Context, defineTask } from "../engine/task.js";
import { badInput } from "../errors.js";
import { ListsBuilder } from "../matrix/lists.js";
import type { Net } from "../net/net.js";
import { possible } from "../net/noisy-layer.js";
import type { ApplyOptions } from "../net/ready.js";
import { checkInteger } from "../options.js";
import { entropy } from "../stats/entropy.js";
import type { Input } from "./basket.js";
import { type Part, pose, samplesIn, tablesFor } from "./question.js";

export interface EvaluateOptions extends ApplyOptions {
  /** The annealing steps for each sample of a logistic net, 100 by default. More take longer, and tighten the bound. */
  steps?: number;
}

export interface Evaluation {
  /** The mean over the samples, in nats. Higher is better. */
  readonly logLikelihood: number;
  /** The same for independent columns, each at the rate that it has in these very samples. */
  readonly independent: number;
  /** Whether `logLikelihood` is estimated from below. It is exact only for a net with no units. */
  readonly bound: boolean;
  /** Each sample's own log-likelihood. The lowest are the most unusual. */
  readonly perSample: Float64Array;
  /** The names that go with `perSample`, if the samples have any. */
  readonly sampleNames?: readonly string[];
  /** The names that the net has never seen. Each makes its samples far less likely. */
  readonly unknown: readonly string[];
}

/** Past the most, the rounding of the chains' floats would outweigh what more steps gain. */
const STEPS = { usual: 100, most: 10_000 };

export const evaluateTask = defineTask(
  "ask.evaluate",
  (part: Part & { steps: number; logUnknown: number }, context: Context) => {
    const { oracle } = tablesFor(context, part);
    const values: number[] = [];
    const seen = new ListsBuilder();
    for (const { ones, unknown } of samplesIn(context, part)) {
      values.push(oracle.logLikelihood(ones, part.steps) + unknown.length * part.logUnknown);
      seen.addRow(ones);
      seen.addRow(unknown);
    }
    return { values: Float64Array.from(values), ones: seen.finish().indices };
  },
);

/** After N samples without it, a name is new about once in N times, and is then one of about as many new ones. */
function chanceOfUnknown({ report }: Net): number {
  return report ? (report.samples + 1) ** -2 : possible(0);
}

/**
 * How likely samples, or one basket, are under a net of threshold or logistic layers. Of two nets, the one with
 * the higher figure on samples that neither has seen is the better.
 *
 * @example
 * const { logLikelihood, independent } = await evaluate(net, await readSamples("unseen.csv"));
 */
export async function evaluate(net: Net, input: Input, options: EvaluateOptions = {}): Promise<Evaluation> {
  const steps = checkInteger("steps", options.steps ?? STEPS.usual, 1, STEPS.most);
  const { job, parts, rows, names, unknown } = await pose(net, input, options, { steps });
  if (rows === 0) throw badInput("samples", "has no rows");
  job.requireMemory(Float64Array.BYTES_PER_ELEMENT * rows, `a figure for each of ${rows} samples`);
  const perSample = new Float64Array(rows);
  const counts = new Map<number, number>();
  const inputs = parts.map((part) => ({ ...part, steps, logUnknown: Math.log(chanceOfUnknown(net)) }));
  const sampleNames: string[] = [];
  let done = 0;
  for await (const { values, ones } of job.stream(evaluateTask, inputs, "evaluate")) {
    perSample.set(values, done);
    done += values.length;
    while (names && sampleNames.length < done) sampleNames.push(names.at(sampleNames.length) as string);
    for (const node of ones) counts.set(node, (counts.get(node) ?? 0) + 1);
  }
  return {
    logLikelihood: perSample.reduce((sum, value) => sum + value) / rows,
    independent: [...counts.values()].reduce((sum, count) => sum - entropy(count, rows), 0) / rows,
    bound: net.layers[0].units > 0,
    perSample,
    ...(names && { sampleNames }),
    unknown,
  };
}
