import type { Context } from "../engine/task.js";
import { descending } from "../matrix/order.js";
import { Chains, WARM_UP_STEPS } from "../net/logistic/chains.js";
import { levelsOf, logistic } from "../net/logistic/levels.js";
import type { Layer } from "../net/net.js";
import type { Oracle, Prediction } from "./oracle.js";

const PREDICTION_SWEEPS = 64;

export function logisticOracle(context: Context, layers: readonly Layer[]): Oracle {
  const levels = levelsOf(layers);
  const [{ nodes, thresholds }] = levels;
  const chains = new Chains(context, levels);
  const restingChance = (node: number): number => logistic(-thresholds[node]);
  return {
    byRest: descending(nodes, restingChance),
    logLikelihood: (ones, steps) => chains.anneal(ones, steps).mean,
    predict(ones, bit): Prediction {
      const moved = new Map<number, number>();
      chains.anneal(ones, WARM_UP_STEPS);
      chains.nodeChances(ones, PREDICTION_SWEEPS, (node, chance) => moved.set(node, chance));
      chains.heavyChances(ones, bit, (node, chance) => moved.set(node, chance));
      return { moved, restingChance };
    },
  };
}
