/** A threshold layer from each unit's children. `~node` is a negative edge. */
export function layerFrom(nodes, units, rest = {}) {
  const nodeOf = (child) => (child < 0 ? ~child : child);
  const edges = units.flatMap((children) => children.toSorted((a, b) => nodeOf(a) - nodeOf(b)));
  return {
    activation: "threshold",
    units: units.length,
    nodes,
    indptr: Int32Array.from([0, ...units.map((_, unit) => units.slice(0, unit + 1).flat().length)]),
    indices: Int32Array.from(edges, nodeOf),
    weights: Float32Array.from(edges, (child) => (child < 0 ? -1 : 1)),
    ...rest,
  };
}

/** Baking, a toolbox and tea, under two occasions. Nothing turns on `war`. */
export const shop = {
  labels: ["flour", "eggs", "sugar", "software", "hard disk", "disk", "tea", "milk", "lemon", "war"],
  topActive: 1,
  layers: [
    layerFrom(
      10,
      [
        [0, 1, 2],
        [3, 4, 5, ~6],
        [6, 7, 8],
      ],
      { rates: Float32Array.of(0.2, 0.8, 0.9) },
    ),
    layerFrom(
      3,
      [
        [1, 2],
        [0, 2],
      ],
      { rates: Float32Array.of(0.8, 0.2) },
    ),
  ],
};
