import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range } from "../engine/task.js";
import { rowOf } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import { sharedArray } from "../matrix/typed.js";
import type { Layer } from "../net/net.js";
import { layerOfParents, type Parents } from "./edges.js";
import { type Examples, prepareExamples, readColumns } from "./examples.js";

/** A weight is an edge from this many standard errors on, which chance reaches once in two million. */
const SIGNIFICANT = 5;
/** Samples are float32, so without noise a weight below this share of the node's largest is rounding. */
const ROUNDING = 1e-5;
/** A unit whose firing the earlier ones fix up to this share can't be told from them, and gets no edges. */
const DEPENDENT = 1e-9;

/**
 * The last step of Theorem 26: solves y = Gh for the weights of a linear layer, by least squares. Weights that
 * the samples can't tell from 0 are left out. Its time grows with units² × nodes.
 *
 * @example
 * const codes = await linearAutoencoder(largeWeights, { threshold }).encode(samples);
 * const layer = await solveLastLayer(codes, samples);
 */
export async function solveLastLayer(
  codes: Samples,
  samples: Samples,
  options: RunOptions = {},
): Promise<Layer> {
  const { job, inputs } = await prepareExamples(codes, samples, options);
  job.requireMemory(8 * codes.columns ** 2, `a system of equations in ${codes.columns} units`);
  const factor = await job.run(factorCodes, inputs[0]);
  const tasks = inputs.map((input) => ({ ...input, factor }));
  return layerOfParents((await job.map(solveNodes, tasks, "weights")).flat(), codes.columns, "linear");
}

/** The lower triangular L with LLᵀ = HᵀH, by Cholesky's method. */
export const factorCodes = defineTask("factorCodes", ({ units, codes, firing }: Examples) => {
  const factor = sharedArray(Float64Array, units * units);
  for (let i = 0; i < units; i++) {
    const row = factor.subarray(i * units, i * units + i + 1);
    for (const sample of rowOf(firing, i)) for (const j of rowOf(codes, sample)) if (j <= i) row[j]++;
    const fired = row[i];
    substituteForward(factor, units, row.subarray(0, i));
    const left = row.subarray(0, i).reduce((rest, entry) => rest - entry * entry, fired);
    // An infinite pivot turns the unit's share of every solution into 0.
    row[i] = left > DEPENDENT * fired ? Math.sqrt(left) : Number.POSITIVE_INFINITY;
  }
  return factor;
});

function substituteForward(factor: Float64Array, units: number, vector: Float64Array): void {
  for (let i = 0; i < vector.length; i++) {
    let rest = vector[i];
    for (let j = 0; j < i; j++) rest -= factor[i * units + j] * vector[j];
    vector[i] = rest / factor[i * units + i];
  }
}

function substituteBack(factor: Float64Array, units: number, vector: Float64Array): void {
  for (let i = units - 1; i >= 0; i--) {
    vector[i] /= factor[i * units + i];
    for (let j = 0; j < i; j++) vector[j] -= factor[i * units + j] * vector[i];
  }
}

export const solveNodes = defineTask(
  "solveNodes",
  (input: Examples & { factor: Float64Array } & Range, context) => {
    const { samples, units, codes, factor } = input;
    const columns = readColumns(context, samples, input);
    return Array.from({ length: input.end - input.start }, (_, node): Parents => {
      const weights = new Float64Array(units);
      let squares = 0;
      for (let i = columns.indptr[node]; i < columns.indptr[node + 1]; i++) {
        for (const unit of rowOf(codes, columns.indices[i])) weights[unit] += columns.weights[i];
        squares += columns.weights[i] ** 2;
      }
      substituteForward(factor, units, weights);
      const residual = weights.reduce((rest, part) => rest - part * part, squares);
      substituteBack(factor, units, weights);

      const deviation = Math.sqrt(Math.max(0, residual) / Math.max(1, samples.rows - units));
      const rounding = ROUNDING * weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 0);
      const parents = [...weights.keys()].filter(
        (unit) =>
          Math.abs(weights[unit]) >
          Math.max(rounding, (SIGNIFICANT * deviation) / factor[unit * units + unit]),
      );
      return { units: parents, weights: parents.map((unit) => weights[unit]) };
    });
  },
);
