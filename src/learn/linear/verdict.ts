import { percent } from "../../format.js";
import type { Verdict } from "../../net/report.js";
import { type Doubts, isRough, isSound } from "./examine.js";

/** A unit seen less often than this is barely known. From this share of them, others were likely not seen enough. */
const WELL_SEEN = 20;
const FEW_UNITS = 0.02;
/** Weights with a larger standard error, as a share of their size, would still move visibly. */
const WELL_MEASURED = 0.05;
/** Noise is not Gaussian when a fourth moment is this many times a Gaussian's. */
const HEAVY = 2;

/** What the verdict rests on. */
export interface Findings {
  readonly doubts: Doubts;
  /** Whether the learner gave up, since more rows were no help. */
  readonly stuck: boolean;
  /** Whether there are fewer samples than columns, and no exact fit. */
  readonly fewRows: boolean;
  /** Whether the learner held every sample. */
  readonly allRows: boolean;
  /** Per unit, the samples in which it fires. */
  readonly uses: Float64Array;
  readonly weightError: number;
  readonly forced: boolean;
}

export interface Judgement {
  readonly verdict: Verdict;
  readonly needsMoreSamples: boolean;
  readonly notes: readonly string[];
}

export function judge(findings: Findings): Judgement {
  const { doubts, stuck, fewRows, allRows, uses, weightError, forced } = findings;
  const sound = isSound(doubts);
  const starved = fewRows || (!sound && allRows && !stuck);
  if (uses.length === 0) return { verdict: "none", needsMoreSamples: starved, notes: noteOnNoise(doubts) };

  const rare = uses.filter((count) => count < WELL_SEEN).length;
  const wants = [
    rare > FEW_UNITS * uses.length &&
      `Of the ${uses.length} units, ${rare} fired in under ${WELL_SEEN} samples, so rarer ones may be missing.`,
    weightError > WELL_MEASURED && `The weights are uncertain by about ${percent(weightError)}.`,
  ].filter((note) => note !== false);
  const flaws = [
    !isSound({ ...doubts, missing: 0 }) &&
      `${percent(doubts.tangled)} of the units overlap others beyond chance, so they may be pieces or mixtures of the true ones. Units that fire in large groups cause this.`,
    !isSound({ ...doubts, tangled: 0 }) &&
      `What the units leave over is still correlated, and holds about ${percent(doubts.missing)} of the structure: units are missing or inexact.`,
  ].filter((note) => note !== false);
  if (stuck) {
    const notes = [...flaws, "More rows did not help, so the learner stopped early."];
    return { verdict: "rough", needsMoreSamples: fewRows, notes };
  }
  const needsMoreSamples = starved || wants.length > 0;
  const recovered = sound && !needsMoreSamples && !forced;
  return {
    verdict: isRough(doubts) ? "rough" : recovered ? "recovered" : "partial",
    needsMoreSamples,
    notes: [...flaws, ...wants],
  };
}

/** Why samples without units may still look as if they had some. */
function noteOnNoise({ missing, unevenness, spikiness }: Doubts): string[] {
  if (missing > 0) return ["The columns are correlated, but not as by units that are either on or off."];
  if (unevenness > HEAVY)
    return ["The rows differ in scale. Large values come together for that reason alone."];
  return spikiness > HEAVY ? ["The columns have lone spikes, which coincide no more than by chance."] : [];
}
