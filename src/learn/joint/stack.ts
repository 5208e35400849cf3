import type { Job } from "../../engine/job.js";
import { concatLists, countRows, type Lists, listsFrom, rowLength, rowOf } from "../../matrix/lists.js";
import type { WeightedLists } from "../../matrix/weighted.js";
import type { NoisyNodes } from "../../net/gibbs.js";
import { logit } from "../../net/logistic/levels.js";
import { Relation } from "../threshold/relation.js";
import { SETTINGS } from "./settings.js";

/** Each edge has its worth: the nats that it saves. */
export interface Edges extends WeightedLists {
  readonly worths: Float32Array;
}

/** The observed nodes or the units of one layer, with the edges from their parents. No step changes one in place. */
export interface Level extends NoisyNodes {
  readonly parents: Edges;
  /** Per node: what its bits and its parents' edges cost, the entropy of its last draw, and the passes that it has had. */
  readonly costs: Float32Array;
  readonly entropies: Float32Array;
  readonly ages: Float32Array;
  /** The share of the driven cells that are off. */
  readonly usualLoss: number;
}

/** Per unit, its edges (see `edgeTo`) and its samples. */
export interface NewUnits {
  readonly children: Lists;
  readonly uses: Lists;
}

/** A unit to be: its edges and its samples. */
export interface Newborn {
  readonly children: Edge[];
  readonly uses: Int32Array;
  /** The units that give up their edges to those children. */
  readonly from?: readonly number[];
}

export type Undo = () => Promise<void>;

/** Passes enough for any unit to have come of age. */
export const GROWN = 100;

const PER_NODE = ["biases", "strays", "losses", "costs", "entropies", "ages"] as const;

export interface Edge {
  end: number;
  weight: number;
  worth: number;
}

export function edgesOf({ indptr, indices, weights, worths }: Edges, row: number): Edge[] {
  const edges: Edge[] = [];
  for (let i = indptr[row]; i < indptr[row + 1]; i++)
    edges.push({ end: indices[i], weight: weights[i], worth: worths[i] });
  return edges;
}

export function unpackEdges(edges: Edges): Edge[][] {
  return Array.from({ length: countRows(edges) }, (_, row) => edgesOf(edges, row));
}

export function packEdges(rows: readonly (readonly Edge[])[]): Edges {
  const indptr = new Int32Array(rows.length + 1);
  for (const [row, { length }] of rows.entries()) indptr[row + 1] = indptr[row] + length;
  const count = indptr[rows.length];
  const [indices, weights, worths] = [
    new Int32Array(count),
    new Float32Array(count),
    new Float32Array(count),
  ];
  let at = 0;
  for (const row of rows) {
    for (const { end, weight, worth } of row) {
      indices[at] = end;
      weights[at] = weight;
      worths[at++] = worth;
    }
  }
  return { indptr, indices, weights, worths };
}

/** Per unit, its edges to the nodes. */
export function childrenOf({ indptr, indices, weights, worths }: Edges, units: number): Edge[][] {
  const children = Array.from({ length: units }, (): Edge[] => []);
  for (let node = 0; node + 1 < indptr.length; node++) {
    for (let i = indptr[node]; i < indptr[node + 1]; i++)
      children[indices[i]].push({ end: node, weight: weights[i], worth: worths[i] });
  }
  return children;
}

export function countNodes({ biases }: Level): number {
  return biases.length;
}

/** Nodes with no parents and no past. */
export function freshLevel(nodes: number): Level {
  const all = (value: number): Float32Array => new Float32Array(nodes).fill(value);
  return {
    parents: packEdges(new Array(nodes).fill([])),
    biases: all(0),
    strays: all(SETTINGS.floor),
    losses: all(SETTINGS.floor),
    costs: all(0),
    entropies: all(0),
    ages: all(0),
    usualLoss: SETTINGS.floor,
  };
}

/** What one more edge to a level of this many nodes costs. */
export function edgePrice(nodes: number): number {
  return Math.max(SETTINGS.leastPrice, Math.log(nodes));
}

/** A level made of some nodes of others. */
export function levelFrom(first: Level, picks: readonly (readonly [Level, number])[]): Level {
  const perNode = PER_NODE.map((name) => [
    name,
    Float32Array.from(picks, ([level, node]) => level[name][node]),
  ]);
  const parents = packEdges(picks.map(([level, node]) => edgesOf(level.parents, node)));
  return { ...first, ...Object.fromEntries(perNode), parents };
}

function nodesOf(level: Level): [Level, number][] {
  return Array.from(level.biases, (_, node) => [level, node]);
}

export function meanWeight({ parents: { weights } }: Level): number {
  const positive = weights.filter((weight) => weight > 0);
  return positive.reduce((sum, weight) => sum + weight, 0) / Math.max(1, positive.length);
}

export function isWarm(level: Level): boolean {
  return meanWeight(level) < SETTINGS.warm;
}

/** The learner's whole state: `levels[0]` is observed, and each other level holds the parents of the one before. */
export class Stack {
  levels: Level[] = [];
  readonly #bits: Relation[] = [];
  /** Counts the random steps, and so seeds them. */
  steps = 0;
  /** What the passes so far have taken. See `SETTINGS.work`. */
  work = 0;
  /** Whether the first level's units have yet to take off. See `RULES`. */
  isFaint = false;
  /** Room for a level's misses. */
  readonly scratch: Relation;

  constructor(
    readonly job: Job,
    readonly seed: number,
    readonly negative: boolean,
    /** So many units of the first layer come from an earlier net, and stay. */
    readonly earlier: number = 0,
  ) {
    this.scratch = new Relation(job);
  }

  /** A level's bits, by sample and by node. */
  bits(level: number): Relation {
    this.#bits[level] ??= new Relation(this.job);
    return this.#bits[level];
  }

  get samples(): number {
    return countRows(this.bits(0).rows);
  }

  get widths(): number[] {
    return this.levels.slice(1).map(countNodes);
  }

  /** In nats a sample, as of the last refit. */
  get cost(): number {
    return this.costFrom(0);
  }

  /** The same for the levels from this one up. */
  costFrom(index: number): number {
    let sum = 0;
    for (const { costs, entropies } of this.levels.slice(index))
      for (let node = 0; node < costs.length; node++) sum += costs[node] - entropies[node];
    return sum / this.samples;
  }

  /** The part of the cost that turns can hope to lower: all but the noise in the samples, and the codes of a layer that is alone. */
  get structure(): number {
    const [{ costs, parents }] = this.levels;
    const noise =
      costs.reduce((sum, cost) => sum + cost, 0) - edgePrice(costs.length) * parents.indices.length;
    return this.cost - noise / this.samples - (this.levels.length === 2 ? this.costFrom(1) : 0);
  }

  /** Per node of a level, the samples in which it is on. */
  samplesOf(level: number): Int32Array[] {
    const { columns } = this.bits(level);
    return Array.from(this.levels[level].ages, (_, node) => rowOf(columns, node));
  }

  usesOf(level: number): Int32Array {
    const { columns } = this.bits(level);
    return new Int32Array(countRows(columns)).map((_, node) => rowLength(columns, node));
  }

  /** Makes every unit older by so many passes. */
  age(passes: number): void {
    this.levels = this.levels.map((level) => ({ ...level, ages: level.ages.map((age) => age + passes) }));
  }

  /** The units of a level that no step may delete. They come first. */
  fixedIn(level: number): number {
    return level === 1 ? this.earlier : 0;
  }

  /** Adds units of this age above a level. */
  async addUnits(index: number, born: readonly Newborn[], age: number): Promise<void> {
    if (born.length === 0) return;
    this.levels[index + 1] ??= freshLevel(0);
    const parents = unpackEdges(this.levels[index].parents);
    const uses = this.samplesOf(index + 1);
    for (const { children, from, uses: own } of born) {
      for (const edge of children)
        parents[edge.end] = [
          ...parents[edge.end].filter(({ end }) => !from?.includes(end)),
          { ...edge, end: uses.length },
        ];
      uses.push(own);
    }
    await this.rewrite(index + 1, parents, uses, age);
  }

  /** Gives a level's units these samples, and the level below these edges. A unit without `uses` is deleted, and further `uses` are those of new units. */
  async rewrite(
    index: number,
    parents: Edge[][],
    uses: readonly (Int32Array | undefined)[],
    age: number = GROWN,
  ): Promise<void> {
    const level = this.levels[index];
    const born = freshLevel(uses.length - countNodes(level));
    born.ages.fill(age);
    born.strays.fill(1 / this.samples);
    for (const [unit, own = []] of uses.slice(countNodes(level)).entries())
      born.biases[unit] = logit((own.length + 1) / (this.samples + 2));
    const kept = [...nodesOf(level), ...nodesOf(born)].filter((_, unit) => uses[unit] !== undefined);
    let count = 0;
    const places = uses.map((own) => (own === undefined ? -1 : count++));
    const edges = parents.map((own) => own.filter(({ end }) => places[end] >= 0));
    for (const own of edges) for (const edge of own) edge.end = places[edge.end];
    this.levels[index - 1] = { ...this.levels[index - 1], parents: packEdges(edges) };
    this.levels[index] = levelFrom(level, kept);
    await this.#setUses(index, listsFrom(uses.filter((own) => own !== undefined)));
    if (kept.length === 0) this.levels.length = index;
  }

  /** Deletes some units of a level. */
  remove(index: number, leaving: ReadonlySet<number>): Promise<void> {
    const uses = this.samplesOf(index).map((own, unit) => (leaving.has(unit) ? undefined : own));
    return this.rewrite(index, unpackEdges(this.levels[index - 1].parents), uses);
  }

  /** A function that brings the units, edges and codes back to what they are now. */
  mark(): Undo {
    const levels = [...this.levels];
    const uses = levels.slice(1).map((_, i) => concatLists([this.bits(i + 1).columns]));
    return async () => {
      this.levels = levels;
      for (const [i, own] of uses.entries()) await this.#setUses(i + 1, own);
    };
  }

  async #setUses(level: number, uses: Lists): Promise<void> {
    this.bits(level).draft("columns").append(uses);
    await this.bits(level).commit("columns", this.samples);
  }

  /** A level in shared memory, until the next call for it. */
  share(index: number, level: Level = this.levels[index]): Level {
    const shareAll = <Parts extends object>(parts: Parts): Parts =>
      Object.fromEntries(
        Object.entries(parts).map(([name, part]) => [
          name,
          ArrayBuffer.isView(part) ? this.job.share(`level ${index} ${name}`, part as Float32Array) : part,
        ]),
      ) as Parts;
    return { ...shareAll(level), parents: shareAll(level.parents) };
  }
}
