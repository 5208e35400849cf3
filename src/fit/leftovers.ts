/* What a threshold layer leaves of its samples, seen on a fair draw of them as `encode` would code it. */

import type { Job } from "../engine/job.js";
import { type Context, defineTask } from "../engine/task.js";
import { BATCH_ROWS, binaryBatch } from "../matrix/batch.js";
import { countItems, countRows, type Lists, ListsBuilder, rowOf, sliceLists } from "../matrix/lists.js";
import { descending } from "../matrix/order.js";
import type { Samples } from "../matrix/samples.js";
import { selectRows, type WeightedLists } from "../matrix/weighted.js";
import { layerEncoder } from "../net/encode/layer.js";
import type { Layer } from "../net/net.js";
import { NoisyLayer } from "../net/noisy-layer.js";
import { shareLayers } from "../net/ready.js";
import { dependenceOf } from "./dependence.js";
import { countAffordable, countSteps, readSpread } from "./spread.js";

export interface Leftovers {
  /** The share of the columns' dependence that is still there given the codes. It is 0 if that may be chance. */
  readonly dependence: number;
  /** Whether some rows have far more unexplained ones than others. */
  readonly unevenRows: boolean;
}

export const NO_LEFTOVERS: Leftovers = { dependence: 0, unevenRows: false };

/** A few wild rows would outweigh all the others, so this share of them, the worst explained, is set aside. */
const SET_ASIDE = 0.01;
/** Independent noise gives the rows' sums a variance that is the sum of the columns'. Uneven rows give this many times that. */
const UNEVEN = 3;

/** Each bit less its chance under the sample's code. A node's resting chance is left out, as a constant changes nothing. */
function residualsOf(context: Context, layer: Layer, rows: Lists): WeightedLists {
  const encode = layerEncoder(context, layer, true);
  const noisy = new NoisyLayer(layer);
  const nodes = new ListsBuilder();
  const values: number[] = [];
  for (let first = 0; first < countRows(rows); first += BATCH_ROWS) {
    const batch = binaryBatch(
      sliceLists(rows, first, Math.min(countRows(rows), first + BATCH_ROWS)),
      layer.nodes,
    );
    const codes = encode(batch);
    for (let row = 0; row < batch.rows; row++) {
      noisy.load(rowOf(batch, row), rowOf(codes, row));
      for (const node of noisy.touched) {
        nodes.push(node);
        values.push(noisy.bits[node] - noisy.chance(node, noisy.classOf(node)) + noisy.restingChance(node));
      }
      nodes.endRow();
    }
  }
  return { ...nodes.finish(), weights: Float32Array.from(values) };
}

export const leftoversTask = defineTask(
  "leftovers",
  ({ layer, samples }: { layer: Layer; samples: Samples }, context: Context): Leftovers => {
    const spread = readSpread(context, samples);
    const count = countAffordable(spread, countSteps(spread, layer.nodes));
    const rows = sliceLists(spread, 0, count);
    const residuals = residualsOf(context, layer, rows);
    const valuesIn = (row: number): Float32Array =>
      residuals.weights.subarray(residuals.indptr[row], residuals.indptr[row + 1]);
    const sums = Array.from({ length: count }, (_, row) =>
      valuesIn(row).reduce((sum, value) => sum + value, 0),
    );
    const squares = sums.map((_, row) => valuesIn(row).reduce((sum, value) => sum + value ** 2, 0));
    const mean = sums.reduce((total, sum) => total + sum) / count;
    const unevenRows =
      sums.reduce((total, sum, row) => total + (sum - mean) ** 2 - UNEVEN * squares[row], 0) > 0;

    const kept = descending(count, (row) => squares[row]).subarray(Math.floor(SET_ASIDE * count));
    const left = dependenceOf(selectRows(residuals, kept), layer.nodes);
    if (!left.real) return { dependence: 0, unevenRows };
    const all = dependenceOf(
      selectRows({ ...rows, weights: new Float32Array(countItems(rows)).fill(1) }, kept),
      layer.nodes,
    );
    return { dependence: left.size / Math.max(left.size, all.size), unevenRows };
  },
);

export async function leftoversOf(job: Job, layer: Layer, samples: Samples): Promise<Leftovers> {
  const [shared] = await shareLayers(job, { layers: [layer], topActive: null });
  return job.run(leftoversTask, { layer: shared, samples });
}
