/*
 * Learning goes on in the samples' own order of columns, so that they are read as they are. The earlier layer is
 * moved to that order, and the result back to the model's, with the new columns last.
 */

import type { Earlier } from "../../fit/fitted.js";
import type { Samples } from "../../matrix/samples.js";
import { concatWeighted, selectRows, transposeWeighted, type WeightedLists } from "../../matrix/weighted.js";
import { CLASSES } from "../../net/encode/cells.js";
import { matchColumns, withColumnsMoved } from "../../net/encode/columns.js";
import { noiseOf, ratesOf } from "../../net/encode/layer.js";
import type { Layer, Net } from "../../net/net.js";
import { withoutZeroThresholds } from "../../net/rules.js";

/** An encoder never turns on a unit of rate 0. */
const LEAST_RATE = 1e-6;

export interface Alignment {
  /** The samples to learn from. Columns that count as 0 have been added at their end. */
  readonly samples: Samples;
  /** Per column of those, its node in the net to come. */
  readonly nodeOf: Int32Array;
  /** The columns that are not merely absent from a matrix. They come first. */
  readonly measured: number;
  readonly labels: readonly string[] | undefined;
  /** The names of the new columns, and of the net's that the samples say nothing of. */
  readonly added: readonly string[];
  readonly absent: readonly string[];
}

/**
 * An item that baskets never hold is 0 in each, but a column that a matrix lacks was not measured, and is left out.
 * An exact net must rebuild what `encode` sees, for which both are 0.
 */
export function align(from: Net, given: Samples, exact: boolean): Alignment {
  const [{ nodes }] = from.layers;
  const matched = matchColumns(from, given) ?? new Int32Array(nodes).map((_, node) => node);
  const added = given.labels?.filter((_, column) => matched[column] < 0) ?? [];
  const labels = from.labels ? [...from.labels, ...added] : given.labels;
  let next = nodes;
  const own = matched.map((node) => (node < 0 ? next++ : node));
  const present = new Set(own);
  const lacking = Array.from({ length: nodes }, (_, node) => node).filter((node) => !present.has(node));
  const nodeOf = given.listed || exact ? Int32Array.from([...own, ...lacking]) : own;
  const widened = withColumnsMoved(
    given,
    own.map((_, column) => column),
    nodeOf.length,
  );
  return {
    samples: { ...widened, ...(labels && { labels: Array.from(nodeOf, (node) => labels[node]) }) },
    nodeOf,
    measured: given.listed ? nodeOf.length : own.length,
    labels,
    added,
    absent: given.listed ? [] : lacking.map((node) => labels?.[node] as string),
  };
}

function noEdges(rows: number): WeightedLists {
  return { indptr: new Int32Array(rows + 1), indices: new Int32Array(0), weights: new Float32Array(0) };
}

/** The first layer's units, over some of both layers' nodes. The second's are numbered after the first's. */
function pickNodes(first: Layer, second: Layer, picks: Int32Array): Layer {
  const { units, nodes } = first;
  const parents = concatWeighted([first, second].map((layer) => transposeWeighted(layer, layer.nodes)));
  const gather = (width: number, valuesOf: (layer: Layer) => Float32Array | undefined): Float32Array => {
    const all = new Float32Array(width * (nodes + second.nodes));
    all.set(valuesOf(first) ?? []);
    all.set(valuesOf(second) ?? [], width * nodes);
    return new Float32Array(width * picks.length).map(
      (_, i) => all[width * picks[Math.floor(i / width)] + (i % width)],
    );
  };
  return withoutZeroThresholds({
    ...first,
    ...transposeWeighted(selectRows(parents, picks), units),
    nodes: picks.length,
    thresholds: gather(1, ({ thresholds }) => thresholds),
    ...(first.noise && { noise: gather(CLASSES, noiseOf) }),
  });
}

/** The earlier layer over these of its nodes. A number past its last is a new node. */
export function moveOnto(layer: Layer, nodeOf: Int32Array): Pick<Earlier, "layer" | "known"> {
  const { activation, nodes } = layer;
  const blank = { activation, units: 0, nodes: 1, ...noEdges(0) };
  const rates = ratesOf(layer).map((rate) => Math.max(rate, LEAST_RATE));
  return {
    layer: pickNodes(
      { ...layer, rates },
      blank,
      nodeOf.map((node) => Math.min(node, nodes)),
    ),
    known: Uint8Array.from(nodeOf, (node) => Number(node < nodes)),
  };
}

/** The learned layer over the model's nodes. Those that were left out stay as they were. */
export function moveBack(learned: Layer, earlier: Layer, { nodeOf, added }: Alignment): Layer {
  const picks = new Int32Array(earlier.nodes + added.length).map((_, node) => learned.nodes + node);
  for (const [column, node] of nodeOf.entries()) picks[node] = column;
  return pickNodes(learned, earlier, picks);
}
