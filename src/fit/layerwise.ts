/* The paper's outer loop: learn a layer, encode the samples, and learn the next layer from the codes. */

import type { Samples } from "../matrix/samples.js";
import { encodeLazily } from "../net/encode/encode.js";
import type { Net } from "../net/net.js";
import type { NetReport } from "../net/report.js";
import type { FitLayer, FitSettings, FittedLayer } from "./fitted.js";
import { tracesOf } from "./hints.js";
import { type Ending, reportOn } from "./report.js";

/** A true layer saves most of its rows' cost. Small flaws in the layer below let a false one save a few percent. */
export const MIN_SAVING = 0.1;
/** A layer that is not kept and yet saves this much shows that the top units are not independent. */
const HINT_SAVING = 0.03;

/** Decoding passes through every layer, and loses the ones that a hidden layer leaves unexplained. */
export function isWorthKeeping({ saving, report, namesRows }: FittedLayer): boolean {
  const isEarlier = report.unused !== undefined;
  return isEarlier || (saving >= MIN_SAVING && report.explainedShare > 0.5 && !namesRows);
}

/** The settings for the layer above these. Its turns are told as those of the whole net. */
function above(stack: readonly FittedLayer[], settings: FitSettings): FitSettings {
  const below = stack.reduce((sum, { cost = 0 }) => sum + cost, 0);
  const widths = stack.map(({ layer }) => layer.units);
  return {
    ...settings,
    height: stack.length,
    proposals: stack[stack.length - 1].proposals,
    onTurn: (turn) =>
      settings.onTurn?.({ ...turn, cost: below + turn.cost, units: [...widths, ...turn.units] }),
  };
}

/** The codes of all the `rows`. */
async function codesOf({ layer, codes }: FittedLayer, rows: Samples, { job }: FitSettings): Promise<Samples> {
  return codes?.rows === rows.rows ? codes : encodeLazily(job, layer, rows);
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
  const ready = [...(top.above ?? [])];
  // Held-out rows have chosen the depth of a logistic net.
  if (top.layer.activation === "logistic")
    return netOf(samples, [top, ...ready], null, { stoppedEarly: false });
  const stack = [top];
  let isHinted = false;
  while (top.layer.units > 0 && (ready.length > 0 || !top.lost) && stack.length < depth) {
    const codes = await codesOf(top, rows, settings);
    const next =
      ready.shift() ?? (await fitLayer(codes, { ...above(stack, settings), hidden: top.codes ?? codes }));
    if (!isWorthKeeping(next)) {
      isHinted = next.saving > HINT_SAVING && !next.namesRows;
      break;
    }
    ready.push(...(next.above ?? []));
    stack.push(next);
    top = next;
    rows = codes;
  }
  const found = top.layer.units > 0 ? stack.length : 0;
  const topRows = found > 0 ? (top.codes ?? (await encodeLazily(job, top.layer, rows))) : rows;
  const traces =
    topRows.kind === "binary" ? await stopwatch.time("report", () => tracesOf(job, topRows)) : undefined;
  const topActive = found > 0 ? (traces?.fixedCount ?? null) : null;
  return netOf(samples, stack, topActive, {
    stoppedEarly: found < depth,
    samplesNeeded: traces?.samplesNeeded ?? (isHinted ? samples.rows : undefined),
  });
}
