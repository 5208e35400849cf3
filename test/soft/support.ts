/* Small logistic nets, and their answers by brute force. */

import { Random } from "../../src/random.js";

const logistic = (x) => 1 / (1 + Math.exp(-x));

/** A layer from a dense matrix with a row per unit. */
export function layerOf(matrix, thresholds, more = {}) {
  const edges = matrix.map((row) => [...row.keys()].filter((node) => row[node] !== 0));
  const indptr = [0];
  for (const children of edges) indptr.push(indptr.at(-1) + children.length);
  return {
    activation: "logistic",
    units: matrix.length,
    nodes: thresholds.length,
    indptr: Int32Array.from(indptr),
    indices: Int32Array.from(edges.flat()),
    weights: Float32Array.from(edges.flatMap((children, unit) => children.map((node) => matrix[unit][node]))),
    thresholds: Float32Array.from(thresholds),
    ...more,
  };
}

/** @param widths from the observed layer up */
export function randomNet(widths, { seed = 1, scale = 1, density = 0.6 } = {}) {
  const random = new Random(seed, "net");
  const between = (low, high) => low + (high - low) * random.uniform();
  const layers = widths.slice(1).map((units, i) => {
    const weight = () => (random.uniform() < density ? scale * between(-1.5, 3) : 0);
    const matrix = Array.from({ length: units }, () => Array.from({ length: widths[i] }, weight));
    const thresholds = Array.from({ length: widths[i] }, () => scale * between(1, 3));
    return layerOf(matrix, thresholds, { rates: Float32Array.from(matrix, () => between(0.05, 0.4)) });
  });
  return { layers, topActive: null };
}

export function allRows(width) {
  return Array.from({ length: 2 ** width }, (_, bits) =>
    Array.from({ length: width }, (_, i) => (bits >> i) & 1),
  );
}

function chanceBelow({ indptr, indices, weights, thresholds }, code, row) {
  const sums = Array.from(thresholds, (threshold) => -threshold);
  for (const [unit, on] of code.entries()) {
    for (let i = indptr[unit]; on && i < indptr[unit + 1]; i++) sums[indices[i]] += weights[i];
  }
  return row.reduce((chance, bit, node) => chance * logistic(bit ? sums[node] : -sums[node]), 1);
}

/** Each code of the first of `layers`, with the chance of it and the row together. */
function joint([layer, ...above], row) {
  return allRows(layer.units).map((code) => {
    const prior = above.length
      ? exactChance({ layers: above }, code)
      : code.reduce((chance, on, unit) => chance * (on ? layer.rates[unit] : 1 - layer.rates[unit]), 1);
    return { code, chance: prior * chanceBelow(layer, code, row) };
  });
}

export function exactChance({ layers }, row) {
  return joint(layers, row).reduce((sum, { chance }) => sum + chance, 0);
}

/** Per unit of layer 0, its chance of being on. */
export function exactPosterior(net, row) {
  const codes = joint(net.layers, row);
  const total = exactChance(net, row);
  return codes[0].code.map(
    (_, unit) => codes.reduce((sum, { code, chance }) => sum + code[unit] * chance, 0) / total,
  );
}

/** The chance that a node is on, given the rest of the row. */
export function exactGivenRest(net, row, node) {
  const [off, on] = [0, 1].map((bit) => exactChance(net, row.with(node, bit)));
  return on / (on + off);
}

export const onesOf = (row) => Int32Array.from([...row.keys()].filter((node) => row[node]));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
