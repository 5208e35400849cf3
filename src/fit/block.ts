/* Finds a block of a unit's edges that fail together. Each of its samples is a word, with a bit for every edge that fails there. */

import { entropy } from "../stats/entropy.js";

export const MOST_EDGES = 31;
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

function countFailures(samples: Int32Array): Int32Array {
  const counts = new Int32Array(32);
  for (let i = 0; i < samples.length; i++) {
    for (let bits = samples[i]; bits !== 0; bits &= bits - 1) counts[lowestOf(bits)]++;
  }
  return counts;
}

/** What it saves to code an edge's `total` failures apart for some of the samples, which have so many `hits`. It is 0 unless those fail more. */
function gainOf(hits: number, some: number, total: number, samples: number): number {
  if (hits * samples <= total * some) return 0;
  return entropy(total, samples) - entropy(hits, some) - entropy(total - hits, samples - some);
}

/** The two edges that fail together furthest beyond chance, as bits. */
function likeliestPair(samples: Int32Array, totals: Int32Array): number {
  const several = samples.filter((bits) => (bits & (bits - 1)) !== 0);
  let best = { pair: 0, surprise: 0 };
  for (let edge = 1; edge < totals.length; edge++) {
    if (totals[edge] < 2) continue;
    const together = countFailures(several.filter((bits) => (bits >> edge) & 1));
    for (let other = 0; other < edge; other++) {
      const surprise = gainOf(together[other], totals[edge], totals[other], samples.length);
      if (surprise > best.surprise) best = { pair: (1 << edge) | (1 << other), surprise };
    }
  }
  return best.surprise > LEAST_GAIN ? best.pair : 0;
}

/** Chooses the edges from the samples in which the block is off, and those from the edges, in turn. */
export function blockOf(samples: Int32Array): Block {
  const totals = countFailures(samples);
  const pair = likeliestPair(samples, totals);
  let block: Block = { edges: 0, isOff: (bits) => (bits & pair) === pair, saving: 0 };
  for (let round = 0; pair !== 0 && round < ROUNDS; round++) {
    const off = samples.filter(block.isOff);
    const on = samples.length - off.length;
    let [edges, saving, bar] = [
      0,
      -entropy(off.length, samples.length),
      Math.log((on + 1) / (off.length + 1)),
    ];
    const odds = Array.from(countFailures(off), (hits, edge) => {
      const gain = gainOf(hits, off.length, totals[edge], samples.length);
      if (gain < LEAST_GAIN) return 0;
      const [ifOff, ifOn] = [(hits + 0.5) / (off.length + 1), (totals[edge] - hits + 0.5) / (on + 1)];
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
