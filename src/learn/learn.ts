import { jobOver } from "../engine/batches.js";
import { Job, type RunOptions } from "../engine/job.js";
import { badInput } from "../errors.js";
import type { FitLayer, WeightKind } from "../fit/fitted.js";
import { learnLayers } from "../fit/layerwise.js";
import { Stopwatch } from "../fit/stopwatch.js";
import { checkSamples, type Samples } from "../matrix/samples.js";
import type { Net } from "../net/net.js";
import type { NetReport } from "../net/report.js";
import { badOption, checkChoice, checkInteger, checkSeed } from "../options.js";
import { exactly } from "./exact/fit.js";
import { fitLinearLayer } from "./linear/fit.js";
import { fitThresholdLayer } from "./threshold/fit.js";

export interface LearnOptions extends RunOptions {
  /** The most layers to learn. By default, as many as the samples show, or one with `exact`. */
  depth?: number;
  /** The edges to use: ±1, any real number, or +1 alone. By default, the samples decide. */
  weights?: WeightKind;
  /**
   * Add units until `encode` gives codes that rebuild every sample, which must be 0/1. With `weights: "ones"`,
   * look for the fewest units that do so.
   */
  exact?: boolean;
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
  const { exact = false } = options;
  if (typeof exact !== "boolean") throw badOption("exact", "true or false", exact);
  if (exact && samples.kind !== "binary") {
    throw badInput(samples.name, "has values other than 0 and 1, and only 0/1 data has an exact cover");
  }
  // The units that mend a layer fire together, and layer upon layer would describe only that.
  const depth = Math.min(MAX_DEPTH, checkInteger("depth", options.depth ?? (exact ? 1 : MAX_DEPTH), 1));
  const stopwatch = new Stopwatch();
  const net = await learnLayers(samples, depth, exact ? exactly(fitLayer) : fitLayer, {
    // The search for a cover is worth a worker however small the table.
    job: exact
      ? new Job(options)
      : jobOver({ rows: PASSES * samples.rows, columns: samples.columns }, options),
    seed: checkSeed(options.seed),
    weights:
      options.weights === undefined ? undefined : checkChoice("weights", options.weights, WEIGHT_KINDS),
    stopwatch,
  });
  const peakMemory = 1024 * process.resourceUsage().maxRSS;
  return { net, report: { ...net.report, seconds: stopwatch.seconds, peakMemory } };
}
