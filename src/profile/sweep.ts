import { z } from "zod";

/** Past these, a sweep would not end, or its charts could not be read. */
export const LIMITS = { trials: 10_000, points: 256, counts: 100, allTrials: 100_000 };
const DEFAULT_TRIALS = 10;
const DEFAULT_MAX_SAMPLES = 1_000_000;
/** Agreement is measured on 2,048 inputs, which can't tell shares above this apart. */
const MAX_AGREEMENT = 0.999;

/** What a user may call a learner or a source of nets. */
export const NAME = {
  pattern: /^[\p{L}\d][\p{L}\d_.+-]{0,23}$/u,
  rule: "a name of up to 24 letters, digits and _ . + -",
};
const MAX_DEPTH = 64;

const name = z.string().regex(NAME.pattern, `expected ${NAME.rule}`);

/** Only the types. The calls that take these settings check their ranges. */
const SETTINGS = {
  nets: name,
  widths: z.array(z.number()),
  depth: z.int().min(1).max(MAX_DEPTH),
  degree: z.union([z.number(), z.array(z.number())], "expected a number, or a list with one per layer"),
  active: z.number(),
  density: z.number().gt(0).max(1),
  weights: z.enum(["signs", "real", "ones"]),
  wiring: z.enum(["random", "regular"]),
  observed: z.enum(["threshold", "linear"]),
  thresholds: z.array(z.number()),
  top: z.enum(["exact", "independent"]),
  drop: z.number(),
  flip: z.number(),
  noise: z.number(),
  method: name,
  order: z.literal([2, 3]),
};

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
/** The settings that `generate` takes. */
export const NET_SETTINGS = [
  "widths",
  "degree",
  "active",
  "weights",
  "wiring",
  "observed",
  "thresholds",
  "top",
] as const;
/** What cofire takes for a setting that is left out. */
const DEFAULTS: Family = {
  nets: "default",
  weights: "signs",
  wiring: "random",
  observed: "threshold",
  thresholds: [0],
  top: "exact",
  drop: 0,
  flip: 0,
  noise: 0,
  order: 3,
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

/** A timer can wait 24 days. */
const seconds = z.number().gt(0).max(2_000_000);

const success = z.union(
  [z.enum(["edges", "positive"]), z.strictObject({ agreement: z.number().gt(0).max(MAX_AGREEMENT) })],
  `expected "edges", "positive" or { "agreement": a share up to ${MAX_AGREEMENT} }`,
);

export const sweepSchema = z.strictObject({
  title: z.string().optional(),
  family: family.default({}),
  vary: z.strictObject(lists).partial().default({}),
  success: success.default("edges"),
  trials: z.int().min(1).max(LIMITS.trials).default(DEFAULT_TRIALS),
  samples: listOf(count).max(LIMITS.counts).optional(),
  maxSamples: count.default(DEFAULT_MAX_SAMPLES),
  maxSeconds: seconds.optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32)
    .default(1),
});

/** A trial, as a journal or a job holds it. */
export const trialSchema = z.looseObject({
  settings: family.required({ method: true }),
  versions: z.strictObject({ method: z.string(), nets: z.string() }).partial().optional(),
  seed: z.int(),
  success,
  maxSamples: count,
  maxSeconds: seconds.optional(),
  samples: z.array(count).optional(),
});

/** What a sweep file holds. docs/sample-complexity.md explains each key. */
export type Sweep = z.input<typeof sweepSchema>;
/** A sweep with its defaults filled in. */
export type FullSweep = z.output<typeof sweepSchema>;
export type Success = FullSweep["success"];
export type Family = z.output<typeof family>;
export type SettingName = keyof Family;

/** One point of a sweep as its file gives it: the nets, the noise of `sample`, and the learner. */
export type Recipe = Family & Required<Pick<Family, "method">>;
/** The size of a net. */
export type Shape = Required<Pick<Family, "widths" | "degree" | "active">> & Pick<Family, "top">;
/** A point whose nets' size is known. Only a user's nets must be looked at for that. */
export type Settings = Recipe & Shape;

/** The settings that a sweep varies, in the order of the schema, whatever the order in its file. */
export function variedIn(sweep: FullSweep): SettingName[] {
  return SETTING_NAMES.filter((name) => sweep.vary[name] !== undefined);
}

/** The family at each point. */
export function combinations(sweep: FullSweep): Family[] {
  return variedIn(sweep).reduce(
    (families, name) =>
      families.flatMap((family) => (sweep.vary[name] ?? []).map((value) => ({ ...family, [name]: value }))),
    [sweep.family],
  );
}

/** The most samples that a learner is given. */
export function limitOf({ samples, maxSamples }: FullSweep): number {
  return samples?.at(-1) ?? maxSamples;
}

export function hasOwnNets({ nets = "default" }: Family): boolean {
  return nets !== "default";
}

export function netOptionsOf(recipe: Recipe): Pick<Settings, (typeof NET_SETTINGS)[number]> {
  return Object.fromEntries(NET_SETTINGS.map((name) => [name, recipe[name]])) as Settings;
}

/** Equal for recipes that differ only in spelling: in their order, in a default, or in the way to their shape. */
export function essenceOf(recipe: Recipe): string {
  const meant = hasOwnNets(recipe) ? recipe : { ...recipe, depth: undefined, density: undefined };
  return JSON.stringify(SETTING_NAMES.map((name) => meant[name] ?? DEFAULTS[name]));
}
