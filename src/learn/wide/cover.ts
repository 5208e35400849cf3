/* The codes of a very sparse layer's samples, without votes: each is offered the units that were sighted in it. */

import { STRUCTS } from "../../engine/kernels/structs.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countItems, type Lists, rowLength, sliceLists } from "../../matrix/lists.js";
import type { Ones } from "./pairs.js";

export interface CoverInput extends Ones, Range {
  readonly key: string;
  /** Per unit its children. */
  readonly units: Lists;
  /** Each has some units per sample or, with `names`, places there. A name of −1 stands for none. */
  readonly offers: readonly Lists[];
  readonly names?: Int32Array;
  /** Whether driven zeros count as misses too. */
  readonly listsLost: boolean;
}

/** `again` has a node for each further parent that is on. */
interface Covered {
  readonly codes: Lists;
  readonly misses: Lists;
  readonly again: Int32Array;
}

/** All the offers to some samples, in the arena, and how many children they have. */
function joinOffers(
  { arena }: Context,
  { offers, names, units, start, end }: CoverInput,
): Lists & { edges: number } {
  const count = offers.reduce((sum, { indptr }) => sum + indptr[end] - indptr[start], 0);
  const [indptr, indices] = [
    arena.zeros(Int32Array, end - start + 1),
    arena.uninitialized(Int32Array, count),
  ];
  let length = 0;
  for (let row = start; row < end; row++) {
    for (const own of offers) {
      for (let i = own.indptr[row], last = own.indptr[row + 1]; i < last; i++) {
        indices[length] = names ? names[own.indices[i]] : own.indices[i];
        length += Number(indices[length] >= 0);
      }
    }
    indptr[row - start + 1] = length;
  }
  let edges = 0;
  for (let i = 0; i < length; i++) edges += rowLength(units, indices[i]);
  return { indptr, indices, edges };
}

export const coverTask = defineTask("wide.cover", (input: CoverInput, context: Context): Covered => {
  const { arena, kernels } = context;
  const { key, nodes, start, end } = input;
  const { units, states } = context.keep(key, () => ({
    units: arena.copyLists(input.units),
    states: arena.zeros(Uint8Array, nodes),
  }));
  const ones = arena.copyLists(sliceLists(input.rows, start, end));
  const offers = joinOffers(context, input);
  const [codes, misses] = [countItems(offers), countItems(ones) + offers.edges + 1].map((room) => ({
    indptr: arena.zeros(Int32Array, end - start + 1),
    indices: arena.uninitialized(Int32Array, room),
  }));
  const again = arena.uninitialized(Int32Array, offers.edges);
  const cover = arena.struct("Cover", {
    childStarts: units.indptr,
    children: units.indices,
    states,
    listsLost: Number(input.listsLost),
    codeStarts: codes.indptr,
    codes: codes.indices,
    missStarts: misses.indptr,
    misses: misses.indices,
    again,
    againCount: 0,
    junk: 0,
  });
  kernels.coverRows(cover, ones.indptr, ones.indices, offers.indptr, offers.indices, end - start);
  const copyOf = (own: Lists): Lists => ({
    indptr: own.indptr.slice(),
    indices: own.indices.slice(0, countItems(own)),
  });
  return {
    codes: copyOf(codes),
    misses: copyOf(misses),
    again: again.slice(0, cover[STRUCTS.Cover.againCount.at]),
  };
});
