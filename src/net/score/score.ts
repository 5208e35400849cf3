import { Job, type RunOptions } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import { CofireError } from "../../errors.js";
import { rowLength } from "../../matrix/lists.js";
import { checkInteger, checkSeed } from "../../options.js";
import { cellsPerSample, checkNet, shareLayer, shareNet } from "../layers.js";
import type { Layer, Net } from "../net.js";
import { measureAgreement } from "./agreement.js";
import { edgeComparer } from "./differences.js";
import { type Matching, matchLayers } from "./match.js";
import { countWrongThresholds } from "./thresholds.js";
import { shownLayers } from "./witnesses.js";

export interface ScoreOptions extends RunOptions {
  /** Seeds the fresh inputs of `agreement`, and the samples of `count`. */
  seed?: number;
  /** Leaves out the units and edges that this many samples of the true net do not show. */
  count?: number;
}

export interface LayerScore {
  readonly trueUnits: number;
  /** With `count`: the true units that the samples show. Only these can be missing, and the shares are of them. */
  readonly learnableUnits?: number;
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
  /** Per true unit, its learned unit or −1. */
  readonly match: readonly number[];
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
 * How close a learned net is to the true one, whatever the order of its units. Without `count`, every true
 * edge counts, even one that no sample could have shown.
 *
 * @example
 * const { agreement, layers } = await score(truth, net);
 * console.log(agreement, layers[0].exact);
 */
export async function score(truth: Net, learned: Net, options: ScoreOptions = {}): Promise<Score> {
  checkComparable(truth, learned);
  const seed = checkSeed(options.seed);
  const count = options.count === undefined ? undefined : checkInteger("count", options.count, 1);
  const job = new Job(options, CELLS_PER_NODE * Math.max(cellsPerSample(truth), cellsPerSample(learned)));
  const nets = [await shareNet(job, truth), await shareNet(job, learned)] as const;
  const shown =
    count === undefined
      ? undefined
      : (await shownLayers(job, nets[0], { seed, maxSamples: count })).map(shareLayer);
  const matchings = await matchLayers(job, nets[0].layers, nets[1].layers, shown);
  const [trueDepth, learnedDepth] = nets.map((net) => net.layers.length);
  const layers = await job.map(
    scoreLayer,
    Array.from({ length: Math.max(trueDepth, learnedDepth) }, (_, height) => ({
      truth: nets[0].layers.at(height),
      learned: nets[1].layers.at(height),
      matching: matchings.at(height),
      shown: shown?.at(height),
    })),
  );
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

/** What the two nets have at one height. There is a matching if both reach it. */
interface Height {
  readonly truth: Layer | undefined;
  readonly learned: Layer | undefined;
  readonly matching: Matching | undefined;
  /** With `count`, the true layer with a weight of 0 on the edges that do not count. */
  readonly shown: Layer | undefined;
}

export const scoreLayer = defineTask(
  "scoreLayer",
  ({ truth, learned, matching, shown }: Height): LayerScore => {
    const trueUnits = truth?.units ?? 0;
    const learnedUnits = learned?.units ?? 0;
    const required = shown ?? truth;
    const match = Array.from({ length: trueUnits }, (_, unit) => matching?.learnedUnits[unit] ?? -1);
    const tally = {
      matchedUnits: 0,
      missingUnits: 0,
      missingEdges: 0,
      falseEdges: learned?.indices.length ?? 0,
    };
    let learnableUnits = 0;
    let exact = 0;
    let exactPositive = 0;
    const compare = matching && unitComparer(matching, shown);
    for (const [unit, partner] of match.entries()) {
      const edges = countEdges(required as Layer, unit);
      const learnable = Number(shown === undefined || edges > 0);
      learnableUnits += learnable;
      if (compare === undefined || partner < 0) {
        tally.missingUnits += learnable;
        tally.missingEdges += edges;
        continue;
      }
      const wrong = compare(unit, partner);
      tally.matchedUnits++;
      tally.missingEdges += wrong.missing;
      tally.falseEdges -= rowLength(learned as Layer, partner) - wrong.false;
      if (wrong.missing + wrong.false === 0) exact += learnable;
      if (wrong.missingPositive + wrong.falsePositive === 0) exactPositive += learnable;
    }
    return {
      trueUnits,
      ...(shown && { learnableUnits }),
      learnedUnits,
      ...tally,
      spuriousUnits: learnedUnits - tally.matchedUnits,
      exact: learnableUnits === 0 ? 1 : exact / learnableUnits,
      exactPositive: learnableUnits === 0 ? 1 : exactPositive / learnableUnits,
      wrongThresholds: matching ? countWrongThresholds(shown ? atShownNodes(matching, shown) : matching) : 0,
      match,
    };
  },
);

function countEdges({ indptr, weights }: Layer, unit: number): number {
  return weights.subarray(indptr[unit], indptr[unit + 1]).reduce((sum, weight) => sum + +(weight !== 0), 0);
}

/** An edge that is true but not shown is neither missing nor false. */
function unitComparer(matching: Matching, shown: Layer | undefined): ReturnType<typeof edgeComparer> {
  const withAll = edgeComparer(matching);
  if (shown === undefined) return withAll;
  const withShown = edgeComparer({ ...matching, truth: shown });
  return (unit, partner) => {
    const { missing, missingPositive } = withShown(unit, partner);
    return { ...withAll(unit, partner), missing, missingPositive };
  };
}

/** The threshold of a node shows only where one of its edges does. */
function atShownNodes(matching: Matching, { nodes, indices, weights }: Layer): Matching {
  const isShown = new Uint8Array(nodes);
  for (const [edge, node] of indices.entries()) if (weights[edge] !== 0) isShown[node] = 1;
  return { ...matching, trueNodes: matching.trueNodes.map((node) => (isShown[node] ? node : -1)) };
}
