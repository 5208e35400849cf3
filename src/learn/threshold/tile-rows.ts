/* The unexplained ones of a tile's samples. Sparse rows are walked, and denser ones are summed as bits. */

import type { Context } from "../../engine/task.js";
import { countItems, joinRows } from "../../matrix/lists.js";
import { MISS_ROWS } from "../../net/encode/cells.js";
import { BitRows, suitsBits } from "../../stats/counts/bit-rows.js";
import type { View } from "./description.js";

/** Kernels read and write counts this many at a time. */
const LANES = 16;

/** Every array is in the arena. Nodes are listed in `pairs`, each with its count, and a method returns how many. */
export interface TileRows {
  /** Takes these samples, until the arena's scope ends. */
  load(samples: Int32Array): void;
  /** The nodes that come up twice, and whose chi-square against their rate exceeds `bar`. */
  partners(rates: Float32Array, bar: number, pairs: Int32Array): number;
  /** Sets the bits of the partners' ones in their zeroed masks, which are `2 * ints` apart. */
  mask(partners: Int32Array, masks: Int32Array, ints: number): void;
  /** The nodes that come up in `least` of the samples in `mask`. */
  frequent(mask: Int32Array, ints: number, least: number, pairs: Int32Array): number;
}

function walked({ arena, kernels }: Context, { misses, nodes }: View, most: number): TileRows {
  const [counts, ends] = [arena.zeros(Uint16Array, nodes + LANES), arena.uninitialized(Int32Array, most)];
  let [items, size]: [Int32Array, number] = [ends, 0];
  return {
    load(samples: Int32Array): void {
      [items, size] = [
        joinRows(misses, samples, (length) => arena.uninitialized(Int32Array, length), ends),
        samples.length,
      ];
    },
    partners: (rates, bar, pairs) =>
      kernels.listPartners(items, items.length, size, rates, nodes, bar, counts, pairs),
    mask(partners: Int32Array, masks: Int32Array, ints: number): void {
      for (let row = 0; row < partners.length; row++) counts[partners[row]] = 1 + row;
      kernels.maskMismatches(ends, items, size, counts, ints / 2, masks);
      for (let row = 0; row < partners.length; row++) counts[partners[row]] = 0;
    },
    frequent: (mask, ints, least, pairs) =>
      kernels.listFrequent(ends, items, mask, ints / 2, counts, least, pairs),
  };
}

function summed(context: Context, { misses, nodes }: View, most: number): TileRows {
  const { arena, kernels } = context;
  const bits = new BitRows(context, misses, nodes, { most, shift: Math.log2(MISS_ROWS) });
  const [counts, chosen] = [
    arena.zeros(Uint16Array, nodes + LANES),
    arena.uninitialized(Int32Array, most + 1),
  ];
  let own: Int32Array = chosen;
  return {
    load(samples: Int32Array): void {
      own = arena.copy(samples);
    },
    partners(rates: Float32Array, bar: number, pairs: Int32Array): number {
      bits.count(own, own.length, counts);
      return kernels.scanPartners(own.length, rates, nodes, bar, counts, pairs);
    },
    mask: (partners, masks, ints) => bits.pick(own, partners, masks, 8 * ints),
    frequent(mask: Int32Array, _: number, least: number, pairs: Int32Array): number {
      let length = 0;
      for (let i = 0; i < own.length; i++) {
        chosen[length] = own[i];
        length += (mask[i >> 5] >>> i) & 1;
      }
      return bits.frequent(chosen, length, least, pairs);
    },
  };
}

/** @param most the samples of the largest tile */
export function tileRows(context: Context, view: View, most: number): TileRows {
  const isDense = suitsBits(countItems(view.misses), view.samples * view.nodes);
  return (isDense ? summed : walked)(context, view, most);
}
