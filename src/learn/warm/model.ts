/*
 * The warm learner's model. Edges are ±1, and a node whose active parents sum to s is on with the chance
 * (1 − drop) × logistic(its bias + slope × s). As the fit improves the slope grows, and the layer hardens.
 */

import { SUMS, WIDTH } from "../../engine/kernels/warm.js";
import { countItems, type Lists, listsFrom } from "../../matrix/lists.js";
import { countOnes, emptyPlanes, type Planes } from "../../net/gibbs/planes.js";
import { logistic, logit } from "../../net/logistic/levels.js";
import { edgeCost, unitCost } from "../threshold/cost.js";

/** Where a fit stands. Every step leaves it as it was. */
export interface Model {
  /** The samples, with a column per node, and a draw of their codes, with a column per unit. */
  readonly bits: Planes;
  readonly codes: Planes;
  /** The draws that led here, which seed the next one. */
  readonly draws: number;
  /** Per node, its edges (see `edgeTo`). */
  readonly parents: Lists;
  readonly biases: Float32Array;
  readonly slope: number;
  /** The share of the ones that are lost, whatever the sum. */
  readonly drop: number;
  /** Per node, sum and bit, the cells at the last refit. */
  readonly counts: Int32Array;
  /** Per unit, the nats that its edges saved at the last refit, for each that it costs. */
  readonly returns: Float32Array;
  /** Per unit, the share of a whole effect that makes an edge. */
  readonly shares: Float32Array;
}

/** Below the least slope a new unit's few edges would not hold it. Past the most, no code would move any more. */
const SLOPE = { least: 2.5, hard: 4, most: 8 };
/** At these log-odds a node is off only if its 1 was lost. */
const SURE = 5;
/** A Newton step is trusted this far. */
const LONGEST_STEP = 1;
const NEWTON_STEPS = 3;
export const CELLS: number = 2 * SUMS.count;

/** No units, and each node as often on as it is in `bits`. */
export function bareModel(bits: Planes): Model {
  const samples = WIDTH * bits.blocks;
  const ones = countOnes(bits);
  const counts = new Int32Array(CELLS * ones.length);
  for (const [node, own] of ones.entries()) counts.set([samples - own, own], CELLS * node - 2 * SUMS.lowest);
  return {
    bits,
    codes: emptyPlanes(bits.blocks, 0),
    draws: 0,
    parents: listsFrom(Array.from(ones, () => [])),
    biases: Float32Array.from(ones, (own) => logit((own + 0.5) / (samples + 1))),
    slope: SLOPE.least,
    drop: 0,
    counts,
    returns: new Float32Array(0),
    shares: new Float32Array(0),
  };
}

/** Whether the model has units, and is near enough to a threshold layer for its codes to be trusted. */
export function isHard({ codes, slope }: Model): boolean {
  return codes.columns > 0 && slope > SLOPE.hard;
}

/** The log-odds that go with a place in `counts`. */
function oddsAt(biases: Float32Array, slope: number, place: number): number {
  return biases[Math.floor(place / CELLS)] + slope * (SUMS.lowest + ((place % CELLS) >> 1));
}

function dropOf({ counts, biases, slope }: Model): number {
  let [off, all] = [0, 1];
  for (let i = 0; i < counts.length; i += 2) {
    if (oddsAt(biases, slope, i) < SURE) continue;
    off += counts[i];
    all += counts[i] + counts[i + 1];
  }
  return off / all;
}

/** The model with the drop, biases and slope that suit its counts. */
export function calibrate(model: Model): Model {
  const { counts } = model;
  const nodes = model.bits.columns;
  const biases = model.biases.slice();
  const meanSums = new Float64Array(nodes);
  let { slope } = model;
  const drop = dropOf(model);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let pull = 0;
    let stiffness = 1;
    for (let node = 0; node < nodes; node++) {
      // Half a 1 and half a 0 keep the bias of a constant node finite.
      const resting = logistic(biases[node]);
      let excess = 0.5 - resting;
      let weight = resting * (1 - resting);
      let moment = 0;
      for (let place = 0; place < SUMS.count; place++) {
        const ones = counts[CELLS * node + 2 * place + 1];
        const cells = counts[CELLS * node + 2 * place] + ones;
        if (cells === 0) continue;
        const sum = SUMS.lowest + place;
        const chance = logistic(biases[node] + slope * sum);
        // Of the zeros, this share were ones before they were lost.
        const lost = (drop * chance) / (1 - chance + drop * chance || 1);
        const surplus = ones + lost * (cells - ones) - cells * chance;
        const variance = cells * chance * (1 - chance) * (1 - drop) * (1 - lost);
        excess += surplus;
        weight += variance;
        moment += variance * sum;
        pull += surplus * sum;
        stiffness += variance * sum * sum;
      }
      meanSums[node] = moment / weight;
      pull -= excess * meanSums[node];
      stiffness -= moment * meanSums[node];
      biases[node] += trusted(excess / weight);
    }
    const before = slope;
    slope = Math.min(SLOPE.most, Math.max(SLOPE.least, slope + trusted(pull / stiffness) / NEWTON_STEPS));
    for (let node = 0; node < nodes; node++) biases[node] -= (slope - before) * meanSums[node];
  }
  return { ...model, biases, slope, drop };
}

/** The logarithm of the chance of a bit, for a node with these log-odds before any 1 is lost. */
export function logChance(odds: number, drop: number, bit: number): number {
  const ratio = Math.exp(odds);
  return Math.log((bit ? (1 - drop) * ratio : 1 + drop * ratio) / (1 + ratio));
}

function trusted(step: number): number {
  return Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step));
}

/** In nats, the length of the edges, of the codes, and of the samples given those. */
export function costOf({ bits, codes, parents, biases, slope, drop, counts }: Model): number {
  const edges = countItems(parents);
  let cost = edges && edges * edgeCost(bits.columns, edges / codes.columns);
  for (const uses of countOnes(codes)) cost += unitCost(uses, WIDTH * bits.blocks);
  for (let i = 0; i < counts.length; i++) {
    if (counts[i] === 0) continue;
    cost -= counts[i] * logChance(oddsAt(biases, slope, i), drop, i & 1);
  }
  return cost;
}
