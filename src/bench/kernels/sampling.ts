import { BATCH_ROWS } from "../../matrix/batch.js";
import { concatLists, type Lists, listsFrom } from "../../matrix/lists.js";
import { layerDecoder } from "../../net/decoder.js";
import { generate } from "../../net/generate.js";
import type { Layer } from "../../net/net.js";
import { Random } from "../../random.js";
import type { Case, Contender, Trial } from "./case.js";

type Decode = (codes: Lists) => Lists;

const DEGREE = 32;

export const samplingCases: readonly Case[] = (
  [
    ["signs", 0.002],
    ["signs", 0.05],
    ["real", 0.002],
    ["real", 0.05],
  ] as const
).map(([weights, density]) => ({
  name: `sampling, ${weights === "signs" ? "±1" : "real"} weights, ${100 * density}% of units on`,
  usedBy: "sample",
  async prepare({ quick, context }): Promise<Trial> {
    const [nodes, count] = quick ? [4096, 2] : [16_384, 8];
    const active = Math.round(density * nodes);
    const [layer] = (await generate({ widths: [nodes, nodes], degree: DEGREE, active, weights })).layers;
    const random = new Random(1, "codes");
    const batches = Array.from({ length: count }, () =>
      listsFrom(Array.from({ length: BATCH_ROWS }, () => random.subset(active, nodes))),
    );
    // Each contender arranges the layer beforehand, and gives every batch as new, sorted lists.
    const contender = (decode: Decode): Contender => ({
      run: () => batches.map(decode),
      finish: (results: Lists[]) => concatLists(results).indices,
    });
    const codes = concatLists(batches);
    return {
      size: `${nodes} units and nodes, degree ${DEGREE}, ${count * BATCH_ROWS} samples`,
      cofire: contender(layerDecoder(context, layer) as Decode),
      baselines: {
        "plain JS, scatter-add": contender(scatterAdd(layer)),
        ...(weights === "signs" && { "plain JS, bit-sliced": contender(bitSliced(layer)) }),
      },
      python: {
        function: "threshold",
        inputs: {
          nodes,
          edge_starts: layer.indptr,
          children: layer.indices,
          weights: layer.weights,
          code_starts: codes.indptr,
          codes: codes.indices,
        },
      },
    };
  },
}));

/** Adds up each sample's weights, then reads the sums of the touched nodes or, if they are many, of all. */
function scatterAdd({ nodes, indptr: starts, indices: children, weights }: Layer): Decode {
  const sums = new Float32Array(nodes);
  const signs = new Int32Array(sums.buffer);
  const marks = new Int32Array(nodes / 32);
  const on = new Int32Array(BATCH_ROWS * nodes + 1);
  return ({ indptr: codeStarts, indices: codes }) => {
    const indptr = new Int32Array(BATCH_ROWS + 1);
    for (let row = 0, length = 0; row < BATCH_ROWS; row++) {
      const first = codeStarts[row];
      const last = codeStarts[row + 1];
      for (let i = first; i < last; i++) {
        for (let edge = starts[codes[i]], end = starts[codes[i] + 1]; edge < end; edge++) {
          sums[children[edge]] += weights[edge];
        }
      }
      if ((last - first) * DEGREE > nodes / 4) {
        for (let node = 0; node < nodes; node++) {
          on[length] = node;
          length += -signs[node] >>> 31;
        }
        sums.fill(0);
      } else {
        for (let i = first; i < last; i++) {
          for (let edge = starts[codes[i]], end = starts[codes[i] + 1]; edge < end; edge++) {
            const child = children[edge];
            marks[child >> 5] |= (-signs[child] >>> 31) << child;
            signs[child] = 0;
          }
        }
        length = listOnes(marks, 0, marks.length, on, length);
        marks.fill(0);
      }
      indptr[row + 1] = length;
    }
    return { indptr, indices: on.slice(0, indptr[BATCH_ROWS]) };
  };
}

/** Counts 32 samples a word. A node is on where its positive parents on and negative ones off overflow 6 bits. */
function bitSliced({ units, nodes, indptr: starts, indices: children, weights }: Layer): Decode {
  const lists: number[][] = Array.from({ length: nodes }, () => []);
  const initial = new Int32Array(nodes).fill(63);
  for (let unit = 0; unit < units; unit++) {
    for (let edge = starts[unit]; edge < starts[unit + 1]; edge++) {
      lists[children[edge]].push(1 + 2 * unit + Number(weights[edge] < 0));
      initial[children[edge]] -= Number(weights[edge] < 0);
    }
  }
  for (const list of lists) while (list.length % 4 !== 0) list.push(0);
  const voters = listsFrom(lists);
  const votes = new Int32Array(1 + 2 * units);
  const tile = new Int32Array(32);
  const words = nodes / 32;
  const bitmaps = new Int32Array(32 * words);
  const on = new Int32Array(BATCH_ROWS * nodes);
  return ({ indptr: codeStarts, indices: codes }) => {
    const indptr = new Int32Array(BATCH_ROWS + 1);
    for (let first = 0; first < BATCH_ROWS; first += 32) {
      votes.fill(0);
      for (let row = first; row < first + 32; row++) {
        for (let i = codeStarts[row]; i < codeStarts[row + 1]; i++) votes[1 + 2 * codes[i]] |= 1 << row;
      }
      for (let unit = 0; unit < units; unit++) votes[2 + 2 * unit] = ~votes[1 + 2 * unit];
      for (let word = 0; word < words; word++) {
        for (let i = 0, node = 32 * word; i < 32; i++, node++) {
          tile[i] = tally(votes, voters.indices, voters.indptr[node], voters.indptr[node + 1], initial[node]);
        }
        transposeBits(tile);
        for (let i = 0; i < 32; i++) bitmaps[i * words + word] = tile[i];
      }
      for (let i = 0; i < 32; i++)
        indptr[first + i + 1] = listOnes(bitmaps, i * words, words, on, indptr[first + i]);
    }
    return { indptr, indices: on.slice(0, indptr[BATCH_ROWS]) };
  };
}

function tally(votes: Int32Array, voters: Int32Array, start: number, end: number, initial: number): number {
  let bit0 = (initial << 31) >> 31;
  let bit1 = (initial << 30) >> 31;
  let bit2 = (initial << 29) >> 31;
  let bit3 = (initial << 28) >> 31;
  let bit4 = (initial << 27) >> 31;
  let bit5 = (initial << 26) >> 31;
  let overflow = 0;
  for (let i = start; i < end; i += 4) {
    const a = votes[voters[i]];
    const b = votes[voters[i + 1]];
    const c = votes[voters[i + 2]];
    const d = votes[voters[i + 3]];
    const twosA = (a & b) | (bit0 & (a ^ b));
    bit0 ^= a ^ b;
    const twosB = (c & d) | (bit0 & (c ^ d));
    bit0 ^= c ^ d;
    let carry = (twosA & twosB) | (bit1 & (twosA ^ twosB));
    bit1 ^= twosA ^ twosB;
    bit2 ^= carry;
    carry &= ~bit2;
    bit3 ^= carry;
    carry &= ~bit3;
    bit4 ^= carry;
    carry &= ~bit4;
    bit5 ^= carry;
    overflow |= carry & ~bit5;
  }
  return overflow;
}

/** Transposes 32 × 32 bits by swapping ever smaller blocks. */
function transposeBits(words: Int32Array): void {
  for (let size = 16, mask = 0xffff; size > 0; size >>= 1, mask ^= mask << size) {
    for (let i = 0; i < 32; i = (i + size + 1) & ~size) {
      const swapped = ((words[i] >>> size) ^ words[i + size]) & mask;
      words[i] ^= swapped << size;
      words[i + size] ^= swapped;
    }
  }
}

function listOnes(bitmap: Int32Array, start: number, words: number, list: Int32Array, from: number): number {
  let length = from;
  for (let word = 0; word < words; word++) {
    for (let bits = bitmap[start + word]; bits !== 0; bits &= bits - 1) {
      list[length++] = 32 * word + 31 - Math.clz32(bits & -bits);
    }
  }
  return length;
}
