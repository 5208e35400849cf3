import { type Lists, rowOf, transpose } from "../../matrix/lists.js";
import type { Layer } from "../net.js";

/** How many units, or how many of a node's parents, are on together. */
interface Span {
  readonly min: number;
  readonly max: number;
}

/**
 * Per edge, 1 if there is a code in which its node's value depends on it. A negative edge into a node without
 * positive parents, for one, never decides anything.
 *
 * @param active the units on in every code, or null if any code may occur
 */
export function decisiveEdges(layer: Layer, active: number | null): Uint8Array {
  const { units, weights, thresholds } = layer;
  const decisive = new Uint8Array(weights.length);
  if (layer.activation !== "threshold") return decisive.fill(1);
  const incoming = edgesByNode(layer);
  for (let node = 0; node < layer.nodes; node++) {
    const edges = rowOf(incoming, node).sort((a, b) => weights[a] - weights[b]);
    const sorted = Array.from(edges, (edge) => weights[edge]);
    const threshold = thresholds?.[node] ?? 0;
    const others =
      active === null
        ? { min: 0, max: units }
        : { min: active - 1 - (units - edges.length), max: active - 1 };
    for (const [i, weight] of sorted.entries()) {
      // The edge decides where the other parents' sum is on one side of the threshold, and it takes them across.
      const [low, high] = weight > 0 ? [threshold - weight, threshold] : [threshold, threshold - weight];
      decisive[edges[i]] =
        weight === sorted[i - 1]
          ? decisive[edges[i - 1]]
          : +canSum(sorted.toSpliced(i, 1), others, low, high);
    }
  }
  return decisive;
}

/** Whether some of the ascending `weights`, as many as `picks` allows, have a sum in (low, high]. */
function canSum(weights: readonly number[], picks: Span, low: number, high: number): boolean {
  const totals = [0];
  for (const [i, weight] of weights.entries()) totals.push(totals[i] + weight);
  const negatives = weights.filter((weight) => weight < 0).length;
  // Picks go from the largest weight down, so what is left to pick from is always the first `left`.
  const search = (left: number, picked: number, sum: number): boolean => {
    if (picked >= picks.min && sum > low && sum <= high) return true;
    const room = Math.min(left, picks.max - picked);
    if (room === 0 || picked + left < picks.min) return false;
    const least = sum + totals[Math.min(room, negatives)];
    const most = sum + totals[left] - totals[Math.min(left, Math.max(left - room, negatives))];
    if (least > high || most <= low) return false;
    for (let next = left - 1; next >= 0; next--) {
      if (next < left - 1 && weights[next] === weights[next + 1]) continue;
      if (search(next, picked + 1, sum + weights[next])) return true;
    }
    return false;
  };
  return search(weights.length, 0, 0);
}

function edgesByNode({ indices, nodes }: Layer): Lists {
  return transpose({ indptr: new Int32Array(indices.length + 1).map((_, edge) => edge), indices }, nodes);
}
