/* Makes a learned threshold layer reproduce every sample. */

import { CofireError } from "../../errors.js";
import type { FitLayer, FitSettings, FittedLayer } from "../../fit/fitted.js";
import { isWorthKeeping } from "../../fit/layerwise.js";
import { counted } from "../../format.js";
import {
  concatLists,
  countItems,
  countRows,
  type Lists,
  ListsBuilder,
  sliceLists,
} from "../../matrix/lists.js";
import type { Samples } from "../../matrix/samples.js";
import { isPlain } from "../../net/encode/exact.js";
import type { Layer } from "../../net/net.js";
import { coverTask } from "./cover.js";
import { revising } from "./revise.js";
import { checkRoom, survey } from "./survey.js";

const NO_UNITS: Lists = { indptr: Int32Array.of(0), indices: Int32Array.of() };

function layerOf(nodes: number, { indptr, indices }: Lists, weights = new Float32Array()): Layer {
  return { activation: "threshold", exact: true, units: indptr.length - 1, nodes, indptr, indices, weights };
}

/** The layer with its plain units first, so that the encoder draws proposals from all. The `earlier` ones stay put. */
function plainFirst(layer: Layer, earlier: number): Layer {
  const { indptr, indices, weights } = layer;
  const units = Array.from({ length: layer.units }, (_, unit) => unit);
  const plain = units.map((unit) => Number(unit < earlier || isPlain(layer, unit)));
  const children = new ListsBuilder();
  const moved = new Float32Array(indices.length);
  for (const unit of units.sort((a, b) => plain[b] - plain[a])) {
    moved.set(weights.subarray(indptr[unit], indptr[unit + 1]), children.length);
    children.copyRow(layer, unit);
  }
  return layerOf(layer.nodes, children.finish(), moved);
}

function withPlainUnits(layer: Layer, added: Lists): Layer {
  const weights = new Float32Array(countItems(layer) + countItems(added)).fill(1);
  weights.set(layer.weights);
  return layerOf(layer.nodes, concatLists([layer, added]), weights);
}

async function makeExact(fitted: FittedLayer, samples: Samples, settings: FitSettings): Promise<FittedLayer> {
  const { job, seed } = settings;
  const { columns, rows } = samples;
  // With +1 edges alone the aim is the fewest units, and the learned ones are only hints.
  const fewest = settings.weights === "ones";
  const earlier = settings.earlier?.layer.units ?? 0;
  const first = sliceLists(fitted.layer, 0, earlier);
  const kept = fewest ? withPlainUnits(layerOf(columns, NO_UNITS), first) : plainFirst(fitted.layer, earlier);
  await checkRoom(job, kept, samples);
  const before = await survey(job, kept, samples);
  const hints = fewest ? fitted.layer : NO_UNITS;
  const { parts } = before;
  const added = parts.length > 0 ? await job.run(coverTask, { parts, columns, hints, seed }) : NO_UNITS;
  const layer = withPlainUnits(kept, added);
  const { inexact, uses } = parts.length > 0 ? await survey(job, layer, samples) : before;
  if (inexact > 0) throw new CofireError("WORKER_FAILED", `the exact cover missed ${inexact} samples`);

  const loners = uses.reduce((count, used) => count + Number(used === 1), 0);
  return {
    layer: { ...layer, rates: Float32Array.from(uses, (used) => used / rows) },
    report: {
      // Units that are added to cover samples, or chosen to be few, are no evidence of causes.
      verdict: layer.units === 0 ? "none" : fewest || parts.length > 0 ? "rough" : fitted.report.verdict,
      units: layer.units,
      edges: countItems(layer),
      negativeEdges: fitted.report.negativeEdges,
      meanActive: uses.reduce((sum, used) => sum + used, 0) / rows,
      exactShare: 1,
      explainedShare: 1,
      noise: { falseOn: 0, falseOff: 0 },
      needsMoreSamples: loners > 0 || (!fewest && fitted.report.needsMoreSamples),
    },
    notes: notesOn(fewest ? 0 : countRows(added), before.inexact, loners),
    saving: fitted.saving,
  };
}

function notesOn(added: number, inexact: number, loners: number): string[] {
  return [
    ...(added > 0
      ? [`It took ${counted(added, "more unit")} to reproduce the last ${counted(inexact, "sample")}.`]
      : []),
    ...(loners > 0
      ? [`A single sample is the only use of ${counted(loners, "unit")}, so new samples may need new units.`]
      : []),
  ];
}

/**
 * A learner whose layers reproduce their rows. Codes of the top layer rebuild a sample only if every layer on
 * the way down does, so this holds for each layer that the net will keep.
 */
export function exactly(fitLayer: FitLayer): FitLayer {
  return async (samples, settings) => {
    const { job, stopwatch, weights, hidden, earlier } = settings;
    if (!hidden && !earlier && weights === "ones")
      await checkRoom(job, layerOf(samples.columns, NO_UNITS), samples);
    const fitted = await revising(fitLayer)(samples, { ...settings, plain: true });
    if (hidden && !earlier && !isWorthKeeping(fitted)) return fitted;
    return stopwatch.time("cover", () => makeExact(fitted, samples, settings));
  };
}
