import type { Plan } from "../plan.js";
import { type FullSweep, type Settings, variedIn } from "../sweep.js";
import type { Errors } from "../trial/judge.js";
import { isHopeless, leastNeed, type Measurement } from "../trial/trial.js";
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
  /** The trials in which a run passed `maxSeconds`. The needs below are counts that are enough whatever theirs are. */
  readonly stopped: number;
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

/**
 * The share of trials that succeed with this many samples. After a search, those are the ones that need no more.
 * It leaves out those that were stopped before they could tell, and is absent if no trial is left.
 */
export function successAt(
  trials: readonly Measurement[],
  samples: number,
  sweep: FullSweep,
): ReturnType<typeof estimateShare> | undefined {
  const endings = trials.flatMap((trial): boolean[] => {
    const { need, runs, stopped, floorOnly } = trial;
    if (sweep.samples && !floorOnly) {
      const run = runs.find((each) => each.samples === samples);
      return run || !stopped ? [run?.success ?? false] : [];
    }
    return stopped && samples >= leastNeed(trial) ? [] : [need !== null && need <= samples];
  });
  return endings.length > 0 ? estimateShare(endings.filter(Boolean).length, endings.length) : undefined;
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
  const counts = sweep.samples ?? [...new Set(needs)].filter((need) => need !== null).sort((a, b) => a - b);
  return {
    settings: point.settings,
    trials: trials.length,
    failures: point.outcomes.flatMap((outcome) => (outcome && "error" in outcome ? [outcome.error] : [])),
    pending: point.outcomes.filter((outcome) => outcome === undefined).length,
    succeeded: needs.filter((need) => need !== null).length,
    hopeless: trials.filter(isHopeless).length,
    stopped: trials.filter(({ stopped }) => stopped).length,
    need50: estimateNeed(trials, 0.5),
    need90: estimateNeed(trials, 0.9),
    floor50: estimateQuantile(floors, 0.5),
    floor90: estimateQuantile(floors, 0.9),
    needOverFloor: estimateNeed(trials, 0.5, (need, { floor }) => floor && rounded(need / floor)),
    paperBound: point.bound && Math.round(point.bound),
    layers: lastErrors(trials),
    curve: counts.flatMap((samples) => {
      const success = successAt(trials, samples, sweep);
      return success ? [{ samples, success }] : [];
    }),
  };
}

/** A stopped trial's need is only known to lie above its failures, so it counts for either end as suits that end least. */
function estimateNeed(
  trials: readonly Measurement[],
  share: number,
  figure = (need: number, _trial: Measurement): number | null => need,
): Estimate {
  const estimate = (needOf: (trial: Measurement) => number | null): Estimate =>
    estimateQuantile(
      trials.map((trial) => {
        const need = needOf(trial);
        return need && figure(need, trial);
      }),
      share,
    );
  const { low } = estimate((trial) => (trial.stopped ? leastNeed(trial) : trial.need));
  return { ...estimate(({ need }) => need), low };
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
