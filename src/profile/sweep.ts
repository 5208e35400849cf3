import { z } from "zod";

/** Past these, a sweep would not end, or its charts could not be read. */
export const LIMITS = { trials: 10_000, points: 256, counts: 100, allTrials: 100_000 };
const DEFAULT_TRIALS = 10;
const DEFAULT_MAX_SAMPLES = 1_000_000;
/** Agreement is measured on 2,048 inputs, which can't tell shares above this apart. */
const MAX_AGREEMENT = 0.999;

/** Only the types. The calls that take these settings check their ranges. */
const SETTINGS = {
  widths: z.array(z.number()),
  degree: z.union([z.number(), z.array(z.number())], "expected a number, or a list with one per layer"),
  active: z.number(),
  density: z.number().gt(0).max(1),
  weights: z.enum(["signs", "real", "ones"]),
  wiring: z.enum(["random", "regular"]),
  observed: z.enum(["threshold", "linear"]),
  drop: z.number(),
  flip: z.number(),
  noise: z.number(),
  method: z.enum(["default", "paper"]),
  order: z.literal([2, 3]),
};

type Lists = { [Name in keyof typeof SETTINGS]: z.ZodArray<(typeof SETTINGS)[Name]> };

function listOf<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  const distinct = (values: unknown[]): boolean => new Set(values.map(String)).size === values.length;
  return z.array(item).min(1).refine(distinct, "has a value twice");
}

const lists = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, type]) => [name, listOf(type)]),
) as Lists;
const family = z.strictObject(SETTINGS).partial();
const count = z
  .int()
  .min(1)
  .max(2 ** 32);

export const sweepSchema = z.strictObject({
  title: z.string().optional(),
  family: family.default({}),
  vary: z.strictObject(lists).partial().default({}),
  success: z
    .union(
      [z.enum(["edges", "positive"]), z.strictObject({ agreement: z.number().gt(0).max(MAX_AGREEMENT) })],
      `expected "edges", "positive" or { "agreement": a share up to ${MAX_AGREEMENT} }`,
    )
    .default("edges"),
  trials: z.int().min(1).max(LIMITS.trials).default(DEFAULT_TRIALS),
  samples: listOf(count).max(LIMITS.counts).optional(),
  maxSamples: count.default(DEFAULT_MAX_SAMPLES),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32)
    .default(1),
});

/** What a sweep file holds. docs/sample-complexity.md explains each key. */
export type Sweep = z.input<typeof sweepSchema>;
/** A sweep with its defaults filled in. */
export type FullSweep = z.output<typeof sweepSchema>;
export type Success = FullSweep["success"];
export type Family = z.output<typeof family>;
export type SettingName = keyof Family;

/** One point of a sweep: the options of `generate`, the noise of `sample`, and the learner. */
export type Settings = Family & Required<Pick<Family, "widths" | "degree" | "active" | "method">>;

/** The settings that a sweep varies, in the order of the schema, whatever the order in its file. */
export function variedIn(sweep: FullSweep): SettingName[] {
  return (Object.keys(SETTINGS) as SettingName[]).filter((name) => sweep.vary[name] !== undefined);
}
