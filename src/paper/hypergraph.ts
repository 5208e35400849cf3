import type { Job } from "../engine/job.js";
import { badInput } from "../errors.js";
import { whole } from "../format.js";
import { lowerBound, type Sorted } from "./sets.js";

/** Ĝ: a graph or a 3-uniform hypergraph on the nodes of one layer. */
export interface Hypergraph {
  /** The nodes in each edge. */
  readonly order: 2 | 3;
  /** How many nodes there are. */
  readonly nodes: number;
  /** The edges end to end: edge i starts at `edges[order * i]`. */
  readonly edges: Int32Array | readonly number[];
}

/** The nodes that complete an edge with the given one (Γ(v), in a graph) or two (in a hypergraph). */
export type Links = (first: number, second?: number) => Sorted;

/** An edge, its place in the random order, and its three entries in the index while they are sorted. */
const BYTES_PER_EDGE = 96;
/** Two nodes must fit one exact float64 key. */
const MAX_NODES = 2 ** 26;

/** Refuses a graph of about this many edges, if it could not be built and recovered from. */
export function requireRoomFor(job: Job, order: number, edges: number): void {
  const what = `a ${order === 2 ? "graph" : "hypergraph"} of about ${whole(Math.round(edges))} edges`;
  job.requireMemory(BYTES_PER_EDGE * edges, what);
}

export function checkShape(graph: Hypergraph, order: 2 | 3): void {
  if (graph?.order !== order) throw badInput("graph", `expected order ${order}, got ${graph?.order}`);
  if (!Number.isInteger(graph.nodes) || graph.nodes < 0 || graph.nodes > MAX_NODES) {
    throw badInput("graph", `nodes must be a whole number up to ${MAX_NODES}, got ${graph.nodes}`);
  }
  if (graph.edges?.length % order !== 0) {
    throw badInput("graph", `edges must be a flat list with ${order} nodes per edge`);
  }
}

/** The edges with their nodes ascending. */
export function sortedEdges({ order, nodes, edges }: Hypergraph): Int32Array {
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
export function indexLinks({ order, nodes, edges }: Hypergraph): Links {
  // An entry says that `last` completes (first, second). A graph's entries all have 0 for `second`.
  const forEachEntry = (visit: (first: number, second: number, last: number) => void): void => {
    for (let at = 0; at < edges.length; at += order) {
      const [u, v, s] = [edges[at], edges[at + 1], edges[at + 2]];
      if (order === 2) {
        visit(u, 0, v);
        visit(v, 0, u);
      } else {
        visit(u, v, s);
        visit(u, s, v);
        visit(v, s, u);
      }
    }
  };
  const starts = new Float64Array(nodes + 1);
  forEachEntry((first) => starts[first + 1]++);
  for (let node = 0; node < nodes; node++) starts[node + 1] += starts[node];
  const next = starts.slice();
  const keys = new Float64Array(starts[nodes]);
  forEachEntry((first, second, last) => {
    keys[next[first]++] = second * nodes + last;
  });
  for (let node = 0; node < nodes; node++) keys.subarray(starts[node], starts[node + 1]).sort();

  return (u, v) => {
    const [first, base] = v === undefined ? [u, 0] : [Math.min(u, v), Math.max(u, v) * nodes];
    const end = starts[first + 1];
    const lasts: number[] = [];
    for (let at = lowerBound(keys, base, starts[first], end); at < end && keys[at] < base + nodes; at++) {
      if (keys[at] - base !== lasts[lasts.length - 1]) lasts.push(keys[at] - base);
    }
    return lasts;
  };
}
