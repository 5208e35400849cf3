import type { Job } from "../engine/job.js";
import { badInput } from "../errors.js";
import { whole } from "../format.js";
import { lowerBound, type Sorted } from "./sets.js";

export const ORDERS = [2, 3, 4, 5, 6] as const;
/** How many nodes are correlated at a time. */
export type Order = (typeof ORDERS)[number];

/** Ĝ: a graph or a uniform hypergraph on the nodes of one layer. */
export interface Hypergraph<Size extends Order = 2 | 3> {
  /** The nodes in each edge. */
  readonly order: Size;
  /** How many nodes there are. */
  readonly nodes: number;
  /** The edges end to end: edge i starts at `edges[order * i]`. */
  readonly edges: Int32Array | readonly number[];
}

/** The nodes that complete an edge with the given ones, which ascend. In a graph, that is Γ(v). */
export type Links = (...others: number[]) => Sorted;

/** Per node of an edge: itself, its entry in the index while that is sorted, and its part of the random order. */
const BYTES_PER_END = 32;
/** All the nodes of an edge but one must fit an exact float64 key. */
const KEY_BITS = 52;

/** Refuses a graph of about this many edges, if it could not be built and recovered from. */
export function requireRoomFor(job: Job, order: number, edges: number): void {
  const what = `a ${order === 2 ? "graph" : "hypergraph"} of about ${whole(Math.round(edges))} edges`;
  job.requireMemory(bytesPerEdge(order) * edges, what);
}

export function maxEdges(job: Job, order: number): number {
  return job.maxMemory / bytesPerEdge(order);
}

function bytesPerEdge(order: number): number {
  return BYTES_PER_END * Math.max(3, order);
}

function maxNodes(order: Order): number {
  return Math.floor(2 ** (KEY_BITS / Math.max(2, order - 1)));
}

export function checkShape(graph: Hypergraph<Order>, order: Order): void {
  if (graph?.order !== order) throw badInput("graph", `expected order ${order}, got ${graph?.order}`);
  if (!Number.isInteger(graph.nodes) || graph.nodes < 0 || graph.nodes > maxNodes(order)) {
    throw badInput("graph", `nodes must be a whole number up to ${maxNodes(order)}, got ${graph.nodes}`);
  }
  if (graph.edges?.length % order !== 0) {
    throw badInput("graph", `edges must be a flat list with ${order} nodes per edge`);
  }
}

/** The edges with their nodes ascending. */
export function sortedEdges({ order, nodes, edges }: Hypergraph<Order>): Int32Array {
  const sorted = new Int32Array(edges.length);
  for (let at = 0; at < edges.length; at += order) {
    const edge = Array.from(edges.slice(at, at + order)).sort((a, b) => a - b);
    if (
      edge.some((node, i) => !Number.isInteger(node) || node < 0 || node >= nodes || node === edge[i - 1])
    ) {
      throw badInput(
        "graph",
        `edge ${at / order} must hold ${order} different nodes below ${nodes}, got ${edge}`,
      );
    }
    sorted.set(edge, at);
  }
  return sorted;
}

/** Indexes edges whose nodes ascend. An edge that is listed twice counts once. */
export function indexLinks({ order, nodes, edges }: Hypergraph<Order>): Links {
  // An edge has an entry per node, under the first of its other nodes. The key's digits are the rest, then the node.
  const forEachEntry = (visit: (first: number, key: number) => void): void => {
    for (let at = 0; at < edges.length; at += order) {
      for (let last = at; last < at + order; last++) {
        const first = last === at ? at + 1 : at;
        let key = 0;
        for (let i = first + 1; i < at + order; i++) if (i !== last) key = (key + edges[i]) * nodes;
        visit(edges[first], key + edges[last]);
      }
    }
  };
  const starts = new Float64Array(nodes + 1);
  forEachEntry((first) => starts[first + 1]++);
  for (let node = 0; node < nodes; node++) starts[node + 1] += starts[node];
  const next = starts.slice();
  const keys = new Float64Array(starts[nodes]);
  forEachEntry((first, key) => {
    keys[next[first]++] = key;
  });
  for (let node = 0; node < nodes; node++) keys.subarray(starts[node], starts[node + 1]).sort();

  return (first, ...rest) => {
    const base = rest.reduce((key, node) => (key + node) * nodes, 0);
    const end = starts[first + 1];
    const lasts: number[] = [];
    for (let at = lowerBound(keys, base, starts[first], end); at < end && keys[at] < base + nodes; at++) {
      if (keys[at] - base !== lasts[lasts.length - 1]) lasts.push(keys[at] - base);
    }
    return lasts;
  };
}
