import { generate, sample } from "../../src/index.js";
import { rowOf } from "../../src/matrix/lists.js";

/** A regular net with its samples and the true codes of its bottom layer. */
export async function plant({ count, ...model }) {
  const net = await generate({ wiring: "regular", ...model });
  const samples = await sample(net, { count });
  return { net, layer: net.layers[0], samples, codes: await sample(net, { count, layer: 0 }) };
}

/** Each unit's edges as [node, weight], for the weights that pass `test`. */
export function edgesOf(layer, test = (_weight) => true) {
  return Array.from({ length: layer.units }, (_, unit) =>
    [...rowOf(layer, unit)]
      .map((node, i) => [node, layer.weights[layer.indptr[unit] + i]])
      .filter(([, weight]) => test(weight)),
  );
}

export function childrenOf(layer, test) {
  return edgesOf(layer, test).map((edges) => edges.map(([node]) => node));
}

export function subsets(items, size) {
  if (size === 0) return [[]];
  return items.flatMap((item, i) => subsets(items.slice(i + 1), size - 1).map((rest) => [item, ...rest]));
}

/** How many of the units hold each set of `order` nodes, by the set's text. */
export function relatedSets(children, order) {
  const parents = new Map();
  for (const set of children.flatMap((nodes) => subsets(nodes, order))) {
    parents.set(set.join(), (parents.get(set.join()) ?? 0) + 1);
  }
  return parents;
}

export function setsOf({ order, edges }) {
  return Array.from({ length: edges.length / order }, (_, i) =>
    edges.slice(order * i, order * (i + 1)).join(),
  );
}

/** Rows in an order of their own, for comparing units whatever their numbers. */
export function unordered(rows) {
  return rows.map(String).sort();
}
