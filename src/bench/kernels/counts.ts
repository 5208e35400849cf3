/* Each contender starts from the layout that suits it, and ends with every count at hand. */

import type { Context } from "../../engine/task.js";
import { whole } from "../../format.js";
import { countRows, type Lists, ListsBuilder, rowOf } from "../../matrix/lists.js";
import { Random } from "../../random.js";
import { type Bitsets, blockOf, countBitsetPairs } from "../../stats/counts/bitsets.js";
import { TAIL_SLACK } from "../../stats/counts/lists.js";
import { countRowPairs } from "../../stats/counts/rows.js";
import { countTriples } from "../../stats/counts/triples.js";
import type { Case, Contender, Trial } from "./case.js";

interface Shape {
  readonly nodes: number;
  readonly samples: number;
}

type Keep = (first: number, partners: Int32Array, counts: Int32Array) => void;

const shapeOf = (quick: boolean): Shape =>
  quick ? { nodes: 512, samples: 4096 } : { nodes: 2048, samples: 65_536 };
const inWords = ({ nodes, samples }: Shape, density: number): string =>
  `${whole(nodes)} nodes × ${whole(samples)} samples, ${100 * density}% ones`;

export const countCases: readonly Case[] = [
  {
    name: "dense pair counts",
    usedBy: "count",
    prepare({ quick, context }): Trial {
      const shape = shapeOf(quick);
      const { nodes, samples } = shape;
      const random = new Random(1, "bits");
      const words = samples / 32;
      const bits = Int32Array.from({ length: nodes * words }, () => random.below(2 ** 32));
      const bitsets = toBlocks(bits, shape);
      return {
        size: inWords(shape, 0.5),
        cofire: keepingPairs(nodes, (keep) =>
          countBitsetPairs(context, bitsets, { start: 0, end: nodes }, 1, keep),
        ),
        baselines: { "plain JS": () => pairsOfBits(bits, nodes, words) },
        python: { function: "dense_pairs", inputs: { bits, nodes } },
      };
    },
  },
  {
    name: "dense triple counts",
    usedBy: "count",
    prepare({ quick, context }): Trial {
      const shape = shapeOf(quick);
      const { nodes } = shape;
      const lists = coinFlips(shape, 0.5);
      const rows = toRows(context, lists, nodes);
      return {
        size: `${inWords(shape, 0.5)}, the triples that hold node 0`,
        cofire: keepingPairs(nodes, (keep) =>
          countTriples(context, rows, { start: 0, end: 1 }, 1, (_first, ...pairs) => keep(...pairs)),
        ),
        baselines: { "plain JS": () => triplesOfFirstNode(lists, nodes) },
      };
    },
  },
  ...[0.001, 0.01, 0.05].map(
    (density): Case => ({
      name: `sparse pair counts at ${100 * density}%`,
      usedBy: "count",
      prepare({ quick, context }): Trial {
        const shape = shapeOf(quick);
        const { nodes } = shape;
        const lists = coinFlips(shape, density);
        const rows = toRows(context, lists, nodes);
        return {
          size: inWords(shape, density),
          cofire: keepingPairs(nodes, (keep) =>
            countRowPairs(context, rows, { start: 0, end: nodes }, 1, keep),
          ),
          baselines: { "plain JS": () => pairsOfLists(lists, nodes) },
          python: { function: "sparse_pairs", inputs: { ...lists, nodes } },
        };
      },
    }),
  ),
];

function coinFlips({ nodes, samples }: Shape, density: number): Lists {
  const random = new Random(1, "ones");
  const lists = new ListsBuilder();
  for (let row = 0; row < samples; row++) {
    for (let node = random.gap(density); node < nodes; node += 1 + random.gap(density)) lists.push(node);
    lists.endRow();
  }
  return lists.finish();
}

function toBlocks(bits: Int32Array, { nodes, samples }: Shape): Bitsets {
  const bitsets = {
    buffer: new SharedArrayBuffer(bits.byteLength),
    byteOffset: 0,
    blocks: samples / 128,
    nodes,
  };
  for (let block = 0; block < bitsets.blocks; block++) {
    const view = blockOf(bitsets, block);
    for (let i = 0; i < view.length; i++) view[i] = bits[((i >> 2) * samples) / 32 + 4 * block + (i & 3)];
  }
  return bitsets;
}

function toRows({ arena }: Context, lists: Lists, nodes: number): { items: Int32Array; nodes: number } {
  const length = lists.indices.length + countRows(lists);
  const items = arena.uninitialized(Int32Array, length + TAIL_SLACK).fill(-1);
  for (let row = 0; row < countRows(lists); row++) items.set(rowOf(lists, row), lists.indptr[row] + row);
  return { items: items.subarray(0, length), nodes };
}

/** A contender that keeps its pairs as sparse rows. Results are compared as the upper triangle of a square. */
function keepingPairs(nodes: number, count: (keep: Keep) => void): Contender {
  const lengths = new Int32Array(nodes);
  const seconds = new Int32Array((nodes * nodes) / 2);
  const counts = new Int32Array(seconds.length);
  return {
    run(): void {
      let end = 0;
      count((first, partners, partnerCounts) => {
        seconds.set(partners, end);
        counts.set(partnerCounts, end);
        lengths[first] = partners.length;
        end += partners.length;
      });
    },
    finish(): Int32Array {
      const square = new Int32Array(nodes * nodes);
      for (let first = 0, at = 0; first < nodes; first++) {
        for (let i = 0; i < lengths[first]; i++, at++) square[first * nodes + seconds[at]] = counts[at];
      }
      return square;
    },
  };
}

/** Popcounts within a word, with the costly last steps shared by four words. `words` is a multiple of 4. */
function pairsOfBits(bits: Int32Array, nodes: number, words: number): Int32Array {
  const pairs = new Int32Array(nodes * nodes);
  for (let u = 0; u < nodes; u++) {
    for (let v = u + 1; v < nodes; v++) {
      let count = 0;
      for (let i = u * words, j = v * words, end = i + words; i < end; i += 4, j += 4) {
        const low = (onesPerNibble(bits[i] & bits[j]) + onesPerNibble(bits[i + 1] & bits[j + 1])) | 0;
        const high =
          (onesPerNibble(bits[i + 2] & bits[j + 2]) + onesPerNibble(bits[i + 3] & bits[j + 3])) | 0;
        count += Math.imul(nibblesToBytes(low) + nibblesToBytes(high), 0x01010101) >>> 24;
      }
      pairs[u * nodes + v] = count;
    }
  }
  return pairs;
}

function onesPerNibble(word: number): number {
  const twos = (word - ((word >>> 1) & 0x55555555)) | 0;
  return (twos & 0x33333333) + ((twos >>> 2) & 0x33333333);
}

function nibblesToBytes(nibbles: number): number {
  return (nibbles & 0x0f0f0f0f) + ((nibbles >>> 4) & 0x0f0f0f0f);
}

/** Like cofire, it packs only the samples in which node 0 fires. */
function triplesOfFirstNode({ indptr, indices }: Lists, nodes: number): Int32Array {
  const kept = [];
  for (let row = 0; row + 1 < indptr.length; row++) if (indices[indptr[row]] === 0) kept.push(row);
  const words = 4 * Math.ceil(kept.length / 128);
  const bits = new Int32Array(nodes * words);
  const column = new Int32Array(nodes);
  for (let word = 0; word < words; word++) {
    for (const [bit, row] of kept.slice(32 * word, 32 * word + 32).entries()) {
      for (let i = indptr[row] + 1, end = indptr[row + 1]; i < end; i++) column[indices[i]] |= 1 << bit;
    }
    for (let node = 0; node < nodes; node++) bits[node * words + word] = column[node];
    column.fill(0);
  }
  return pairsOfBits(bits, nodes, words);
}

/** Adds up 128 rows of the square at a time, so that they stay in the cache. */
function pairsOfLists({ indptr, indices }: Lists, nodes: number): Int32Array {
  const pairs = new Int32Array(nodes * nodes);
  const next = indptr.slice(0, -1);
  for (let limit = 128; limit < nodes + 128; limit += 128) {
    for (let row = 0; row < next.length; row++) {
      const end = indptr[row + 1];
      let i = next[row];
      for (; i < end && indices[i] < limit; i++) {
        for (let j = i + 1, base = indices[i] * nodes; j < end; j++) pairs[base + indices[j]]++;
      }
      next[row] = i;
    }
  }
  return pairs;
}
