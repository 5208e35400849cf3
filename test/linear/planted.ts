import { Job } from "../../src/engine/job.js";
import { Checkpoint } from "../../src/fit/checkpoint.js";
import { Stopwatch } from "../../src/fit/stopwatch.js";
import { generate, sample } from "../../src/index.js";
import { fitLinearLayer } from "../../src/learn/linear/fit.js";
import { BATCH_ROWS } from "../../src/matrix/batch.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { SamplesBuilder } from "../../src/matrix/memory.js";

/** Samples whose rows `cellsOf` gives as pairs of a column and a value, which add up. */
export function sparseSamples(count, columns, cellsOf) {
  const builder = new SamplesBuilder({ columns, name: "samples" });
  for (let first = 0; first < count; first += BATCH_ROWS) {
    const rows = Array.from({ length: Math.min(BATCH_ROWS, count - first) }, (_, i) => {
      const sums = new Map();
      for (const [column, value] of cellsOf(first + i)) sums.set(column, (sums.get(column) ?? 0) + value);
      return [...sums].filter(([, value]) => value !== 0).sort(([a], [b]) => a - b);
    });
    const lists = listsFrom(rows.map((cells) => cells.map(([column]) => column)));
    const values = Float32Array.from(rows.flat(), ([, value]) => value);
    builder.append({ layout: "sparse", rows: rows.length, columns, ...lists, values });
  }
  return builder.finish();
}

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
