import { badInput } from "../errors.js";
import { countRows, type Lists, listsFrom, rowOf, transpose, unite } from "../matrix/lists.js";
import { checkSamples, type Samples } from "../matrix/samples.js";
import { checkNet } from "../net/layers.js";
import type { Activation, Layer, Net } from "../net/net.js";
import { extensionOf, layerFault } from "../net/rules.js";
import type { Sorted } from "./sets.js";

/** Rows of weighted edges: a layer's by unit, or its transpose's by node. */
export interface WeightedLists extends Lists {
  readonly weights: Float32Array;
}

/** One node's parents, ascending, with their weights. */
export interface Parents {
  readonly units: readonly number[];
  readonly weights: readonly number[];
}

/** The layer in which each unit has these children, all with weight 1. */
export function layerOfOnes(children: readonly Sorted[], nodes: number): Layer {
  const lists = listsFrom(children);
  const weights = new Float32Array(lists.indices.length).fill(1);
  return { activation: "threshold", units: children.length, nodes, ...lists, weights };
}

export function layerOfParents(parents: readonly Parents[], units: number, activation: Activation): Layer {
  const weights = Float32Array.from(parents.flatMap((node) => node.weights));
  const byNode = { ...listsFrom(parents.map((node) => node.units)), weights };
  return { activation, units, nodes: parents.length, ...reverse(byNode, units) };
}

/** The same edges, listed from their other ends. */
export function reverse(edges: WeightedLists, columns: number): WeightedLists {
  const reversed = transpose(edges, columns);
  const next = reversed.indptr.slice();
  const weights = new Float32Array(reversed.indices.length);
  for (let edge = 0; edge < weights.length; edge++)
    weights[next[edges.indices[edge]]++] = edges.weights[edge];
  return { ...reversed, weights };
}

/** The layer with only the edges whose weight passes `test`. */
export function keepEdges(layer: Layer, test: (weight: number) => boolean): Layer {
  const kept = Array.from({ length: countRows(layer) }, (_, unit) =>
    rowOf(layer, unit).filter((_, i) => test(layer.weights[layer.indptr[unit] + i])),
  );
  return { ...layer, ...listsFrom(kept), weights: layer.weights.filter(test) };
}

/** E⁺ as a layer of ones. */
export function positiveEdges(layer: Layer): Layer {
  const positive = keepEdges(layer, (weight) => weight > 0);
  return { ...positive, weights: positive.weights.fill(1) };
}

/** The union of some rows: F(S) of a layer, or B(S) of its reverse. */
export function reach(lists: Lists, rows: Sorted): Int32Array {
  return unite(Array.from(rows, (row) => rowOf(lists, row)));
}

/** The guard at the public edge: one layer of the paper's model, and not a whole net. */
export function checkLayerGiven(layer: Layer): void {
  if (!ArrayBuffer.isView(layer?.indptr) || !ArrayBuffer.isView(layer.weights)) {
    throw badInput("layer", "expected one of a net's layers, or the layer of a recovery");
  }
  const fault = layerFault(layer);
  if (fault !== undefined) throw badInput("layer", `it ${fault}`);
  checkInModel("layer", "it", layer);
}

/** The same for a whole net. */
export function checkNetGiven(net: Net): void {
  checkNet("net", net);
  for (const [i, layer] of net.layers.entries()) checkInModel("the net", `layer ${i}`, layer);
}

function checkInModel(source: string, subject: string, layer: Layer): void {
  const extension = extensionOf(layer);
  if (extension === undefined) return;
  throw badInput(
    source,
    `${subject} ${extension}, but the paper covers only linear layers and thresholds of 0`,
  );
}

export function checkWidth(samples: Samples, width: number, what: "nodes" | "units"): void {
  checkSamples(samples);
  if (samples.columns === width) return;
  throw badInput(samples.name, `has ${samples.columns} columns, but the layer has ${width} ${what}`);
}
