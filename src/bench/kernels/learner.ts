import { batches } from "../../engine/batches.js";
import { type SparseBatch, toSparse } from "../../matrix/batch.js";
import { concatLists, type Lists, ListsBuilder, transpose } from "../../matrix/lists.js";
import { stackEncoder } from "../../net/encode/layer.js";
import { generate } from "../../net/generate.js";
import type { Layer } from "../../net/net.js";
import { sample } from "../../net/simulate.js";
import { Random } from "../../random.js";
import type { Case, Contender, Trial } from "./case.js";

type Encode = (batch: SparseBatch) => Lists;

const TILE = { samples: 512, partners: 512, words: 8 };

const RATE = 1 / 256;

async function planted(nodes: number, count: number): Promise<{ layer: Layer; rows: SparseBatch[] }> {
  const net = await generate({ widths: [nodes, nodes], degree: 32, active: RATE * nodes });
  const rows = [];
  for await (const batch of batches(await sample(net, { count }))) rows.push(toSparse(batch));
  // A learned layer knows its rates, and the encoder picks its way by them.
  return { layer: { ...net.layers[0], rates: new Float32Array(nodes).fill(RATE) }, rows };
}

export const learnerCases: readonly Case[] = [
  {
    name: "discovery: partners and mismatch masks",
    usedBy: "learn",
    async prepare({ context: { arena, kernels } }): Promise<Trial> {
      const nodes = 4096;
      const { indptr, indices } = concatLists((await planted(nodes, TILE.samples)).rows);
      const misses = arena.copy(indices.map((node) => 4 * node));
      const ends = arena.copy(indptr.subarray(1));
      const rates = arena.zeros(Float32Array, nodes).fill(misses.length / TILE.samples / nodes);
      const counts = arena.zeros(Uint16Array, nodes);
      const pairs = arena.zeros(Int32Array, 2 * nodes);
      const tile = arena.zeros(Int32Array, 4 * TILE.words * nodes);
      const contender =
        (own: { listPartners: typeof listPartners; maskMismatches: typeof maskMismatches }): Contender =>
        () => {
          const rows = own.listPartners(misses, misses.length, TILE.samples, rates, nodes, 6, counts, pairs);
          for (let row = 0; row < rows; row++) counts[pairs[2 * row]] = 1 + row;
          const masks = tile.subarray(0, 4 * TILE.words * rows).fill(0);
          own.maskMismatches(ends, misses, TILE.samples, counts, TILE.words, tile);
          for (let row = 0; row < rows; row++) counts[pairs[2 * row]] = 0;
          return masks;
        };
      return {
        size: `${TILE.samples} samples of ${nodes} nodes`,
        cofire: contender(kernels),
        baselines: { "plain JS": contender({ listPartners, maskMismatches }) },
      };
    },
  },
  {
    name: "discovery: rows of pair and triple counts",
    usedBy: "learn",
    prepare({ context: { arena, kernels } }): Trial {
      const { partners, words } = TILE;
      const random = new Random(1, "tile");
      const bits = (): number => random.below(2 ** 32);
      const tile = arena.zeros(Int32Array, 4 * words * partners);
      for (let row = 0; row < partners; row++) {
        for (let i = 4 * words * row; i < (4 * row + 2) * words; i++) {
          tile[i] = bits() & bits();
          tile[i + 2 * words] = bits() & ~tile[i];
        }
      }
      const mask = arena.copy(Int32Array.from({ length: 2 * words }, bits));
      const base = [0.1, -Math.log(0.1), -Math.log(0.9)];
      const bases = arena.copy(Float32Array.from({ length: 3 * partners }, (_, i) => base[i % 3]));
      const xLogX = arena.copy(
        Float32Array.from({ length: TILE.samples + 1 }, (_, k) => k && k * Math.log(k)),
      );
      const [hits, seen] = [0, 1].map(() => arena.zeros(Int32Array, partners));
      const scores = arena.zeros(Float32Array, partners);
      const contender =
        (kernel: typeof scorePartners): Contender =>
        () => {
          for (let i = 0; i < 100; i++) kernel(tile, partners, words, mask, bases, xLogX, hits, seen, scores);
          return scores;
        };
      return {
        size: `100 rows of ${partners} partners × ${TILE.samples} samples`,
        cofire: contender(kernels.scorePartners),
        baselines: { "plain JS": contender(scorePartners) },
        tolerance: 1e-4,
      };
    },
  },
  {
    name: "encoding a threshold layer",
    usedBy: "learn",
    async prepare({ quick, context }): Promise<Trial> {
      const [nodes, count] = [4096, quick ? 256 : 2048];
      const { layer, rows } = await planted(nodes, count);
      const contender = (encode: Encode): Contender => ({
        run: () => rows.map(encode),
        finish: (codes: Lists[]) => concatLists(codes).indices,
      });
      return {
        size: `${nodes} units and nodes, degree 32, ${count} samples`,
        cofire: contender(stackEncoder(context, [layer]) as Encode),
        baselines: { "plain JS": contender(greedyEncoder(layer)) },
      };
    },
  },
];

function listPartners(
  misses: Int32Array,
  length: number,
  samples: number,
  rates: Float32Array,
  nodes: number,
  bar: number,
  counts: Uint16Array,
  pairs: Int32Array,
): number {
  for (let i = 0; i < length; i++) if ((misses[i] & 3) === 0) counts[misses[i] >> 2]++;
  let found = 0;
  for (let node = 0; node < nodes; node++) {
    const surplus = counts[node] - samples * rates[node];
    if (surplus * Math.abs(surplus) <= bar * samples * rates[node] * (1 - rates[node]) || counts[node] < 2)
      continue;
    pairs[2 * found] = node;
    pairs[2 * found++ + 1] = counts[node];
  }
  counts.fill(0);
  return found;
}

function maskMismatches(
  ends: Int32Array,
  misses: Int32Array,
  samples: number,
  rowOf: Uint16Array,
  words: number,
  tile: Int32Array,
): void {
  for (let sample = 0, i = 0; sample < samples; sample++) {
    for (const end = ends[sample]; i < end; i++) {
      const row = rowOf[misses[i] >> 2];
      if (row !== 0 && (misses[i] & 3) === 0) tile[4 * words * (row - 1) + (sample >> 5)] |= 1 << sample;
    }
  }
}

function popcount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function scorePartners(
  tile: Int32Array,
  rows: number,
  words: number,
  mask: Int32Array,
  bases: Float32Array,
  xLogX: Float32Array,
  hits: Int32Array,
  seen: Int32Array,
  scores: Float32Array,
): void {
  const size = mask.reduce((sum, word) => sum + popcount(word), 0);
  for (let row = 0; row < rows; row++) {
    let on = 0;
    let idle = size;
    for (let i = 0, at = 4 * words * row; i < 2 * words; i++, at++) {
      on += popcount(tile[at] & mask[i]);
      idle -= popcount(tile[at + 2 * words] & mask[i]);
    }
    const off = idle - on;
    const score = xLogX[on] + xLogX[off] - xLogX[idle] + on * bases[3 * row + 1] + off * bases[3 * row + 2];
    hits[row] = on;
    seen[row] = idle;
    scores[row] = on > idle * bases[3 * row] ? score : 0;
  }
}

/** Votes, then switches units on and off while that lowers the mismatches. It has no error rates to look up. */
function greedyEncoder({ units, nodes, indptr, indices, weights }: Layer): Encode {
  const parents = transpose(
    { indptr, indices: indices.map((node, i) => (weights[i] > 0 ? node : nodes)) },
    nodes + 1,
  );
  const signs = Int8Array.from(weights);
  const [sums, bits] = [new Int32Array(nodes), new Uint8Array(nodes)];
  const [votes, active] = [new Int32Array(units), new Uint8Array(units)];
  const mended = (unit: number, direction: number): number => {
    let count = 0;
    for (let i = indptr[unit]; i < indptr[unit + 1]; i++) {
      const node = indices[i];
      count +=
        ((-sums[node] >>> 31) ^ bits[node]) - ((-(sums[node] + direction * signs[i]) >>> 31) ^ bits[node]);
    }
    return count;
  };
  const toggle = (unit: number, direction: number): void => {
    for (let i = indptr[unit]; i < indptr[unit + 1]; i++) sums[indices[i]] += direction * signs[i];
    active[unit] ^= 1;
  };
  const candidates = (ones: Int32Array): number[] => {
    let unexplained = 0;
    for (let i = 0; i < ones.length; i++) {
      if (sums[ones[i]] > 0) continue;
      unexplained++;
      for (let j = parents.indptr[ones[i]]; j < parents.indptr[ones[i] + 1]; j++) votes[parents.indices[j]]++;
    }
    const found = [];
    const needed = Math.min(5, 1 + (unexplained >> 3));
    for (let unit = 0; unexplained > 0 && unit < units; unit++) {
      if (votes[unit] >= needed && !active[unit]) found.push(units * votes[unit] + unit);
      votes[unit] = 0;
    }
    return found.sort((a, b) => b - a).map((key) => key % units);
  };
  return (batch) => {
    const codes = new ListsBuilder();
    for (let row = 0; row < batch.rows; row++) {
      const ones = batch.indices.subarray(batch.indptr[row], batch.indptr[row + 1]);
      for (let i = 0; i < ones.length; i++) bits[ones[i]] = 1;
      let code: number[] = [];
      for (let before = -1; code.length > before; ) {
        before = code.length;
        for (const unit of candidates(ones)) {
          if (mended(unit, 1) <= 0) continue;
          toggle(unit, 1);
          code.push(unit);
        }
      }
      code = code.filter((unit) => mended(unit, -1) < 0 || toggle(unit, -1));
      for (const unit of code) toggle(unit, -1);
      for (let i = 0; i < ones.length; i++) bits[ones[i]] = 0;
      codes.addRow(Int32Array.from(code).sort());
    }
    return codes.finish();
  };
}
