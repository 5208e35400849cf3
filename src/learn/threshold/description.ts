import type { Job } from "../../engine/job.js";
import type { Proposal } from "../../fit/fitted.js";
import { countRows, emptyRows, type Lists, listsFrom, rowLength, rowOf } from "../../matrix/lists.js";
import { sharedArray } from "../../matrix/typed.js";
import {
  CANCELLED,
  CLASSES,
  DRIVEN,
  edgeTo,
  endOf,
  IDLE,
  isNegative,
  MISS_ROWS,
  missAt,
} from "../../net/encode/cells.js";
import type { Heritage } from "./inherit.js";
import { Relation } from "./relation.js";
import { Revisions } from "./revisions.js";
import { ROUNDS } from "./settings.js";

/** The description as a task reads it. Every array is shared, and no task writes to one. */
export interface View {
  readonly samples: number;
  readonly nodes: number;
  readonly units: number;
  /** Whether edges may be negative. */
  readonly negative: boolean;
  /** Per unit its edges, and per node and sign its parents. */
  readonly children: Lists;
  readonly parents: Lists;
  /** Per node, the sum that its parents must exceed. */
  readonly thresholds: Int32Array;
  /** Per sample its active units, and per unit the samples that use it. */
  readonly codes: Lists;
  readonly uses: Lists;
  /** Per sample its misses, and per node and class the samples that miss there. */
  readonly misses: Lists;
  readonly missed: Lists;
  /** Per node and class, the cells in that class. Read it through `cellsIn`, which works out the idle ones. */
  readonly cells: Int32Array;
  readonly heritage?: Heritage;
}

/** Changes to `View.cells`, in pairs: a place there, and what to add to it. */
export type Tallies = Int32Array;

export function cellsIn({ cells, samples }: View, node: number, cellClass: number): number {
  const at = CLASSES * node;
  return cellClass === IDLE ? samples - cells[at + CANCELLED] - cells[at + DRIVEN] : cells[at + cellClass];
}

export function nodesWhere({ nodes }: { nodes: number }, test: (node: number) => boolean): number[] {
  const found: number[] = [];
  for (let node = 0; node < nodes; node++) if (test(node)) found.push(node);
  return found;
}

export function hasRaisedNodes({ thresholds }: View): boolean {
  return thresholds.some((threshold) => threshold > 0);
}

/** Only a node with two positive parents can be raised. Among real weights some look it, since their parents are weak. */
export function isOftenRaised(view: View): boolean {
  const able = nodesWhere(view, (node) => rowLength(view.parents, edgeTo(node, false)) > 1);
  return able.filter((node) => view.thresholds[node] > 0).length > ROUNDS.fewRaised * able.length;
}

export function missesIn({ missed }: View, node: number, cellClass: number): number {
  return rowLength(missed, missAt(node, cellClass));
}

export function unexplainedAt(view: View, node: number): number {
  return missesIn(view, node, IDLE) + missesIn(view, node, CANCELLED);
}

export function onesAt(view: View, node: number): number {
  return cellsIn(view, node, DRIVEN) - missesIn(view, node, DRIVEN) + unexplainedAt(view, node);
}

function withoutNodes({ children, rates, thresholds }: Proposal, nodes: readonly number[]): Proposal {
  const gone = new Set(nodes);
  let next = 0;
  const places = thresholds.map((_, node) => (gone.has(node) ? -1 : next++));
  const rows = Array.from(rates, (_, unit) =>
    rowOf(children, unit)
      .filter((edge) => !gone.has(endOf(edge)))
      .map((edge) => edgeTo(places[endOf(edge)], isNegative(edge))),
  );
  return { children: listsFrom(rows), rates, thresholds: thresholds.filter((_, node) => !gone.has(node)) };
}

/**
 * The learner's whole state: a description of the working samples in three parts.
 *
 *   sample = decode(edges, its code) XOR its misses
 *
 * Every step keeps this equation true, so the samples themselves are read once and never held. The better the
 * net, the less there is to store and to walk.
 */
export class Description {
  readonly edges: Relation;
  readonly codes: Relation;
  readonly misses: Relation;
  readonly cells: Int32Array;
  readonly thresholds: Int32Array;
  /** Per node, 1 if the description is of its zeros. Such a node is on at rest, and its threshold in the net is negative. */
  readonly inverted: Uint8Array;
  /** Per node, how many of its edges rest on little evidence. */
  readonly thin: Int32Array;
  readonly revisions: Revisions;
  /** How many samples were too wild to keep. Each stands in the description as an empty one. */
  wildRows = 0;
  /** The layers above, if they were sought along with this one. The first has this one's units for its nodes. */
  proposals: readonly Proposal[] | undefined;
  /** The layer that this one goes on from, if any. */
  heritage: Heritage | undefined;
  /** Per entry of `parents`, in pieces, once the edges have real weights. No step but the summary may follow. */
  weights: readonly Float32Array[] = [];

  private constructor(
    readonly job: Job,
    readonly nodes: number,
    /** Whether edges may be negative. */
    readonly negative: boolean,
  ) {
    this.edges = new Relation(job);
    this.codes = new Relation(job);
    this.misses = new Relation(job);
    this.cells = sharedArray(Int32Array, CLASSES * nodes);
    this.thresholds = sharedArray(Int32Array, nodes);
    this.revisions = new Revisions(nodes);
    this.inverted = new Uint8Array(nodes);
    this.thin = new Int32Array(nodes);
  }

  /** No units and no samples. */
  static async empty(job: Job, nodes: number, negative: boolean): Promise<Description> {
    const description = new Description(job, nodes, negative);
    await description.edges.index("rows", 2 * nodes);
    await description.misses.index("rows", MISS_ROWS * nodes);
    return description;
  }

  /** No units, and samples with these ones: per node, the samples in which it is on. */
  static async ofOnes(job: Job, ones: Lists, samples: number, negative: boolean): Promise<Description> {
    const description = await Description.empty(job, countRows(ones), negative);
    const indptr = new Int32Array(MISS_ROWS * description.nodes + 1).map(
      (_, row) => ones.indptr[Math.ceil(row / MISS_ROWS)],
    );
    description.misses.draft("columns").append({ indptr, indices: ones.indices });
    await description.misses.commit("columns", samples);
    description.codes.tail.append(emptyRows(samples));
    await description.codes.index("rows", 0);
    return description;
  }

  get samples(): number {
    return countRows(this.codes.rows);
  }

  get units(): number {
    return countRows(this.edges.rows);
  }

  get view(): View {
    const { samples, nodes, units, negative, edges, codes, misses, cells, thresholds, heritage } = this;
    return {
      samples,
      nodes,
      units,
      negative,
      children: edges.rows,
      parents: edges.columns,
      thresholds,
      codes: codes.rows,
      uses: codes.columns,
      misses: misses.rows,
      missed: misses.columns,
      cells,
      heritage,
    };
  }

  /** Brings the columns up to date with rows that were appended. */
  async indexSamples(): Promise<void> {
    await this.codes.index("rows", this.units);
    await this.misses.index("rows", MISS_ROWS * this.nodes);
  }

  /** Adds units that no sample uses yet. */
  async addUnits(children: Lists): Promise<void> {
    this.edges.tail.append(children);
    await this.edges.index("rows", 2 * this.nodes);
    const isChild = new Uint8Array(this.nodes);
    for (let i = 0; i < children.indices.length; i++) isChild[endOf(children.indices[i])] = 1;
    for (const part of ["edges", "cells"] as const)
      this.revisions.touch(
        part,
        nodesWhere(this, (node) => isChild[node] > 0),
      );
  }

  /** Applies a task's changes to the counts of cells. */
  addTallies(tallies: Tallies): void {
    for (let i = 0; i < tallies.length; i += 2) this.cells[tallies[i]] += tallies[i + 1];
  }

  /** Forgets the new units that have no edges or no uses, which changes no sample, and renumbers the rest. Returns them. */
  async dropIdleUnits(): Promise<number[]> {
    const { children, uses, units, samples } = this.view;
    const idle: number[] = [];
    for (let unit = this.heritage?.units ?? 0; unit < units; unit++) {
      if (rowLength(children, unit) === 0 || rowLength(uses, unit) === 0) idle.push(unit);
    }
    if (idle.length === 0) return idle;
    this.proposals = this.proposals?.map((own, i) => (i === 0 ? withoutNodes(own, idle) : own));
    const keptChildren = this.edges.draft("rows");
    const keptUses = this.codes.draft("columns");
    let start = 0;
    for (const end of [...idle, units]) {
      keptChildren.append(children, start, end);
      keptUses.append(uses, start, end);
      start = end + 1;
      await this.job.pause();
    }
    await this.edges.commit("rows", 2 * this.nodes);
    await this.codes.commit("columns", samples);
    return idle;
  }
}
