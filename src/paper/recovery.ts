// The loop that RecoverGraph and its forms for higher orders share.

import { Job, type RunOptions } from "../engine/job.js";
import { defineTask, type Task } from "../engine/task.js";
import { unite } from "../matrix/lists.js";
import type { Layer } from "../net/net.js";
import { checkNumber, checkSeed } from "../options.js";
import { Random } from "../random.js";
import { layerOfOnes } from "./edges.js";
import {
  checkShape,
  type Hypergraph,
  indexLinks,
  type Links,
  type Order,
  requireRoomFor,
  sortedEdges,
} from "./hypergraph.js";
import { intersect, type Sorted } from "./sets.js";

export interface RecoveryOptions extends RunOptions {
  /** d′: how many children a unit joins in the graph. In a threshold layer, its positive ones. */
  degree: number;
  /** The candidates S must number less than this × d′. By default, 1.3. */
  maxSize?: number;
  /** The children S′ must number at least this × d′, and be joined to that many. By default, 0.8. */
  minSize?: number;
  /** Two sets are one unit if they share more than this part of the smaller. By default, 0.5. */
  maxOverlap?: number;
  /** Seeds the order in which edges are picked. */
  seed?: number;
}

export interface Recovery {
  /** The units found, with weight 1 on each edge. */
  readonly layer: Layer;
  /** The edges of the graph that lie within no unit. The paper's loop would never end unless this is 0. */
  readonly unexplained: number;
}

/** The options, with `max` and `min` as numbers of nodes. */
export interface Sizes {
  readonly max: number;
  readonly min: number;
  readonly overlap: number;
}

/** What differs between graphs and hypergraphs. */
export interface Steps {
  /** S: the nodes that may share a parent with those of `edge`, themselves included. */
  candidates(links: Links, edge: Sorted): Int32Array;
  /** S′: the candidates that are joined to enough of the others. */
  refine(links: Links, candidates: Int32Array, minSize: number): Int32Array;
}

/** Candidate sets are remembered only to save refining them again, so the memory can be bounded. */
const MAX_REMEMBERED = 2 ** 18;
/** A union may pass the bound on S by this factor, to about 1.5d′. With no limit, one would swallow all the others. */
const UNION_ALLOWANCE = 1.15;

type RecoveryTask = Task<{ graph: Hypergraph<Order>; sizes: Sizes; seed: number }, Recovery>;

export function sizesOf({ degree, maxSize = 1.3, minSize = 0.8, maxOverlap = 0.5 }: RecoveryOptions): Sizes {
  checkNumber("degree", degree, 0);
  return {
    max: degree * checkNumber("maxSize", maxSize, 0),
    min: degree * checkNumber("minSize", minSize, 0),
    overlap: checkNumber("maxOverlap", maxOverlap, 0, 1),
  };
}

/** Tries one edge, and gives the children of the unit that it reveals, if any. */
export function unitFinder(
  steps: Steps,
  links: Links,
  sizes: Sizes,
): (edge: Sorted) => Int32Array | undefined {
  const tried = new Set<string>();
  return (edge) => {
    const candidates = steps.candidates(links, edge);
    if (candidates.length >= sizes.max || candidates.length < sizes.min) return undefined;
    const key = candidates.join();
    if (tried.has(key)) return undefined;
    if (tried.size === MAX_REMEMBERED) tried.clear();
    tried.add(key);
    const children = steps.refine(links, candidates, sizes.min);
    return children.length >= Math.max(sizes.min, edge.length) ? children : undefined;
  };
}

export function defineRecovery(name: string, stepsFor: (order: Order) => Steps): RecoveryTask {
  return defineTask(name, ({ graph, sizes, seed }) => {
    const { order, nodes } = graph;
    const edges = sortedEdges(graph);
    const edgeAt = (index: number): Int32Array => edges.subarray(order * index, order * (index + 1));
    const findUnit = unitFinder(stepsFor(order), indexLinks({ order, nodes, edges }), sizes);
    const units = new Units(nodes, sizes);
    const picks = new Random(seed, "recover").permutation(edges.length / order);
    for (const pick of picks) {
      if (units.marks(edgeAt(pick))) continue;
      const children = findUnit(edgeAt(pick));
      if (children !== undefined) units.add(children);
    }
    const unexplained = picks.reduce((count, pick) => count + Number(!units.marks(edgeAt(pick))), 0);
    return { layer: layerOfOnes(units.list(), nodes), unexplained };
  });
}

export async function runRecovery(
  task: RecoveryTask,
  order: Order,
  graph: Hypergraph<Order>,
  options: RecoveryOptions,
): Promise<Recovery> {
  checkShape(graph, order);
  const input = { graph: { order, nodes: graph.nodes, edges: graph.edges }, sizes: sizesOf({ ...options }) };
  const job = new Job(options);
  requireRoomFor(job, order, graph.edges.length / order);
  const [recovery] = await job.map(task, [{ ...input, seed: checkSeed(options.seed) }], "recover");
  return recovery;
}

/** The units found so far. An edge is marked when one of them holds all its nodes. */
class Units {
  readonly #children: Int32Array[] = [];
  readonly #parents: (readonly number[])[];

  constructor(
    nodes: number,
    private readonly sizes: Sizes,
  ) {
    this.#parents = Array(nodes).fill([]);
  }

  marks(edge: Int32Array): boolean {
    const [first, ...others] = Array.from(edge, (node) => this.#parents[node]);
    return intersect(first, ...others).length > 0;
  }

  /** Adds a unit, which takes in each earlier one that it overlaps too much. */
  add(children: Int32Array): void {
    const touched = unite(Array.from(children, (node) => this.#parents[node]));
    const same = touched.find((unit) => this.#areOne(this.#children[unit], children));
    if (same === undefined) {
      const unit = this.#children.push(children) - 1;
      for (const node of children) this.#parents[node] = [...this.#parents[node], unit];
      return;
    }
    const earlier = this.#children[same];
    this.#children[same] = new Int32Array(0);
    for (const node of earlier) this.#parents[node] = this.#parents[node].filter((unit) => unit !== same);
    this.add(unite([earlier, children]));
  }

  list(): Int32Array[] {
    return this.#children.filter((children) => children.length > 0);
  }

  #areOne(a: Int32Array, b: Int32Array): boolean {
    const shared = intersect(a, b).length;
    const { overlap, max } = this.sizes;
    return (
      shared > overlap * Math.min(a.length, b.length) && a.length + b.length - shared < UNION_ALLOWANCE * max
    );
  }
}
