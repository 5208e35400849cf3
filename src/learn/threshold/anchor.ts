/* Finds the parents of one anchor node, one after another, from its tile. */

import { rowLength } from "../../matrix/lists.js";
import { type Find, findOf } from "./find.js";
import { ANCHOR } from "./settings.js";
import { MAX_SAMPLES, type Mask, sizeOf, type Tile } from "./tile.js";

export class AnchorSearch {
  /** The samples that no parent found so far accounts for. */
  readonly #open: Mask;
  /** The samples of the unit in hand: T. */
  readonly #chosen: Mask;
  /** A score that one node in n reaches by chance. */
  readonly #bar: number;
  /** The excess that the children in hand had to reach. */
  #cut = 0;
  readonly #evidence = new Float32Array(MAX_SAMPLES);
  readonly #margin = new Float32Array(MAX_SAMPLES);

  /** @param refitted how many of the units have had a refit since they were found */
  constructor(
    private readonly tile: Tile,
    private readonly refitted: number,
  ) {
    this.#open = tile.newMask();
    this.#chosen = tile.newMask();
    this.#bar = Math.log(tile.view.nodes);
  }

  findParents(anchor: number): Find[] {
    return this.tile.around(anchor, () => this.#searchTile());
  }

  #searchTile(): Find[] {
    const { tile } = this;
    const open = this.#open;
    const finds: Find[] = [];
    const failed: number[] = [];
    open.fill(0).fill(-1, 0, tile.size >> 5);
    if (tile.size % 32 !== 0) open[tile.size >> 5] = ~(-1 << (tile.size & 31));
    while (failed.length <= ANCHOR.maxFailures) {
      tile.score(open);
      const partner = this.#best(failed, 2);
      if (partner < 0) break;
      const rows = this.#growFrom(partner);
      const find = findOf(tile, { rows, samples: this.#chosen, minExcess: this.#cut });
      if (find === undefined) {
        failed.push(partner);
        continue;
      }
      if (!this.#isLeftover(find)) finds.push(find);
      for (let i = 0; i < tile.ints; i++) open[i] &= ~this.#chosen[i];
    }
    return finds;
  }

  /** The children, as rows of the tile, of the unit that the anchor shares with `partner`. */
  #growFrom(partner: number): number[] {
    this.#chosen.set(this.#open);
    let children = this.#alternate(this.#narrowFrom(partner));
    for (let restarts = 0; restarts < ANCHOR.maxRestarts; restarts++) {
      const rival = this.#rivalOf(children);
      if (rival < 0) break;
      children = this.#alternate(this.#narrowFrom(rival));
    }
    return children;
  }

  /**
   * Whether a find is just the children that a larger new unit lacks, and that the next refit will give it. If it is
   * a unit of its own after all, the next sweep finds it again.
   */
  #isLeftover({ children }: Find): boolean {
    const { tile } = this;
    return tile
      .unitsIn(this.#chosen, this.refitted, ANCHOR.hostedShare * sizeOf(this.#chosen))
      .some((unit) => rowLength(tile.view.children, unit) > 2 * children.length);
  }

  /** Narrows the chosen samples to `first`, then to the best partners of what is left: the seeds. */
  #narrowFrom(first: number): number[] {
    const { tile } = this;
    const seeds: number[] = [];
    for (let seed = first; seed >= 0; ) {
      seeds.push(seed);
      for (let i = 0; i < tile.ints; i++) this.#chosen[i] &= tile.masks[tile.onesAt(seed) + i];
      tile.score(this.#chosen);
      seed = seeds.length < ANCHOR.maxSeeds && !this.#isPure() ? this.#best(seeds, ANCHOR.minNarrowed) : -1;
    }
    return seeds;
  }

  /** Whether so many partners are nearly always on that more seeds would narrow nothing. */
  #isPure(): boolean {
    const { rows, scores } = this.tile;
    let pure = 0;
    for (let row = 0; row < rows; row++)
      if (scores[row] > this.#bar && this.#excess(row) > ANCHOR.pureExcess) pure++;
    return pure > ANCHOR.maxSeeds;
  }

  /** Chooses children from samples and samples from children, until they agree. */
  #alternate(seeds: readonly number[]): number[] {
    let children: number[] = [];
    for (let step = 0; step < ANCHOR.maxAlternations; step++) {
      const next = this.#chooseChildren(seeds);
      if (next.length === children.length && next.every((row, i) => row === children[i])) break;
      children = next;
      if (!this.#chooseSamples(children)) break;
      this.tile.score(this.#chosen);
    }
    return children;
  }

  #chooseChildren(seeds: readonly number[]): number[] {
    const { rows, scores } = this.tile;
    const significant: number[] = [];
    let first = 0;
    let second = 0;
    for (let row = 0; row < rows; row++) {
      if (scores[row] <= this.#bar) continue;
      significant.push(row);
      const excess = this.#excess(row);
      second = Math.max(second, Math.min(first, excess));
      first = Math.max(first, excess);
    }
    // The anchor is on in every sample, so it is the highest of the three.
    const cut = ANCHOR.excessShare * (second || first);
    this.#cut = cut;
    return [...seeds, ...significant.filter((row) => this.#excess(row) >= cut && !seeds.includes(row))];
  }

  /** Chooses the open samples that the children fit, with covered cells as missing. Returns whether they changed. */
  #chooseSamples(children: readonly number[]): boolean {
    const { masks, ints, size, hits, seen } = this.tile;
    const open = this.#open;
    // Both start as if every child were off, and each child corrects the samples where it is on or covered.
    const evidence = this.#evidence.fill(0, 0, size);
    const margin = this.#margin.fill(0, 0, size);
    let allOff = 0;
    for (const row of children) {
      const base = this.tile.base(row);
      const rate = Math.max(base, Math.min(ANCHOR.maxRate, hits[row] / Math.max(1, seen[row])));
      const ifOff = Math.log((1 - rate) / (1 - base));
      const ifOn = Math.log(rate / base);
      allOff += ifOff;
      for (let i = 0, at = this.tile.onesAt(row); i < ints; i++) {
        this.#credit(masks[at + i] & open[i], i, ifOn - ifOff, 1);
        this.#credit(masks[at + ints + i] & open[i], i, -ifOff, ANCHOR.onShare);
      }
    }
    const evidenceBar = Math.log(sizeOf(open) / Math.max(1, sizeOf(this.#chosen))) - allOff;
    // The anchor counts as one more child, and is on.
    const marginBar = ANCHOR.onShare * (children.length + 1) - 1 - 1e-3;
    let changed = false;
    for (let i = 0; i < ints; i++) {
      let bits = 0;
      for (let sample = 32 * i, end = Math.min(size, sample + 32); sample < end; sample++) {
        if (margin[sample] >= marginBar && evidence[sample] > evidenceBar) bits |= 1 << sample;
      }
      changed ||= (bits & open[i]) !== this.#chosen[i];
      this.#chosen[i] = bits & open[i];
    }
    return changed;
  }

  #credit(samples: number, word: number, evidence: number, margin: number): void {
    for (let bits = samples; bits !== 0; bits &= bits - 1) {
      const sample = 32 * word + 31 - Math.clz32(bits & -bits);
      this.#evidence[sample] += evidence;
      this.#margin[sample] += margin;
    }
  }

  /** A node that is on in just a part of the chosen samples, or −1. */
  #rivalOf(children: readonly number[]): number {
    const { rows, hits, scores } = this.tile;
    let rival = -1;
    let best = ANCHOR.rival.bars * this.#bar;
    for (let row = 0; row < rows; row++) {
      if (scores[row] <= best || hits[row] < ANCHOR.rival.hits || this.#excess(row) <= ANCHOR.rival.excess)
        continue;
      if (children.includes(row)) continue;
      rival = row;
      best = scores[row];
    }
    return rival;
  }

  /** The partner with the highest score above the bar, or −1. */
  #best(except: readonly number[], minHits: number): number {
    const { rows, hits, scores } = this.tile;
    let best = -1;
    let bar = this.#bar;
    for (let row = 0; row < rows; row++) {
      if (scores[row] <= bar || hits[row] < minHits || except.includes(row)) continue;
      best = row;
      bar = scores[row];
    }
    return best;
  }

  /** How much of the way from its base rate to always a partner is on: the strength of a noisy-OR edge. */
  #excess(row: number): number {
    const base = this.tile.base(row);
    return (this.tile.hits[row] / this.tile.seen[row] - base) / (1 - base);
  }
}
