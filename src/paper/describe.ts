// How well a layer that the printed method found explains its rows.
import { jobOver } from "../engine/batches.js";
import type { RunOptions } from "../engine/job.js";
import { whole } from "../format.js";
import type { Samples } from "../matrix/samples.js";
import type { Layer } from "../net/net.js";
import type { LayerReport } from "../net/report.js";
import { countFiring } from "../stats/counts/frequent.js";
import type { Assurance } from "./assurance.js";
import { samplesNeeded } from "./bounds.js";
import { type Errors, errorsOf } from "./compare.js";
import type { LayerPlan } from "./plan.js";
import type { Recovery } from "./recovery.js";

export interface Found extends Recovery {
  readonly codes: Samples;
  readonly assurance?: Assurance;
}

export interface Described {
  readonly layer: Layer;
  readonly report: LayerReport;
  readonly notes: readonly string[];
}

export async function describeLayer(
  { layer, codes, unexplained, assurance }: Found,
  samples: Samples,
  plan: LayerPlan,
  run: RunOptions,
): Promise<Described> {
  const errors = await errorsOf(layer, { codes, samples }, run);
  const rates = Float32Array.from(
    await countFiring(jobOver(samples, run), codes),
    (count) => count / samples.rows,
  );
  const needed = samplesNeeded(plan);
  const report = {
    units: layer.units,
    edges: layer.indices.length,
    negativeEdges: layer.weights.filter((weight) => weight < 0).length,
    meanActive: rates.reduce((sum, rate) => sum + rate, 0),
    exactShare: errors.exactRows / samples.rows,
    ...fitOf(errors, samples),
    needsMoreSamples: samples.rows < needed || assurance?.holds === false,
  };
  const notes = [
    layer.units !== plan.units && `${layer.units} units were found, where ${plan.units} were expected.`,
    unexplained > 0 && `${unexplained} edges of the correlation graph lie within no unit.`,
    samples.rows < needed && `the paper's bound asks for about ${whole(needed)} samples.`,
    assurance?.text,
  ];
  return { layer: { ...layer, rates }, report, notes: notes.filter((note) => typeof note === "string") };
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
