import { jobOver } from "../engine/batches.js";
import type { RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import type { FitLayer, WeightKind } from "../fit/fitted.js";
import { learnLayers } from "../fit/layerwise.js";
import { Stopwatch } from "../fit/stopwatch.js";
import { checkSamples, type Samples } from "../matrix/samples.js";
import type { Net } from "../net/net.js";
import type { NetReport } from "../net/report.js";
import { checkChoice, checkInteger, checkSeed } from "../options.js";
import { fitLinearLayer } from "./linear/fit.js";
import { fitThresholdLayer } from "./threshold/fit.js";

export interface LearnOptions extends RunOptions {
  /** The most layers to learn. By default, as many as the samples show. */
  depth?: number;
  /** The edges to use: ±1, any real number, or +1 alone. By default, the samples decide. */
  weights?: WeightKind;
  seed?: number;
}

/** The net's own report, and what the run cost. */
export interface Report extends NetReport {
  /** Wall time per phase. */
  readonly seconds: Readonly<Record<string, number>>;
  /** The most bytes that the process has held so far. */
  readonly peakMemory: number;
}

export interface Learned {
  readonly net: Net;
  readonly report: Report;
}

const WEIGHT_KINDS: readonly WeightKind[] = ["signs", "real", "ones"];
/** Each layer must save a tenth of the cost of the one below, so no real data comes near this. */
const MAX_DEPTH = 64;
/** Learning makes many passes, so a far smaller table than for one pass is worth a worker. */
const PASSES = 64;

const fitLayer: FitLayer = (samples, settings) =>
  (samples.kind === "binary" ? fitThresholdLayer : fitLinearLayer)(samples, settings);

/**
 * Learns a net from its outputs alone: how many layers and units it has, and every edge with its sign. Samples
 * without structure give one layer of no units.
 *
 * @example
 * const { net, report } = await learn(await readSamples("samples.npz"));
 * console.log(report.layers[0].exactShare, report.notes);
 */
export async function learn(samples: Samples, options: LearnOptions = {}): Promise<Learned> {
  checkSamples(samples);
  if (samples.rows === 0 || samples.columns === 0) throw badInput(samples.name, "has no rows or no columns");
  const depth = Math.min(MAX_DEPTH, checkInteger("depth", options.depth ?? MAX_DEPTH, 1));
  const stopwatch = new Stopwatch();
  const net = await learnLayers(samples, depth, fitLayer, {
    job: jobOver({ rows: PASSES * samples.rows, columns: samples.columns }, options),
    seed: checkSeed(options.seed),
    weights:
      options.weights === undefined ? undefined : checkChoice("weights", options.weights, WEIGHT_KINDS),
    stopwatch,
  });
  const peakMemory = 1024 * process.resourceUsage().maxRSS;
  return { net, report: { ...net.report, seconds: stopwatch.seconds, peakMemory } };
}
