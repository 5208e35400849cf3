/* The paper's outer loop: learn a layer, encode the samples, and learn the next layer from the codes. */

import type { Samples } from "../matrix/samples.js";
import { encodeLazily } from "../net/encode/encode.js";
import type { Net } from "../net/net.js";
import type { NetReport } from "../net/report.js";
import type { FitLayer, FitSettings, FittedLayer } from "./fitted.js";
import { type Ending, reportOn } from "./report.js";
import { tracesOf } from "./traces.js";

/** A true layer saves most of its rows' cost. Small flaws in the layer below let a false one save a few percent. */
export const MIN_SAVING = 0.1;

/** Decoding passes through every layer, and loses the ones that a hidden layer leaves unexplained. */
export function isWorthKeeping({ saving, report }: FittedLayer): boolean {
  const isEarlier = report.unused !== undefined;
  return isEarlier || (saving >= MIN_SAVING && report.explainedShare > 0.5);
}

/** The layer above `below`, if there is one, and the codes that it was or would be learned from. */
async function fitAbove(
  below: FittedLayer,
  rows: Samples,
  fitLayer: FitLayer,
  settings: FitSettings,
): Promise<{ fitted: FittedLayer | undefined; codes: Samples }> {
  const atHand = below.codes;
  const codes = atHand?.rows === rows.rows ? atHand : await encodeLazily(settings.job, below.layer, rows);
  const fitted = await fitLayer(codes, { ...settings, hidden: atHand ?? codes });
  return { fitted: isWorthKeeping(fitted) ? fitted : undefined, codes };
}

function netOf(
  samples: Samples,
  stack: readonly FittedLayer[],
  topActive: number | null,
  ending: Ending,
): Net & { report: NetReport } {
  const { labels } = samples;
  const layers = stack.map(({ layer }) => layer);
  return { layers, topActive, ...(labels && { labels }), report: reportOn(samples, stack, ending) };
}

/** Learns up to `depth` layers from the bottom up, and stops early where no structure is left. */
export async function learnLayers(
  samples: Samples,
  depth: number,
  fitLayer: FitLayer,
  settings: FitSettings,
): Promise<Net & { report: NetReport }> {
  const { job, stopwatch } = settings;
  const { labels: _, ...unlabelled } = samples;
  let rows: Samples = unlabelled;
  // Tasks copy the names. That is dear beside sparse rows, and only a linear layer's own notes use them.
  let top = await fitLayer(samples.kind === "real" ? samples : rows, settings);
  if (top.above !== undefined) return netOf(samples, [top, ...top.above], null, { stoppedEarly: false });
  const stack = [top];
  while (top.layer.units > 0 && !top.lost && stack.length < depth) {
    const { fitted, codes } = await fitAbove(top, rows, fitLayer, {
      ...settings,
      height: stack.length,
    });
    if (fitted === undefined) break;
    stack.push(fitted);
    top = fitted;
    rows = codes;
  }
  const found = top.layer.units > 0 ? stack.length : 0;
  const above = found > 0 ? (top.codes ?? (await encodeLazily(job, top.layer, rows))) : rows;
  const traces =
    above.kind === "binary" ? await stopwatch.time("report", () => tracesOf(job, above)) : undefined;
  const topActive = found > 0 ? (traces?.fixedCount ?? null) : null;
  return netOf(samples, stack, topActive, {
    stoppedEarly: found < depth,
    samplesNeeded: traces?.samplesNeeded,
  });
}
