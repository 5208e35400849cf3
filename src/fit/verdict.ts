/* How far a layer can be trusted. Each learner lists what it has against its layer, and the worst of that decides. */

import { type Verdict, WORST_FIRST } from "../net/report.js";

/** One way of being wrong: the best verdict that it leaves, and how to say so. */
export interface Flaw {
  readonly verdict: Verdict;
  readonly note?: string;
}

export function isWorse(verdict: Verdict, other: Verdict): boolean {
  return WORST_FIRST.indexOf(verdict) < WORST_FIRST.indexOf(other);
}

export function worstOf(verdicts: readonly Verdict[]): Verdict {
  return verdicts.reduce((worst, verdict) => (isWorse(verdict, worst) ? verdict : worst), "recovered");
}

/** The verdict, with its reasons. */
export function verdictOn(flaws: readonly Flaw[]): { verdict: Verdict; notes: string[] } {
  return {
    verdict: worstOf(flaws.map(({ verdict }) => verdict)),
    notes: flaws.flatMap(({ verdict, note }) => (verdict !== "recovered" && note) || []),
  };
}

/** A flaw that may leave the layer's units all true. */
export function partialIf(isSo: boolean, note?: string): Flaw {
  return { verdict: isSo ? "partial" : "recovered", note };
}
