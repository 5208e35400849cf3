/* The report on a whole net: its layers' own reports, and what only the outer loop can tell. */

import { listed } from "../format.js";
import type { Samples } from "../matrix/samples.js";
import type { Layer } from "../net/net.js";
import type { NetReport } from "../net/report.js";
import type { FittedLayer } from "./fitted.js";
import { roughly } from "./hints.js";
import { worstOf } from "./verdict.js";

/** A unit takes about ten uses, so in fewer samples than this even one that is on in a tenth of them can hide. */
const FEWEST_TO_RULE_OUT = 100;
/** Well above a coin's rate, and below the estimate for a constant column of a few dozen samples. */
const MOSTLY_ON = 0.75;
/** A threshold layer's `noise` has this many rates per node, of which the first is the idle one. */
const RATES_PER_NODE = 3;
/** The mean positive children of units that mostly have two. */
const PAIR = 2.5;
const PAIRED =
  "The layer above only joins these units in pairs, so they may be halves of true units, or fusions and their patches.";
const TRY_SOFT = "For a noisy table, try --soft, which fits logistic layers.";

export interface Ending {
  /** Whether another layer was allowed, and none was found. */
  readonly stoppedEarly: boolean;
  /** What it would take to learn that layer, if the rows show traces of one. */
  readonly samplesNeeded?: number;
}

export function reportOn(samples: Samples, stack: readonly FittedLayer[], ending: Ending): NetReport {
  const [bottom] = stack;
  const { samplesNeeded = 0 } = ending;
  // Units that explain a rough layer's codes are no truer than those.
  const firstRough = stack.findIndex(({ report }) => report.verdict === "rough");
  const isPaired = stack.map(
    ({ report }, i) => report.verdict === "recovered" && onlyPairs(stack[i + 1]?.layer),
  );
  const layers = stack.map(({ report }, i) => {
    if (firstRough >= 0 && i > firstRough) return { ...report, verdict: "rough" as const };
    return isPaired[i] ? { ...report, verdict: "partial" as const } : report;
  });
  const notes = stack.flatMap(({ notes }, i) =>
    [...notes, ...(isPaired[i] ? [PAIRED] : [])].map((note) =>
      stack.length > 1 ? `Layer ${i}: ${note}` : note,
    ),
  );
  const { rows, columns } = samples;
  const estimate =
    ending.stoppedEarly && samplesNeeded > rows
      ? `The samples are too few to learn it: it would take about ${roughly(samplesNeeded)}.`
      : undefined;
  const explainsLittle = bottom.layer.activation === "threshold" && bottom.report.explainedShare < 0.5;
  if (bottom.layer.units === 0) {
    const tooFew = rows < Math.max(FEWEST_TO_RULE_OUT, columns) && bottom.report.exactShare < 1;
    if (estimate !== undefined || tooFew) layers[0] = { ...bottom.report, needsMoreSamples: true };
    const note = noStructureNote(estimate, tooFew);
    notes.unshift(explainsLittle ? `${note} ${TRY_SOFT}` : note);
  } else {
    notes.push(...mostlyOnNote(bottom.layer, samples.labels));
    const why = ending.stoppedEarly ? "It could not be learned." : "A greater depth would allow it.";
    if (samplesNeeded > 0) notes.push(`The codes hint at a layer ${stack.length}. ${estimate ?? why}`);
    if (explainsLittle) notes.push(`The net explains under half of the ones. ${TRY_SOFT}`);
  }
  const { heldOut } = bottom;
  const verdicts = layers.flatMap((layer) => layer.verdict ?? []);
  const verdict =
    verdicts.length === layers.length && worstOf([...verdicts, samplesNeeded > 0 ? "partial" : "recovered"]);
  return { ...(verdict && { verdict }), samples: rows, layers, notes, ...(heldOut && { heldOut }) };
}

function onlyPairs(above: Layer | undefined): boolean {
  return above !== undefined && above.weights.filter((weight) => weight > 0).length < PAIR * above.units;
}

function noStructureNote(estimate: string | undefined, tooFew: boolean): string {
  if (estimate !== undefined)
    return `No structure was found, though the samples hint at a layer. ${estimate}`;
  if (tooFew) return "No structure was found, but the samples are too few to rule it out.";
  return "No structure was found: no hidden unit would shorten the samples' description.";
}

/** One constant column leaves no sample exact, which is puzzling until the column is named. */
function mostlyOnNote({ activation, nodes, noise, exact }: Layer, labels: Samples["labels"]): string[] {
  if (activation !== "threshold" || noise === undefined || exact) return [];
  const names: (string | number)[] = [];
  for (let node = 0; node < nodes; node++) {
    if (noise[RATES_PER_NODE * node] > MOSTLY_ON) names.push(labels?.[node] ?? node);
  }
  if (names.length === 0) return [];
  return [
    `These columns are mostly on with no unit behind them, so their ones count as noise: ${listed(names)}.`,
  ];
}
