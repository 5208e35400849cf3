// Algorithm 1: learn the bottom layer, encode the samples with it, and go on with the codes.
import { Job, type RunOptions } from "../engine/job.js";
import type { WeightKind } from "../fit/fitted.js";
import { Stopwatch } from "../fit/stopwatch.js";
import type { Learned } from "../learn/learn.js";
import { checkSamples, type Samples } from "../matrix/samples.js";
import type { Layer, Net } from "../net/net.js";
import type { NetReport } from "../net/report.js";
import { badOption, checkChoice, checkInteger, checkNumber, checkSeed } from "../options.js";
import { learnAssuredDecoder } from "./assurance.js";
import { checkEta } from "./bounds.js";
import { kWiseGraph, lastLayerGraph } from "./correlations.js";
import { type Described, describeLayer, type Found } from "./describe.js";
import { linearAutoencoder, partialEncoder } from "./encoders.js";
import { ORDERS, type Order, requireRoomFor } from "./hypergraph.js";
import { learnDecoder } from "./learn-decoder.js";
import { learnGraph } from "./learn-graph.js";
import { learnLastLayer } from "./learn-last-layer.js";
import { type LayerPlan, type LayerShape, planLayers, positiveDegree, settingsOf } from "./plan.js";
import { recoverGraph3Wise, recoverGraphKWise } from "./recover-hypergraph.js";
import { recoverLargeWeights } from "./recover-large-weights.js";
import type { Recovery } from "./recovery.js";
import { choose } from "./sets.js";
import { solveLastLayer } from "./solve-last-layer.js";

/** The paper's algorithms are told the model's parameters. They are named as in `generate`. */
export interface LayerwiseOptions extends RunOptions {
  /** Nodes per layer, from the top down to the observed layer. */
  widths: readonly number[];
  /** Mean children per unit: one number, or one per layer from the top down. */
  degree: number | readonly number[];
  /** How many top units fire in each sample. */
  active: number;
  /** By default, `signs`. */
  weights?: WeightKind;
  /** Threshold layers are found from sets of this many nodes: 2 to 6. By default, 3. */
  order?: Order;
  /** η, for real weights: the share of the inputs on which the net may err. The report says whether it is met. */
  eta?: number;
  /** What encodes a linear layer: Theorem 23's `autoencoder` (the default), or Algorithm 1's `partial` encoder. */
  linearEncoder?: "autoencoder" | "partial";
  seed?: number;
}

interface Step {
  readonly order: Order;
  readonly etaPerLayer: number | undefined;
  readonly linearEncoder: LayerwiseOptions["linearEncoder"];
  readonly run: RunOptions & { readonly seed: number };
  readonly stopwatch: Stopwatch;
}

/**
 * The paper's whole method (Algorithm 1). It ends on any samples, and its report says what it left unexplained.
 *
 * @example
 * const { net, report } = await learnLayerwise(samples, { widths: [256, 512], degree: 32, active: 2 });
 */
export async function learnLayerwise(samples: Samples, options: LayerwiseOptions): Promise<Learned> {
  checkSamples(samples);
  const plans = planFor(samples, { ...options });
  const { signal, engine, onProgress, active } = options;
  const order = checkChoice("order", options.order ?? 3, ORDERS);
  const step = {
    order,
    etaPerLayer: checkEta(options.eta, plans),
    linearEncoder: checkChoice("linearEncoder", options.linearEncoder ?? "autoencoder", [
      "autoencoder",
      "partial",
    ]),
    run: { signal, engine, onProgress, seed: checkSeed(options.seed) },
    stopwatch: new Stopwatch(),
  };
  for (const plan of plans) {
    const size = plan.activation === "linear" ? 3 : order;
    const edges = plan.units * choose(settingsOf(plan, order).recovery.degree, size);
    requireRoomFor(new Job(options), size, Math.min(edges, choose(plan.nodes, size)));
  }

  const stack: Described[] = [];
  let rows = samples;
  for (const plan of plans) {
    const found = await (plan.activation === "linear" ? learnLinear : learnThreshold)(rows, plan, step);
    stack.push(await step.stopwatch.time("report", () => describeLayer(found, rows, plan, step.run)));
    if (found.layer.units === 0) break;
    rows = found.codes;
  }
  const net = assemble(stack, samples, stack.length === plans.length ? active : null);
  const peakMemory = 1024 * process.resourceUsage().maxRSS;
  return { net, report: { ...net.report, trace: [], seconds: step.stopwatch.seconds, peakMemory } };
}

async function learnThreshold(
  samples: Samples,
  plan: LayerPlan,
  { order, etaPerLayer, run, stopwatch }: Step,
): Promise<Found> {
  const { cut, recovery, threshold } = settingsOf(plan, order);
  const graph = await stopwatch.time("correlate", () =>
    kWiseGraph(samples, { ...run, order, density: plan.density, cut }),
  );
  const { layer: positive, unexplained } = await stopwatch.time("recover", () =>
    recoverGraphKWise(graph, { ...run, ...recovery }),
  );
  const codes = await stopwatch.time("encode", () =>
    partialEncoder(positive, samples, { ...run, threshold }),
  );
  if (plan.weights === "ones") return { layer: positive, unexplained, codes };
  if (etaPerLayer !== undefined) {
    const learned = await stopwatch.time("weights", () =>
      learnAssuredDecoder(positive, { codes, samples }, etaPerLayer, run),
    );
    return { ...learned, unexplained, codes };
  }
  const complete = plan.weights === "real" ? learnDecoder : learnGraph;
  const layer = await stopwatch.time("weights", () => complete(positive, codes, samples, run));
  return { layer, unexplained, codes };
}

async function learnLinear(samples: Samples, plan: LayerPlan, step: Step): Promise<Found> {
  const { run, stopwatch } = step;
  const { density, degree, weights } = plan;
  const { layer: signs, unexplained } =
    weights === "real"
      ? await stopwatch.time("recover", () => recoverLargeWeights(samples, { ...run, density, degree }))
      : await recoverSigns(samples, plan, step);
  const { threshold } = settingsOf(plan, 3);
  const codes = await stopwatch.time("encode", () =>
    step.linearEncoder === "partial"
      ? // The positive edges hold half the weight of all, unless there are no others.
        partialEncoder(signs, samples, { ...run, threshold: (threshold * positiveDegree(plan)) / degree })
      : linearAutoencoder(signs, { threshold }).encode(samples, run),
  );
  const layer =
    weights === "real" ? await stopwatch.time("weights", () => solveLastLayer(codes, samples, run)) : signs;
  return { layer, unexplained, codes };
}

async function recoverSigns(samples: Samples, plan: LayerPlan, { run, stopwatch }: Step): Promise<Recovery> {
  const { cut, recovery } = settingsOf(plan, 3);
  const graph = await stopwatch.time("correlate", () =>
    lastLayerGraph(samples, { ...run, density: plan.density, cut }),
  );
  const { layer, unexplained } = await stopwatch.time("recover", () =>
    recoverGraph3Wise(graph, { ...run, ...recovery }),
  );
  return { layer: await stopwatch.time("weights", () => learnLastLayer(layer, graph, run)), unexplained };
}

function planFor(
  samples: Samples,
  { widths, degree, active, weights = "signs" }: LayerwiseOptions,
): LayerPlan[] {
  if (!Array.isArray(widths) || widths.length < 2 || widths.at(-1) !== samples.columns) {
    const expected = `two or more numbers from the top layer down, ending in the samples' ${samples.columns} columns`;
    throw badOption("widths", expected, widths);
  }
  for (const width of widths) checkInteger("widths", width, 1);
  const degrees = [degree].flat();
  if (degrees.length !== 1 && degrees.length !== widths.length - 1) {
    throw badOption(
      "degree",
      `one number, or one for each of the ${widths.length - 1} layers of edges`,
      degree,
    );
  }
  checkChoice("weights", weights, ["signs", "real", "ones"]);
  const shapes = widths.slice(1).map((nodes, i): LayerShape => {
    const activation = i === widths.length - 2 && samples.kind === "real" ? "linear" : "threshold";
    return {
      activation,
      weights,
      units: widths[i],
      nodes,
      degree: checkNumber("degree", degrees[i % degrees.length], 1, nodes),
    };
  });
  const plans = planLayers(shapes.reverse(), checkInteger("active", active, 1, widths[0]));
  if (plans.some(({ density }) => density > 1)) {
    throw badOption("active", "small enough that some units of each layer stay off", active);
  }
  return plans;
}

/** The net of the layers that have units, or else of one empty layer. */
function assemble(
  stack: readonly Described[],
  samples: Samples,
  active: number | null,
): Net & { report: NetReport } {
  const kept = stack.filter(({ layer }, i) => i === 0 || layer.units > 0);
  const layers: Layer[] = kept.map(({ layer }) => layer);
  const notes = stack.flatMap((described, i) => described.notes.map((note) => `Layer ${i}: ${note}`));
  return {
    layers,
    topActive: active !== null && active <= stack[stack.length - 1].layer.units ? active : null,
    ...(samples.labels && { labels: samples.labels }),
    report: { samples: samples.rows, layers: kept.map(({ report }) => report), notes },
  };
}
