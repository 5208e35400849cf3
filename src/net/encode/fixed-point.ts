import type { Layer } from "../net.js";
import type { CodeModel } from "./threshold.js";

/** A node's largest weight as a whole number. It leaves room for 512 such parents in a 32-bit sum. */
const LARGEST_WEIGHT = 2 ** 22;
/** A threshold takes up to half of that room. */
const MAX_THRESHOLD = 2 ** 30;

/** Weights and thresholds as whole numbers, scaled per node, which changes no output. No weights when all are ±1. */
export function fixedPoint(layer: Layer): Pick<CodeModel, "weights" | "thresholds"> {
  const { nodes, indices, weights } = layer;
  if (weights.every((weight) => Math.abs(weight) === 1)) {
    return { thresholds: wholeThresholds(layer, weights, (threshold) => threshold) };
  }
  const largest = new Float32Array(nodes);
  for (let i = 0; i < indices.length; i++) {
    largest[indices[i]] = Math.max(largest[indices[i]], Math.abs(weights[i]));
  }
  const scaled = (value: number, node: number): number => (LARGEST_WEIGHT * value) / (largest[node] || 1);
  const whole = new Int32Array(indices.length);
  for (let i = 0; i < indices.length; i++) {
    whole[i] = Math.sign(weights[i]) * Math.max(1, Math.round(scaled(Math.abs(weights[i]), indices[i])));
  }
  return { weights: whole, thresholds: wholeThresholds(layer, whole, scaled) };
}

function wholeThresholds(
  { nodes, indices, weights, thresholds }: Layer,
  whole: ArrayLike<number>,
  scaled: (value: number, node: number) => number,
): Int32Array | undefined {
  if (thresholds === undefined) return undefined;
  // Rounding moves a sum. One that equals the threshold, as 1 + 1 does 2, must still not pass it.
  const drift = new Float64Array(nodes);
  for (let i = 0; i < indices.length; i++) {
    drift[indices[i]] += Math.max(0, whole[i] - scaled(weights[i], indices[i]));
  }
  const result = Int32Array.from(thresholds, (threshold, node) => {
    const level = threshold === 0 ? 0 : Math.floor(scaled(threshold, node) + drift[node]);
    return Math.max(-MAX_THRESHOLD, Math.min(level, threshold < 0 ? -1 : MAX_THRESHOLD));
  });
  return result.some((threshold) => threshold !== 0) ? result : undefined;
}
