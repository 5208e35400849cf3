/* Fits median need ∝ n^a ρ^b d^c by least squares on the logarithms. */

import { Random } from "../../random.js";
import type { Family, SettingName, Settings } from "../sweep.js";
import type { Outcome } from "../trial/trial.js";
import { type Scales, scalesOf } from "./bound.js";
import { type Estimate, quantile, rounded, TAIL } from "./intervals.js";

export interface Exponent {
  /** The varied settings, such as the method, that the points of this fit share. */
  readonly given: Family;
  readonly of: keyof Scales;
  /** Scales that the sweep changes in step with the fitted ones, so that their effect is in the exponent. */
  readonly includes: readonly (keyof Scales)[];
  readonly points: number;
  /** The exponent of the median need. */
  readonly need: Estimate;
  /** The same fit to the median witness floor. */
  readonly floor: Estimate;
  /** The same fit to the paper's bound. */
  readonly paper: number | null;
  /** Only with the exponent of n, for the median need. */
  readonly law?: {
    /** The exponent of ln n, if that takes the place of n in the fit. */
    readonly ofLog: Estimate;
    /** The geometric mean of the need over the paper's bound. */
    readonly constant: Estimate;
  };
}

export interface Point {
  readonly settings: Settings;
  readonly bound: number | null;
  /** Per trial. Absent for one that has not run yet. */
  readonly outcomes: readonly (Outcome | undefined)[];
}

type Vector = readonly number[];
type Measure = "need" | "floor";

const SCALES = ["n", "rho", "d"] as const;
const SCALED: readonly SettingName[] = ["widths", "degree", "active", "density"];
const RESAMPLES = 1000;
/** Resampling fewer trials than this says little about their spread. */
const MIN_TRIALS = 5;
/** A scale counts as varied on its own if it strays by about 5% from what the others predict. Rounding does less. */
const MIN_SPREAD = 0.05;

/** A fit for each group of points that differ only in n, ρ and d, over those whose median need is known. */
export function fitExponents(points: readonly Point[], varied: readonly SettingName[]): Exponent[] {
  const others = varied.filter((name) => !SCALED.includes(name));
  const groups = new Map<string, Point[]>();
  for (const point of points.filter(({ outcomes }) => Number.isFinite(logMedian(outcomes, "need")))) {
    const { settings } = point;
    const key = JSON.stringify([settings.widths.length, ...others.map((name) => settings[name])]);
    groups.set(key, [...(groups.get(key) ?? []), point]);
  }
  const mixed = new Set(points.map(({ settings }) => settings.widths.length)).size > 1;
  return [...groups.values()].flatMap((group) => {
    const [{ settings }] = group;
    const given = Object.fromEntries(others.map((name) => [name, settings[name]]));
    return fitGroup(group, mixed ? { ...given, depth: settings.widths.length - 1 } : given);
  });
}

function fitGroup(points: readonly Point[], given: Family): Exponent[] {
  const column = (scale: keyof Scales): Vector =>
    points.map(({ settings }) => Math.log(scalesOf(settings)[scale]));
  const beyond = (vector: Vector, scales: readonly (keyof Scales)[]): Vector =>
    residual(vector, [points.map(() => 1), ...scales.map(column)]);
  const apart = (scale: keyof Scales, from: readonly (keyof Scales)[]): Vector => beyond(column(scale), from);
  const logBounds = points.map(({ bound }) => Math.log(bound ?? Number.NaN));
  const constant = (logs: Vector): number =>
    Math.exp(logs.reduce((sum, log, i) => sum + log - logBounds[i], 0) / logs.length);
  const spreads = (vector: Vector): boolean => Math.sqrt(dot(vector, vector) / vector.length) > MIN_SPREAD;
  const fitted: (keyof Scales)[] = [];
  for (const scale of SCALES) if (spreads(apart(scale, fitted))) fitted.push(scale);

  return fitted.map((scale) => {
    // One coefficient of a multiple regression is the slope along what the other columns leave of its own.
    const rest = fitted.filter((other) => other !== scale);
    const slope = slopeAlong(apart(scale, rest));
    const law = scale === "n" && {
      ofLog: bootstrap(points, "need", slopeAlong(beyond(column("n").map(Math.log), rest))),
      constant: bootstrap(points, "need", constant),
    };
    return {
      given,
      of: scale,
      includes: SCALES.filter((other) => !fitted.includes(other) && spreads(apart(other, rest))),
      points: points.length,
      need: bootstrap(points, "need", slope),
      floor: bootstrap(points, "floor", slope),
      paper: known(slope(logBounds)),
      ...(law && { law }),
    };
  });
}

function slopeAlong(axis: Vector): (logs: Vector) => number {
  return (logs) => dot(axis, logs) / dot(axis, axis);
}

/** Trial i has one seed at all points, so it is drawn for all of them at once. */
function bootstrap(points: readonly Point[], measure: Measure, slope: (logs: Vector) => number): Estimate {
  const trials = points[0].outcomes.length;
  const value = known(slope(points.map(({ outcomes }) => logMedian(outcomes, measure))));
  if (value === null || trials < MIN_TRIALS) return { value, low: null, high: null };
  const random = new Random("bootstrap");
  const slopes = Array.from({ length: RESAMPLES }, () => {
    const picks = Array.from({ length: trials }, () => random.below(trials));
    return slope(
      points.map(({ outcomes }) =>
        logMedian(
          picks.map((i) => outcomes[i]),
          measure,
        ),
      ),
    );
  });
  // A resample whose medians are not all known could lie on either side, so it counts against both ends.
  const sorted = (unknown: number): number[] =>
    slopes.map((each) => (Number.isFinite(each) ? each : unknown)).sort((a, b) => (a === b ? 0 : a - b));
  return {
    value,
    low: known(quantile(sorted(Number.NEGATIVE_INFINITY), TAIL)),
    high: known(quantile(sorted(Number.POSITIVE_INFINITY), 1 - TAIL)),
  };
}

function logMedian(outcomes: Point["outcomes"], measure: Measure): number {
  const counts = outcomes.flatMap((outcome) =>
    outcome && "runs" in outcome ? [outcome[measure] ?? Number.POSITIVE_INFINITY] : [],
  );
  return Math.log(quantile(Float64Array.from(counts).sort(), 0.5));
}

/** What is left of `vector` after its least-squares fit by `columns`. */
function residual(vector: Vector, [first, ...rest]: readonly Vector[]): Vector {
  if (first === undefined) return vector;
  const reduce = (other: Vector): Vector => {
    const factor = dot(other, first) / dot(first, first);
    return other.map((value, i) => value - factor * first[i]);
  };
  return residual(reduce(vector), rest.map(reduce));
}

function dot(a: Vector, b: Vector): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}

function known(value: number): number | null {
  return Number.isFinite(value) ? rounded(value) : null;
}
