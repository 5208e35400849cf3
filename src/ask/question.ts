/* What `evaluate`, `suggest` and `audit` share: the guard at their edge, and a walk over the samples. */

import type { Job } from "../engine/job.js";
import type { Context } from "../engine/task.js";
import { badInput } from "../errors.js";
import { BATCH_ROWS, toSparse } from "../matrix/batch.js";
import { rowOf } from "../matrix/lists.js";
import { type NameList, type Samples, sampleNamesOf } from "../matrix/samples.js";
import { checkNet } from "../net/layers.js";
import type { Net } from "../net/net.js";
import { type ApplyOptions, apportion, keptTables, openPortion, type Portion } from "../net/ready.js";
import { warnOfAbsent } from "./absent.js";
import { type Basket, resolve } from "./basket.js";
import { logisticOracle } from "./logistic.js";
import type { Oracle } from "./oracle.js";
import { ThresholdOracle } from "./threshold.js";

export interface Question {
  readonly job: Job;
  readonly portions: readonly Portion[];
  readonly rows: number;
  readonly names?: NameList;
  /** The names in the input that the net has never seen. */
  readonly unknown: string[];
}

export async function pose(net: Net, input: Samples | Basket, options: ApplyOptions): Promise<Question> {
  checkNet("net", net);
  if (net.layers[0].activation === "linear") {
    throw badInput(
      "the model",
      "its observed layer is linear, and only a node that is 0 or 1 has a chance of being on",
    );
  }
  const { samples, unknown } = resolve(net, input, options.onWarning);
  const work = await apportion(net, samples, options);
  warnOfAbsent(net, samples, options.onWarning);
  return { ...work, rows: samples.rows, names: sampleNamesOf(samples), unknown };
}

/** Calls `visit` for each sample of a portion, in order. */
export function forEachSample(
  context: Context,
  portion: Portion,
  visit: (oracle: Oracle, ones: Int32Array, sample: number) => void,
): void {
  const { key, layers, start, end } = portion;
  const oracle = keptTables(context, `${key}/oracle`, (home) =>
    layers[0].activation === "logistic" ? logisticOracle(home, layers) : new ThresholdOracle(home, layers),
  );
  const read = openPortion(context, portion);
  for (let index = start; index < end; index++) {
    const batch = toSparse(read(index));
    for (let row = 0; row < batch.rows; row++) visit(oracle, rowOf(batch, row), BATCH_ROWS * index + row);
  }
}
