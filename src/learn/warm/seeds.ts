/*
 * Where new units start: small sets of nodes whose residuals all correlate. Larger sets would take in the children of
 * a unit's siblings, and a few passes find the rest of its own.
 */

import type { Job } from "../../engine/job.js";
import { SUMMED, WIDTH } from "../../engine/kernels/warm.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { rowLength } from "../../matrix/lists.js";
import { surprisesOf } from "./draw.js";
import type { Model } from "./model.js";
import { loadStrip, type StripInput, stripsOf } from "./strips.js";

export const SEED_SIZE = 5;
/** The partners that are tried for each node, and the score that one must have. */
const PARTNERS = { count: 6, score: 2 };

interface Seed {
  readonly nodes: number[];
  /** The mean score of its pairs. */
  readonly score: number;
}

/** Writes, for each node of a strip and each node, how far its residual is from 0 where that one surprises. */
export const scoreTask = defineTask("warm.score", (input: StripInput, context: Context): Float32Array => {
  const { start, end, bits } = input;
  const { record, sets, sums, moments } = loadStrip(context, input);
  context.kernels.sumResiduals(record, end - start);
  const scores = new Float32Array((end - start) * bits.columns);
  for (let other = 0; other < bits.columns; other++) {
    const count = Math.min(SUMMED.most, rowLength(sets, other));
    for (let node = 0; node < end - start; node++) {
      const spread = Math.sqrt(count * moments[2 * node + 1] + SUMMED.full ** 2);
      scores[node * bits.columns + other] = (sums[WIDTH * other + node] - count * moments[2 * node]) / spread;
    }
  }
  return scores;
});

/** Per pair of nodes, the correlation of their residuals, in standard deviations of that over all pairs. */
async function scorePairs(job: Job, model: Model, seed: number): Promise<Float32Array> {
  const nodes = model.bits.columns;
  job.requireMemory(Float32Array.BYTES_PER_ELEMENT * nodes ** 2, `scoring every pair of ${nodes} nodes`);
  const inputs = stripsOf(job, model, await surprisesOf(job, model, seed));
  const scores = job.shared("pair scores", Float32Array, nodes * nodes);
  let total = 0;
  let done = 0;
  for await (const part of job.stream(scoreTask, inputs, "discover")) {
    const { start, end } = inputs[done++];
    scores.set(part, start * nodes);
    for (let other = 0; other < end; other++) {
      for (let node = Math.max(start, other); node < end; node++) {
        const both = node === other ? 0 : scores[node * nodes + other] + scores[other * nodes + node];
        scores[node * nodes + other] = scores[other * nodes + node] = both;
        total += Math.abs(both);
      }
    }
  }
  // No less than chance gives the sum of two scores that are alike.
  const deviation = Math.max(Math.SQRT2, (Math.sqrt(Math.PI / 2) * total) / ((nodes * (nodes - 1)) / 2));
  for (let i = 0; i < scores.length; i++) scores[i] /= deviation;
  return scores;
}

interface GrowInput extends Range {
  readonly scores: Float32Array;
  readonly nodes: number;
}

/** Adds to a pair, one at a time, the node that goes best with all so far, while it goes half as well as they do. */
function growSeed({ scores, nodes }: GrowInput, anchor: number, partner: number, sums: Float32Array): Seed {
  const members = [anchor];
  let total = 0;
  sums.set(scores.subarray(anchor * nodes, (anchor + 1) * nodes));
  sums[anchor] = Number.NEGATIVE_INFINITY;
  for (let next = partner; ; ) {
    total += sums[next];
    sums[next] = Number.NEGATIVE_INFINITY;
    const size = members.push(next);
    const score = total / ((size * (size - 1)) / 2);
    if (size === SEED_SIZE) return { nodes: members, score };
    const row = next * nodes;
    let best = (size * score) / 2;
    next = -1;
    for (let node = 0; node < nodes; node++) {
      sums[node] += scores[row + node];
      if (sums[node] <= best) continue;
      best = sums[node];
      next = node;
    }
    if (next < 0) return { nodes: members, score };
  }
}

/** Whether few sets of its size would score so high by chance. A false seed costs only a few passes. */
function standsOut({ nodes: { length }, score }: Seed, nodes: number): boolean {
  const pairs = (length * (length - 1)) / 2;
  return pairs * score * score > length * Math.log((Math.E * nodes) / length);
}

export const seedTask = defineTask("warm.seed", (input: GrowInput): Seed[] => {
  const { scores, nodes, start, end } = input;
  const sums = new Float32Array(nodes);
  const seeds: Seed[] = [];
  for (let anchor = start; anchor < end; anchor++) {
    const open = scores.slice(anchor * nodes, (anchor + 1) * nodes);
    for (let tries = 0; tries < PARTNERS.count; tries++) {
      let partner = 0;
      for (let node = 1; node < nodes; node++) if (open[node] > open[partner]) partner = node;
      if (open[partner] < PARTNERS.score) break;
      const seed = growSeed(input, anchor, partner, sums);
      for (const node of seed.nodes) open[node] = 0;
      if (standsOut(seed, nodes)) seeds.push(seed);
    }
  }
  return seeds;
});

/** The children of new units. No two share a pair of nodes, and there is at most one for every two nodes. */
export async function findSeeds(job: Job, model: Model, seed: number): Promise<number[][]> {
  const nodes = model.bits.columns;
  const scores = await scorePairs(job, model, seed);
  const inputs = job.split(nodes).map((range) => ({ scores, nodes, ...range }));
  const seeds = (await job.map(seedTask, inputs)).flat().sort((a, b) => b.score - a.score);
  const taken = new Set<number>();
  const chosen: number[][] = [];
  for (const { nodes: members } of seeds) {
    const pairs = members.flatMap((a) => members.filter((b) => a < b).map((b) => a * nodes + b));
    if (pairs.some((pair) => taken.has(pair))) continue;
    for (const pair of pairs) taken.add(pair);
    if (chosen.push(members) >= nodes / 2) break;
  }
  return chosen;
}
