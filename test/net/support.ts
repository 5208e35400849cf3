/** One row of 0/1 units through a layer, by the definition, with sums rounded as 32-bit floats. */
export function step(layer, code) {
  const sums = new Float32Array(layer.nodes);
  code.forEach((on, unit) => {
    if (!on) return;
    for (let edge = layer.indptr[unit]; edge < layer.indptr[unit + 1]; edge++) {
      sums[layer.indices[edge]] += layer.weights[edge];
    }
  });
  return Array.from(sums, (sum, node) =>
    layer.activation === "linear" ? sum : +(sum > (layer.thresholds?.[node] ?? 0)),
  );
}

/** A layer from a row of weights per unit, with 0 for no edge. */
export function layerOf(rows, nodes = rows[0].length, activation = "threshold") {
  const edges = rows.map((row) => [...row.entries()].filter(([, weight]) => weight !== 0));
  const indptr = new Int32Array(rows.length + 1);
  for (const [unit, row] of edges.entries()) indptr[unit + 1] = indptr[unit] + row.length;
  return {
    activation,
    units: rows.length,
    nodes,
    indptr,
    indices: Int32Array.from(edges.flat(), ([node]) => node),
    weights: Float32Array.from(edges.flat(), ([, weight]) => weight),
  };
}

/** The reverse of `layerOf`. */
export function weightsOf(layer) {
  return Array.from({ length: layer.units }, (_, unit) => {
    const row = new Array(layer.nodes).fill(0);
    for (let edge = layer.indptr[unit]; edge < layer.indptr[unit + 1]; edge++) {
      row[layer.indices[edge]] = layer.weights[edge];
    }
    return row;
  });
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;

/** A logistic layer from a row of weights per unit. */
export function logisticOf(rows, thresholds, rates) {
  return {
    ...layerOf(rows, thresholds.length, "logistic"),
    thresholds: Float32Array.from(thresholds),
    ...(rates && { rates: Float32Array.from(rates) }),
  };
}
