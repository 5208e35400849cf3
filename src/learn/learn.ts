import { jobOver } from "../engine/batches.js";
import { Job, type RunOptions, type Turn } from "../engine/job.js";
import { badInput, CofireError } from "../errors.js";
import { withCensus } from "../fit/census.js";
import { Checkpoint } from "../fit/checkpoint.js";
import type { FitLayer, WeightKind } from "../fit/fitted.js";
import { learnLayers } from "../fit/layerwise.js";
import { Stopwatch } from "../fit/stopwatch.js";
import { Trace } from "../fit/trace.js";
import { digestOf } from "../io/pack.js";
import { checkSamples, type Samples } from "../matrix/samples.js";
import { respelled } from "../net/match.js";
import type { Net } from "../net/net.js";
import type { NetReport } from "../net/report.js";
import { checkChoice, checkFlag, checkInteger, checkSeed } from "../options.js";
import { Crew } from "../queue/crew.js";
import { type Alignment, align } from "./from/columns.js";
import { checkDescribed } from "./from/described.js";
import { optionsAfter } from "./from/earlier.js";
import { earlierLevels, faithfully, goingOn } from "./from/layers.js";
import { inEarlierTerms, samplesBehind } from "./from/result.js";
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
  /** Fit logistic layers, in which every node is noisy, as it is in real tables. The samples must be 0/1. */
  soft?: boolean;
  /** With `soft`, the most units in layer 0. By default, as many as held-out samples support. */
  units?: number;
  /**
   * A net to go on from, which also settles `soft` and `exact`. Its units keep their numbers and names, and its
   * edges stay unless the samples speak against them. New units and columns come last.
   */
  from?: Net;
  /** Go on from `from` even if it does not describe the samples. */
  force?: boolean;
  seed?: number;
  /** A folder in which each stage is saved. The same call goes on from there, to the same net. */
  checkpoint?: string;
  /** A `redis://` or `rediss://` URL. The workers of that server then read the later stages' samples. */
  redis?: string;
  /** Told when the call waits for a worker, or had no use for one. */
  onWarning?: (message: string) => void;
}

/** The net's own report, and what the run cost. */
export interface Report extends NetReport {
  /** A row for each turn of the learner. A run that goes on from a checkpoint has only its own. */
  readonly trace: readonly Turn[];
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
/** Every sample offers each unit a switch in every pass. */
const MAX_SOFT_UNITS = 2 ** 13;
/** Learning makes many passes, so a far smaller table than for one pass is worth a worker. */
const PASSES = 64;
/** What a threshold layer takes on one thread before any sample. Its own estimate comes after its first tables. */
const LEAST_BYTES_PER_NODE = 750;

const IDLE_CREW =
  "the workers had no share in this run: they take only the later stages of a threshold layer, and none was left";

function saving(learner: FitLayer): FitLayer {
  return (samples, settings) => settings.checkpoint.once(() => learner(samples, settings));
}

const fitLayer = saving(async (samples, settings) => {
  const { kind, columns, name } = samples;
  if (kind === "real") return (await import("./linear/fit.js")).fitLinearLayer(samples, settings);
  settings.job.requireMemory(LEAST_BYTES_PER_NODE * columns, `learning ${columns} nodes from ${name}`);
  return fitThresholdLayer(samples, settings);
});

/** Only the learner that is needed is loaded, since a small table takes less time to learn than they all do to load. */
async function learnerFor(
  samples: Samples,
  options: LearnOptions,
  depth: number,
  alignment?: Alignment,
): Promise<FitLayer> {
  const { exact, units, from } = options;
  const soft = checkFlag("soft", options.soft);
  if ((exact || soft) && samples.kind !== "binary") {
    const needs = soft
      ? "logistic layers are for 0/1 data; --binarize turns them into those"
      : "only 0/1 data has an exact cover";
    throw badInput(samples.name, `has values other than 0 and 1, and ${needs}`);
  }
  if (!soft) {
    if (units !== undefined) throw new CofireError("BAD_OPTION", "units needs --soft");
    const inexact = faithfully(fitLayer);
    const learner = exact ? saving((await import("./exact/fit.js")).exactly(inexact)) : inexact;
    return from && alignment ? goingOn(learner, from, alignment) : learner;
  }
  const clash = (["exact", "weights", "redis"] as const).find((name) => options[name]);
  if (clash !== undefined) throw new CofireError("BAD_OPTION", `${clash} does not go with --soft`);
  const most = Math.min(MAX_SOFT_UNITS, checkInteger("units", units ?? MAX_SOFT_UNITS, 1));
  const { softly } = await import("./soft/fit.js");
  return saving(softly({ depth, units: most, earlier: from && alignment && earlierLevels(from, alignment) }));
}

/**
 * Learns a net from its outputs alone: how many layers and units it has, and every edge with its sign. Samples
 * without structure give one layer of no units.
 *
 * @example
 * const { net, report } = await learn(await readSamples("samples.npz"));
 * console.log(report.layers[0].exactShare, report.notes);
 */
export async function learn(table: Samples, given: LearnOptions = {}): Promise<Learned> {
  checkSamples(table);
  if (table.rows === 0 || table.columns === 0) throw badInput(table.name, "has no rows or no columns");
  const { from } = given;
  const options = from === undefined ? given : optionsAfter(from, table, given);
  const exact = checkFlag("exact", options.exact);
  const alignment = from && align(from, respelled(from, table), exact);
  const samples = alignment?.samples ?? table;
  // The units that mend a layer fire together, and layer upon layer would describe only that.
  const depth = Math.min(MAX_DEPTH, checkInteger("depth", options.depth ?? (exact ? 1 : MAX_DEPTH), 1));
  const learner = await learnerFor(samples, options, depth, alignment);
  const { soft = false, units, signal, onWarning } = options;
  const trace = new Trace(options.onProgress);
  const run = { ...options, onProgress: trace.onProgress };
  // The search for a cover is worth a worker however small the table, and so are hundreds of passes.
  const job =
    exact || soft ? new Job(run) : jobOver({ rows: PASSES * samples.rows, columns: samples.columns }, run);
  const seed = checkSeed(options.seed);
  const weights =
    options.weights === undefined ? undefined : checkChoice("weights", options.weights, WEIGHT_KINDS);
  if (!checkFlag("force", options.force) && from && alignment) await checkDescribed(from, alignment, options);
  job.startWorkers();
  const stopwatch = new Stopwatch();
  const crew = options.redis === undefined ? undefined : await Crew.open(options.redis, options);
  let checkpoint = Checkpoint.NONE;
  try {
    checkpoint =
      options.checkpoint === undefined
        ? Checkpoint.NONE
        : await Checkpoint.open(
            options.checkpoint,
            job,
            samples,
            {
              seed,
              depth: options.depth,
              weights,
              exact,
              soft,
              units,
              from:
                from &&
                (await digestOf([from.layers, from.labels, samplesBehind(from), from.report?.heldOut], () =>
                  job.pause(),
                )),
            },
            signal,
          );
    const layered = await learnLayers(samples, depth, learner, {
      job,
      seed,
      weights,
      stopwatch,
      checkpoint,
      crew,
      onTurn: trace.add,
    });
    const counted = await stopwatch.time("report", () => withCensus(job, layered, samples));
    const net = from && alignment ? inEarlierTerms(counted, from, alignment) : counted;
    if (crew?.idle) onWarning?.(IDLE_CREW);
    const peakMemory = 1024 * process.resourceUsage().maxRSS;
    trace.end();
    return { net, report: { ...net.report, trace: trace.turns, seconds: stopwatch.seconds, peakMemory } };
  } finally {
    checkpoint.close();
    await crew?.close();
  }
}
