import { rowOf } from "../../matrix/lists.js";
import { edgesOf, emptyModel, type Fit, offsetsOf, type Rows } from "./model.js";
import { squaredLength } from "./overlaps.js";

/** Sweeps of coordinate descent. True units hardly overlap, so few are enough. */
const SWEEPS = 4;

/**
 * What the rows leave over if a unit may be on by any amount, as rows under a fit with no units. A unit that the
 * 0/1 code has off joins it only where it gains more than the luckiest unit would from the row's noise.
 */
export function withFreeAmplitudes({ count, nodes, values }: Rows, fit: Fit): { rows: Rows; fit: Fit } {
  const { units, indptr, indices, weights } = fit.layer;
  const offsets = offsetsOf(fit);
  const lengths = Float64Array.from(fit.layer.rates, (_, unit) => squaredLength(edgesOf(fit.layer, unit)));
  const left = values.slice(0, count * nodes);
  const { means, variances, layer } = emptyModel(nodes);
  variances.fill(0);
  for (let row = 0; row < count; row++) {
    const residual = left.subarray(row * nodes, (row + 1) * nodes);
    for (let node = 0; node < nodes; node++) residual[node] -= offsets[node];
    const active = new Set(rowOf(fit.codes, row));
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      const bar = (2 * Math.log(2 * units) * squaredLength({ weights: residual })) / nodes;
      for (const unit of sweep === 0 ? active : lengths.keys()) {
        let product = 0;
        for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++)
          product += weights[edge] * residual[indices[edge]];
        if (product === 0 || (!active.has(unit) && product ** 2 <= bar * lengths[unit])) continue;
        active.add(unit);
        for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++)
          residual[indices[edge]] -= (weights[edge] * product) / lengths[unit];
      }
    }
    for (let node = 0; node < nodes; node++) {
      means[node] += residual[node] / count;
      variances[node] += residual[node] ** 2 / count;
    }
  }
  const codes = { indptr: new Int32Array(count + 1), indices: new Int32Array() };
  return {
    rows: { count, nodes, values: left },
    fit: {
      layer,
      means,
      variances: variances.map((square, node) => Math.max(0, square - means[node] ** 2)),
      codes,
    },
  };
}
