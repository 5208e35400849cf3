import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range } from "../engine/task.js";
import { fitExactly, fitMargin, loadSolver } from "../fit/margin.js";
import { type Patterns, PatternTally } from "../fit/patterns.js";
import { type Lists, rowOf, transpose, unite } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import type { Layer } from "../net/net.js";
import { layerOfParents, type Parents, reach } from "./edges.js";
import { type Examples, prepareExamples, readColumns } from "./examples.js";
import { checkThresholdExamples } from "./learn-graph.js";
import { has, intersect, lowerBound, type Sorted } from "./sets.js";

/**
 * LearnDecoder (Algorithm 8): finds real weights under which the codes give the samples, with a linear program
 * per node. If the codes and the positive edges are right, so is every sample. The weights reproduce the layer's
 * function on likely codes; its true weights can't be learned (Lemma 27).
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
      return fitNode({ codes, positive: parents, driven, on: intersect(driven, rowOf(columns, i)) });
    });
  },
  loadSolver,
);

/** One node's examples. */
interface Node {
  readonly codes: Lists;
  readonly positive: Sorted;
  /** The samples with a positive parent on. */
  readonly driven: Int32Array;
  /** Those of them in which the node fires. */
  readonly on: Sorted;
}

/** Weights on a few likely parents if those will do. Under noise no weights may, and the fewest samples give way. */
function fitNode(node: Node): Parents {
  const { codes, positive, driven, on } = node;
  const ones = { units: [...positive], weights: Array(positive.length).fill(1) };
  const off = wrongUnder(node, ones);
  if (off.length === 0) return ones;
  const units = [...unite([positive, coverZeros(codes, positive, on, off)])];
  const likely = { units, weights: [...fitMargin(patternsOf(node, units, driven))] };
  return solveInFull(node, likely) ?? likely;
}

/**
 * The printed program, in the weights of all units. Few of its constraints bind, so it is solved for the samples
 * that earlier solutions got wrong, until one gets none wrong.
 */
function solveInFull(node: Node, first: Parents): Parents | undefined {
  let parents = first;
  let binding: Sorted = [];
  for (let wrong = wrongUnder(node, parents); wrong.length > 0; wrong = wrongUnder(node, parents)) {
    // Only two samples that contradict each other can be in the program and still be wrong.
    if (intersect(binding, wrong).length > 0) return undefined;
    binding = unite([binding, wrong]);
    const units = [...unite([node.positive, reach(node.codes, binding)])];
    const weights = fitExactly(patternsOf(node, units, binding));
    if (weights === undefined) return undefined;
    // A positive edge stays one, and making it stronger than 0 by less than the margin breaks no constraint.
    const sizes = weights.map((weight, i) =>
      has(node.positive, units[i]) ? weight + 0.5 / node.positive.length : weight,
    );
    parents = {
      units: units.filter((_, i) => sizes[i] !== 0),
      weights: [...sizes].filter((weight) => weight !== 0),
    };
  }
  return parents;
}

function wrongUnder({ codes, driven, on }: Node, parents: Parents): Int32Array {
  return driven.filter((sample) => fires(parents, rowOf(codes, sample)) !== has(on, sample));
}

function fires({ units, weights }: Parents, code: Sorted): boolean {
  return [...intersect(code, units)].reduce((sum, unit) => sum + weights[lowerBound(units, unit)], 0) > 0;
}

function patternsOf({ codes, positive, on }: Node, units: readonly number[], samples: Sorted): Patterns {
  const patterns = new PatternTally();
  for (const sample of samples) {
    const active = Array.from(intersect(rowOf(codes, sample), units), (unit) => lowerBound(units, unit));
    patterns.add(active, has(on, sample));
  }
  return { negative: units.map((unit) => !has(positive, unit)), ...patterns.decided() };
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
