import { Job, type RunOptions } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import { CofireError } from "../../errors.js";
import { rowLength } from "../../matrix/lists.js";
import { checkSeed } from "../../options.js";
import { cellsPerSample, checkNet, shareNet } from "../layers.js";
import type { Layer, Net } from "../net.js";
import { measureAgreement } from "./agreement.js";
import { edgeComparer } from "./differences.js";
import { type Matching, matchLayers } from "./match.js";
import { countWrongThresholds } from "./thresholds.js";

export interface ScoreOptions extends RunOptions {
  /** Seeds the fresh inputs of `agreement`. */
  seed?: number;
}

export interface LayerScore {
  readonly trueUnits: number;
  readonly learnedUnits: number;
  readonly matchedUnits: number;
  /** True units without a partner. */
  readonly missingUnits: number;
  /** Learned units without a partner. */
  readonly spuriousUnits: number;
  /** The share of true units whose partner has exactly their edges: by sign, or if linear within 0.05. */
  readonly exact: number;
  /** The same for the positive edges alone. */
  readonly exactPositive: number;
  /** True edges that the learned layer lacks or has wrong, those of missing units included. */
  readonly missingEdges: number;
  /** Learned edges that are not true, those of spurious units included. */
  readonly falseEdges: number;
  /** The nodes below, observed or matched, whose threshold does not act as the true one does. */
  readonly wrongThresholds: number;
}

export interface Score {
  readonly trueDepth: number;
  readonly learnedDepth: number;
  /**
   * The share of fresh top inputs on which both nets give the same whole output, which for a logistic net is
   * its likeliest one. 0 if the depths differ.
   */
  readonly agreement: number;
  /** From the bottom up, as many as the deeper net has. */
  readonly layers: readonly LayerScore[];
}

/** Scoring runs some thousands of samples through both nets. */
const CELLS_PER_NODE = 2 ** 11;

/**
 * How close a learned net is to the true one, whatever the order of its units. Every true edge counts, even
 * one that no sample could have shown.
 *
 * @example
 * const { agreement, layers } = await score(truth, net);
 * console.log(agreement, layers[0].exact);
 */
export async function score(truth: Net, learned: Net, options: ScoreOptions = {}): Promise<Score> {
  checkComparable(truth, learned);
  const seed = checkSeed(options.seed);
  const job = new Job(options, CELLS_PER_NODE * Math.max(cellsPerSample(truth), cellsPerSample(learned)));
  const nets = [await shareNet(job, truth), await shareNet(job, learned)] as const;
  const matchings = await matchLayers(job, nets[0].layers, nets[1].layers);
  const layers = await job.map(scoreLayer, matchings);
  const [trueDepth, learnedDepth] = nets.map((net) => net.layers.length);
  for (let height = layers.length; height < Math.max(trueDepth, learnedDepth); height++) {
    layers.push(scoreLoneLayer(truth.layers[height], learned.layers[height]));
  }
  const { learnedUnits } = matchings[matchings.length - 1];
  const agreement = trueDepth === learnedDepth ? await measureAgreement(job, ...nets, learnedUnits, seed) : 0;
  return { trueDepth, learnedDepth, agreement, layers };
}

function checkComparable(truth: Net, learned: Net): void {
  checkNet("truth", truth);
  checkNet("learned", learned);
  const [trueNodes, learnedNodes] = [truth, learned].map((net) => net.layers[0].nodes);
  if (trueNodes !== learnedNodes) {
    throw new CofireError(
      "BAD_INPUT",
      `the true net has ${trueNodes} observed nodes, and the learned one ${learnedNodes}`,
    );
  }
  const { labels } = learned;
  const node = truth.labels?.findIndex((label, i) => labels !== undefined && labels[i] !== label) ?? -1;
  if (node >= 0)
    throw new CofireError("BAD_INPUT", `the nets have different names for observed node ${node}`);
}

export const scoreLayer = defineTask("scoreLayer", (matching: Matching): LayerScore => {
  const { truth, learned, learnedUnits } = matching;
  const compare = edgeComparer(matching);
  const tally = { ...scoreLoneLayer(truth, learned), wrongThresholds: countWrongThresholds(matching) };
  let exact = 0;
  let exactPositive = 0;
  for (const [unit, partner] of learnedUnits.entries()) {
    if (partner < 0) continue;
    const wrong = compare(unit, partner);
    tally.matchedUnits++;
    tally.missingUnits--;
    tally.spuriousUnits--;
    tally.missingEdges -= rowLength(truth, unit) - wrong.missing;
    tally.falseEdges -= rowLength(learned, partner) - wrong.false;
    if (wrong.missing + wrong.false === 0) exact++;
    if (wrong.positive === 0) exactPositive++;
  }
  return truth.units === 0
    ? tally
    : { ...tally, exact: exact / truth.units, exactPositive: exactPositive / truth.units };
});

/** The score when no unit has a partner, as at a height that only one of the nets reaches. */
function scoreLoneLayer(truth: Layer | undefined, learned: Layer | undefined): LayerScore {
  const trueUnits = truth?.units ?? 0;
  const learnedUnits = learned?.units ?? 0;
  const share = trueUnits === 0 ? 1 : 0;
  return {
    trueUnits,
    learnedUnits,
    matchedUnits: 0,
    missingUnits: trueUnits,
    spuriousUnits: learnedUnits,
    exact: share,
    exactPositive: share,
    missingEdges: truth?.indices.length ?? 0,
    falseEdges: learned?.indices.length ?? 0,
    wrongThresholds: 0,
  };
}
