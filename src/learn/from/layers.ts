/* Hands each learner its earlier layers, and sees to what it must keep. */

import { streamBatches } from "../../engine/batches.js";
import type { Job } from "../../engine/job.js";
import type { FitLayer, FittedLayer } from "../../fit/fitted.js";
import { isWorse } from "../../fit/verdict.js";
import { toSparse } from "../../matrix/batch.js";
import type { Samples } from "../../matrix/samples.js";
import { encodeLazily } from "../../net/encode/encode.js";
import { ratesOf } from "../../net/encode/layer.js";
import { levelsOf } from "../../net/logistic/levels.js";
import type { Layer, Net } from "../../net/net.js";
import type { EarlierLevels } from "../soft/origin.js";
import { type Alignment, moveOnto } from "./columns.js";
import { hasRealWeights } from "./earlier.js";
import { keepMeanings } from "./meaning.js";
import { samplesBehind } from "./result.js";

/** Up to this share of the units may be in doubt in a layer that is `recovered`. */
const FEW_UNUSED = 0.04;
/** Tables differ in size from month to month, but seldom by this factor. */
const FAR_FEWER = 2;

function inertiaOf(from: Net, rows: number): number {
  return (samplesBehind(from) ?? rows) / rows;
}

/** Those of the first `count` units that no code has. */
async function absentFrom(job: Job, codes: Samples, count: number): Promise<number[]> {
  const left = new Set(Array.from({ length: count }, (_, unit) => unit));
  for await (const batch of streamBatches(job, codes)) {
    for (const unit of toSparse(batch).indices) left.delete(unit);
    if (left.size === 0) break;
  }
  return [...left];
}

/** The learner's own codes settle that, unless they are of only some samples and leave a unit out. */
async function unusedUnits(
  job: Job,
  { layer, codes }: FittedLayer,
  samples: Samples,
  count: number,
): Promise<number[]> {
  if (layer.exact)
    return [...ratesOf(layer).keys()].filter((unit) => unit < count && layer.rates?.[unit] === 0);
  if (codes !== undefined) {
    const unused = await absentFrom(job, codes, count);
    if (unused.length === 0 || codes.rows === samples.rows) return unused;
  }
  return absentFrom(job, await encodeLazily(job, layer, samples), count);
}

/** Samples that are far fewer than before, or that leave units unused, can't raise the verdict on the earlier units. */
function cautiously(fitted: FittedLayer, from: Net, height: number, rows: number): FittedLayer {
  const { layer, report, notes } = fitted;
  const earlier = from.report?.layers[height]?.verdict;
  const tested =
    !layer.exact &&
    inertiaOf(from, rows) <= FAR_FEWER &&
    (report.unused?.length ?? 0) <= FEW_UNUSED * layer.units;
  if (tested || !earlier || !report.verdict || !isWorse(earlier, report.verdict)) return fitted;
  const note = `The earlier verdict was ${earlier}, and these samples can't vouch for all of the earlier units.`;
  return { ...fitted, report: { ...report, verdict: earlier }, notes: [...notes, note] };
}

/** A learner whose units keep their meanings, where it is given an earlier layer. */
export function faithfully(fitLayer: FitLayer): FitLayer {
  return async (samples, settings) => {
    const fitted = await fitLayer(samples, settings);
    const layer = settings.earlier ? keepMeanings(settings.earlier, fitted.layer) : fitted.layer;
    return layer === fitted.layer ? fitted : { ...fitted, layer, codes: undefined };
  };
}

/** What the logistic learner goes on from. It fits all the layers at once. */
export function earlierLevels(from: Net, { nodeOf }: Alignment): EarlierLevels | undefined {
  const { layer, known } = moveOnto(from.layers[0], nodeOf);
  if (layer.units === 0) return undefined;
  const levels = levelsOf(from.layers.with(0, layer));
  return {
    levels,
    rates: from.layers.map(ratesOf),
    known,
    samples: samplesBehind(from),
    penalty: from.report?.heldOut?.penalty,
  };
}

/** A learner that gives each threshold layer the one of `from` at its height. */
export function goingOn(fitLayer: FitLayer, from: Net, { nodeOf, measured }: Alignment): FitLayer {
  return async (samples, settings) => {
    const { job, stopwatch, height = 0 } = settings;
    const own: Layer | undefined = from.layers[height];
    if (!own?.units) return fitLayer(samples, settings);
    const nodes = height === 0 ? nodeOf : new Int32Array(samples.columns).map((_, node) => node);
    const earlier = {
      ...moveOnto(own, nodes),
      inertia: inertiaOf(from, samples.rows),
      ...(height === 0 && { measured }),
    };
    const weights = hasRealWeights(own) ? "real" : settings.weights;
    const fitted = await fitLayer(samples, { ...settings, earlier, weights });
    const unused = await stopwatch.time("report", () => unusedUnits(job, fitted, samples, own.units));
    const rates = ratesOf(fitted.layer).map((rate, unit) => rate || (earlier.layer.rates?.[unit] ?? 0));
    // An earlier layer above is fitted once, to all the codes.
    const partial = height + 1 < from.layers.length && fitted.codes?.rows !== samples.rows;
    const layer = { ...fitted.layer, rates };
    const codes = partial ? undefined : fitted.codes;
    return cautiously(
      { ...fitted, layer, codes, report: { ...fitted.report, unused } },
      from,
      height,
      samples.rows,
    );
  };
}
