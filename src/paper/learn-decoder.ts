import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range } from "../engine/task.js";
import { fitMargin, loadSolver } from "../fit/margin.js";
import { type Lists, listsFrom, rowOf, transpose } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import type { Layer } from "../net/net.js";
import { layerOfParents, type Parents, reach } from "./edges.js";
import { type Examples, prepareExamples, readColumns } from "./examples.js";
import { checkThresholdExamples } from "./learn-graph.js";
import { has, intersect, lowerBound, type Sorted, unite } from "./sets.js";

/** Each round adds negative parents. Zeros that need more than this many at once are noise. */
const MAX_ROUNDS = 4;

/**
 * LearnDecoder (Algorithm 8): finds real weights under which the codes give the samples, with a linear program
 * per node. They reproduce the layer's function on likely codes; its true weights can't be learned (Lemma 27).
 *
 * @example
 * const codes = await partialEncoder(positive, samples);
 * const layer = await learnDecoder(positive, codes, samples);
 */
export async function learnDecoder(
  layer: Layer,
  codes: Samples,
  samples: Samples,
  options: RunOptions = {},
): Promise<Layer> {
  const positive = checkThresholdExamples(layer, codes, samples);
  const { job, inputs } = await prepareExamples(codes, samples, options);
  const tasks = inputs.map((input) => ({ ...input, positive }));
  return layerOfParents((await job.map(separate, tasks, "weights")).flat(), layer.units, "threshold");
}

export const separate = defineTask(
  "separate",
  (input: Examples & { positive: Layer } & Range, context) => {
    const { samples, codes, firing, positive, start, end } = input;
    const columns = readColumns(context, samples, input);
    const parentsOf = transpose(positive, positive.nodes);
    return Array.from({ length: end - start }, (_, i) => {
      const parents = rowOf(parentsOf, start + i);
      // With no positive parent on, the node is off under any weights of the right signs.
      const driven = reach(firing, parents);
      return fitNode(codes, parents, driven, intersect(driven, rowOf(columns, i)));
    });
  },
  loadSolver,
);

/** Finds weights for the `driven` samples, in some of which the node is `on`. */
function fitNode(codes: Lists, positive: Sorted, driven: Int32Array, on: Sorted): Parents {
  let best: Parents = { units: [...positive], weights: Array(positive.length).fill(1) };
  let uncovered: Sorted = driven.filter((sample) => !has(on, sample));
  let [units, fewestWrong] = [best.units, uncovered.length];
  const wrongUnder = (parents: Parents): Int32Array =>
    driven.filter((sample) => fires(parents, rowOf(codes, sample)) !== has(on, sample));
  for (let round = 0; round < MAX_ROUNDS && fewestWrong > 0; round++) {
    units = [...unite([units, coverZeros(codes, units, on, uncovered)])];
    const fitted = solve(codes, units, positive, driven, (sample) => (has(on, sample) ? 1 : -1));
    const wrong = wrongUnder(fitted).length;
    if (wrong < fewestWrong) [best, fewestWrong] = [fitted, wrong];
    if (wrong === 0) break;
    // Some zeros take two negative parents. They are what stays wrong when every 1 must hold.
    uncovered = wrongUnder(
      solve(codes, units, positive, driven, (sample) => (has(on, sample) ? driven.length : -1)),
    );
  }
  return best;
}

function fires({ units, weights }: Parents, code: Sorted): boolean {
  return [...intersect(code, units)].reduce((sum, unit) => sum + weights[lowerBound(units, unit)], 0) > 0;
}

/** Solves G′h ≥ 1 for the samples whose `vote` is positive, and G′h ≤ −1 for the others. Small votes give way first. */
function solve(
  codes: Lists,
  units: readonly number[],
  positive: Sorted,
  samples: Sorted,
  vote: (sample: number) => number,
): Parents {
  const patterns = new Map<string, { active: number[]; balance: number }>();
  for (const sample of samples) {
    const active = Array.from(intersect(rowOf(codes, sample), units), (unit) => lowerBound(units, unit));
    const pattern = patterns.get(active.join()) ?? { active, balance: 0 };
    pattern.balance += vote(sample);
    patterns.set(active.join(), pattern);
  }
  const decided = [...patterns.values()].filter(({ balance }) => balance !== 0);
  const weights = fitMargin({
    negative: units.map((unit) => !has(positive, unit)),
    active: listsFrom(decided.map(({ active }) => active)),
    balance: decided.map(({ balance }) => balance),
  });
  return { units, weights: [...weights] };
}

/**
 * Each driven sample in which the node is off needs a negative parent. Greedily takes the unit whose firing most
 * surely turns the node off. Every other unit keeps weight 0, which leaves the program small and the layer sparse.
 */
function coverZeros(codes: Lists, taken: Sorted, on: Sorted, off: Sorted): number[] {
  const tally = (samples: Sorted): Map<number, number> => {
    const counts = new Map<number, number>();
    for (const sample of samples)
      for (const unit of rowOf(codes, sample)) counts.set(unit, (counts.get(unit) ?? 0) + 1);
    return counts;
  };
  const ones = tally(on);
  const negative: number[] = [];
  for (let left = [...off]; ; ) {
    let [best, bestScore] = [-1, 0];
    for (const [unit, zeros] of tally(left)) {
      const score = zeros / (zeros + (ones.get(unit) ?? 0) + 1);
      if (score > bestScore && !has(taken, unit)) [best, bestScore] = [unit, score];
    }
    if (best < 0) return negative;
    negative.push(best);
    left = left.filter((sample) => !has(rowOf(codes, sample), best));
  }
}
