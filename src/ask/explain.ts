import { batches } from "../engine/batches.js";
import { toSparse } from "../matrix/batch.js";
import { edgesInOrder } from "../net/edges.js";
import { type EncodeOptions, encode } from "../net/encode/encode.js";
import { checkLayer, checkNet } from "../net/layers.js";
import { childNameOf, nameOf } from "../net/names.js";
import type { Net } from "../net/net.js";
import { badOption } from "../options.js";
import { type Basket, isBasket, resolve, warnOfUnknown } from "./basket.js";

export interface Explanation {
  /** The units that are more likely on than off, the likeliest first. */
  readonly units: readonly {
    readonly unit: number;
    /** If it has one. */
    readonly name?: string;
    readonly probability: number;
    /** What the unit turns on most strongly: by name, or by number where they have none. */
    readonly children: readonly (string | number)[];
  }[];
  /** The names that the net has never seen. They count toward nothing. */
  readonly unknown: readonly string[];
}

/** Enough to tell what a unit is about. */
const CHILDREN = 8;

function strongestChildren(net: Net, layer: number, unit: number): (string | number)[] {
  const { indices, weights } = net.layers[layer];
  return edgesInOrder(net.layers[layer], unit)
    .filter((edge) => weights[edge] > 0)
    .slice(0, CHILDREN)
    .map((edge) => childNameOf(net, layer, indices[edge]) ?? indices[edge]);
}

/**
 * `encode` for one basket: the units behind it, in layer 0 unless `layer` names another.
 *
 * @example
 * const { units } = await explain(net, ["flour", "eggs", "sugar"]);
 * for (const { unit, children } of units) console.log(unit, children);
 */
export async function explain(
  net: Net,
  basket: Basket,
  options: Omit<EncodeOptions, "probabilities"> = {},
): Promise<Explanation> {
  checkNet("net", net);
  if (!isBasket(basket)) throw badOption("basket", "an array of names", basket);
  const layer = checkLayer(net, options.layer ?? 0);
  const { samples, unknown = [] } = await resolve(net, basket, options);
  warnOfUnknown(samples.name, unknown, options.onWarning);
  const codes = await encode(net, samples, { ...options, layer, probabilities: true });
  const { indices, values } = toSparse((await batches(codes, options).next()).value);
  const units = Array.from(indices, (unit, i) => ({ unit, probability: values?.[i] ?? 1 }))
    .filter(({ probability }) => probability > 0.5)
    .sort((a, b) => b.probability - a.probability)
    .map((on) => {
      const name = nameOf(net.layers[layer], on.unit);
      return { ...on, ...(name !== undefined && { name }), children: strongestChildren(net, layer, on.unit) };
    });
  return { units, unknown };
}
