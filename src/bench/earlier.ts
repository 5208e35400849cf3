/* An earlier run, to set this one beside. */

import { readFile } from "node:fs/promises";
import { z } from "zod";
import { badInput } from "../errors.js";
import { fileError } from "../io/bytes.js";
import type { Compared } from "./parts/part.js";
import type { BenchSettings } from "./settings.js";

const time = z.number().positive();
const oneOrMore = z.union([z.number(), z.array(z.number())]);
const zero = z.number().default(0);

/** Each gives a result's times, and as its `key` whatever must be equal for two of them to be compared. */
const point = z
  .object({
    shape: z.object({
      widths: z.array(z.number()),
      degree: oneOrMore,
      active: z.number(),
      wiring: z.string().default("random"),
      observed: z.string().default("threshold"),
    }),
    samples: z.number(),
    method: z.string(),
    order: z.number().default(3),
    threads: z.number(),
    drop: zero,
    flip: zero,
    noise: zero,
    seconds: time,
    cpuSeconds: z.number().optional(),
  })
  .transform(({ seconds, cpuSeconds, ...rest }) => ({ key: JSON.stringify(rest), seconds, cpuSeconds }));
const kernel = z
  .object({ name: z.string(), size: z.string(), milliseconds: time, cpuMilliseconds: z.number().optional() })
  .transform(({ name, size, milliseconds, cpuMilliseconds }) => ({
    key: `${name}: ${size}`,
    seconds: milliseconds / 1000,
    cpuSeconds: cpuMilliseconds && cpuMilliseconds / 1000,
  }));
const result = z.union([point, kernel]);

/** A whole run has `parts`, and the file of one part has `results`. */
const file = z.object({
  version: z.string().optional(),
  machine: z.object({ cpu: z.string().optional(), node: z.string() }),
  options: z.looseObject({}),
  parts: z.record(z.string(), z.object({ results: z.array(result) })).default({}),
  results: z.array(result).default([]),
});

export class Earlier {
  private constructor(private readonly run: z.output<typeof file>) {}

  /** @param source a run, or the path of its JSON */
  static async open(source: object | string): Promise<Earlier> {
    const name = typeof source === "string" ? source : "compare";
    const parsed = file.safeParse(typeof source === "string" ? await readJson(source) : source);
    if (parsed.success) return new Earlier(parsed.data);
    const place = parsed.error.issues[0].path.join(".") || "the whole";
    throw badInput(name, `is not the JSON of a benchmark run: ${place} is missing or wrong`);
  }

  get settings(): BenchSettings {
    return this.run.options;
  }

  get about(): { version?: string; cpu?: string; node: string } {
    return { version: this.run.version, ...this.run.machine };
  }

  /** The earlier times of the same measurement, if there are any. */
  beside(part: string, now: object): Compared {
    const { key, seconds } = result.parse(now);
    const found = (this.run.parts[part] ?? this.run).results.find((each) => each.key === key);
    if (found === undefined) return {};
    return {
      earlier: { seconds: found.seconds, cpuSeconds: found.cpuSeconds, speedUp: found.seconds / seconds },
    };
  }
}

async function readJson(path: string): Promise<unknown> {
  const bytes = await readFile(path).catch((error) => Promise.reject(fileError(path, error)));
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw badInput(path, `is not JSON: ${(error as Error).message}`);
  }
}
