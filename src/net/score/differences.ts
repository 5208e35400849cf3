import type { Layer } from "../net.js";

/** A true layer and the learned one at its height. */
export interface LayerPair {
  readonly truth: Layer;
  readonly learned: Layer;
  /** Per learned node, the true node that it stands for, or -1. */
  readonly trueNodes: Int32Array;
}

/** An edge of the wrong sign or weight is both missing and false. */
export interface Differences {
  missing: number;
  false: number;
  /** The positive edges among each of those. */
  missingPositive: number;
  falsePositive: number;
}

/** How far a linear layer's learned weight may be from the true one: a twentieth of the largest drawn. */
export const WEIGHT_TOLERANCE = 0.05;

/** Compares units' edges: by value in a linear layer, and else by sign. */
export function edgeComparer({
  truth,
  learned,
  trueNodes,
}: LayerPair): (trueUnit: number, learnedUnit: number) => Differences {
  const same =
    truth.activation === "linear"
      ? (a: number, b: number) => Math.abs(a - b) <= WEIGHT_TOLERANCE
      : (a: number, b: number) => Math.sign(a) === Math.sign(b);
  const learnedWeights = new Float32Array(truth.nodes);
  return (trueUnit, learnedUnit) => {
    const found = { missing: 0, false: 0, missingPositive: 0, falsePositive: 0 };
    const note = (trueWeight: number, learnedWeight: number): void => {
      if (same(trueWeight, learnedWeight)) return;
      if (trueWeight !== 0) found.missing++;
      if (learnedWeight !== 0) found.false++;
      if (trueWeight > 0) found.missingPositive++;
      if (learnedWeight > 0) found.falsePositive++;
    };
    const start = learned.indptr[learnedUnit];
    const end = learned.indptr[learnedUnit + 1];
    for (let edge = start; edge < end; edge++) {
      const node = trueNodes[learned.indices[edge]];
      if (node < 0) note(0, learned.weights[edge]);
      else learnedWeights[node] = learned.weights[edge];
    }
    for (let edge = truth.indptr[trueUnit]; edge < truth.indptr[trueUnit + 1]; edge++) {
      note(truth.weights[edge], learnedWeights[truth.indices[edge]]);
      learnedWeights[truth.indices[edge]] = 0;
    }
    for (let edge = start; edge < end; edge++) {
      const node = trueNodes[learned.indices[edge]];
      if (node < 0) continue;
      note(0, learnedWeights[node]);
      learnedWeights[node] = 0;
    }
    return found;
  };
}
