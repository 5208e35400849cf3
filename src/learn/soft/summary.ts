/* Turns the final levels into layers and their reports. */

import type { Job } from "../../engine/job.js";
import { type Context, defineTask } from "../../engine/task.js";
import type { FittedLayer } from "../../fit/fitted.js";
import { BATCH_ROWS } from "../../matrix/batch.js";
import {
  concatLists,
  countItems,
  countRows,
  emptyRows,
  type Lists,
  rowOf,
  sliceLists,
} from "../../matrix/lists.js";
import type { Samples } from "../../matrix/samples.js";
import { layerDecoder } from "../../net/decoder.js";
import { type Level, logistic } from "../../net/logistic/levels.js";
import type { Layer } from "../../net/net.js";
import type { LayerReport, NetReport } from "../../net/report.js";
import { type Columns, inSourceTerms } from "./intake.js";
import { countUses, ratesIn } from "./state.js";

/** What the held-out rows showed. */
export interface Findings {
  readonly heldOut: NetReport["heldOut"];
  readonly onlyLength: boolean;
}

/** The levels, and some rows with a draw of their codes. */
interface Fit {
  readonly levels: readonly Level[];
  readonly rows: Lists;
  readonly codes: readonly Lists[];
}

/** The rows that `exactShare` is measured on. */
const CHECKED_ROWS = 16 * BATCH_ROWS;
/** An edge that is estimated from N samples loses about 1/2N nats a sample. Past this share of the gain, that matters. */
const NOTABLE_LOSS = 0.01;
/** An earlier unit is unused if it has no more than this share of the uses that its rate then would give. */
const UNUSED_SHARE = 0.1;

const LENGTH_NOTE =
  "The rows differ only in how many ones they have. The units carry that length, and are not groups of columns.";

export const exactShareTask = defineTask(
  "soft.exactShare",
  ({ layer, codes, rows }: { layer: Layer; codes: Lists; rows: Lists }, context: Context): number => {
    const decode = layerDecoder(context, layer);
    let exact = 0;
    for (let first = 0; first < countRows(rows); first += BATCH_ROWS) {
      const likeliest = decode(
        sliceLists(codes, first, Math.min(countRows(rows), first + BATCH_ROWS)),
      ) as Lists;
      for (let row = 0; row < countRows(likeliest); row++) {
        exact += Number(
          rowOf(likeliest, row).join() ===
            rowOf(rows, first + row)
              .toSorted()
              .join(),
        );
      }
    }
    return exact / countRows(rows);
  },
);

function countNegative({ weights }: Level): number {
  return weights.reduce((count, weight) => count + Number(weight < 0), 0);
}

/** The earlier units that the draw has next to never on. Chance turns any logistic unit on now and then. */
function unusedIn(codes: Lists, rates: Float32Array): number[] {
  const uses = countUses(codes, rates.length);
  return [...rates.keys()].filter((unit) => uses[unit] <= UNUSED_SHARE * rates[unit] * countRows(codes));
}

async function reportOn(
  job: Job,
  layer: Layer & Level,
  codes: Lists,
  rows: Lists,
): Promise<Omit<LayerReport, "needsMoreSamples">> {
  const { units, weights, thresholds } = layer;
  const samples = countRows(rows);
  const first = (lists: Lists): Lists => concatLists([sliceLists(lists, 0, Math.min(samples, CHECKED_ROWS))]);
  const restingOnes = samples * thresholds.reduce((sum, threshold) => sum + logistic(-threshold), 0);
  return {
    // Other logistic units would predict as well, so the samples can't vouch for these.
    verdict: units === 0 ? "none" : "rough",
    units,
    edges: weights.length,
    negativeEdges: countNegative(layer),
    meanActive: countItems(codes) / samples,
    exactShare: await job.run(exactShareTask, { layer, codes: first(codes), rows: first(rows) }),
    explainedShare: units === 0 ? 0 : Math.max(0, 1 - restingOnes / countItems(rows)),
    noise: {},
  };
}

export async function summarize(
  job: Job,
  samples: Samples,
  columns: Columns,
  { levels, rows, codes }: Fit,
  { heldOut, onlyLength }: Findings,
  earlierRates?: readonly Float32Array[],
): Promise<FittedLayer> {
  const depth = Math.max(1, codes.length);
  const gain = heldOut === undefined ? 0 : heldOut.logLikelihood - heldOut.independent;
  const stack: FittedLayer[] = [];
  for (const [i, level] of levels.slice(0, depth).entries()) {
    const own = codes[i] ?? emptyRows(countRows(rows));
    const rates =
      i === codes.length - 1
        ? levels[depth].thresholds.map((threshold) => logistic(-threshold))
        : Float32Array.from(ratesIn(own, level.units));
    const layer = { activation: "logistic", ...level, rates } as const;
    const report = await reportOn(job, layer, own, codes[i - 1] ?? rows);
    const needsMoreSamples = report.edges / (2 * samples.rows) > NOTABLE_LOSS * gain;
    stack.push({
      layer,
      report: {
        ...report,
        needsMoreSamples,
        ...(earlierRates && { unused: unusedIn(own, earlierRates[i]) }),
      },
      notes: [],
      saving: gain / -(heldOut?.independent ?? -1),
    });
  }
  const [bottom, ...above] = stack;
  const level = inSourceTerms(levels[0], columns);
  return {
    ...bottom,
    layer: { ...bottom.layer, ...level },
    report: { ...bottom.report, negativeEdges: countNegative(level) },
    notes: onlyLength && level.units > 0 ? [LENGTH_NOTE] : [],
    above,
    heldOut,
  };
}
