/* New units: nodes whose misses fire together get a common parent. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countRows, type Lists, ListsBuilder, listsFrom, rowLength, rowOf } from "../../matrix/lists.js";
import { concatWeighted, type WeightedLists } from "../../matrix/weighted.js";
import { edgeTo, endOf } from "../../net/encode/cells.js";
import { SETTINGS } from "./settings.js";
import { countNodes, type NewUnits, type Stack } from "./stack.js";
import { Tally } from "./tally.js";

interface PartnersInput extends Range {
  readonly key: string;
  /** Per sample its misses, and per node its unexplained ones and then its zeros. */
  readonly misses: Lists;
  readonly missed: Lists;
}

/** Per node: the others whose misses agree most with its own, each with a z-score; and the sum of all scores' sizes. */
export const partnersTask = defineTask("joint.partners", (input: PartnersInput, context: Context) => {
  const { key, misses, missed, start, end } = input;
  const [samples, nodes] = [countRows(misses), countRows(missed) / 2];
  const { arena, kernels } = context;
  const width = 4 * Math.ceil(nodes / 4);
  const { tally, means } = context.keep(key, () => {
    const means = arena.zeros(Float32Array, width);
    for (let node = 0; node < nodes; node++)
      means[node] = (rowLength(missed, 2 * node) - rowLength(missed, 2 * node + 1)) / samples;
    return { tally: new Tally(context, misses, 2 * width), means };
  });
  const partners = new ListsBuilder();
  const weights: number[] = [];
  const spreads = new Float32Array(end - start);
  const [all, scores] = [width, width].map((length) => arena.uninitialized(Float32Array, length));
  const found = arena.uninitialized(Int32Array, width);
  const above = (least: number): number =>
    kernels.selectOutside(all, width, Number.NEGATIVE_INFINITY, least, found, scores);
  for (let node = start; node < end; node++) {
    const { counts, surplus } = arena.scoped(() =>
      tally.count(arena.copy(rowOf(missed, 2 * node)), arena.copy(rowOf(missed, 2 * node + 1))),
    );
    counts[2 * node] = counts[2 * node + 1] = 0;
    spreads[node - start] = kernels.scoreAgreement(counts, means, width, surplus, all);
    let length = above(1);
    // A rough cut spares most of the sorting. It falls a little short of the rank.
    if (length > 2 * SETTINGS.partners)
      length = above(Math.max(1, 0.99 * kernels.sizeAtRank(scores, length & ~3, SETTINGS.partners)));
    const bar = length > SETTINGS.partners ? scores.slice(0, length).sort()[length - SETTINGS.partners] : 0;
    for (let i = 0; i < length; i++) {
      if (scores[i] < bar) continue;
      partners.push(found[i]);
      weights.push(scores[i]);
    }
    partners.endRow();
  }
  return { partners: { ...partners.finish(), weights: Float32Array.from(weights) }, spreads };
});

interface Seed {
  readonly nodes: number[];
  /** The mean score of its pairs. */
  score: number;
}

/** A seed stops growing as soon as it is beyond doubt, since a larger one would take in a sibling's children. */
function growSeeds({ indptr, indices, weights }: WeightedLists, anchor: number, sums: Float32Array): Seed[] {
  const evidence = ({ nodes: { length }, score }: Seed): number =>
    (((length - 1) / 2) * score ** 2) / (1 + Math.log(sums.length / length));
  const add = (node: number): void => {
    for (let i = indptr[node]; i < indptr[node + 1]; i++) sums[indices[i]] += weights[i];
    sums[node] = Number.NEGATIVE_INFINITY;
  };
  const [first, last] = [indptr[anchor], indptr[anchor + 1]];
  const best = (except: readonly number[]): number => {
    let found = -1;
    for (let i = first, most = 0; i < last; i++) {
      if (sums[indices[i]] <= most || (except.length > 0 && except.includes(indices[i]))) continue;
      found = indices[i];
      most = sums[found];
    }
    return found;
  };
  const seeds: Seed[] = [];
  const used: number[] = [];
  for (let tries = 0; tries < SETTINGS.seedsPerNode; tries++) {
    for (let i = first; i < last; i++) sums[indices[i]] = 0;
    add(anchor);
    let next = best(used);
    if (next < 0 || sums[next] < 2) break;
    const seed: Seed = { nodes: [anchor], score: 0 };
    for (let total = 0; next >= 0 && sums[next] >= (seed.nodes.length * seed.score) / 2; next = best([])) {
      total += sums[next];
      const size = seed.nodes.push(next);
      seed.score = total / ((size * (size - 1)) / 2);
      if (size === SETTINGS.seedSize || (size >= 3 && evidence(seed) > SETTINGS.sureEvidence)) break;
      add(next);
    }
    used.push(...seed.nodes);
    if (evidence(seed) > SETTINGS.seedEvidence) seeds.push(seed);
  }
  return seeds;
}

/** A new unit starts on where most of its seed is, and two of those ones are unexplained. */
function firstUses(nodes: readonly number[], ones: Lists, missed: Lists, counts: Uint8Array): Int32Array {
  // A count has the seed's ones in its low three bits, and the unexplained ones above.
  const UNEXPLAINED = 8;
  const found: number[] = [];
  const needed = nodes.length - ((nodes.length - 2) >> 1);
  for (const node of nodes)
    for (let i = ones.indptr[node], end = ones.indptr[node + 1]; i < end; i++) counts[ones.indices[i]]++;
  for (const node of nodes) {
    for (
      let i = missed.indptr[2 * node], end = missed.indptr[2 * node + 1];
      i < end && missed.indices[i] < counts.length;
      i++
    ) {
      counts[missed.indices[i]] += UNEXPLAINED;
      const count = counts[missed.indices[i]];
      if (count >> 3 === 2 && (count & 7) >= needed) found.push(missed.indices[i]);
    }
  }
  counts.fill(0);
  return Int32Array.from(found).sort();
}

interface SowInput {
  readonly partners: WeightedLists;
  readonly ones: Lists;
  readonly missed: Lists;
  readonly samples: number;
  readonly found: Lists;
}

/** The best seeds that share no pair of nodes, up to one for every two nodes. */
export const sowTask = defineTask(
  "joint.sow",
  ({ partners, ones, missed, samples, found }: SowInput): NewUnits => {
    const nodes = countRows(ones);
    const sums = new Float32Array(nodes);
    const seeds = Array.from({ length: nodes }, (_, node) => growSeeds(partners, node, sums)).flat();
    const pairsOf = (own: number[]): number[] =>
      own.flatMap((a) => own.filter((b) => a < b).map((b) => a * nodes + b));
    const taken = new Set<number>();
    for (let unit = 0; unit < countRows(found); unit++)
      for (const pair of pairsOf([...rowOf(found, unit)].map(endOf))) taken.add(pair);
    const counts = new Uint8Array(samples);
    const uses = new ListsBuilder();
    const sown: number[][] = [];
    for (const seed of seeds.sort((a, b) => b.score - a.score)) {
      const pairs = pairsOf(seed.nodes);
      if (2 * sown.length >= nodes || pairs.some((pair) => taken.has(pair))) continue;
      for (const pair of pairs) taken.add(pair);
      sown.push(seed.nodes);
      uses.addRow(firstUses(seed.nodes, ones, missed, counts));
    }
    return {
      children: listsFrom(sown.map((own) => own.map((node) => edgeTo(node, false)))),
      uses: uses.finish(),
    };
  },
);

/** Proposes units above a level, from the misses in `stack.scratch`. None repeats a pair of children of those `found` already. */
export async function fromPairs(stack: Stack, index: number, found: Lists): Promise<NewUnits> {
  const { job, samples, scratch } = stack;
  const nodes = countNodes(stack.levels[index]);
  const shared = { key: job.key(), misses: scratch.rows, missed: scratch.columns };
  const parts = await job.map(
    partnersTask,
    job.split(nodes).map((range) => ({ ...shared, ...range })),
    "discover",
  );
  const partners = concatWeighted(parts.map((part) => part.partners));
  const spread = parts.reduce((sum, { spreads }) => spreads.reduce((own, value) => own + value, sum), 0);
  // Units further up make all pairs correlate, so a score counts beside the spread of all.
  const scale = Math.max(1, (Math.sqrt(Math.PI / 2) * spread) / nodes ** 2);
  return job.run(sowTask, {
    partners: { ...partners, weights: partners.weights.map((score) => score / scale) },
    ones: stack.bits(index).columns,
    missed: scratch.columns,
    samples,
    found,
  });
}
