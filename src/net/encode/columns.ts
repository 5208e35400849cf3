import type { Context } from "../../engine/task.js";
import { badInput } from "../../errors.js";
import { listed } from "../../format.js";
import { type Batch, type SparseBatch, toSparse } from "../../matrix/batch.js";
import { originOf, type ReadBatch, type Reader, type Samples } from "../../matrix/samples.js";
import type { Net } from "../net.js";

const nodesByLabel = new WeakMap<readonly string[], Map<string, number>>();

function nodesOf(labels: readonly string[]): Map<string, number> {
  const nodes = nodesByLabel.get(labels) ?? new Map(labels.map((label, node) => [label, node]));
  nodesByLabel.set(labels, nodes);
  return nodes;
}

/** The samples' names that the net has never seen, where both have names. */
export function unknownColumns({ labels }: Net, samples: Samples): string[] {
  const nodes = labels && nodesOf(labels);
  return (nodes && samples.labels?.filter((label) => !nodes.has(label))) ?? [];
}

/**
 * Per column of the samples, the net's node, or −1 for a name that the net has never seen. Returns nothing when
 * the columns are the nodes already. Columns go by name where both sides have names, and otherwise by position.
 */
export function matchColumns(
  net: Net,
  samples: Samples,
  warn?: (message: string) => void,
): Int32Array | undefined {
  const { labels } = net;
  const { nodes, activation } = net.layers[0];
  if (labels === undefined || samples.labels === undefined || labels === samples.labels) {
    if (samples.columns === nodes) return undefined;
    throw badInput(samples.name, `has ${samples.columns} columns, but the model has ${nodes} observed nodes`);
  }
  if (samples.columns === nodes && samples.labels.every((label, i) => label === labels[i])) return undefined;
  const byLabel = nodesOf(labels);
  const map = Int32Array.from(samples.labels, (label) => byLabel.get(label) ?? -1);
  const unknown = unknownColumns(net, samples);
  if (unknown.length > 0 && unknown.length === samples.columns && samples.rows > 1) {
    throw badInput(
      samples.name,
      `the model knows none of its columns (${listed(unknown)}); it has ${listed(labels)}`,
    );
  }
  // An absent item is a 0, but an absent measurement is not.
  if (activation === "linear" && samples.columns - unknown.length < nodes) {
    const present = new Set(samples.labels);
    throw badInput(
      samples.name,
      `lacks the model's columns ${listed(labels.filter((label) => !present.has(label)))}`,
    );
  }
  if (unknown.length > 0)
    warn?.(`${samples.name}: ignored columns that the model has never seen: ${listed(unknown)}`);
  return map;
}

/** The batch with each column moved to its place in `map`, or dropped. */
export function moveColumns(batch: Batch, map: Int32Array, columns: number): SparseBatch {
  const source = toSparse(batch);
  const indptr = new Int32Array(source.rows + 1);
  const order: number[] = [];
  for (let row = 0; row < source.rows; row++) {
    const cells: number[] = [];
    for (let i = source.indptr[row]; i < source.indptr[row + 1]; i++)
      if (map[source.indices[i]] >= 0) cells.push(i);
    for (const i of cells.sort((a, b) => map[source.indices[a]] - map[source.indices[b]])) order.push(i);
    indptr[row + 1] = order.length;
  }
  const { values } = source;
  return {
    layout: "sparse",
    rows: source.rows,
    columns,
    indptr,
    indices: Int32Array.from(order, (i) => map[source.indices[i]]),
    ...(values && { values: Float32Array.from(order, (i) => values[i]) }),
  };
}

export const movedReader: Reader<{ samples: Samples; map: Int32Array }, Context> = {
  name: "moved",
  open({ samples, map }, { columns }, context): ReadBatch {
    const read = context.open(samples);
    return (index) => moveColumns(read(index), map, columns);
  },
};

/** The samples, without names, and with their columns moved by `map` each time they are read. */
export function withColumnsMoved(given: Samples, map: Int32Array, columns: number): Samples {
  const { labels: _, ...samples } = given;
  if (columns === samples.columns && map.every((place, column) => place === column)) return samples;
  return { ...samples, columns, origin: originOf(movedReader, { samples, map }) };
}
