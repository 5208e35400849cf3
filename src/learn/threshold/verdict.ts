/* What may be wrong with a threshold layer. Most ways of being so give a share. */

import type { Job } from "../../engine/job.js";
import { type Flaw, partialIf, verdictOn } from "../../fit/verdict.js";
import { percent } from "../../format.js";
import type { Verdict } from "../../net/report.js";
import { nodesWhere, onesAt, unexplainedAt, type View } from "./description.js";
import { doubtfulUnits, surplusOfSmall } from "./doubts.js";
import { type Evidence, evidenceOf } from "./evidence.js";
import { VERDICT } from "./settings.js";

export interface Judgement {
  readonly verdict: Verdict;
  readonly doubtful: number[];
  /** The verdict's reasons. */
  readonly notes: string[];
  readonly evidence: Evidence;
}

interface Facts {
  readonly fair: number;
  readonly barelyPays: boolean;
  readonly explainedShare: number;
  readonly exactShare: number;
  /** Whether the codes were drawn under a layer above, which lets a patch be as frequent as a true unit. */
  readonly isDriven: boolean;
}

const UNEVEN_NOTE =
  "Some rows have far more unexplained ones than others. They are longer or noisier as a whole, and no unit stands for that.";

function graded(share: number, note: string): Flaw {
  return share > VERDICT.flaw.partial
    ? { verdict: "rough", note }
    : partialIf(share > VERDICT.flaw.recovered, note);
}

/** The share of its ones that the average column has explained. A frequent unit counts only for its own children. */
function explainedPerColumn(view: View): number {
  const used = nodesWhere(view, (node) => onesAt(view, node) > 0);
  return (
    1 - used.reduce((sum, node) => sum + unexplainedAt(view, node) / onesAt(view, node), 0) / used.length
  );
}

export async function judgeLayer(
  job: Job,
  view: View,
  { fair, barelyPays, explainedShare, exactShare, isDriven }: Facts,
): Promise<Judgement> {
  const [evidence, doubtful] = await Promise.all([evidenceOf(job, view, fair), doubtfulUnits(job, view)]);
  const { dependence, orphaned, unseen, unevenRows } = evidence;
  const uneven = unevenRows ? [UNEVEN_NOTE] : [];
  if (view.units === 0) {
    const notes = dependence > 0 ? ["The columns are correlated all the same.", ...uneven] : uneven;
    return { verdict: "none", doubtful, notes, evidence };
  }
  const doubted = doubtful.length / view.units;
  const small = isDriven ? Math.max(0, surplusOfSmall(view)) : 0;
  const { verdict, notes } = verdictOn([
    graded(Number(barelyPays), "The units barely pay for themselves, as scraps of larger causes do."),
    graded(
      dependence,
      `The units leave ${percent(dependence)} of the correlation between the columns, so some are missing or fused.`,
    ),
    graded(
      orphaned,
      `In the average column, ${percent(orphaned)} of the ones have no unit behind them and yet fire with others, so units are missing.`,
    ),
    graded(
      doubted + small > VERDICT.maxDoubtful ? 1 : doubted,
      `${percent(doubted)} of the units are small and rare or overlap others, and may be composites, fragments or patches.`,
    ),
    graded(
      small,
      "Far more units are small than chance would give, and they may only patch their children's missing edges.",
    ),
    partialIf(
      unseen > VERDICT.flaw.recovered,
      "Many rows need a unit that no other row shows, so new rows would need units that the net lacks.",
    ),
    partialIf(
      Math.min(explainedShare, explainedPerColumn(view)) <= 0.5,
      "Most of the ones, in all or in the average column, are put down to noise.",
    ),
    partialIf(
      evidence.onlyRepeats && 1 - exactShare > VERDICT.flaw.recovered,
      "The rows repeat with their misses, so those may be structure that the net lacks, and not noise.",
    ),
    // Noise falls evenly on the rows, and units that are too rare to find do not.
    partialIf(unevenRows && 1 - explainedShare > VERDICT.flaw.recovered),
  ]);
  return { verdict, doubtful, notes: [...notes, ...uneven], evidence };
}
