import type { Layer } from "../net.js";
import { hasThresholds } from "../rules.js";
import type { LayerPair } from "./differences.js";

/** Among weights of many sizes, how far a threshold may be off, as a share of its node's largest weight. */
const REAL_TOLERANCE = 0.1;
/** In a logistic layer, how far it may be off in nats. That moves no chance by more than an eighth. */
const LOGISTIC_TOLERANCE = 0.5;

interface Readings {
  /** The threshold over the node's largest weight, which takes out the scale. */
  level(node: number): number;
  /** Whether its weights have one size, so that its sum moves in whole steps. */
  isStepped(node: number): boolean;
  /** Its bit if no code can change that. */
  constant(node: number): number | undefined;
}

function readingsOf({ nodes, indices, weights, thresholds = new Float32Array(nodes) }: Layer): Readings {
  const [largest, lowest, highest] = Array.from({ length: 3 }, () => new Float64Array(nodes));
  const mixed = new Uint8Array(nodes);
  for (let edge = 0; edge < indices.length; edge++) {
    const node = indices[edge];
    const size = Math.abs(weights[edge]);
    if (size > 0 && largest[node] > 0 && size !== largest[node]) mixed[node] = 1;
    largest[node] = Math.max(largest[node], size);
    (weights[edge] < 0 ? lowest : highest)[node] += weights[edge];
  }
  return {
    level: (node) => thresholds[node] / (largest[node] || 1),
    isStepped: (node) => !mixed[node],
    constant: (node) =>
      thresholds[node] >= highest[node] ? 0 : thresholds[node] < lowest[node] ? 1 : undefined,
  };
}

function thresholdComparer({ truth, learned }: LayerPair): (trueNode: number, node: number) => boolean {
  if (truth.activation === "logistic") {
    return (trueNode, node) =>
      Math.abs((truth.thresholds?.[trueNode] ?? 0) - (learned.thresholds?.[node] ?? 0)) <= LOGISTIC_TOLERANCE;
  }
  const [real, found] = [readingsOf(truth), readingsOf(learned)];
  return (trueNode, node) => {
    const bit = real.constant(trueNode);
    if (bit !== undefined && bit === found.constant(node)) return true;
    const [a, b] = [real.level(trueNode), found.level(node)];
    if (real.isStepped(trueNode)) return Math.floor(a) === Math.floor(b);
    return a < 0 === b < 0 && Math.abs(a - b) <= REAL_TOLERANCE;
  };
}

/** The matched nodes whose threshold is wrong. Two that act alike, as 1 and 1.5 do on ±1 weights, are the same. */
export function countWrongThresholds(pair: LayerPair): number {
  if (!hasThresholds(pair.truth) && !hasThresholds(pair.learned)) return 0;
  const same = thresholdComparer(pair);
  return pair.trueNodes.reduce(
    (wrong, trueNode, node) => wrong + Number(trueNode >= 0 && !same(trueNode, node)),
    0,
  );
}
