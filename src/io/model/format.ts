import { badInput } from "../../errors.js";
import type { Layer, Net } from "../../net/net.js";
import { brokenRule, extensionOf } from "../../net/rules.js";
import { checkColumns, firstNonFinite } from "../checks.js";
import { isAscending } from "../sparse-rows.js";

/** The newest format. It goes up only for a change that an older reader would misread. */
export const FORMAT = 2;

/** The oldest format that holds the net, so that as many readers as can open it do. */
export function formatOf({ layers }: Net): number {
  return layers.some((layer) => extensionOf(layer) !== undefined) ? 2 : 1;
}

export function isModel(keys: readonly string[]): boolean {
  return keys.includes("meta") && keys.includes("layer0_shape");
}

/** Refuses a net that breaks a rule of the model file, so that what is saved can be loaded. */
export function checkModel(name: string, net: Net): void {
  const { layers, topActive, labels } = net;
  if (layers.length === 0) throw badInput(name, "has no layers");
  const broken = brokenRule(net);
  if (broken !== undefined) throw badInput(name, broken);
  for (const [i, layer] of layers.entries()) {
    checkColumns(`${name}: layer ${i}`, layer.nodes);
    const fault = faultOf(layer, layers[i - 1]);
    if (fault !== undefined) throw badInput(name, `layer ${i} ${fault}`);
  }
  const { units } = layers[layers.length - 1];
  if (topActive !== null && topActive > units) {
    throw badInput(name, `topActive is ${topActive}, but the top layer has ${units} units`);
  }
  if (labels !== undefined && labels.length !== layers[0].nodes) {
    throw badInput(name, `has ${labels.length} labels for ${layers[0].nodes} observed nodes`);
  }
}

function faultOf(layer: Layer, below: Layer | undefined): string | undefined {
  const { activation, units, nodes, indptr, indices, weights, rates, noise } = layer;
  if (!(units >= 0 && nodes >= 0)) return `has an impossible shape, ${units} × ${nodes}`;
  if (below && activation === "linear") return "is linear, which only layer 0 may be";
  if (below && nodes !== below.units)
    return `feeds ${nodes} nodes, but the layer below has ${below.units} units`;
  if (indptr.length !== units + 1) return `has ${units} units, but ${indptr.length} elements in indptr`;
  if (indptr[0] !== 0 || indptr[units] !== indices.length || indptr.some((end, i) => end < indptr[i - 1])) {
    return `has an indptr that does not rise from 0 to its ${indices.length} edges`;
  }
  if (!isAscending(layer, nodes)) {
    const outside = indices.find((index) => index < 0 || index >= nodes);
    if (outside !== undefined) return `has the index ${outside}, outside 0 to ${nodes - 1}`;
    return "has a unit whose indices are not ascending and distinct";
  }
  const noisePerNode = activation === "linear" ? 1 : 3;
  return (
    faultOfFloats("weights", weights, indices.length) ??
    (rates && faultOfFloats("rates", rates, units)) ??
    (noise && faultOfFloats("noise", noise, noisePerNode * nodes)) ??
    (rates?.some((rate) => rate < 0 || rate > 1) ? "has a rate outside 0 to 1" : undefined) ??
    (noise?.some((level) => level < 0) ? "has negative noise" : undefined)
  );
}

function faultOfFloats(key: string, values: Float32Array, length: number): string | undefined {
  if (values.length !== length) return `has ${values.length} elements in ${key}; expected ${length}`;
  const bad = firstNonFinite(values);
  return bad < 0 ? undefined : `has ${values[bad]} in ${key}`;
}
