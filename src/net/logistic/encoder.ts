import type { Context } from "../../engine/task.js";
import { type Batch, binaryBatch, toSparse } from "../../matrix/batch.js";
import { ListsBuilder, rowOf } from "../../matrix/lists.js";
import type { Layer } from "../net.js";
import { Chains, WARM_UP_STEPS } from "./chains.js";
import { levelsOf } from "./levels.js";

/** Each sweep adds the units' chances given the others, which vary far less than their bits. */
const SWEEPS = 24;

/**
 * From rows to the chances of one layer's units, or to those that are more likely on than off. The layers above
 * it take part, as its prior.
 */
export function logisticEncoder(
  context: Context,
  layers: readonly Layer[],
  layer: number,
  probabilities: boolean,
): (batch: Batch) => Batch {
  const chains = new Chains(context, levelsOf(layers));
  const { units } = layers[layer];
  return (batch) => {
    const ones = toSparse(batch);
    const values = new Float32Array(probabilities ? ones.rows * units : 0);
    const codes = new ListsBuilder();
    for (let row = 0; row < ones.rows; row++) {
      chains.anneal(rowOf(ones, row), WARM_UP_STEPS);
      const chances = chains.unitChances(layer, SWEEPS);
      if (probabilities) values.set(chances, row * units);
      for (let unit = 0; unit < units; unit++) if (chances[unit] > 0.5) codes.push(unit);
      codes.endRow();
    }
    return probabilities
      ? { layout: "dense", rows: ones.rows, columns: units, values }
      : binaryBatch(codes.finish(), units);
  };
}
