import { type Flaw, partialIf, verdictOn } from "../../fit/verdict.js";
import { percent, whole } from "../../format.js";
import type { Verdict } from "../../net/report.js";
import type { Census } from "./census.js";
import { type Doubts, isRough, isSound } from "./examine.js";
import { VERDICT } from "./settings.js";

/** What the verdict rests on. */
export interface Findings {
  readonly doubts: Doubts;
  /** Whether the learner gave up, since more rows were no help. */
  readonly stuck: boolean;
  /** Whether there are fewer samples than columns, and no exact fit. */
  readonly fewRows: boolean;
  /** Whether the learner held every sample. */
  readonly allRows: boolean;
  readonly census: Pick<Census, "rows" | "uses" | "distinct">;
  readonly weightError: number;
  readonly forced: boolean;
}

export interface Judgement {
  readonly verdict: Verdict;
  readonly needsMoreSamples: boolean;
  readonly notes: readonly string[];
  /** The units that were seen too seldom to be trusted. */
  readonly rare: readonly number[];
}

export function judge(findings: Findings): Judgement {
  const { doubts, stuck, fewRows, allRows, census, weightError, forced } = findings;
  const { uses, distinct } = census;
  const starved = fewRows || (!isSound(doubts) && allRows && !stuck && !doubts.graded);
  if (uses.length === 0)
    return { verdict: "none", needsMoreSamples: starved, notes: noteOnNoise(doubts), rare: [] };

  const enough = Math.min(VERDICT.wellSeen, Math.max(VERDICT.common * distinct.rows, 2));
  const rare = [...uses.keys()].filter(
    (unit) => uses[unit] < VERDICT.wellSeen || distinct.uses[unit] < enough,
  );
  const repetitive = distinct.rows < VERDICT.repetitive * census.rows;
  const wants = [
    partialIf(
      rare.length > VERDICT.fewUnits * uses.length,
      `Of the ${uses.length} units, ${rare.length} fired in under ${VERDICT.wellSeen} samples, ${repetitive ? `with copies counted once: only ${whole(distinct.rows)} rows are distinct` : "so rarer ones may be missing"}.`,
    ),
    partialIf(
      weightError > VERDICT.wellMeasured,
      `The weights are uncertain by about ${percent(weightError)}.`,
    ),
  ];
  const gaveUp: Flaw = { verdict: "rough", note: "More rows did not help, so the learner stopped early." };
  const judged = verdictOn([
    graded(
      { ...doubts, missing: 0 },
      `${percent(doubts.tangled)} of the units overlap others beyond chance, so they may be pieces or mixtures of the true ones. Units that fire in large groups cause this.`,
    ),
    graded(
      { ...doubts, tangled: 0 },
      `What the units leave over is still correlated, and holds about ${percent(doubts.missing)} of the structure: units are missing or inexact.`,
    ),
    partialIf(
      doubts.graded,
      "The units are on by different amounts from sample to sample. A code is 0 or 1, so each unit has its typical amount, and the rest counts as noise.",
    ),
    partialIf(fewRows || forced),
    ...(stuck ? [gaveUp] : wants),
  ]);
  const wantsMore = !repetitive && (starved || wants.some(({ verdict }) => verdict !== "recovered"));
  return { ...judged, needsMoreSamples: stuck ? fewRows : wantsMore, rare };
}

function graded(doubts: Doubts, note: string): Flaw {
  return isRough(doubts) ? { verdict: "rough", note } : partialIf(!isSound(doubts), note);
}

/** Why samples without units may still look as if they had some. */
function noteOnNoise({ missing, unevenness, spikiness }: Doubts): string[] {
  if (missing > 0) return ["The columns are correlated, but not as by units that are either on or off."];
  if (unevenness > VERDICT.heavy)
    return ["The rows differ in scale. Large values come together for that reason alone."];
  return spikiness > VERDICT.heavy
    ? ["The columns have lone spikes, which coincide no more than by chance."]
    : [];
}
