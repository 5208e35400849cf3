import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range } from "../engine/task.js";
import { badInput } from "../errors.js";
import { rowOf, transpose, unite } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import { shareLayer } from "../net/layers.js";
import type { Layer } from "../net/net.js";
import { checkLayerGiven, checkWidth, layerOfParents, type Parents, positiveEdges } from "./edges.js";
import { type Examples, prepareExamples, readColumns } from "./examples.js";
import { has } from "./sets.js";

/**
 * LearnGraph (Algorithm 5): finds the −1 edges by elimination. Where a node fires with exactly one positive
 * parent on, no active unit can be its negative parent. It gives the layer with the edges of both signs.
 *
 * @example
 * const codes = await partialEncoder(positive, samples);
 * const layer = await learnGraph(positive, codes, samples);
 */
export async function learnGraph(
  layer: Layer,
  codes: Samples,
  samples: Samples,
  options: RunOptions = {},
): Promise<Layer> {
  const positive = checkThresholdExamples(layer, codes, samples);
  const { job, inputs } = await prepareExamples(codes, samples, options);
  const tasks = inputs.map((input) => ({ ...input, positive }));
  return layerOfParents((await job.map(eliminate, tasks, "negative edges")).flat(), layer.units, "threshold");
}

/** Checks that the three fit together, and gives E⁺ in shared memory. */
export function checkThresholdExamples(layer: Layer, codes: Samples, samples: Samples): Layer {
  checkLayerGiven(layer);
  checkWidth(codes, layer.units, "units");
  checkWidth(samples, layer.nodes, "nodes");
  if (samples.kind !== "binary") throw badInput(samples.name, "a threshold layer gives only 0 and 1");
  return shareLayer(positiveEdges(layer));
}

export const eliminate = defineTask("eliminate", (input: Examples & { positive: Layer } & Range, context) => {
  const { samples, units, codes, firing, positive, start, end } = input;
  const columns = readColumns(context, samples, input);
  const parentsOf = transpose(positive, positive.nodes);
  const parentsOn = new Int32Array(samples.rows);
  // Each unit's last node for which it was removed from R, and for which it may have done the cancelling.
  const clearedFor = new Int32Array(units).fill(-1);
  const suspectedFor = new Int32Array(units).fill(-1);

  const learnNode = (node: number): Parents => {
    const parents = rowOf(parentsOf, node);
    for (const parent of parents) for (const sample of rowOf(firing, parent)) parentsOn[sample]++;
    // Where the node fires, each active unit is cleared.
    for (const sample of rowOf(columns, node - start)) {
      if (parentsOn[sample] === 1) {
        for (let i = codes.indptr[sample]; i < codes.indptr[sample + 1]; i++)
          clearedFor[codes.indices[i]] = node;
      }
      parentsOn[sample] = 0;
    }
    // What is left of R is kept only where it was on while the node was cancelled.
    const negative: number[] = [];
    for (const parent of parents) {
      for (const sample of rowOf(firing, parent)) {
        for (const unit of parentsOn[sample] === 1 ? rowOf(codes, sample) : []) {
          if (clearedFor[unit] !== node && suspectedFor[unit] !== node) negative.push(unit);
          suspectedFor[unit] = node;
        }
        parentsOn[sample] = 0;
      }
    }
    const all = [...unite([parents, negative])];
    return { units: all, weights: all.map((unit) => (has(parents, unit) ? 1 : -1)) };
  };
  return Array.from({ length: end - start }, (_, i) => learnNode(start + i));
});
