/*
 * One pair of children is enough to find a unit, and a unit has a hundred. So pairs are counted only within a few random
 * lots of the nodes. The rows of a frequent pair are a unit's uses, and its children are what those rows share.
 */

import { type Context, defineTask, ranges } from "../../engine/task.js";
import { countItems, countRows, type Lists, ListsBuilder, sliceLists } from "../../matrix/lists.js";
import { countListPairs, type Rows, TAIL_SLACK } from "../../stats/counts/lists.js";
import { poissonTail } from "../../stats/poisson.js";

/** A pair of unrelated nodes passes for frequent this often, and a find has a false child this often. */
const FALSE_ALARM = { pair: 1e-5, child: 0.05 };
/** A true child is taken to be on in this share of its unit's samples, and a unit to have this many. */
const PRESENT = 0.65;
const USES = 20;
const MOST_ROWS = 60;
export const FEWEST_CHILDREN = 3;
/** A lot may have this many times its share of all the ones, and of one row's. Rows past that are left out. */
const SURPLUS = { all: 2, row: 16 };
/** Where more than this share of the pairs are frequent, units fire together, and a pair does not point to one. */
const MOST_FREQUENT = 1 / 16;
/** The ones that are copied at a time stay in the cache. */
const BLOCK_ONES = 2 ** 15;

/** Per sample its unexplained ones, ascending, each as `missAt` has it. */
export interface Ones {
  readonly rows: Lists;
  readonly nodes: number;
}

/** One of `2 ** bits` parts of the nodes. Each `salt` deals them anew. */
interface Lot {
  readonly salt: number;
  readonly bits: number;
  readonly index: number;
}

/** The least count from 2 on that is this unlikely where `mean` are expected. */
function beyond(mean: number, chance: number): number {
  let count = Math.max(2, Math.ceil(mean));
  while (poissonTail(count, mean) >= chance) count++;
  return count;
}

interface Bars {
  /** The rows that make a pair of usual nodes frequent, and those that a unit is grown from. */
  readonly frequent: number;
  readonly enough: number;
  /** Per number of rows, those that a related node is on in. Two nodes may share two parents, so a child also needs most. */
  readonly beyondChance: number[];
  readonly needed: number[];
}

export function barsOf({ rows, nodes }: Ones): Bars {
  const perNode = countItems(rows) / nodes;
  const density = perNode / countRows(rows);
  const byChance = perNode * density;
  const neededIn = (count: number): number => beyond(count * density, FALSE_ALARM.child / nodes);
  let enough = 3;
  while (enough < MOST_ROWS && neededIn(enough) > (PRESENT * enough * USES) / (USES + byChance)) enough++;
  const beyondChance = Array.from({ length: 2 * MOST_ROWS + 1 }, (_, count) => neededIn(count));
  const needed = beyondChance.map((least, count) => Math.max(FEWEST_CHILDREN, least, (count >> 1) + 1));
  const frequent = Math.max(needed[enough], beyond(byChance, FALSE_ALARM.pair));
  return { frequent, enough, beyondChance, needed };
}

/** For each set of four lanes, the bytes of those lanes first. */
function frontShuffles(): Uint8Array {
  const shuffles = new Uint8Array(256);
  for (let lanes = 0; lanes < 16; lanes++) {
    const bytes = Array.from({ length: 16 }, (_, byte) => byte).filter((byte) => (lanes >> (byte >> 2)) & 1);
    shuffles.set(bytes, 16 * lanes);
  }
  return shuffles;
}

function rowsOfLot({ arena, kernels }: Context, { rows, nodes }: Ones, { salt, bits, index }: Lot): Rows {
  const [samples, allBits] = [countRows(rows), Math.max(bits, Math.ceil(Math.log2(nodes)))];
  const [size, share] = [2 ** (allBits - bits), countItems(rows) / 2 ** bits];
  const longest = Math.ceil(SURPLUS.row * (1 + share / samples));
  const shuffles = arena.copy(frontShuffles());
  const lot = arena.struct("Lot", { salt, bits: allBits, first: index * size, size, longest, shuffles });
  const [step, room] = [
    Math.ceil((BLOCK_ONES * samples) / countItems(rows)),
    Math.ceil(SURPLUS.all * share) + samples,
  ];
  const items = arena.uninitialized(Int32Array, room + step * (longest + 1) + size + TAIL_SLACK);
  let length = 0;
  for (const { start, end } of ranges(samples, step)) {
    if (length > room) break;
    arena.scoped(() => {
      const { indptr, indices } = arena.copyLists(sliceLists(rows, start, end));
      length = kernels.selectLot(lot, indptr, indices, end - start, start, items, length);
    });
  }
  return { items: items.subarray(0, length), nodes: size, shuffled: true };
}

/** The rows of each frequent pair of a lot whose first node is in one of so many `shards`. */
export const pairsTask = defineTask(
  "wide.pairs",
  (input: Ones & { lot: Lot; shard: number; shards: number }, context: Context): Lists => {
    const { arena, kernels } = context;
    const own = rowsOfLot(context, input, input.lot);
    const { items, nodes } = own;
    const samples = countRows(input.rows);
    const ones = new Int32Array(nodes);
    for (let i = 0; i < items.length; i++) if (items[i] >= 0) ones[items[i]]++;
    const cursors = arena.zeros(Int32Array, nodes);
    const together = new ListsBuilder();
    const [start, end] = [0, 1].map((next) => Math.floor((nodes * (input.shard + next)) / input.shards));
    countListPairs(context, own, { start, end }, barsOf(input).frequent, (node, partners, counts, tails) => {
      const frequent = Array.from(partners.keys()).filter(
        (i) => poissonTail(counts[i], (ones[node] * ones[partners[i]]) / samples) < 10 * FALSE_ALARM.pair,
      );
      if (frequent.length > MOST_FREQUENT * nodes + USES) return;
      let length = 1;
      for (const i of frequent) [cursors[partners[i]], length] = [length, length + counts[i]];
      arena.scoped(() => {
        const rows = arena.uninitialized(Int32Array, length);
        kernels.listTogether(items, tails, tails.length, cursors, rows);
        for (const i of frequent) {
          together.addSlice(rows, cursors[partners[i]] - counts[i], cursors[partners[i]]);
          cursors[partners[i]] = 0;
        }
      });
    });
    return together.finish();
  },
);
