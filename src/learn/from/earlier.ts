/* What an earlier net settles of the options, and what can't go on from it. */

import { badInput, CofireError } from "../../errors.js";
import type { WeightKind } from "../../fit/fitted.js";
import { counted } from "../../format.js";
import type { Samples } from "../../matrix/samples.js";
import { checkNet } from "../../net/layers.js";
import type { Layer, Net } from "../../net/net.js";
import { hasThresholds } from "../../net/rules.js";
import { SLIVER } from "../threshold/invert.js";

/** The options that say what kind of net is learned. */
interface Kind {
  depth?: number;
  weights?: WeightKind;
  exact?: boolean;
  soft?: boolean;
  units?: number;
}

/** A sum of ±1 weights is kept in 16 bits. */
const MAX_THRESHOLD = 2 ** 14;

function clash(option: string, fact: string): CofireError {
  return new CofireError("BAD_OPTION", `${option} does not go with the net of --from, which ${fact}`);
}

export function hasRealWeights({ weights }: Layer): boolean {
  return weights.some((weight) => Math.abs(weight) !== 1);
}

function checkLearnable(layer: Layer, index: number): void {
  if (layer.activation === "linear")
    throw badInput("from", "has a linear layer, and only a net of 0/1 samples can be learned further");
  if (layer.activation === "logistic" || !hasThresholds(layer)) return;
  // The learner gives a node that is on at rest a negative threshold, under any weights.
  const isReal = hasRealWeights(layer);
  const isOdd = (own: number): boolean =>
    isReal ? own > 0 || own < -SLIVER : !Number.isInteger(own) || Math.abs(own) > MAX_THRESHOLD;
  if (layer.thresholds?.some(isOdd)) {
    throw badInput(
      "from",
      `layer ${index} can't be learned further: thresholds must be whole numbers, under weights of ±1`,
    );
  }
}

function weightsAfter(
  { layers, report }: Net,
  asked: WeightKind | undefined,
  exact: boolean,
): WeightKind | undefined {
  const ones = layers.every(({ weights }) => weights.every((weight) => weight === 1));
  if (asked === "ones" && !ones) throw clash("weights ones", "has other weights than +1");
  if (asked === "signs" && layers.some(hasRealWeights)) throw clash("weights signs", "has real weights");
  if (asked === "real" && layers.some(hasThresholds)) throw clash("weights real", "has thresholds");
  // Such a net is a cover, and stays one.
  return asked ?? (exact && ones && report?.verdict === "rough" ? "ones" : undefined);
}

/** The options, with the earlier net's kind wherever they leave that open. */
export function optionsAfter<Options extends Kind>(from: Net, samples: Samples, options: Options): Options {
  checkNet("from", from);
  const { layers } = from;
  layers.forEach(checkLearnable);
  if (samples.kind !== "binary") {
    throw badInput(
      samples.name,
      "has values other than 0 and 1, and the net of --from is for 0/1 data; --binarize turns them into those",
    );
  }
  const soft = layers[0].activation === "logistic";
  if ((options.soft ?? soft) !== soft) throw clash("soft", `has ${layers[0].activation} layers`);
  if ((options.depth ?? layers.length) < layers.length)
    throw clash(`depth ${options.depth}`, `has ${counted(layers.length, "layer")}`);
  if (soft) {
    const [{ units }] = layers;
    if ((options.units ?? units) < units) throw clash(`units ${options.units}`, `has ${units} in layer 0`);
    return { ...options, soft };
  }
  const exact = options.exact ?? layers.every((layer) => layer.exact);
  if (exact && layers.some(hasThresholds)) throw clash("exact", "has thresholds");
  const depth = options.depth ?? (exact ? layers.length : undefined);
  return { ...options, exact, depth, weights: weightsAfter(from, options.weights, exact) };
}
