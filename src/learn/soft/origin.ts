/*
 * Going on from an earlier net. Its units come first and are never dropped. The penalty is on a weight's distance
 * from its earlier value, and not from 0, so a weight that the samples say nothing of stays where it was.
 */

import { toShared } from "../../matrix/typed.js";
import { selectColumns, transposeWeighted, type WeightedLists } from "../../matrix/weighted.js";
import type { Level } from "../../net/logistic/levels.js";
import type { Columns } from "./intake.js";

/** The net to go on from, over the samples' columns. */
export interface EarlierLevels {
  readonly levels: readonly Level[];
  /** Per layer, how often each unit was on. */
  readonly rates: readonly Float32Array[];
  /** Per column, 1 if the earlier samples had it. */
  readonly known: Uint8Array;
  /** How many those were, and the penalty that they chose, where the net has a report. */
  readonly samples: number | undefined;
  readonly penalty: number | undefined;
}

/** What one level is held to. Units and nodes past its own are new, and free. */
export interface Origin {
  readonly units: number;
  /** Per node: its earlier edges and threshold, and 1 if the earlier samples had it. */
  readonly parents: WeightedLists;
  readonly thresholds: Float32Array;
  readonly known: Uint8Array;
  /** The earlier samples for each new one. A change that the new ones ask for is shared out so. */
  readonly inertia: number;
}

/** The earlier levels in the learner's terms, and their origins. A new column starts at its own rate. */
export function startFrom(
  earlier: EarlierLevels,
  { nodeOf, inverted }: Columns,
  independent: Level,
  samples: number,
): { levels: Level[]; origins: Origin[] } {
  const [bottom] = earlier.levels;
  const columnOf = new Int32Array(nodeOf.length);
  for (const [column, node] of nodeOf.entries()) columnOf[node] = column;
  const signed = (value: number, node: number): number => (node < inverted ? -value : value);
  const edges = selectColumns(bottom, columnOf, bottom.nodes);
  const known = Uint8Array.from(columnOf, (column) => earlier.known[column]);
  const levels = earlier.levels.with(0, {
    ...bottom,
    ...edges,
    weights: edges.weights.map((weight, edge) => signed(weight, edges.indices[edge])),
    thresholds: independent.thresholds.map((own, node) =>
      known[node] ? signed(bottom.thresholds[columnOf[node]], node) : own,
    ),
  });
  const origins = levels.map((level, i): Origin => {
    const { indptr, indices, weights } = transposeWeighted(level, level.nodes);
    return {
      units: level.units,
      parents: { indptr: toShared(indptr), indices: toShared(indices), weights: toShared(weights) },
      thresholds: toShared(level.thresholds),
      known: toShared(i === 0 ? known : new Uint8Array(level.nodes).fill(1)),
      inertia: (earlier.samples ?? samples) / samples,
    };
  });
  return { levels, origins };
}

/** The earlier edges of the nodes from `start` up to `end`, and how firmly each node is held. */
export function originOfNodes(
  origin: Origin | undefined,
  start: number,
  end: number,
): WeightedLists & { inertias: Float32Array } {
  const {
    indptr = Int32Array.of(0),
    indices = new Int32Array(),
    weights = new Float32Array(),
  } = origin?.parents ?? {};
  const at = (node: number): number => indptr[Math.min(node, indptr.length - 1)];
  return {
    indptr: new Int32Array(end - start + 1).map((_, i) => at(start + i) - at(start)),
    indices: indices.subarray(at(start), at(end)),
    weights: weights.subarray(at(start), at(end)),
    inertias: new Float32Array(end - start).map((_, i) => (origin?.known[start + i] ? origin.inertia : 0)),
  };
}

/** Moves each refitted threshold back toward its earlier value, by the earlier samples' share of all. */
export function holdThresholds(
  thresholds: Float32Array,
  { known, inertia, thresholds: earlier }: Origin,
): void {
  for (let node = 0; node < known.length; node++) {
    if (known[node]) thresholds[node] = (thresholds[node] + inertia * earlier[node]) / (1 + inertia);
  }
}
