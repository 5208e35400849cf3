import type { FittedLayer } from "../../fit/fitted.js";
import type { Census } from "./census.js";
import type { Finished } from "./finish.js";
import { NOISE_FLOOR, sum } from "./model.js";
import type { WorkingSet } from "./working-set.js";

/** A unit seen less often than this is barely known, and hints at others that were not seen enough. */
const WELL_SEEN = 20;
/** Weights with a larger standard error, as a share of their size, would still move visibly. */
const WELL_MEASURED = 0.05;
const NAMES_SHOWN = 3;
const UNSETTLED =
  "The units did not settle as rows were added, so many may be mixtures. Units that nearly always fire in the same groups cause this.";

/** The layer with its rates over all samples, its report and its notes. */
export function describe(set: WorkingSet, finished: Finished, census: Census, settled: boolean): FittedLayer {
  const { samples } = set;
  const { totalVariances, weightError, othersSilent } = finished;
  const layer = { ...finished.layer, rates: Float32Array.from(census.uses, (uses) => uses / census.rows) };
  const residual = sum(Float64Array.from(layer.noise, (deviation) => deviation ** 2));
  const total = sum(totalVariances);
  const exactShare = othersSilent ? census.exactRows / census.rows : 0;
  const fewRows = samples.rows < samples.columns && exactShare < 1;
  const report = {
    units: layer.units,
    edges: layer.weights.length,
    negativeEdges: sum(layer.weights.map((weight) => +(weight < 0))),
    meanActive: sum(census.uses) / census.rows,
    exactShare,
    explainedShare: layer.units > 0 ? Math.max(0, 1 - residual / total) : 0,
    noise: { deviation: Math.sqrt(residual / layer.nodes) },
    needsMoreSamples: fewRows || weightError > WELL_MEASURED || census.uses.some((uses) => uses < WELL_SEEN),
  };
  return {
    layer,
    report,
    ...(census.codes && { codes: census.codes }),
    notes: [...(settled ? [] : [UNSETTLED]), ...notesOn(set, finished, fewRows)],
    saving: savingOf({ ...finished, layer }, samples.rows),
  };
}

function notesOn({ samples, wildRows }: WorkingSet, finished: Finished, fewRows: boolean): string[] {
  const { totalVariances, unexplainedMeans, hasOffsetUnit, forced, layer } = finished;
  const names = (nodes: readonly number[]): string => {
    const shown = nodes.slice(0, NAMES_SHOWN).map((node) => samples.labels?.[node] ?? node);
    return shown.join(", ") + (nodes.length > NAMES_SHOWN ? ` and ${nodes.length - NAMES_SHOWN} more` : "");
  };
  const constant = unexplainedMeans.filter((node) => totalVariances[node] === 0);
  const shifted = unexplainedMeans.filter((node) => totalVariances[node] > 0);
  return [
    fewRows &&
      `There are fewer samples (${samples.rows}) than columns (${samples.columns}), so units may be missing or inexact.`,
    wildRows.length > 0 &&
      `Rows with wild values in most columns were left out of the fit, and their codes mean little. Of the rows that were read, ${wildRows.length} had them, such as row ${wildRows[0]} (counting from 0).`,
    constant.length > 0 && `No unit drives a constant column, so the net gives 0 for: ${names(constant)}.`,
    shifted.length > 0 &&
      `No unit drives these columns, so the net gives 0 in place of their mean: ${names(shifted)}.`,
    hasOffsetUnit &&
      `The columns are not 0 when no unit is on. Unit ${layer.units - 1} is always on, and carries that offset.`,
    forced &&
      "The weights were rounded to the kind that was asked for, but the samples suggest other weights.",
  ].filter((note) => note !== false);
}

/** Values are coded to the precision of the noise floor, with the layer and without it. */
function savingOf({ layer, totalVariances }: Finished, rows: number): number {
  const nats = (share: number): number => Math.log1p(share / NOISE_FLOOR) / 2;
  const entropy = (p: number): number => (p > 0 && p < 1 ? -p * Math.log(p) - (1 - p) * Math.log1p(-p) : 0);
  const alone = sum(totalVariances.map((total) => (total > 0 ? nats(1) : 0)));
  const left = sum(
    totalVariances.map((total, node) => (total > 0 ? nats(layer.noise[node] ** 2 / total) : 0)),
  );
  const edges = layer.weights.length;
  if (edges === 0) return 0;
  const edgeCost = edges * (Math.log((layer.units * layer.nodes) / edges) + 2);
  return Math.max(0, 1 - (left + sum(layer.rates.map(entropy)) + edgeCost / rows) / alone);
}
