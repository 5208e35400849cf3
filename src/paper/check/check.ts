import { Job, type RunOptions } from "../../engine/job.js";
import { type Context, defineTask } from "../../engine/task.js";
import { badInput } from "../../errors.js";
import type { WeightKind } from "../../fit/fitted.js";
import type { Samples } from "../../matrix/samples.js";
import { shareNet } from "../../net/layers.js";
import type { Layer, Net } from "../../net/net.js";
import { simulate } from "../../net/simulate.js";
import { checkSeed } from "../../options.js";
import { Random } from "../../random.js";
import { checkEta, needsDecoder, samplesNeeded, samplesToDecode } from "../bounds.js";
import { samplesToCorrelate } from "../correlations.js";
import { checkNetGiven, positiveEdges } from "../edges.js";
import { readRows } from "../examples.js";
import { type LayerPlan, planLayers, positiveDegree } from "../plan.js";
import { type Condition, conditionsOf } from "./conditions.js";
import { multiLayer, singleLayer, uniqueNeighbours } from "./layer-properties.js";
import { recoveryProperties } from "./recovery-properties.js";
import { measure, type PropertyShare } from "./share.js";
import { tryEncoder, tryRecovery } from "./trial.js";
import { judge, type Trial, type Verdict } from "./verdict.js";

export interface CheckOptions extends RunOptions {
  /** Seeds the samples, and the choice of what is tested. */
  seed?: number;
  /** η, for real weights under a threshold. The sample bound is then that of Theorem 2. */
  eta?: number;
}

export interface LayerCheck {
  /** ρ, the share of the layer's units that fire by the paper's formula. */
  readonly density: number;
  readonly conditions: readonly Condition[];
  readonly properties: readonly PropertyShare[];
  readonly trial: Trial;
}

export interface NetCheck {
  /** From the bottom up, like the net's. */
  readonly layers: readonly LayerCheck[];
  /** The samples that the paper asks for, in the layer that needs most. */
  readonly sampleBound: number;
  readonly verdict: Verdict;
}

/** The samples on which the encoder and unique neighbours are tested. */
const CODES_TESTED = 1024;
/** The trial holds the samples that the correlations need, by rows and by columns. */
const MAX_TRIAL_NON_ZEROS = 2 ** 26;

/**
 * Holds a net against the paper's conditions and graph properties, and tries the printed steps on some of its
 * units. The verdict rests on that trial, because the conditions are asymptotic and fail on nets that it learns.
 *
 * @example
 * const { verdict } = await checkConditions(net);
 * console.log(verdict.orders, verdict.text);
 */
export async function checkConditions(net: Net, options: CheckOptions = {}): Promise<NetCheck> {
  checkNetGiven(net);
  const seed = checkSeed(options.seed);
  const job = new Job(options);
  const plans = plansOf(net);
  const eta = checkEta(options.eta, plans);
  const toDecode =
    eta === undefined ? [] : plans.filter(needsDecoder).map((plan) => samplesToDecode(plan, eta));
  const shared = await shareNet(job, net);
  const layers = await job.map(
    checkLayer,
    plans.map((_, index) => ({ net: shared, plans, index, seed })),
    "check",
  );
  return {
    layers,
    sampleBound: Math.max(...plans.map(samplesNeeded), ...toDecode),
    verdict: judge(
      layers.map(({ trial }) => trial),
      plans,
    ),
  };
}

function plansOf({ layers, topActive }: Net): LayerPlan[] {
  const empty = layers.findIndex(({ indices }) => indices.length === 0);
  if (empty >= 0) throw badInput("the net", `layer ${empty} has no edges, so there is nothing to check`);
  const active = topActive ?? layers[layers.length - 1].rates?.reduce((sum, rate) => sum + rate, 0);
  if (!active) throw badInput("the net", "it does not say how many top units fire");
  const shapes = layers.map((layer) => {
    const { activation, units, nodes, indices } = layer;
    return { activation, units, nodes, weights: kindOf(layer), degree: indices.length / units };
  });
  return planLayers(shapes, active);
}

function kindOf({ weights }: Layer): WeightKind {
  if (weights.every((weight) => weight === 1)) return "ones";
  return weights.every((weight) => Math.abs(weight) === 1) ? "signs" : "real";
}

interface LayerInput {
  readonly net: Net;
  readonly plans: readonly LayerPlan[];
  readonly index: number;
  readonly seed: number;
}

export const checkLayer = defineTask("checkLayer", (input: LayerInput, context): LayerCheck => {
  const { net, plans, index, seed } = input;
  const [layer, plan] = [net.layers[index], plans[index]];
  const random = new Random(seed, "check", index);
  const trueCodes = simulate(net, { count: CODES_TESTED, seed, layer: index });
  const codes = readRows(context, trueCodes, { start: 0, end: layer.units });
  const isLinear = plan.activation === "linear";
  const [graph, degree] = isLinear ? [layer, plan.degree] : [positiveEdges(layer), positiveDegree(plan)];
  const properties = [
    uniqueNeighbours(layer, codes),
    ...singleLayer(layer, plan),
    ...multiLayer(net.layers.slice(index), plans.slice(index)),
    ...(isLinear ? [] : recoveryProperties(graph, degree, 2, random)),
    ...recoveryProperties(graph, degree, 3, random),
  ].map((property) => measure(property, random));

  const samples = rowsBelow(input, CODES_TESTED);
  const encoded = tryEncoder(layer, plan, samples, context.open(samples), codes);
  const trial = { ...tryRoutes(context, input, random), encoded };
  return { density: plan.density, conditions: conditionsOf(plans, index), properties, trial };
});

function tryRoutes(context: Context, input: LayerInput, random: Random): Omit<Trial, "encoded"> {
  const [layer, plan] = [input.net.layers[input.index], input.plans[input.index]];
  const count = samplesToCorrelate(plan.nodes, plan.density);
  const perSample = Math.min(
    plan.nodes,
    plan.density * plan.units * (plan.activation === "linear" ? plan.degree : positiveDegree(plan)),
  );
  if (count * (1 + perSample) > MAX_TRIAL_NON_ZEROS) return { pairs: null, triples: null };
  const rows = readRows(context, rowsBelow(input, count), { start: 0, end: layer.nodes });
  return {
    pairs: plan.activation === "linear" ? null : tryRecovery(layer, plan, 2, rows, random),
    triples: tryRecovery(layer, plan, 3, rows, random),
  };
}

/** Samples of the layer's nodes. */
function rowsBelow({ net, index, seed }: LayerInput, count: number): Samples {
  return simulate(net, { count, seed, layer: index === 0 ? undefined : index - 1 });
}
