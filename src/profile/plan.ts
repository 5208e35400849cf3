import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { badInput, CofireError } from "../errors.js";
import { fileError } from "../io/bytes.js";
import { planNet } from "../net/generate.js";
import { checkNoise } from "../net/noise.js";
import {
  type Family,
  type FullSweep,
  LIMITS,
  type Settings,
  type Sweep,
  sweepSchema,
  variedIn,
} from "./sweep.js";
import type { Trial } from "./trial/trial.js";

/** A checked sweep, and the settings of each of its points. */
export interface Plan {
  readonly sweep: FullSweep;
  readonly points: readonly Settings[];
}

/** Reads and checks a sweep. Each error names the file and the field. */
export async function planSweep(source: Sweep | string): Promise<Plan> {
  const name = typeof source === "string" ? source : "sweep";
  const parsed = sweepSchema.safeParse(typeof source === "string" ? await readJson(source) : source);
  if (!parsed.success) throw badInput(name, describeIssue(parsed.error.issues));
  const sweep = parsed.data;
  sweep.samples?.sort((a, b) => a - b);
  sweep.maxSamples = Math.max(sweep.maxSamples, ...(sweep.samples ?? []));
  checkSize(sweep, name);
  const points = combinations(sweep).map((family) => {
    try {
      return checkPoint(family);
    } catch (error) {
      throw inTermsOf(sweep, family, name, error);
    }
  });
  return { sweep, points };
}

/** Every trial, point by point. Trial i has the same seed at each point, so that methods meet the same nets. */
export function trialsOf({ sweep, points }: Plan): Trial[] {
  const { success, maxSamples, samples } = sweep;
  const seeds = Array.from({ length: sweep.trials }, (_, i) => sweep.seed * LIMITS.trials + i);
  return points.flatMap((settings) =>
    seeds.map((seed) => ({ settings, seed, success, maxSamples, samples })),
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

function combinations(sweep: FullSweep): Family[] {
  return variedIn(sweep).reduce(
    (families, name) =>
      families.flatMap((family) => (sweep.vary[name] ?? []).map((value) => ({ ...family, [name]: value }))),
    [sweep.family],
  );
}

function checkPoint(family: Family): Settings {
  const { widths, density, method = "default" } = family;
  if (density !== undefined && family.active !== undefined) {
    throw new CofireError("BAD_OPTION", "density must be left out where active is given");
  }
  const active = density === undefined ? family.active : Math.round(density * (widths?.[0] ?? 0));
  if (density !== undefined && widths?.[0] && active === 0) {
    throw new CofireError(
      "BAD_OPTION",
      `density must turn on one of the ${widths[0]} top units, got ${density}`,
    );
  }
  const settings = { ...family, active, method } as Settings;
  planNet(settings);
  checkNoise(settings, settings.observed ?? "threshold");
  return settings;
}

/** A message about a bad option starts with its name, which is a key of `family` or of `vary`. */
function inTermsOf(sweep: FullSweep, family: Family, name: string, error: unknown): unknown {
  if (!(error instanceof CofireError)) return error;
  const message = error.code === "BAD_OPTION" ? error.message : `widths and degree: ${error.message}`;
  const varied = variedIn(sweep);
  const section = varied.some((setting) => message.startsWith(`${setting} `)) ? "vary" : "family";
  const point = varied.map((setting) => `${setting} ${family[setting]}`).join(", ");
  return badInput(name, `${section}.${message}${point && ` (at ${point})`}`);
}
