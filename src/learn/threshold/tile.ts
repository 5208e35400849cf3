import type { Context } from "../../engine/task.js";
import { countBits } from "../../matrix/bits.js";
import { evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { edgeTo, IDLE, missAt } from "../../net/encode/cells.js";
import { cellsIn, missesIn, type View } from "./description.js";
import { ANCHOR } from "./settings.js";
import { type TileRows, tileRows } from "./tile-rows.js";

/** Enough for a few dozen samples of each of the anchor's parents. */
export const MAX_SAMPLES = 1024;
const LANES = 4;
const MASK_INTS = MAX_SAMPLES / 32;

/** A set of the tile's samples, a bit each. */
export type Mask = Int32Array;

export function sizeOf(mask: Mask): number {
  let size = 0;
  for (let i = 0; i < mask.length; i++) size += countBits(mask[i]);
  return size;
}

/**
 * The neighbourhood of one anchor node: some samples in which it is an unexplained 1, and its partners, the
 * nodes that are unexplained in those samples more often than elsewhere. With a bit mask per partner, a row of
 * the pair counts or of the triple counts is a few popcounts per partner, and no n × n matrix is ever needed.
 */
export class Tile {
  anchor = 0;
  /** How many samples, and how many partners, the tile has. */
  size = 0;
  rows = 0;
  /** The 32-bit words in a mask. */
  ints = 0;
  readonly partners: Int32Array;
  /** Per partner, two masks: where it is an unexplained 1, and where a positive parent covers it. */
  readonly masks: Int32Array;
  /** Per partner over the samples last scored: its unexplained ones, its idle cells, and its score. */
  readonly hits: Int32Array;
  readonly seen: Int32Array;
  readonly scores: Float32Array;

  /** The score that makes a node a partner. */
  readonly #bar: number;
  #samples: Int32Array = new Int32Array(0);
  readonly #ones: TileRows;
  readonly #bases: Float32Array;
  readonly #xLogX: Float32Array;
  /** Scratch for two numbers per node. */
  readonly #pairs: Int32Array;
  readonly #unexplainedRates: Float32Array;
  /** Scratch for a number per unit. It is all zero between calls. */
  readonly #perUnit: Int32Array;
  /** Per use, the next one and the sample. */
  #links = new Int32Array(0);

  constructor(
    private readonly context: Context,
    readonly view: View,
  ) {
    const { arena } = context;
    this.#bar = Math.max(0, Math.log(view.nodes / ANCHOR.chancePartners));
    this.masks = arena.uninitialized(Int32Array, 2 * MASK_INTS * ANCHOR.maxPartners);
    this.hits = arena.uninitialized(Int32Array, ANCHOR.maxPartners);
    this.seen = arena.uninitialized(Int32Array, ANCHOR.maxPartners);
    this.scores = arena.uninitialized(Float32Array, ANCHOR.maxPartners);
    this.partners = arena.uninitialized(Int32Array, ANCHOR.maxPartners);
    this.#bases = arena.uninitialized(Float32Array, 3 * ANCHOR.maxPartners);
    this.#xLogX = arena.zeros(Float32Array, MAX_SAMPLES + 1);
    for (let k = 1; k <= MAX_SAMPLES; k++) this.#xLogX[k] = k * Math.log(k);
    this.#pairs = arena.uninitialized(Int32Array, 2 * view.nodes);
    this.#ones = tileRows(context, view, MAX_SAMPLES);
    this.#perUnit = new Int32Array(view.units);
    this.#unexplainedRates = arena.zeros(Float32Array, view.nodes + LANES);
    for (let node = 0; node < view.nodes; node++) {
      this.#unexplainedRates[node] = missesIn(view, node, IDLE) / (view.samples + 1);
    }
  }

  newMask(): Mask {
    return this.context.arena.zeros(Int32Array, MASK_INTS);
  }

  /** How often a partner is on where nothing explains it. */
  base(row: number): number {
    return this.#bases[3 * row];
  }

  /** The same for any node. */
  baseOf(node: number): number {
    return missesIn(this.view, node, IDLE) / (cellsIn(this.view, node, IDLE) + 1);
  }

  /** The misses of some of the tile's samples. */
  missesOf(samples: Mask): number {
    let count = 0;
    for (let i = 0; i < this.size; i++) {
      if ((samples[i >> 5] >>> i) & 1) count += rowLength(this.view.misses, this.#samples[i]);
    }
    return count;
  }

  /** Where in `masks` a partner's unexplained ones start. Its covered cells follow, `ints` later. */
  onesAt(row: number): number {
    return 2 * this.ints * row;
  }

  /** Makes this the tile of `anchor` while `work` runs. */
  around<Result>(anchor: number, work: () => Result): Result {
    return this.context.arena.scoped(() => {
      this.#load(anchor);
      return work();
    });
  }

  #load(anchor: number): void {
    this.anchor = anchor;
    this.#samples = evenPicks(rowOf(this.view.missed, missAt(anchor, IDLE)), MAX_SAMPLES);
    this.size = this.#samples.length;
    this.ints = 2 * Math.ceil(this.size / 64);
    this.#ones.load(this.#samples);
    this.#pickPartners();
    this.#ones.mask(
      this.partners.subarray(0, this.rows),
      this.masks.fill(0, 0, this.onesAt(this.rows)),
      this.ints,
    );
    const covered = 1 - cellsIn(this.view, anchor, IDLE) / this.view.samples;
    if (covered > ANCHOR.negligibleCover && this.rows > 0) this.#maskCovered();
  }

  /** Fills in `hits`, `seen` and `scores` over these samples. */
  score(mask: Mask): void {
    const { masks, rows, ints, hits, seen, scores } = this;
    this.context.kernels.scorePartners(
      masks,
      rows,
      ints / 2,
      mask,
      this.#bases,
      this.#xLogX,
      hits,
      seen,
      scores,
    );
  }

  /** Whether a node as common as the anchor is sure to be a partner, if it is on in this many samples. */
  wouldList(hits: number): boolean {
    const mean = this.size * this.#unexplainedRates[this.anchor];
    return (
      this.rows < ANCHOR.maxPartners && hits > mean && hits * Math.log(hits / mean) - hits + mean > this.#bar
    );
  }

  /** The nodes, partners or not, that are unexplained in at least `minHits` of these samples, each followed by its hits. */
  frequentIn(mask: Mask, minHits: number): Int32Array {
    return this.#pairs.subarray(0, 2 * this.#ones.frequent(mask, this.ints, minHits, this.#pairs));
  }

  /** The units from `first` on that are on in at least `minHits` of these samples. */
  unitsIn(mask: Mask, first: number, minHits: number): number[] {
    const { indptr, indices } = this.view.codes;
    const hits = this.#perUnit;
    const met: number[] = [];
    for (let i = 0; i < this.size && first < hits.length; i++) {
      if (((mask[i >> 5] >>> i) & 1) === 0) continue;
      for (let j = indptr[this.#samples[i]], end = indptr[this.#samples[i] + 1]; j < end; j++) {
        if (indices[j] >= first && hits[indices[j]]++ === 0) met.push(indices[j]);
      }
    }
    const often = met.filter((unit) => hits[unit] >= minHits);
    for (const unit of met) hits[unit] = 0;
    return often;
  }

  #pickPartners(): void {
    const { size } = this;
    const xLogX = this.#xLogX;
    const pairs = this.#pairs;
    const rates = this.#unexplainedRates;
    const bar = this.#bar;
    // The chi-square is close above twice the score, and needs no logarithm.
    const listed = this.#ones.partners(rates, 2 * bar, pairs);
    let picked: { node: number; score: number }[] = [];
    for (let i = 0; i < listed; i++) {
      const node = pairs[2 * i];
      const count = pairs[2 * i + 1];
      const fit = xLogX[count] + xLogX[size - count] - xLogX[size];
      const score = fit - count * Math.log(rates[node]) - (size - count) * Math.log1p(-rates[node]);
      if (score > bar && node !== this.anchor) picked.push({ node, score });
    }
    if (picked.length > ANCHOR.maxPartners)
      picked = picked.sort((a, b) => b.score - a.score).slice(0, ANCHOR.maxPartners);
    this.rows = picked.length;
    for (let row = 0; row < picked.length; row++) {
      const { node } = picked[row];
      const base = this.baseOf(node);
      this.partners[row] = node;
      this.#bases[3 * row] = base;
      this.#bases[3 * row + 1] = -Math.log(base);
      this.#bases[3 * row + 2] = -Math.log1p(-base);
    }
  }

  /** Joins the samples' codes with the partners' positive parents. */
  #maskCovered(): void {
    const { codes, parents } = this.view;
    const { masks, size } = this;
    /** The head of a linked list of each unit's uses in the tile. */
    const firstUse = this.#perUnit;
    let uses = 0;
    for (let i = 0; i < size; i++) uses += rowLength(codes, this.#samples[i]);
    // Use 0 ends every list.
    if (this.#links.length < 2 * (uses + 1)) this.#links = new Int32Array(4 * (uses + 1));
    const links = this.#links;
    for (let i = 0, use = 1; i < size; i++) {
      const sample = this.#samples[i];
      for (let j = codes.indptr[sample], end = codes.indptr[sample + 1]; j < end; j++, use++) {
        links[2 * use] = firstUse[codes.indices[j]];
        links[2 * use + 1] = i;
        firstUse[codes.indices[j]] = use;
      }
    }
    for (let row = 0; row < this.rows; row++) {
      const covered = this.onesAt(row) + this.ints;
      const positive = edgeTo(this.partners[row], false);
      for (let j = parents.indptr[positive], end = parents.indptr[positive + 1]; j < end; j++) {
        for (let use = firstUse[parents.indices[j]]; use !== 0; use = links[2 * use]) {
          const i = links[2 * use + 1];
          masks[covered + (i >> 5)] |= 1 << (i & 31);
        }
      }
    }
    for (let i = 0; i < size; i++) {
      const sample = this.#samples[i];
      for (let j = codes.indptr[sample]; j < codes.indptr[sample + 1]; j++) firstUse[codes.indices[j]] = 0;
    }
  }
}
