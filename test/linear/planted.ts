import { Job } from "../../src/engine/job.js";
import { Checkpoint } from "../../src/fit/checkpoint.js";
import { Stopwatch } from "../../src/fit/stopwatch.js";
import { generate, sample } from "../../src/index.js";
import { fitLinearLayer } from "../../src/learn/linear/fit.js";

/** A small linear net and its samples. */
export async function plant({ count = 3000, noise, ...shape } = {}) {
  const net = await generate({ widths: [128, 256], degree: 16, active: 4, observed: "linear", ...shape });
  return { net, truth: net.layers[0], samples: await sample(net, { count, noise, seed: 2 }) };
}

export function learnLayer(samples, { engine, weights } = {}) {
  return fitLinearLayer(samples, {
    job: new Job({ engine }),
    seed: 1,
    weights,
    stopwatch: new Stopwatch(),
    checkpoint: Checkpoint.NONE,
  });
}

/** Each unit as a line of its children and weights, in an order that two equal layers share. */
export function unitsOf({ units, indptr, indices, weights }, show = (weight, _node) => weight) {
  return Array.from({ length: units }, (_, unit) =>
    Array.from(
      indices.subarray(indptr[unit], indptr[unit + 1]),
      (node, i) => `${node}:${show(weights[indptr[unit] + i], node)}`,
    ).join(" "),
  ).sort();
}

/** Each unit as a weight per node. */
export function vectorsOf({ units, nodes, indptr, indices, weights }) {
  return Array.from({ length: units }, (_, unit) => {
    const vector = new Float32Array(nodes);
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) vector[indices[edge]] = weights[edge];
    return vector;
  });
}
