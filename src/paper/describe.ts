// How well a layer that the printed method found explains its rows.
import { jobOver } from "../engine/batches.js";
import type { RunOptions } from "../engine/job.js";
import { defineTask, type Range, ranges } from "../engine/task.js";
import { type SparseBatch, toSparse } from "../matrix/batch.js";
import { countBatches, type Samples } from "../matrix/samples.js";
import { decodeLazily } from "../net/decode.js";
import type { Layer } from "../net/net.js";
import type { LayerReport } from "../net/report.js";
import { countFiring } from "../stats/counts/frequent.js";
import { samplesToCorrelate } from "./correlations.js";
import type { LayerPlan } from "./plan.js";
import type { Recovery } from "./recovery.js";

export interface Described {
  readonly layer: Layer;
  readonly report: LayerReport;
  readonly notes: readonly string[];
}

/** Sums over all cells. For 0/1 values, the squares count ones. */
interface Errors {
  exactRows: number;
  seenSquares: number;
  decodedSquares: number;
  /** Where the sample is above its decoded value, and where it is below. */
  excessSquares: number;
  deficitSquares: number;
}

/** It is fixed, so that floats are added in one order at any thread count. */
const BATCHES_PER_TASK = 64;
/** A linear row is reproduced exactly if it is off by no more than this, which allows for float32. */
const TOLERANCE = 1e-3;

const noErrors = (): Errors => ({
  exactRows: 0,
  seenSquares: 0,
  decodedSquares: 0,
  excessSquares: 0,
  deficitSquares: 0,
});

export const compareRows = defineTask(
  "compareRows",
  ({ samples, decoded, start, end }: { samples: Samples; decoded: Samples } & Range, context) => {
    const [readSeen, readDecoded] = [context.open(samples), context.open(decoded)];
    const errors = noErrors();
    for (let index = start; index < end; index++)
      addErrors(toSparse(readSeen(index)), toSparse(readDecoded(index)), errors);
    return errors;
  },
);

function addErrors(seen: SparseBatch, decoded: SparseBatch, errors: Errors): void {
  for (let row = 0; row < seen.rows; row++) {
    const [seenEnd, decodedEnd] = [seen.indptr[row + 1], decoded.indptr[row + 1]];
    let exact = true;
    for (let i = seen.indptr[row], j = decoded.indptr[row]; i < seenEnd || j < decodedEnd; ) {
      const order =
        (i < seenEnd ? seen.indices[i] : seen.columns) - (j < decodedEnd ? decoded.indices[j] : seen.columns);
      const y = order <= 0 ? (seen.values?.[i] ?? 1) : 0;
      const x = order >= 0 ? (decoded.values?.[j] ?? 1) : 0;
      if (order <= 0) i++;
      if (order >= 0) j++;
      errors.seenSquares += y * y;
      errors.decodedSquares += x * x;
      if (y > x) errors.excessSquares += (y - x) ** 2;
      else errors.deficitSquares += (y - x) ** 2;
      if (Math.abs(y - x) > TOLERANCE) exact = false;
    }
    if (exact) errors.exactRows++;
  }
}

export async function describeLayer(
  { layer, codes, unexplained }: Recovery & { codes: Samples },
  samples: Samples,
  plan: LayerPlan,
  run: RunOptions,
): Promise<Described> {
  const job = jobOver(samples, run);
  const decoded = decodeLazily({ layers: [layer], topActive: null }, codes);
  const inputs = ranges(countBatches(samples), BATCHES_PER_TASK).map((range) => ({
    samples,
    decoded,
    ...range,
  }));
  const errors = noErrors();
  for await (const part of job.stream(compareRows, inputs, "report")) {
    for (const key of Object.keys(errors) as (keyof Errors)[]) errors[key] += part[key];
  }
  const rates = Float32Array.from(await countFiring(job, codes), (count) => count / samples.rows);
  const needed = samplesNeeded(plan);
  const report = {
    units: layer.units,
    edges: layer.indices.length,
    negativeEdges: layer.weights.filter((weight) => weight < 0).length,
    meanActive: rates.reduce((sum, rate) => sum + rate, 0),
    exactShare: errors.exactRows / samples.rows,
    ...fitOf(errors, samples),
    needsMoreSamples: samples.rows < needed,
  };
  const notes = [
    layer.units !== plan.units && `${layer.units} units were found, where ${plan.units} were expected.`,
    unexplained > 0 && `${unexplained} edges of the correlation graph lie within no unit.`,
    report.needsMoreSamples && `the paper's bound asks for about ${needed} samples.`,
  ];
  return { layer: { ...layer, rates }, report, notes: notes.filter((note) => note !== false) };
}

function fitOf(
  errors: Errors,
  { rows, columns, kind }: Samples,
): Pick<LayerReport, "explainedShare" | "noise"> {
  const { seenSquares, decodedSquares, excessSquares, deficitSquares } = errors;
  const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
  const cells = rows * columns;
  if (kind === "real") {
    const squares = excessSquares + deficitSquares;
    return {
      explainedShare: share(Math.max(0, seenSquares - squares), seenSquares),
      noise: { deviation: Math.sqrt(squares / cells) },
    };
  }
  return {
    explainedShare: share(seenSquares - excessSquares, seenSquares),
    noise: {
      falseOn: share(excessSquares, cells - decodedSquares),
      falseOff: share(deficitSquares, decodedSquares),
    },
  };
}

/** Negative edges of a threshold layer take the log n/ρ² samples of Theorem 1, and all else takes log n/ρ. */
export function samplesNeeded({ activation, weights, units, nodes, density }: LayerPlan): number {
  // Units that fire one at a time cancel nothing.
  const cancels = activation === "threshold" && weights !== "ones" && Math.round(density * units) > 1;
  return Math.max(
    samplesToCorrelate(nodes, density),
    cancels ? Math.ceil(Math.log(nodes) / density ** 2) : 0,
  );
}
