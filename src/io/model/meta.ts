// This edition loads in a seventh of the time, which every program that opens a model waits for.
import { z } from "zod/v3";
import { badInput } from "../../errors.js";
import type { Layer, Net } from "../../net/net.js";
import { FORMAT } from "./format.js";

/** The JSON in a model file: a net without its arrays. */
export interface Meta extends Omit<Net, "layers"> {
  readonly layers: readonly Pick<Layer, "activation" | "exact" | "names">[];
}

/** An object that keeps the fields of later versions. */
function loose<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.object(shape).passthrough() as unknown as z.ZodObject<Shape>;
}

/** JSON writes NaN as null. */
const figure = z
  .number()
  .nullable()
  .transform((value) => value ?? Number.NaN);

const verdict = z.enum(["recovered", "partial", "rough", "none"]).optional();

const count = z.number().int().min(0);
const counts = z.array(count);

const census = loose({
  samples: count,
  inexact: count,
  ones: count,
  unexplained: count,
  missing: count,
  worst: z.array(z.object({ node: count, count })),
});

const report = loose({
  verdict,
  samples: figure,
  layers: z.array(
    loose({
      verdict,
      units: figure,
      edges: figure,
      negativeEdges: figure,
      meanActive: figure,
      exactShare: figure,
      explainedShare: figure,
      noise: loose({
        falseOn: figure.optional(),
        falseOff: figure.optional(),
        deviation: figure.optional(),
      }),
      needsMoreSamples: z.boolean(),
      doubtful: counts.optional(),
      census: census.optional(),
      added: counts.optional(),
      changed: z.array(loose({ unit: count, gained: counts, lost: counts, reweighted: counts })).optional(),
      unused: counts.optional(),
      changedThresholds: counts.optional(),
    }),
  ),
  notes: z.array(z.string()),
  addedColumns: z.array(z.string()).optional(),
  absentColumns: z.array(z.string()).optional(),
  earlierSamples: count.optional(),
  heldOut: loose({
    samples: figure,
    logLikelihood: figure,
    independent: figure,
    penalty: z.number().positive().optional(),
  }).optional(),
});

const version = z.object({ format: z.number().int().min(1) });

const layer = z.object({
  activation: z.enum(["threshold", "logistic", "linear"]),
  exact: z.boolean().optional(),
  names: z.array(z.string().nullable()).optional(),
});

const meta = z.object({
  layers: z.array(layer).min(1),
  topActive: z.number().int().min(0).nullable().default(null),
  topCorrelation: z.number().optional(),
  labels: z.array(z.string()).optional(),
  report: report.optional(),
});

export function parseMeta(name: string, text: string): Meta {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw badInput(name, "meta is not JSON");
  }
  const { format } = conform(name, version, json);
  if (format > FORMAT) {
    throw badInput(
      name,
      `has model format ${format}, and this version of cofire reads up to format ${FORMAT}`,
    );
  }
  return conform(name, meta, json);
}

function conform<Value>(name: string, schema: z.ZodType<Value, z.ZodTypeDef, unknown>, json: unknown): Value {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw badInput(name, `${["meta", ...path].join(".")}: ${message}`);
}
