import { createEngine } from "../engine/engine.js";
import { CofireError } from "../errors.js";
import type { NoiseOptions } from "../net/noise.js";
import { badOption, checkChoice, checkFlag, checkInteger } from "../options.js";
import type { Point } from "./point.js";

export const PART_NAMES = ["scaling", "threads", "kernels", "printed"] as const;

export type PartName = (typeof PART_NAMES)[number];

/** What to measure. */
export interface BenchSettings extends NoiseOptions, Partial<Omit<Point["shape"], "widths">> {
  /** By default all, or `scaling` if there are `widths`, or `kernels` if there is an `only`. */
  parts?: readonly PartName[];
  /** Small sizes and few repeats. */
  quick?: boolean;
  /** Nets of your own, each from the top down. `threads` takes the first. */
  widths?: readonly (readonly number[])[];
  /** Without `widths`, the largest net of `scaling` has 2 to this power units. */
  upTo?: number;
  /** By default 20 per top unit and active one, or the paper's bound. */
  samples?: number;
  method?: Point["method"];
  /** Worker threads, and the most that `threads` tries. By default, one per core. */
  threads?: number;
  /** Each point of a learner is the median of so many runs. */
  repeats?: number;
  /** Only the kernels whose names contain this. */
  only?: string;
}

export type Settings = BenchSettings &
  Required<Pick<BenchSettings, "parts" | "quick" | "method" | "threads">>;

const NAMES = [
  ...["parts", "quick", "widths", "upTo", "samples", "method", "threads", "only", "repeats"],
  ...["degree", "active", "wiring", "observed", "drop", "flip", "noise"],
];
export const POWERS = { least: 10, most: 26 };

/** The settings of the earlier run, if any, with those that are given now. `generate` checks the net's own. */
export function settle(given: BenchSettings, earlier: object = {}): Settings {
  const settings: BenchSettings = Object.fromEntries(
    [...Object.entries(earlier), ...Object.entries(given)].filter(
      ([name, value]) => NAMES.includes(name) && value !== undefined,
    ),
  );
  const { widths, only, upTo, samples, active, repeats } = settings;
  const isList = (value: unknown): boolean => Array.isArray(value) && value.length > 0;
  if (widths !== undefined && !(isList(widths) && widths.every(isList)))
    throw badOption("widths", "a list of nets, such as [[1024, 1024], [4096, 4096]]", widths);
  for (const width of widths?.flat() ?? []) checkInteger("widths", width, 1);
  if (only !== undefined && typeof only !== "string") throw badOption("only", "text", only);
  if (upTo !== undefined) checkInteger("upTo", upTo, POWERS.least, POWERS.most);
  if (given.upTo !== undefined && widths !== undefined)
    throw new CofireError("BAD_OPTION", "upTo does not go with --widths");
  if (samples !== undefined) checkInteger("samples", samples, 1, 2 ** 32);
  if (repeats !== undefined) checkInteger("repeats", repeats, 1);
  if (active !== undefined) checkInteger("active", active, 1);
  const parts = settings.parts ?? (widths ? ["scaling"] : only !== undefined ? ["kernels"] : PART_NAMES);
  if (!isList(parts)) throw badOption("parts", `a list of ${PART_NAMES.join(", ")}`, parts);
  return {
    ...settings,
    parts: [...new Set(parts)].map((part) => checkChoice("parts", part, PART_NAMES)),
    quick: checkFlag("quick", settings.quick),
    method: checkChoice("method", settings.method ?? "default", ["default", "paper"]),
    threads: createEngine({ threads: settings.threads }).threads,
  };
}
