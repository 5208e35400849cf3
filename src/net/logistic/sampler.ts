/* Draws the nodes of logistic layers. Their likeliest state is a threshold layer's, which `layerDecoder` gives. */

import { countRows, type Lists, ListsBuilder } from "../../matrix/lists.js";
import type { Random } from "../../random.js";
import { drawEach, sumHazards } from "../hazards.js";
import type { Layer } from "../net.js";
import { logistic, softplus } from "./levels.js";

/** The chance that a node is on, given the sum of its active parents' weights. */
export function chanceOn({ thresholds }: Layer, node: number, sum: number): number {
  return logistic(sum - (thresholds?.[node] ?? 0));
}

/**
 * From codes to the nodes that are on below them. A node that an active unit reaches gets a coin of its own.
 * The others rest at a chance that never changes, and are skipped from one that fires to the next.
 */
export function logisticSampler(layer: Layer): (codes: Lists, random: Random) => Lists {
  const { nodes, indptr, indices, weights, thresholds = new Float32Array(nodes) } = layer;
  const hazards = sumHazards(new Float64Array(nodes), (node) => softplus(-thresholds[node]));
  const sums = new Float64Array(nodes);
  const isReached = new Uint8Array(nodes);
  const reached = new Int32Array(nodes);
  const on = new Int32Array(nodes);

  /** Adds up the weights of one code's units, and gives the number of nodes that they reach. */
  function reach(codes: Lists, row: number): number {
    let count = 0;
    for (let i = codes.indptr[row]; i < codes.indptr[row + 1]; i++) {
      const unit = codes.indices[i];
      for (let edge = indptr[unit], end = indptr[unit + 1]; edge < end; edge++) {
        const node = indices[edge];
        if (!isReached[node]) reached[count++] = node;
        isReached[node] = 1;
        sums[node] += weights[edge];
      }
    }
    return count;
  }

  return (codes, random) => {
    const rows = countRows(codes);
    const atRest = drawEach(hazards, rows, random);
    const ones = new ListsBuilder();
    for (let row = 0; row < rows; row++) {
      const count = reach(codes, row);
      let length = 0;
      for (let i = atRest.indptr[row]; i < atRest.indptr[row + 1]; i++) {
        if (!isReached[atRest.indices[i]]) on[length++] = atRest.indices[i];
      }
      for (let i = 0; i < count; i++) {
        const node = reached[i];
        if (random.uniform() < chanceOn(layer, node, sums[node])) on[length++] = node;
        sums[node] = isReached[node] = 0;
      }
      ones.addRow(on.subarray(0, length).sort());
    }
    return ones.finish();
  };
}
