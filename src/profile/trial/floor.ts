import { Job } from "../../engine/job.js";
import { measureAgreement } from "../../net/score/agreement.js";
import { UNSEEN } from "../../net/score/witnesses.js";
import { keepEdges, type Target } from "./judge.js";
import { leastPassing } from "./search.js";

/** Finer than a learner's search, since a step here costs little. */
const FLOOR_RESOLUTION = 1.01;

/**
 * The witness floor: the fewest samples at which the true net, less the edges that they have not shown yet,
 * counts as a success. It is null if that takes more than `maxSamples`.
 */
export async function findFloor(target: Target, maxSamples: number): Promise<number | null> {
  const { truth, witnesses, success, seed, engine } = target;
  let last = 1;
  for (const layer of witnesses) for (const first of layer) last = Math.max(last, first);
  if (typeof success === "string") return last === UNSEEN ? null : last;

  const job = new Job({ engine });
  const sameUnits = new Int32Array(truth.layers[truth.layers.length - 1].units).map((_, unit) => unit);
  const agrees = async (count: number): Promise<boolean> => {
    const layers = truth.layers.map((layer, i) => keepEdges(layer, (edge) => witnesses[i][edge] <= count));
    return (await measureAgreement(job, truth, { ...truth, layers }, sameUnits, seed)) > success.agreement;
  };
  return leastPassing(agrees, last, maxSamples, FLOOR_RESOLUTION);
}
