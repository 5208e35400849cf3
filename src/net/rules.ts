/* What each activation allows and needs. Model files and the library's edge hold a net to the same rules. */

import { counted } from "../format.js";
import type { Layer, Net } from "./net.js";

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

/** The first rule that the net breaks, as the cause of an error. */
export function brokenRule({ layers, topActive }: Net): string | undefined {
  const logistic = layers.findIndex(({ activation }) => activation === "logistic");
  for (const [i, layer] of layers.entries()) {
    if (logistic >= 0 && layer.activation !== "logistic") {
      return `layer ${logistic} is logistic and layer ${i} is ${layer.activation}, but a net's layers must all be logistic if one is`;
    }
    const fault =
      thresholdsFault(layer) ?? namesFault(layer) ?? logisticFault(layer, i === layers.length - 1);
    if (fault !== undefined) return `layer ${i} ${fault}`;
  }
  if (logistic < 0 || (topActive ?? null) === null) return undefined;
  return `topActive is ${topActive}, but must be null: a logistic net's top units fire at their rates`;
}

function thresholdsFault({ activation, nodes, thresholds }: Layer): string | undefined {
  if (thresholds === undefined) return undefined;
  if (activation === "linear") return "is linear, and so can't have thresholds";
  if (!(thresholds instanceof Float32Array)) return "must hold its thresholds in a Float32Array";
  if (thresholds.length !== nodes)
    return `has ${thresholds.length} elements in thresholds; expected ${nodes}`;
  for (let node = 0; node < nodes; node++) {
    if (!Number.isFinite(thresholds[node])) return `has ${thresholds[node]} in thresholds, at node ${node}`;
  }
  return undefined;
}

function namesFault({ units, names }: Layer): string | undefined {
  if (names === undefined) return undefined;
  if (!Array.isArray(names)) return "must hold its names in an array";
  if (names.length !== units) return `has ${names.length} names for ${counted(units, "unit")}`;
  const unit = names.findIndex((name) => name !== null && typeof name !== "string");
  return unit < 0 ? undefined : `has a name that is neither a string nor null, at unit ${unit}`;
}

function logisticFault(
  { activation, units, rates, noise, exact }: Layer,
  isTop: boolean,
): string | undefined {
  if (activation !== "logistic") return undefined;
  if (noise !== undefined) return "is logistic, and so can't have noise";
  if (exact) return "is logistic, and so can't be exact";
  if (!isTop || units === 0) return undefined;
  if (rates?.length !== units)
    return `is a logistic top layer, and so needs rates for its ${counted(units, "unit")}`;
  const unit = rates.findIndex((rate) => !(rate > 0 && rate < 1));
  if (unit < 0) return undefined;
  return `has the rate ${rates[unit]} at unit ${unit}, but a logistic top layer's must be above 0 and below 1`;
}
