/*
 * Going on from an earlier layer. Its units come first and are never deleted. The cost is that of the samples given
 * that layer: its edges are paid for, and taking one away costs as much as adding one.
 */

import type { Earlier } from "../../fit/fitted.js";
import { countItems, rowLength } from "../../matrix/lists.js";
import { toShared } from "../../matrix/typed.js";
import { transposeWeighted, type WeightedLists } from "../../matrix/weighted.js";
import { edgeTo } from "../../net/encode/cells.js";
import { noiseOf, ratesOf } from "../../net/encode/layer.js";
import type { Description, View } from "./description.js";
import { invertNodes } from "./invert.js";

/** The earlier layer as tasks read it. */
export interface Heritage {
  readonly units: number;
  /** Per node: its parents with their weights, its threshold, and 1 if the earlier samples had it. */
  readonly parents: WeightedLists;
  readonly thresholds: Int32Array;
  readonly known: Uint8Array;
  readonly rates: Float32Array;
  readonly noise: Float32Array;
  /** In nats, what it costs on top to overrule the earlier samples. The more they were, the dearer. */
  readonly doubt: number;
}

/** Gives an empty description the earlier layer's units. */
export async function inherit(description: Description, earlier: Earlier): Promise<void> {
  const { known, inertia } = earlier;
  description.inverted.set(
    Uint8Array.from(earlier.layer.thresholds ?? [], (threshold) => Number(threshold < 0)),
  );
  const layer = invertNodes(earlier.layer, description.inverted);
  const { units, nodes, indptr, indices, weights } = layer;
  const parents = transposeWeighted(layer, nodes);
  description.thresholds.set(layer.thresholds ?? []);
  description.heritage = {
    units,
    parents: {
      indptr: toShared(parents.indptr),
      indices: toShared(parents.indices),
      weights: toShared(parents.weights),
    },
    thresholds: toShared(description.thresholds.slice()),
    known: toShared(known),
    rates: toShared(ratesOf(layer)),
    noise: toShared(noiseOf(layer)),
    doubt: Math.log1p(inertia),
  };
  await description.addUnits({ indptr, indices: indices.map((node, i) => edgeTo(node, weights[i] < 0)) });
}

/** A node's earlier edges, seen from the node. */
export function inheritedEdges({ parents: { indptr, indices, weights } }: Heritage, node: number): number[] {
  const edges: number[] = [];
  for (let i = indptr[node]; i < indptr[node + 1]; i++) edges.push(edgeTo(indices[i], weights[i] < 0));
  return edges;
}

/** The edges that the samples must pay for. */
export function countNewEdges({ children, heritage }: View): number {
  return Math.max(0, countItems(children) - (heritage ? countItems(heritage.parents) : 0));
}

/** A unit's uses. An earlier unit counts for no fewer than its rate then would give. */
export function usesToExpect({ uses, samples, heritage }: View, unit: number): number {
  return Math.max(rowLength(uses, unit), (heritage?.rates[unit] ?? 0) * samples);
}
