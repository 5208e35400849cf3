/* Each observed node's own rate under a net, which is what `lift` is measured against. */

import { ratesOf } from "../net/encode/layer.js";
import { Marginals } from "../net/marginals.js";
import type { Net } from "../net/net.js";
import { NoisyLayer, possible } from "../net/noisy-layer.js";

type Shape = Pick<Net, "layers" | "topActive">;

/** The units of a layer count as independent. A rate is worked out when it is first asked for. */
export function nodeRates(net: Shape): (node: number) => number {
  const rates = new Float64Array(net.layers[0].nodes);
  let workOut: ((node: number) => number) | undefined;
  return (node) => {
    workOut ??= rateFinder(net);
    rates[node] ||= possible(workOut(node));
    return rates[node];
  };
}

function rateFinder(net: Shape): (node: number) => number {
  const [bottom] = net.layers;
  const noisy = bottom.activation === "threshold" ? new NoisyLayer(bottom) : undefined;
  // With no sample loaded, a node's class is that of this one sum.
  const marginals = new Marginals(
    bottom,
    noisy && ((node, sum) => noisy.chance(node, noisy.classOf(node, sum, 1))),
  );
  const units = unitRates(net, 0);
  return (node) => marginals.of(node, units);
}

/** A learned layer knows its units' rates. In a generated net they follow from the top. */
function unitRates(net: Shape, index: number): ArrayLike<number> {
  const { layers, topActive } = net;
  const { rates, units } = layers[index];
  if (rates) return rates;
  if (index + 1 < layers.length) return new Marginals(layers[index + 1]).ofAll(unitRates(net, index + 1));
  return topActive ? new Float64Array(units).fill(topActive / units) : ratesOf(layers[index]);
}
