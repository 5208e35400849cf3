/*
 * Finds units from the pairs of ones that stand close together in a sorted row. One related pair is enough to find a
 * unit, and most units have such a pair, so each 1 is read only a few times.
 */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countItems, countRows, type Lists, ListsBuilder } from "../../matrix/lists.js";
import { poissonTail } from "../../stats/poisson.js";

/** A pair of unrelated nodes is grown this often, and a find has a false child this often. */
const FALSE_ALARM = { pair: 1e-5, child: 0.01 };
/** A true child is taken to be on in this share of its unit's samples, and a unit to have this many. */
const PRESENT = 0.6;
const USES = 20;
const MOST_ROWS = 60;
const FEWEST_CHILDREN = 3;
/** A node keeps this many times the usual number of records, within these bounds, and a strip's take up to `ints`. */
const RECORDS = { times: 1.25, least: 64, most: 512, ints: 2 ** 24 };

export interface NeighboursInput extends Range {
  readonly key: string;
  /** Per sample its unexplained ones, ascending, each as `missAt` has it. */
  readonly rows: Lists;
  readonly nodes: number;
  /** How many places apart a pair may stand. */
  readonly window: number;
}

/** The least count from 2 on that is this unlikely where `mean` are expected. */
function beyond(mean: number, chance: number): number {
  let count = 2;
  while (poissonTail(count, mean) >= chance) count++;
  return count;
}

class Neighbours {
  readonly #rows: Lists;
  readonly #window: number;
  /** The samples that make a pair frequent, those that it is grown from, and those of them that a child is on in. */
  readonly #frequent: number;
  readonly #enough: number;
  readonly #needed: number;
  /** Per node of a strip, room for so many records: a sample, and the ones that follow the node there. */
  readonly #room: number;
  readonly #records: Int32Array;
  readonly #ends: Int32Array;
  readonly #cursors: Int32Array;
  readonly #pairCounts: Uint8Array;
  /** Counts start from `#zero`, which rises with each find, so that they seldom need clearing. */
  readonly #counts: Uint8Array;
  #zero = 0;
  /** Per node, the last find that had it. */
  readonly #owners: Int32Array;
  #finds = 0;

  constructor({ rows, nodes, window }: NeighboursInput) {
    const perNode = countItems(rows) / nodes;
    const density = perNode / countRows(rows);
    const byChance = perNode * density;
    const needed = (count: number): number => beyond(count * density, FALSE_ALARM.child / nodes);
    let enough = 3;
    while (enough < MOST_ROWS && needed(enough) > (PRESENT * enough * USES) / (USES + byChance)) enough++;
    this.#rows = rows;
    this.#window = window;
    this.#enough = enough;
    this.#needed = needed(enough);
    this.#frequent = Math.max(this.#needed, beyond(byChance, FALSE_ALARM.pair));
    const records = Math.min(RECORDS.most, Math.max(RECORDS.least, Math.ceil(RECORDS.times * perNode)));
    this.#room = records * (window + 1);
    // A strip of 16 ones a row uses the cache lines that it fetches.
    const width = Math.min(nodes, Math.ceil(Math.min(16 / density, RECORDS.ints / this.#room)));
    this.#records = new Int32Array(width * this.#room);
    this.#ends = new Int32Array(width);
    this.#cursors = new Int32Array(countRows(rows));
    this.#pairCounts = new Uint8Array(nodes + 1);
    this.#counts = new Uint8Array(nodes);
    this.#owners = new Int32Array(nodes);
  }

  /** Per find its children, ascending, for the pairs whose first node is in this range. */
  search({ start, end }: Range): Lists {
    const finds = new ListsBuilder();
    const earlier = this.#finds;
    const owners = this.#owners;
    this.#seek(start);
    for (let low = start; low < end; low += this.#ends.length) {
      const high = Math.min(end, low + this.#ends.length);
      this.#record(low, high);
      for (let node = low; node < high; node++) {
        const [from, to] = [(node - low) * this.#room, this.#ends[node - low]];
        for (const partner of this.#partners(from, to)) {
          if (owners[node] > earlier && owners[node] === owners[partner]) continue;
          const children = this.#grow(partner, from, to);
          if (children.length < FEWEST_CHILDREN) continue;
          this.#finds++;
          for (const child of children) owners[child] = this.#finds;
          finds.addRow(Int32Array.from(children).sort());
        }
      }
    }
    return finds.finish();
  }

  /** Puts each row's cursor at its first 1 from this node on. */
  #seek(node: number): void {
    const { indptr, indices } = this.#rows;
    const cursors = this.#cursors;
    const nodes = this.#counts.length;
    for (let row = 0; row < cursors.length; row++) {
      const first = indptr[row];
      const end = indptr[row + 1];
      let at = first + Math.floor(((end - first) * node) / nodes);
      while (at > first && indices[at - 1] >> 2 >= node) at--;
      while (at < end && indices[at] >> 2 < node) at++;
      cursors[row] = at;
    }
  }

  #record(low: number, high: number): void {
    const { indptr, indices } = this.#rows;
    const [records, ends, cursors] = [this.#records, this.#ends, this.#cursors];
    const [room, window, none] = [this.#room, this.#window, this.#counts.length];
    for (let i = 0; i < high - low; i++) ends[i] = i * room;
    for (let row = 0; row < cursors.length; row++) {
      let at = cursors[row];
      for (const end = indptr[row + 1]; at < end; at++) {
        const place = (indices[at] >> 2) - low;
        if (place >= high - low) break;
        const to = ends[place];
        if (to === (place + 1) * room) continue;
        ends[place] = to + window + 1;
        records[to] = row;
        for (let i = 1; i <= window; i++) records[to + i] = at + i < end ? indices[at + i] >> 2 : none;
      }
      cursors[row] = at;
    }
  }

  /** The nodes that are frequent in one node's records. */
  #partners(from: number, to: number): number[] {
    const [records, counts] = [this.#records, this.#pairCounts];
    const [window, frequent, none] = [this.#window, this.#frequent, this.#counts.length];
    const found: number[] = [];
    for (let at = from; at < to; at += window + 1) {
      for (let i = at + 1; i <= at + window; i++)
        if (++counts[records[i]] === frequent && records[i] !== none) found.push(records[i]);
    }
    for (let at = from; at < to; at += window + 1)
      for (let i = at + 1; i <= at + window; i++) counts[records[i]] = 0;
    return found;
  }

  /** The nodes that are on in most of the first few samples that have this pair. */
  #grow(partner: number, from: number, to: number): number[] {
    const { indptr, indices } = this.#rows;
    const [records, counts, window] = [this.#records, this.#counts, this.#window];
    if (this.#zero + this.#enough > 0xff) {
      counts.fill(0);
      this.#zero = 0;
    }
    const zero = this.#zero;
    const needed = zero + this.#needed;
    const children: number[] = [];
    for (let at = from; at < to && this.#zero < zero + this.#enough; at += window + 1) {
      let place = 1;
      while (place <= window && records[at + place] !== partner) place++;
      if (place > window) continue;
      this.#zero++;
      for (let i = indptr[records[at]], end = indptr[records[at] + 1]; i < end; i++) {
        const node = indices[i] >> 2;
        const over = counts[node] - zero;
        const count = zero + 1 + (over & ~(over >> 31));
        counts[node] = count;
        if (count === needed) children.push(node);
      }
    }
    return children;
  }
}

export const neighboursTask = defineTask(
  "wide.neighbours",
  (input: NeighboursInput, context: Context): Lists =>
    context.keep(input.key, () => new Neighbours(input)).search(input),
);
