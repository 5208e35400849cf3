import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { badInput, CofireError } from "../errors.js";
import { fileError } from "../io/bytes.js";
import { planNet } from "../net/generate.js";
import { checkNoise } from "../net/noise.js";
import { Plugins, type Versions } from "./plugins/plugins.js";
import {
  combinations,
  type Family,
  type FullSweep,
  hasOwnNets,
  LIMITS,
  NET_SETTINGS,
  netOptionsOf,
  type Recipe,
  type Sweep,
  sweepSchema,
  variedIn,
} from "./sweep.js";
import type { Trial } from "./trial/trial.js";

/** A checked sweep, and per point its settings and the versions of its plugins. */
export interface Plan {
  readonly sweep: FullSweep;
  readonly points: readonly Recipe[];
  readonly versions: readonly (Versions | undefined)[];
}

const FLAGS = { method: "--learner or --command", nets: "--nets" };

/** Reads and checks a sweep. Each error names the file and the field. */
export async function planSweep(source: Sweep | string, plugins?: Plugins): Promise<Plan> {
  const name = typeof source === "string" ? source : "sweep";
  const parsed = sweepSchema.safeParse(typeof source === "string" ? await readJson(source) : source);
  if (!parsed.success) throw badInput(name, describeIssue(parsed.error.issues));
  const sweep = parsed.data;
  sweep.samples?.sort((a, b) => a - b);
  sweep.maxSamples = Math.max(sweep.maxSamples, ...(sweep.samples ?? []));
  return layOut(sweep, name, plugins);
}

/** @param name the sweep's file, for errors */
export function layOut(sweep: FullSweep, name: string, plugins = new Plugins()): Plan {
  checkSize(sweep, name);
  const points = combinations(sweep).map((family) => {
    try {
      const recipe = resolve(family);
      checkPlugins(recipe, sweep, plugins);
      if (!hasOwnNets(recipe)) {
        planNet(netOptionsOf(recipe));
        checkNoise(recipe, recipe.observed ?? "threshold");
      }
      return recipe;
    } catch (error) {
      throw inTermsOf(sweep, family, name, error);
    }
  });
  return { sweep, points, versions: points.map((recipe) => plugins.versionsOf(recipe)) };
}

/** Every trial, point by point. Trial i has the same seed at each point, so that methods meet the same nets. */
export function trialsOf({ sweep, points, versions }: Plan): Trial[] {
  const { success, maxSamples, maxSeconds, samples } = sweep;
  const seeds = Array.from({ length: sweep.trials }, (_, i) => sweep.seed * LIMITS.trials + i);
  return points.flatMap((settings, point) =>
    seeds.map((seed) => ({
      settings,
      versions: versions[point],
      seed,
      success,
      maxSamples,
      maxSeconds,
      samples,
    })),
  );
}

async function readJson(path: string): Promise<unknown> {
  const bytes = await readFile(path).catch((error) => Promise.reject(fileError(path, error)));
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw badInput(path, `is not JSON: ${(error as Error).message.replace(/\s+/g, " ")}`);
  }
}

/** A misspelt key comes first, since it may be the cause of the other issues. */
function describeIssue(issues: readonly z.core.$ZodIssue[]): string {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys(
      issue.path.length === 0 ? sweepSchema.shape : sweepSchema.shape.family.unwrap().shape,
    );
    const advice = issue.path[0] === "success" ? "agreement" : known.join(", ");
    return `${[...issue.path, issue.keys[0]].join(".")}: unknown key (expected ${advice})`;
  }
  const cause = issue.message.replace(/^(Invalid \w+|Too \w+): /, "");
  return issue.path.length === 0 ? cause : `${issue.path.join(".")}: ${cause}`;
}

function checkSize(sweep: FullSweep, name: string): void {
  const points = Object.values(sweep.vary).reduce((product, values) => product * (values?.length ?? 1), 1);
  if (points > LIMITS.points)
    throw badInput(name, `vary: makes ${points} points, and the limit is ${LIMITS.points}`);
  if (points * sweep.trials > LIMITS.allTrials) {
    const cause = `${sweep.trials} at each of ${points} points are past the limit of ${LIMITS.allTrials} in all`;
    throw badInput(name, `trials: ${cause}`);
  }
}

/** Works `depth` into the widths and degrees, and `density` into the active units. */
function resolve(family: Family): Recipe {
  const { widths, degree, depth, density, method = "default" } = family;
  const recipe = { ...family, method };
  if (depth !== undefined && widths?.length) recipe.widths = stretch(widths, depth + 1);
  if (depth !== undefined && Array.isArray(degree) && degree.length > 0)
    recipe.degree = stretch(degree, depth);
  if (density === undefined) return recipe;
  if (family.active !== undefined) {
    throw new CofireError("BAD_OPTION", "density must be left out where active is given");
  }
  if (!widths?.[0]) return recipe;
  recipe.active = Math.round(density * widths[0]);
  if (recipe.active > 0) return recipe;
  throw new CofireError(
    "BAD_OPTION",
    `density must turn on one of the ${widths[0]} top units, got ${density}`,
  );
}

/** The first `length` values, with the last repeated if they are too few. */
function stretch(values: readonly number[], length: number): number[] {
  return Array.from({ length }, (_, i) => values[Math.min(i, values.length - 1)]);
}

function checkPlugins(recipe: Recipe, sweep: FullSweep, plugins: Plugins): void {
  for (const role of ["method", "nets"] as const) {
    const [value, names] = [recipe[role] ?? "default", plugins.names(role)];
    if (names.includes(value)) continue;
    const expected = names.map((each) => `"${each}"`).join("|");
    const advice = `say what "${value}" is with ${FLAGS[role]}`;
    throw new CofireError("BAD_OPTION", `${role}: expected one of ${expected}; ${advice}`);
  }
  const idle = [...NET_SETTINGS, "depth", "density"].find((name) => name in sweep.vary);
  if (idle && "files" in (plugins.sourcesOf(recipe).nets ?? {})) {
    throw new CofireError("BAD_OPTION", `${idle} can't change the nets of a folder`);
  }
}

/** A message about a bad option starts with its name, which is a key of `family` or of `vary`. */
function inTermsOf(sweep: FullSweep, family: Family, name: string, error: unknown): unknown {
  if (!(error instanceof CofireError)) return error;
  const message = error.code === "BAD_OPTION" ? error.message : `widths and degree: ${error.message}`;
  const varied = variedIn(sweep);
  const section = varied.some((setting) => message.split(/\W/)[0] === setting) ? "vary" : "family";
  const point = varied.map((setting) => `${setting} ${family[setting]}`).join(", ");
  return badInput(name, `${section}.${message}${point && ` (at ${point})`}`);
}
