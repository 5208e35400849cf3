import type { Plan } from "../plan.js";
import { type FullSweep, type Settings, variedIn } from "../sweep.js";
import type { Errors } from "../trial/judge.js";
import type { Measurement } from "../trial/trial.js";
import { paperBound } from "./bound.js";
import { type Exponent, fitExponents, type Point } from "./exponents.js";
import { type Estimate, estimateQuantile, estimateShare, rounded } from "./intervals.js";

export interface PointSummary {
  readonly settings: Settings;
  /** The trials that ended without an error. The figures below are theirs. */
  readonly trials: number;
  /** The causes of the others, one for each. */
  readonly failures: readonly string[];
  /** The trials that have not run yet, if the sweep was interrupted. */
  readonly pending: number;
  /** The trials that succeeded within the samples allowed. */
  readonly succeeded: number;
  /** The trials that could not, since no unit can show in some layer of their net. */
  readonly hopeless: number;
  /** The samples at which half of the trials succeed. */
  readonly need50: Estimate;
  /** The samples at which nine in ten do. */
  readonly need90: Estimate;
  /** The same two quantiles of the witness floor. */
  readonly floor50: Estimate;
  readonly floor90: Estimate;
  /** The median over the trials of their need divided by their own floor. */
  readonly needOverFloor: Estimate;
  readonly paperBound: number | null;
  /** Per layer of a deep net from the bottom up, the mean errors in the trials' largest runs that failed. */
  readonly layers: readonly Required<Errors>[];
  /** The share of trials that succeed: at each listed count or, after a search, wherever it rises. */
  readonly curve: readonly { readonly samples: number; readonly success: Estimate }[];
}

/** What `summary.json` holds. It has no timings, so one sweep always gives the same. */
export interface Summary {
  readonly sweep: FullSweep;
  readonly points: readonly PointSummary[];
  readonly exponents: readonly Exponent[];
}

/** What a sweep has found so far. */
export interface Results {
  readonly plan: Plan;
  /** Per point. */
  readonly settings: readonly Settings[];
  /** Per trial of the plan. */
  readonly outcomes: Point["outcomes"];
}

export function pointsOf({ plan: { sweep }, settings: points, outcomes }: Results): Point[] {
  return points.map((settings, i) => ({
    settings,
    bound: paperBound(settings, sweep.success),
    outcomes: outcomes.slice(i * sweep.trials, (i + 1) * sweep.trials),
  }));
}

export function measurementsOf({ outcomes }: Point): Measurement[] {
  return outcomes.filter((outcome) => outcome !== undefined && "runs" in outcome);
}

/** The trials that succeed with this many samples. After a search, those are the ones that need no more. */
export function countSuccesses(trials: readonly Measurement[], samples: number, sweep: FullSweep): number {
  return trials.filter(({ need, runs }) =>
    sweep.samples
      ? runs.some((run) => run.samples === samples && run.success)
      : need !== null && need <= samples,
  ).length;
}

export function summarize(sweep: FullSweep, points: readonly Point[]): Summary {
  return {
    sweep,
    points: points.map((point) => summarizePoint(point, sweep)),
    exponents: fitExponents(points, variedIn(sweep)),
  };
}

function summarizePoint(point: Point, sweep: FullSweep): PointSummary {
  const trials = measurementsOf(point);
  const needs = trials.map(({ need }) => need);
  const floors = trials.map(({ floor }) => floor);
  const ratios = trials.map(({ need, floor }) => need && floor && rounded(need / floor));
  const counts = sweep.samples ?? [...new Set(needs)].filter((need) => need !== null).sort((a, b) => a - b);
  return {
    settings: point.settings,
    trials: trials.length,
    failures: point.outcomes.flatMap((outcome) => (outcome && "error" in outcome ? [outcome.error] : [])),
    pending: point.outcomes.filter((outcome) => outcome === undefined).length,
    succeeded: needs.filter((need) => need !== null).length,
    hopeless: trials.filter(({ runs }) => runs.length === 0).length,
    need50: estimateQuantile(needs, 0.5),
    need90: estimateQuantile(needs, 0.9),
    floor50: estimateQuantile(floors, 0.5),
    floor90: estimateQuantile(floors, 0.9),
    needOverFloor: estimateQuantile(ratios, 0.5),
    paperBound: point.bound && Math.round(point.bound),
    layers: lastErrors(trials),
    curve: (trials.length > 0 ? counts : []).map((samples) => ({
      samples,
      success: estimateShare(countSuccesses(trials, samples, sweep), trials.length),
    })),
  };
}

/** What stood between the trials and success. */
function lastErrors(trials: readonly Measurement[]): Required<Errors>[] {
  const failed = trials.flatMap(({ runs }) => {
    const layers = runs.toSorted((a, b) => a.samples - b.samples).findLast(({ success }) => !success)?.layers;
    return layers ? [layers] : [];
  });
  return (failed[0] ?? []).map((_, i) => {
    const mean = (kind: keyof Errors): number =>
      rounded(failed.reduce((sum, layers) => sum + (layers[i]?.[kind] ?? 0), 0) / failed.length);
    return {
      missingEdges: mean("missingEdges"),
      falseEdges: mean("falseEdges"),
      wrongThresholds: mean("wrongThresholds"),
    };
  });
}
