/* What makes a net well formed. Model files and the library's edge hold a net to the same rules. */

import { types } from "node:util";
import { counted } from "../format.js";
import { isAscending } from "../matrix/lists.js";
import { firstNonFinite } from "../matrix/typed.js";
import type { Activation, Layer, Net } from "./net.js";

const ACTIVATIONS: readonly Activation[] = ["threshold", "logistic", "linear"];

/** Whether some node's threshold is not 0. */
export function hasThresholds({ thresholds }: Pick<Layer, "thresholds">): boolean {
  return thresholds?.some((threshold) => threshold !== 0) ?? false;
}

/** The layer in its one form, which has no `thresholds` if all are 0. */
export function withoutZeroThresholds(layer: Layer): Layer {
  const { thresholds: _, ...rest } = layer;
  return hasThresholds(layer) ? layer : rest;
}

/** What a layer has beyond the paper's model, in words that follow its name. Nothing if it is the paper's. */
export function extensionOf(layer: Layer): string | undefined {
  if (layer.activation === "logistic") return "is logistic";
  return hasThresholds(layer) ? "has thresholds other than 0" : undefined;
}

/** The first rule that the net breaks, as the cause of an error. It reads every edge. */
export function brokenRule(net: Net): string | undefined {
  const { layers } = net;
  if (layers.length === 0) return "has no layers";
  for (const [i, layer] of layers.entries()) {
    const fault = layerFault(layer) ?? placeFault(layer, layers[i - 1]);
    if (fault !== undefined) return `layer ${i} ${fault}`;
  }
  return logisticNetFault(net) ?? topActiveFault(net) ?? topCorrelationFault(net) ?? labelsFault(net);
}

/** The first rule that one layer breaks by itself, in words that follow its name. */
export function layerFault(layer: Layer): string | undefined {
  if (!ACTIVATIONS.includes(layer?.activation)) return `must have an activation: ${ACTIVATIONS.join(", ")}`;
  return edgesFault(layer) ?? thresholdsFault(layer) ?? namesFault(layer) ?? statisticsFault(layer);
}

function edgesFault(layer: Layer): string | undefined {
  const { units, nodes, indptr, indices, weights } = layer;
  if (!isCount(units) || !isCount(nodes)) return `has an impossible shape, ${units} × ${nodes}`;
  if (![indptr, indices, weights].every(ArrayBuffer.isView))
    return "must hold its edges in typed arrays; store a net with saveNet";
  // In range, an unsigned index has the same bytes as a signed one.
  if (![indptr, indices].every((array) => types.isInt32Array(array) || types.isUint32Array(array)))
    return "must hold its indptr and its indices in an Int32Array each";
  if (indptr.length !== units + 1) return `has ${units} units, but ${indptr.length} elements in indptr`;
  if (indptr[0] !== 0 || indptr[units] !== indices.length || indptr.some((end, i) => end < indptr[i - 1])) {
    return `has an indptr that does not rise from 0 to its ${indices.length} edges`;
  }
  if (isAscending(layer, nodes)) return floatsFault("weights", weights, indices.length, "edge");
  const outside = indices.find((index) => index < 0 || index >= nodes);
  if (outside !== undefined) return `has the index ${outside}, outside 0 to ${nodes - 1}`;
  return "has a unit whose indices are not ascending and distinct";
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function floatsFault(key: string, values: Float32Array, length: number, item: string): string | undefined {
  if (!types.isFloat32Array(values)) return `must hold its ${key} in a Float32Array`;
  if (values.length !== length) return `has ${values.length} elements in ${key}; expected ${length}`;
  const bad = firstNonFinite(values);
  return bad < 0 ? undefined : `has ${values[bad]} in ${key}, at ${item} ${bad}`;
}

function thresholdsFault({ activation, nodes, thresholds }: Layer): string | undefined {
  if (thresholds === undefined) return undefined;
  if (activation === "linear") return "is linear, and so can't have thresholds";
  return floatsFault("thresholds", thresholds, nodes, "node");
}

function namesFault({ units, names }: Layer): string | undefined {
  if (names === undefined) return undefined;
  if (!Array.isArray(names)) return "must hold its names in an array";
  if (names.length !== units) return `has ${names.length} names for ${counted(units, "unit")}`;
  const unit = names.findIndex((name) => name !== null && typeof name !== "string");
  return unit < 0 ? undefined : `has a name that is neither a string nor null, at unit ${unit}`;
}

function statisticsFault({ activation, units, nodes, rates, noise, exact }: Layer): string | undefined {
  if (activation === "logistic" && noise !== undefined) return "is logistic, and so can't have noise";
  if (activation === "logistic" && exact) return "is logistic, and so can't be exact";
  const noisePerNode = activation === "linear" ? 1 : 3;
  return (
    (rates ? floatsFault("rates", rates, units, "unit") : undefined) ??
    (noise ? floatsFault("noise", noise, noisePerNode * nodes, "element") : undefined) ??
    (rates?.some((rate) => rate < 0 || rate > 1) ? "has a rate outside 0 to 1" : undefined) ??
    (noise?.some((level) => level < 0) ? "has negative noise" : undefined)
  );
}

function placeFault({ activation, nodes }: Layer, below: Layer | undefined): string | undefined {
  if (below === undefined) return undefined;
  if (activation === "linear") return "is linear, which only layer 0 may be";
  return nodes === below.units
    ? undefined
    : `feeds ${nodes} nodes, but the layer below has ${below.units} units`;
}

function logisticNetFault({ layers, topActive }: Net): string | undefined {
  const logistic = layers.findIndex(({ activation }) => activation === "logistic");
  if (logistic < 0) return undefined;
  const other = layers.findIndex(({ activation }) => activation !== "logistic");
  if (other >= 0) {
    return `layer ${logistic} is logistic and layer ${other} is ${layers[other].activation}, but a net's layers must all be logistic if one is`;
  }
  const fault = topRatesFault(layers[layers.length - 1]);
  if (fault !== undefined) return `layer ${layers.length - 1} ${fault}`;
  if ((topActive ?? null) === null) return undefined;
  return `topActive is ${topActive}, but must be null: a logistic net's top units fire at their rates`;
}

function topRatesFault({ units, rates }: Layer): string | undefined {
  if (units === 0) return undefined;
  if (!rates) return `is a logistic top layer, and so needs rates for its ${counted(units, "unit")}`;
  const unit = rates.findIndex((rate) => !(rate > 0 && rate < 1));
  if (unit < 0) return undefined;
  return `has the rate ${rates[unit]} at unit ${unit}, but a logistic top layer's must be above 0 and below 1`;
}

function topActiveFault({ layers, topActive }: Net): string | undefined {
  const active = topActive ?? 0;
  if (!isCount(active)) return `topActive is ${active}, but must be a whole number or null`;
  const { units } = layers[layers.length - 1];
  return active > units ? `topActive is ${active}, but the top layer has ${units} units` : undefined;
}

function topCorrelationFault({ topActive, topCorrelation }: Net): string | undefined {
  if (topCorrelation === undefined) return undefined;
  if (!(typeof topCorrelation === "number" && topCorrelation >= 0 && topCorrelation <= 1))
    return `topCorrelation is ${topCorrelation}, but must be a number from 0 to 1`;
  return typeof topActive === "number" ? undefined : "has a topCorrelation, and so needs topActive";
}

function labelsFault({ layers: [{ nodes }], labels }: Net): string | undefined {
  if (labels === undefined) return undefined;
  if (!Array.isArray(labels) || labels.some((label) => typeof label !== "string"))
    return "must hold its labels in an array of strings";
  return labels.length === nodes ? undefined : `has ${labels.length} labels for ${nodes} observed nodes`;
}
