/* A node that is on at rest is the opposite of one that is off at rest, and is learned as that one. */

import { CANCELLED, CLASSES, DRIVEN, IDLE } from "../../net/encode/cells.js";
import type { Layer } from "../../net/net.js";
import { withoutZeroThresholds } from "../../net/rules.js";

/** Under real weights, a sum is at least 0 where it is above minus this. */
export const SLIVER: number = 2 ** -20;

/** The layer in which each marked node is on just where it was off. Doing that twice changes nothing. */
export function invertNodes(layer: Layer, marks: Uint8Array): Layer {
  if (!marks.includes(1)) return layer;
  const { nodes, indices, weights, thresholds = new Float32Array(nodes), noise } = layer;
  const gap = weights.every((weight) => Math.abs(weight) === 1) ? 1 : SLIVER;
  // A node with a negative threshold is never idle.
  const sources = { [IDLE]: DRIVEN, [CANCELLED]: DRIVEN, [DRIVEN]: IDLE };
  const sourceOf = (i: number): number => i - (i % CLASSES) + sources[(i % CLASSES) as typeof IDLE];
  return withoutZeroThresholds({
    ...layer,
    weights: weights.map((weight, edge) => (marks[indices[edge]] ? -weight : weight)),
    thresholds: thresholds.map((threshold, node) => (marks[node] ? -gap - threshold : threshold)),
    ...(noise && {
      noise: noise.map((rate, i) => (marks[Math.floor(i / CLASSES)] ? noise[sourceOf(i)] : rate)),
    }),
  });
}
