import { isolated } from "../isolate.js";
import type { Point, PointFigures } from "../point.js";
import type { Settings } from "../settings.js";

/** Set where an earlier run has the same measurement. */
export interface Compared {
  /** Its wall and processor time, and how many times as fast this run is by the wall. */
  readonly earlier?: { readonly seconds: number; readonly cpuSeconds?: number; readonly speedUp: number };
}

export interface PointResult extends Point, PointFigures, Compared {
  /** With `repeats`, the least and the most seconds. The other figures are of the median run. */
  readonly range?: readonly [number, number];
}

export interface Summary {
  /** What the results come to, in a sentence, if they are enough for one. */
  readonly finding?: string;
}

export interface Surroundings {
  readonly signal?: AbortSignal;
  readonly withPython: boolean;
  readonly repeats?: number;
}

export interface Part<Result, Figures extends Summary = Summary> {
  measure(settings: Settings, surroundings: Surroundings): AsyncGenerator<Result>;
  /** Both take the results so far, of which there is at least one. */
  summarize(results: readonly Result[], settings: Settings): Figures;
  /** A Vega-Lite spec. Its own types would not pass a user's strict compiler. */
  chart(
    results: readonly Result[],
    figures: Figures,
  ): { title: { text: string; subtitle?: string } } & Record<string, unknown>;
}

const DEGREE = 32;

export async function* measurePoints(
  points: readonly Point[],
  { signal, repeats = 1 }: Surroundings,
): AsyncGenerator<PointResult> {
  for (const point of points) {
    const runs: PointFigures[] = [];
    while (runs.length < repeats) runs.push(await isolated("point", point, signal));
    runs.sort((a, b) => a.seconds - b.seconds);
    const range = [runs[0].seconds, runs[repeats - 1].seconds] as const;
    yield { ...point, ...runs[repeats >> 1], ...(repeats > 1 && { range }) };
  }
}

/** The point that the settings describe, with these widths. */
export function pointOf(
  widths: readonly number[],
  settings: Settings,
  usual: { active: number; samples: (shape: Point["shape"]) => number },
): Point {
  const {
    degree = DEGREE,
    active = usual.active,
    wiring,
    observed,
    method,
    threads,
    drop,
    flip,
    noise,
  } = settings;
  const [only, ...others] = [degree].flat();
  const shape = { widths, degree: others.length === 0 ? only : degree, active, wiring, observed };
  return { shape, samples: settings.samples ?? usual.samples(shape), method, threads, drop, flip, noise };
}

/** The least-squares slope of ln seconds against ln x, or null if x does not even double. */
export function exponentOf(
  results: readonly PointResult[],
  x: (result: PointResult) => number,
): number | null {
  const sizes = results.map(x);
  if (Math.max(...sizes) < 2 * Math.min(...sizes)) return null;
  const xs = sizes.map(Math.log);
  const centre = xs.reduce((sum, value) => sum + value) / xs.length;
  const sum = (of: (i: number) => number): number =>
    xs.reduce((total, value, i) => total + (value - centre) * of(i), 0);
  return sum((i) => Math.log(results[i].seconds)) / sum((i) => xs[i]);
}

export function logAxis(field: string, title: string, format?: string): object {
  return { field, title, type: "quantitative", scale: { type: "log" }, axis: { format } };
}
