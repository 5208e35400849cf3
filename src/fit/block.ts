/* Finds a block of a unit's edges that fail together. Each of its samples is a word, with a bit for every edge that fails there. */

import { entropy } from "../stats/entropy.js";

const WORD = 32;
export const MOST_EDGES: number = WORD - 1;
const ROUNDS = 3;
/** The nats that an edge must save to join the block. */
const LEAST_GAIN = 3;

export interface Block {
  /** Its edges, as bits. */
  readonly edges: number;
  readonly isOff: (sample: number) => boolean;
  /** In nats, beside edges that fail independently. */
  readonly saving: number;
}

function lowestOf(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** Per pair of edges, the samples in which both fail. The lower edge is the row, and an edge's own count is on the diagonal. */
function countPairs(samples: Int32Array): Int32Array {
  const counts = new Int32Array(WORD * WORD);
  for (let i = 0; i < samples.length; i++) {
    for (let bits = samples[i]; bits !== 0; bits &= bits - 1) {
      const row = WORD * lowestOf(bits);
      for (let rest = bits; rest !== 0; rest &= rest - 1) counts[row + lowestOf(rest)]++;
    }
  }
  return counts;
}

/** The samples in which the block is off, and per edge those of them in which it fails. */
function countOff(samples: Int32Array, { isOff }: Block): { off: number; failures: Int32Array } {
  const failures = new Int32Array(WORD);
  let off = 0;
  for (let i = 0; i < samples.length; i++) {
    if (samples[i] === 0 || !isOff(samples[i])) continue;
    off++;
    for (let bits = samples[i]; bits !== 0; bits &= bits - 1) failures[lowestOf(bits)]++;
  }
  return { off, failures };
}

/** What it saves to code an edge's `total` failures apart for some of the samples, which have so many `hits`. It is 0 unless those fail more. */
function gainOf(hits: number, some: number, total: number, samples: number): number {
  if (hits * samples <= total * some) return 0;
  return entropy(total, samples) - entropy(hits, some) - entropy(total - hits, samples - some);
}

/** The two edges that fail together furthest beyond chance, as bits. */
function likeliestPair(pairs: Int32Array, totals: Int32Array, samples: number): number {
  let best = { pair: 0, surprise: 0 };
  for (let edge = 1; edge < totals.length; edge++) {
    if (totals[edge] < 2) continue;
    for (let other = 0; other < edge; other++) {
      const surprise = gainOf(pairs[WORD * other + edge], totals[edge], totals[other], samples);
      if (surprise > best.surprise) best = { pair: (1 << edge) | (1 << other), surprise };
    }
  }
  return best.surprise > LEAST_GAIN ? best.pair : 0;
}

/** Chooses the edges from the samples in which the block is off, and those from the edges, in turn. */
export function blockOf(samples: Int32Array): Block {
  const pairs = countPairs(samples);
  const totals = new Int32Array(WORD).map((_, edge) => pairs[(WORD + 1) * edge]);
  const pair = likeliestPair(pairs, totals, samples.length);
  let block: Block = { edges: 0, isOff: (bits) => (bits & pair) === pair, saving: 0 };
  for (let round = 0; pair !== 0 && round < ROUNDS; round++) {
    const { off, failures } = countOff(samples, block);
    const on = samples.length - off;
    let [edges, saving, bar] = [0, -entropy(off, samples.length), Math.log((on + 1) / (off + 1))];
    const odds = Array.from(failures, (hits, edge) => {
      const gain = gainOf(hits, off, totals[edge], samples.length);
      if (gain < LEAST_GAIN) return 0;
      const [ifOff, ifOn] = [(hits + 0.5) / (off + 1), (totals[edge] - hits + 0.5) / (on + 1)];
      edges |= 1 << edge;
      saving += gain;
      bar += Math.log((1 - ifOn) / (1 - ifOff));
      return Math.log((ifOff * (1 - ifOn)) / (ifOn * (1 - ifOff)));
    });
    const isOff = (bits: number): boolean => {
      let sum = 0;
      for (let rest = bits & edges; rest !== 0; rest &= rest - 1) sum += odds[lowestOf(rest)];
      return sum > Math.max(0, bar);
    };
    block = { edges, isOff, saving };
  }
  return block;
}
