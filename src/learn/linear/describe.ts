import type { FittedLayer } from "../../fit/fitted.js";
import type { Samples } from "../../matrix/samples.js";
import type { Census } from "./census.js";
import { costOf, noiseCost } from "./cost.js";
import type { Doubts } from "./examine.js";
import type { Finished } from "./finish.js";
import { layerOf, sum } from "./model.js";
import { judge } from "./verdict.js";
import type { WorkingSet } from "./working-set.js";

const NAMES_SHOWN = 3;

/** How learning ended. */
interface Outcome {
  readonly finished: Finished;
  readonly census: Census;
  readonly doubts: Doubts;
  readonly stuck: boolean;
}

/** Where the rows came from. */
type Source = Pick<WorkingSet, "samples" | "wildRows" | "holdsAll">;

/** The layer of no units, for sparse samples in which no two columns meet often enough to have a parent. */
export function describeScatter(samples: Samples, variances: Float64Array): FittedLayer {
  const silent = variances.every((variance) => variance === 0);
  const finished = {
    layer: { ...layerOf([], [], samples.columns), noise: Float32Array.from(variances, Math.sqrt) },
    tangled: [],
    totalVariances: variances,
    weightError: 0,
    forced: false,
    hasOffsetUnit: false,
    unexplainedMeans: [],
    othersSilent: false,
  };
  const counts = { rows: samples.rows, uses: new Float64Array() };
  const census = { ...counts, distinct: counts, exactRows: 0, missed: [], codes: undefined };
  const doubts = {
    tangled: 0,
    tangledUnits: [],
    missing: 0,
    graded: false,
    unevenness: 1,
    spikiness: silent ? 1 : Number.POSITIVE_INFINITY,
  };
  return describe({ samples, wildRows: [], holdsAll: true }, { finished, census, doubts, stuck: false });
}

/** The layer with its rates over all samples, its report and its notes. */
export function describe(set: Source, { finished, census, doubts, stuck }: Outcome): FittedLayer {
  const { samples } = set;
  const { totalVariances, weightError, forced, othersSilent } = finished;
  const layer = { ...finished.layer, rates: Float32Array.from(census.uses, (uses) => uses / census.rows) };
  const residual = sum(Float64Array.from(layer.noise, (deviation) => deviation ** 2));
  const total = sum(totalVariances);
  const exactShare = othersSilent ? census.exactRows / census.rows : 0;
  const fewRows = samples.rows < samples.columns && exactShare < 1;
  const findings = { doubts, stuck, fewRows, allRows: set.holdsAll, census, weightError, forced };
  const { verdict, needsMoreSamples, notes, rare } = judge(findings);
  const doubtful = [...new Set([...finished.tangled, ...rare])].sort((a, b) => a - b);
  const report = {
    verdict,
    units: layer.units,
    edges: layer.weights.length,
    negativeEdges: sum(layer.weights.map((weight) => +(weight < 0))),
    meanActive: sum(census.uses) / census.rows,
    exactShare,
    explainedShare: layer.units > 0 ? Math.max(0, 1 - residual / total) : 0,
    noise: { deviation: Math.sqrt(residual / layer.nodes) },
    needsMoreSamples,
    ...(doubtful.length > 0 && { doubtful }),
  };
  return {
    layer,
    report,
    ...(census.codes && { codes: census.codes }),
    // The codes of mixtures have structure of their own, and it means nothing.
    ...(verdict === "rough" && { above: [] }),
    notes: [...notesOn(set, finished, fewRows), ...notes],
    saving: savingOf({ ...finished, layer }, samples.rows),
  };
}

function notesOn({ samples, wildRows }: Source, finished: Finished, fewRows: boolean): string[] {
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
      `Rows with wild values were left out of the fit, and their codes mean little. Of the rows that were read, ${wildRows.length} had them, such as row ${wildRows[0]} (counting from 0).`,
    constant.length > 0 && `No unit drives a constant column, so the net gives 0 for: ${names(constant)}.`,
    shifted.length > 0 &&
      `No unit drives these columns, so the net gives 0 in place of their mean: ${names(shifted)}.`,
    hasOffsetUnit &&
      `The columns are not 0 when no unit is on. Unit ${layer.units - 1} is always on, and carries that offset.`,
    forced &&
      "The weights were rounded to the kind that was asked for, but the samples suggest other weights.",
  ].filter((note) => note !== false);
}

function savingOf({ layer, totalVariances }: Finished, rows: number): number {
  if (layer.weights.length === 0) return 0;
  const variances = totalVariances.map((total, node) => (total > 0 ? layer.noise[node] ** 2 / total : 0));
  const alone = noiseCost(1) * totalVariances.filter((total) => total > 0).length;
  return Math.max(0, 1 - costOf({ layer, variances }, rows) / alone);
}
