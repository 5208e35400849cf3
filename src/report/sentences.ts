/* What the terminal and the page say in the same words. */

import { counted, rough } from "../format.js";
import { nameOf } from "../net/names.js";
import type { Layer } from "../net/net.js";
import type { NetReport, Verdict } from "../net/report.js";

/** More distinct thresholds than this are given as a range. */
const MAX_LEVELS = 6;

/** Such as "unit 3", or with a name "unit 3 (support)". */
export function unitPhrase(layer: Layer, unit: number): string {
  const name = nameOf(layer, unit);
  return name === undefined ? `unit ${unit}` : `unit ${unit} (${name})`;
}

export function heldOutSentence({
  samples,
  logLikelihood,
  independent,
}: NonNullable<NetReport["heldOut"]>): string {
  return `On ${counted(samples, "held-out sample")}, the log-likelihood is ${logLikelihood.toFixed(2)} nats a sample, against ${independent.toFixed(2)} for independent columns.`;
}

/** Nothing unless it is a threshold layer that has thresholds. */
export function thresholdsSentence({ activation, thresholds }: Layer): string | undefined {
  if (activation !== "threshold" || thresholds === undefined) return undefined;
  const sorted = thresholds.toSorted();
  const levels: string[] = [];
  for (let start = 0, end = 0; start < sorted.length && levels.length <= MAX_LEVELS; start = end) {
    while (sorted[end] === sorted[start]) end++;
    levels.push(`${rough(sorted[start])} at ${counted(end - start, "node")}`);
  }
  const range = `from ${rough(sorted[0])} to ${rough(sorted[sorted.length - 1])}`;
  return `Thresholds: ${levels.length > MAX_LEVELS ? range : levels.join(", ")}. A child marked [>t] is on when its sum is above t.`;
}

/** What follows the name of a threshold layer's child, unless its threshold is 0. */
export function thresholdMark({ activation, thresholds }: Layer, node: number): string {
  return activation === "threshold" && thresholds?.[node] ? ` [>${rough(thresholds[node])}]` : "";
}

const MEANINGS: Readonly<Record<Verdict, string>> = {
  recovered: "The net accounts for the samples up to independent noise.",
  partial: "Most units are sound, and something is left.",
  rough: "The net describes the samples, but its units should not be taken for their true causes.",
  none: "No hidden unit was found.",
};

export function verdictSentence(verdict: Verdict): string {
  return `Verdict: ${verdict}. ${MEANINGS[verdict]}`;
}
