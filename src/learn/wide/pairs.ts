/*
 * One pair of children is enough to find a unit, and a unit has a hundred. So pairs are counted only within a few random
 * lots of the nodes. The rows of a frequent pair are a unit's uses, and its children are what those rows share.
 */

import { type Context, defineTask, ranges } from "../../engine/task.js";
import { countItems, countRows, type Lists, ListsBuilder, sliceLists } from "../../matrix/lists.js";
import { countListPairs, type Rows, TAIL_SLACK } from "../../stats/counts/lists.js";
import { poissonTail } from "../../stats/poisson.js";
import { WIDE } from "../threshold/settings.js";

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
  const neededIn = (count: number): number => beyond(count * density, WIDE.falseAlarm.child / nodes);
  let enough = 3;
  while (
    enough < WIDE.mostRows &&
    neededIn(enough) > (WIDE.present * enough * WIDE.uses) / (WIDE.uses + byChance)
  )
    enough++;
  const beyondChance = Array.from({ length: 2 * WIDE.mostRows + 1 }, (_, count) => neededIn(count));
  const needed = beyondChance.map((least, count) => Math.max(WIDE.fewestChildren, least, (count >> 1) + 1));
  const frequent = Math.max(needed[enough], beyond(byChance, WIDE.falseAlarm.pair));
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
  const longest = Math.ceil(WIDE.surplus.row * (1 + share / samples));
  const shuffles = arena.copy(frontShuffles());
  const lot = arena.struct("Lot", { salt, bits: allBits, first: index * size, size, longest, shuffles });
  const [step, room] = [
    Math.ceil((BLOCK_ONES * samples) / countItems(rows)),
    Math.ceil(WIDE.surplus.all * share) + samples,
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
        (i) => poissonTail(counts[i], (ones[node] * ones[partners[i]]) / samples) < 10 * WIDE.falseAlarm.pair,
      );
      if (frequent.length > WIDE.mostFrequent * nodes + WIDE.uses) return;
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
